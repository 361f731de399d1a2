"""One seat's way through one log of Catanatron's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.departures import explain
from ntuple.engines.catanatron.engine import Game, TheirAction
from ntuple.engines.catanatron.mirror import Mirror
from ntuple.engines.catanatron.translation import is_random_discard
from ntuple.game.actions import Kind, kind_of
from ntuple.game.transcripts import Transcriber
from ntuple.players.interface import Player
from ntuple.players.seat import SeatedPlayer


class Decision(NamedTuple):
    restricted: bool
    fallback: bool


class Follower:
    """The log holds no positions, so a second game of Catanatron's replays it to show them.

    `SeatedPlayer` keeps of each step only what this seat sees.
    """

    def __init__(self, game: Game, colour: Any, player: Player, seed: int) -> None:
        self._colour, self._replayed = colour, engine.restarted(game)
        self.mirror = mirror = Mirror(self._replayed)
        player.check_rules(mirror.translator.rules)
        self._seat = SeatedPlayer(player, mirror.board, mirror.translator.seat[colour], seed)
        self._asked = False  # in the position at the end of the log
        self.log: list[Any] = []
        self.transcriber = Transcriber(mirror.board)
        self.mismatched_turns: set[int] = set()  # with a difference that no known rule explains

    def catch_up(self, game: Game) -> None:
        steps = engine.history(game, len(self.log))
        ends = [n for n, step in enumerate(steps) if step.action.action_type.name == "END_TURN"]
        for number, step in enumerate(steps):
            # A plan lasts to the end of its turn, so it is made again by deciding again.
            in_last_turn = not ends or number > ends[-1]
            if in_last_turn and step.action.color == self._colour and not self._asked:
                playable = engine.playable(self._replayed)
                if self.forced(playable) is None:
                    self.decide(playable)
            engine.repeat(self._replayed, step)
            for seen in self.mirror.follow(step, self._replayed):
                self._seat.witness(seen.before, seen.move, seen.after)
                self.transcriber.add(seen.move, seen.after)
                if explain(self.mirror.board, seen)[1]:
                    self.mismatched_turns.add(int(seen.before["turn"]))
            self._asked = False
        self.log += engine.log_of(game)[len(self.log) :]

    def forced(self, playable: Sequence[TheirAction]) -> TheirAction | None:
        """The action to take where our player has no say."""
        first = playable[0]
        if first.action_type.name == "REJECT_TRADE" and not self.mirror.awaits(self._colour):
            return first
        return first if is_random_discard(first) else None

    def decide(self, playable: Sequence[TheirAction]) -> tuple[TheirAction, Decision]:
        """Among the actions that our rules allow too.

        Its friendly robber opens the hexes of a rival who holds a point card, and ours does not.
        So our player never learns of that card from the list.
        """
        mirror, self._asked = self.mirror, True
        options = {mirror.translator.action(theirs): theirs for theirs in playable}
        legal = mirror.legal()
        forbidden = [ours for ours in legal if ours not in options]
        # The bank trades among these are at a worse rate than the best, which nobody misses.
        forbidden.sort(key=lambda ours: kind_of(ours) == Kind.BANK_TRADE)
        restricted = any(kind_of(ours) != Kind.BANK_TRADE for ours in forbidden)
        counted = self._seat.fallbacks
        chosen = self._seat.decide(mirror.state, forbidden) if len(forbidden) < len(legal) else None
        if chosen is None or chosen not in options:
            # The lowest is to end the turn or to roll, where there is that choice.
            return options[min(options)], Decision(restricted, True)
        return options[chosen], Decision(restricted, self._seat.fallbacks > counted)
