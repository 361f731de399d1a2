"""One game of a match: our player against Catanatron's bots, in its engine."""

import time

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.player import CatanatronPlayer
from ntuple.engines.interface import MatchGame
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY
from ntuple.players.interface import Player


def play_game(player: Player, opponent: str, seed: int, rules: Rules | None = None) -> MatchGame:
    started, rules = time.process_time(), rules or Rules()
    ours = CatanatronPlayer(engine.COLOURS[0], player, seed)
    bots = [engine.bot_class(opponent)(colour) for colour in engine.COLOURS[1 : rules.players]]
    game = engine.new_game([ours, *bots], seed, rules)
    while not engine.is_over(game):
        engine.advance(game)
    seats, follower = game.state.color_to_index, ours.follow(game)
    return MatchGame(
        seed=seed,
        seat=seats[ours.color],
        winner=seats.get(game.winning_color(), NOBODY),
        won=game.winning_color() == ours.color,
        points=game.state.player_state[f"P{seats[ours.color]}_ACTUAL_VICTORY_POINTS"],
        turns=game.state.num_turns,
        decisions=ours.decisions,
        restricted=ours.restricted,
        fallbacks=ours.fallbacks,
        mismatches=len(follower.mismatched_turns),
        cpu_seconds=time.process_time() - started,
        transcript=follower.transcriber.text(),
    )
