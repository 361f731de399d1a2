"""Catanatron's bots, by the names that our commands give them."""

BOTS = {
    "random": "catanatron.models.player:RandomPlayer",
    "weighted": "catanatron.players.weighted_random:WeightedRandomPlayer",
    "points": "catanatron.players.search:VictoryPointPlayer",
    "value": "catanatron.players.value:ValueFunctionPlayer",
    "alphabeta": "catanatron.players.minimax:AlphaBetaPlayer",
}
