"""Rollouts from Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ntuple.arena.loop import TABLE
from ntuple.arena.play import install_players
from ntuple.arena.rollouts.race import ENTRANT, TERMS, run_race
from ntuple.arena.rollouts.sample import ROLLOUT
from ntuple.belief.counts import COUNTS
from ntuple.belief.interface import BELIEF, Belief
from ntuple.compiler.jit import Record, new_record
from ntuple.errors import UserError
from ntuple.game.actions import Action
from ntuple.game.board import Board
from ntuple.game.rules import Rules
from ntuple.game.state import State
from ntuple.leaves.interface import Leaf
from ntuple.players.agent import MAX_PLAN
from ntuple.players.interface import Player

Line = Sequence[Action]
"""A choice: actions of one seat, of which only the last may be left to chance or to a rival."""
_TURNS_A_CALL = 500  # so that Ctrl-C is heard


@dataclass(frozen=True)
class Playing:
    """How rollouts are played."""

    rules: Rules
    player: Player  # in every seat
    leaf: Leaf  # values luck, and the position at the horizon
    horizon: int | None  # turns, with the one at hand; None plays to the end
    trading: bool = True  # False: no player trades after the turn at hand
    open_cards: bool = False


class Standpoint(NamedTuple):
    """A position, and what the seat to act knows there."""

    belief: Belief
    board: Board
    state: State


class Dropping(NamedTuple):
    """As in `race.TERMS`."""

    batch: int
    sureness: float
    trifle: float = 0.0


def seat_rollouts(work: Record, players: Sequence[Player], leaf: Leaf) -> object:
    """In a zeroed ROLLOUT. Keep the result alive while that is in use."""
    table = new_record(TABLE)
    seated = install_players(table, players)
    work["table"] = table
    return (
        seated,
        table,
        leaf.fast_leaf.install(work["luck_work"]["leaf"]),
        leaf.install(work["leaf"]),
    )


class Roller:
    """For one thread. Keep it alive while `work` is in use."""

    def __init__(self, playing: Playing) -> None:
        rules, player, self.work = playing.rules, playing.player.in_rollouts(), new_record(ROLLOUT)
        playing.leaf.check_rules(rules)
        player.check_rules(rules)
        self.work["horizon"] = min(playing.horizon or rules.turn_cap, rules.turn_cap)
        self.work["trading"], self.work["open_cards"] = playing.trading, playing.open_cards
        self._kept_alive = seat_rollouts(self.work, [player] * rules.players, playing.leaf)

    def race(
        self,
        at: Standpoint,
        lines: Sequence[Line],
        rollouts: int,
        key: int,
        dropping: Dropping | None = None,
    ) -> list[np.ndarray]:
        """The value of each rollout of each line. Those with the same number share their dice."""
        entrants, terms = np.zeros(len(lines), ENTRANT), new_record(TERMS)
        for choice, line in zip(entrants["choice"], lines, strict=True):
            if len(line) > MAX_PLAN:
                raise UserError(f"A choice has {len(line)} actions, and the limit is {MAX_PLAN}.")
            choice["length"], choice["actions"][: len(line)] = len(line), line[::-1]
        terms["key"] = key
        if dropping and len(lines) > 1:
            terms["batch"], terms["sureness"], terms["trifle"] = dropping
        if not at.belief["sample"]:  # a player that keeps no belief has the public counts
            at = at._replace(belief=new_record(BELIEF))
            _kept_alive = COUNTS.install(at.belief, at.state["actor"])
        values = np.zeros((len(lines), rollouts))
        while not run_race(self.work, *at, terms, entrants, values, _TURNS_A_CALL):
            pass
        return [row[:made] for row, made in zip(values, entrants["rollouts"], strict=True)]
