"""One of our players, as a player of Catanatron's."""

from collections.abc import Sequence
from typing import Any

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.engine import Game, TheirAction
from ntuple.engines.catanatron.mirror import Mirror
from ntuple.engines.catanatron.translation import is_random_discard
from ntuple.game.actions import Kind, kind_of
from ntuple.players.interface import Player
from ntuple.players.seat import SeatedPlayer


class CatanatronPlayer(engine.Player):
    """Takes a seat in any `catanatron.Game` on the base map. It never offers a trade.

    It learns of the game from the log of actions, and `SeatedPlayer` keeps of each only what this
    seat sees. The counters are for the game that it played last.
    """

    def __init__(self, color: Any, player: Player, seed: int = 0) -> None:
        super().__init__(color)
        self._player, self._seed = player, seed
        self.reset_state()

    def reset_state(self) -> None:
        self._game_id = None
        self.decisions = 0
        self.restricted = 0  # Catanatron lacked an action that our rules allow
        self.fallbacks = 0  # the player named no action that Catanatron has

    def decide(self, game: Game, playable_actions: Sequence[TheirAction]) -> TheirAction:
        self._catch_up(game)
        if is_random_discard(playable_actions[0]):
            return playable_actions[0]
        self.decisions += 1
        mirror = self._mirror
        options = {mirror.translator.action(theirs): theirs for theirs in playable_actions}
        legal = mirror.legal()
        forbidden = [ours for ours in legal if ours not in options]
        # The bank trades among these are at a worse rate than the best, which nobody misses.
        forbidden.sort(key=lambda ours: kind_of(ours) == Kind.BANK_TRADE)
        self.restricted += any(kind_of(ours) != Kind.BANK_TRADE for ours in forbidden)
        counted = self._seat.fallbacks
        chosen = self._seat.decide(mirror.state, forbidden) if len(forbidden) < len(legal) else None
        self.fallbacks += self._seat.fallbacks - counted
        if chosen is None or chosen not in options:
            self.fallbacks += 1
            chosen = min(options)  # ending the turn or rolling, where there is that choice
        return options[chosen]

    def _catch_up(self, game: Game) -> None:
        """The log holds no positions, so a second game of Catanatron's replays it to show them."""
        if game.id != self._game_id:
            self.reset_state()
            self._game_id, self._steps = game.id, 0
            self._replayed = engine.restarted(game)
            self._mirror = Mirror(self._replayed)
            self._player.check_rules(self._mirror.translator.rules)
            seat = self._mirror.translator.seat[self.color]
            self._seat = SeatedPlayer(self._player, self._mirror.board, seat, self._seed)
        for step in engine.history(game, self._steps):
            engine.repeat(self._replayed, step)
            self._steps += 1
            for seen in self._mirror.follow(step, self._replayed):
                self._seat.witness(seen.before, seen.move, seen.after)
