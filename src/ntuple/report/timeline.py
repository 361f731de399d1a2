"""One game as the table saw it, and a leaf's win chances along the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.game.actions import NO_VICTIM, Action, Kind, first_of, kind_of, outcome_of, second_of
from ntuple.game.board import Board
from ntuple.game.records import Games
from ntuple.game.replay import board_of, replay
from ntuple.game.state import NOBODY, Phase, State
from ntuple.leaves.evaluator import EVALUATOR, VIEW, seat_odds
from ntuple.leaves.interface import Leaf
from ntuple.report.board_style import TERRAIN_NAMES

AWARDS = {"road_holder": "Longest Road", "army_holder": "Largest Army"}


class Happening(StrEnum):
    ROBBER = "moved the robber"
    BLOCKED = "lost production"
    TOOK = "took an award"
    LOST = "lost an award"  # to nobody, as when a road is cut
    WON = "won"


@dataclass(frozen=True)
class Event:
    """Nothing here depends on a hidden card."""

    turn: int  # from 0, after the opening
    seat: int
    what: Happening
    points: tuple[int, ...]  # each seat's public ones, afterwards
    subject: str = ""  # a hex or an award
    rival: int | None = None  # who was robbed, had placed the robber, or held the award
    cards: int | None = None  # that the robber kept from the seat


@dataclass(frozen=True)
class Timeline:
    board: Board
    end: State
    events: list[Event]
    chances: np.ndarray | None  # at the start of each turn, by seat; None without a leaf

    @property
    def turns(self) -> int:
        return int(self.end["turn"]) + int(self.end["winner"] != NOBODY)


def timeline(games: Games, index: int, leaf: Leaf | None) -> Timeline:
    board, starts, robbing = board_of(games, index), [], None
    events: list[Event] = []
    for before, move, after in replay(games, index):
        if kind_of(move) == Kind.ROBBER:
            robbing = int(before["mover"])
        events += _events(board, before, move, after, robbing)
        turn_began = after["turn"] > before["turn"] or before["phase"] == Phase.SETUP_ROAD
        if turn_began and after["phase"] == Phase.BEFORE_ROLL:
            starts.append(after)
    return Timeline(board, after, events, _chances(leaf, board, starts) if leaf else None)


def _events(
    board: Board, before: State, move: Action, after: State, robbing: int | None
) -> Iterator[Event]:
    turn, seats, tile = int(before["turn"]), range(board["players"]), int(after["robber"])
    points = tuple(int(after["points"][seat]) for seat in seats)
    if kind_of(move) == Kind.ROBBER:
        victim = None if second_of(move) == NO_VICTIM else second_of(move)
        place = _hex_name(board, first_of(move))
        yield Event(turn, int(before["mover"]), Happening.ROBBER, points, place, victim)
    elif kind_of(move) == Kind.ROLL and outcome_of(move) == board["token"][tile]:
        for seat in seats:
            if cards := int(before["stake"][tile, seat]):
                place = _hex_name(board, tile)
                yield Event(turn, seat, Happening.BLOCKED, points, place, robbing, cards)
    for field, award in AWARDS.items():
        old, new = int(before[field]), int(after[field])
        if new not in (old, NOBODY):
            yield Event(turn, new, Happening.TOOK, points, award, None if old == NOBODY else old)
        elif new != old:
            yield Event(turn, old, Happening.LOST, points, award)
    if after["winner"] != NOBODY:
        yield Event(int(after["turn"]), int(after["winner"]), Happening.WON, points)


def _hex_name(board: Board, tile: int) -> str:
    return f"{TERRAIN_NAMES[board['terrain'][tile]]} {board['token'][tile] or ''}".strip()


def _chances(leaf: Leaf, board: Board, positions: list[State]) -> np.ndarray:
    """Each seat is scored from its own view, so its own hidden cards count."""
    evaluator, view = new_record(EVALUATOR), new_record(VIEW)
    _memory = leaf.install(evaluator)
    odds = np.zeros((len(positions), board["players"]))
    for turn, seat in np.ndindex(odds.shape):
        evaluator["viewer"] = seat
        odds[turn, seat] = seat_odds(evaluator, board, positions[turn], seat, view)
    return odds / odds.sum(axis=1, keepdims=True)
