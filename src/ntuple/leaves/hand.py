"""The hand-written leaf: the yardstick that learned leaves are measured against."""

import hashlib
from dataclasses import dataclass

import numpy as np

from ntuple.compiler.intrinsics import bit_count
from ntuple.compiler.jit import Array, Code, jit, new_record, record_type
from ntuple.compiler.pointers import address_of, record_reader
from ntuple.errors import UserError
from ntuple.game.board import Board
from ntuple.game.cards import FULL_DECK, KINDS, Cards, Dev, count, total, unpack
from ntuple.game.rules import MAX_SEATS, Rules, check_range
from ntuple.game.state import MAX_CITIES, MAX_SETTLEMENTS, State
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, UNIT, Evaluator, View
from ntuple.leaves.features.measures import (
    EVEN,
    GAUGE,
    HandMeasure,
    Measure,
    measure_hand,
    measure_seat,
)
from ntuple.leaves.insides import LEAF_SCORE, Columns
from ntuple.leaves.interface import Leaf

# Weights are in points. This many log-odds make one point.
LOG_ODDS_PER_POINT = 0.55
LATE_POINT = 0.06  # times the square of the points above half the target
PIP = 0.19  # at the start; half of that at the end
RESOURCE_WORTH = np.array([0.95, 0.95, 0.85, 1.1, 1.1])
VARIETY = 0.22
HARBOUR_PIP = 0.035
BLOCKED_SHARE = 0.35  # of a pip's worth is lost while the robber sits on it
SITE_NOW, SITE_1_ROAD, SITE_2_ROADS = 0.075, 0.04, 0.02  # for each unit of site value
ROAD, ROAD_RACE = 0.03, 0.14
UNPLAYED = np.array([0.55, 0.0, 0.6, 0.55, 0.7])  # by development card
KNIGHT, ARMY_RACE = 0.3, 0.17
CARD, SURPLUS_CARD = 0.11, 0.07  # the first three of a resource, and the others
DISCARD_RISK = 0.028  # for each card in a hand over the limit
CITY_PROGRESS, SETTLEMENT_PROGRESS, DEV_PROGRESS = 0.55, 0.5, 0.1  # with all the cards for one
RACE_POINTS = 2  # a race is on once a rival is within so many points of winning
RACE_LEVEL = 6.0  # stands in for all but the leader's points, so that its odds keep their scale
CARDS_PER_POINT = 5
RIVAL_POINTS = ("sampled", "public", "expected")
_SAMPLED, _EXPECTED = RIVAL_POINTS.index("sampled"), RIVAL_POINTS.index("expected")
_UNKNOWN_CARD = float(UNPLAYED @ unpack(FULL_DECK) / sum(unpack(FULL_DECK)))


class _Word(Code):
    """What a view keeps, in thousandths."""

    SCALE = 0
    CITY = 1
    SETTLEMENT = 2
    DEV = 3
    DISCARD_LIMIT = 4


_MEMORY = record_type(
    aggression=np.float64, race=np.bool_, rival_points=np.int64, gauges=(GAUGE, MAX_SEATS)
)
_memory_at = record_reader(_MEMORY)


@dataclass(frozen=True)
class HandLeaf(Leaf):
    kind = "hand"
    takes_sides = adjustable = True

    aggression: float = 1.0
    """Scales the opponent terms, which are the rivals' own scores. At 0 rivals are ignored."""
    race: bool = False
    """In a race, the only opponent term is the leader's points, with those expected next turn."""
    rival_points: str = "sampled"
    """A rival's point cards: as in the sampled world, left out, or at their expected number."""

    def __post_init__(self) -> None:
        check_range("aggression", self.aggression, 0, 3)
        if self.rival_points not in RIVAL_POINTS:
            known = ", ".join(RIVAL_POINTS)
            raise UserError(f"rival_points is {self.rival_points!r}. Choose from {known}.")

    @property
    def sha256(self) -> str:
        terms = f"hand {float(self.aggression)} {self.race} {self.rival_points}"
        return hashlib.sha256(terms.encode()).hexdigest()

    def check_rules(self, rules: Rules) -> None:
        """It judges any game."""

    @property
    def counts_cards(self) -> bool:
        return False

    def score_rows(self, columns: Columns) -> np.ndarray:
        """It reads more than the columns hold, so it takes the score that was written with them."""
        return columns([LEAF_SCORE])[:, 0]

    @property
    def unshared(self) -> str:
        return "the hand leaf's formula"

    def install(self, evaluator: Evaluator) -> object:
        memory = new_record(_MEMORY)
        memory.aggression, memory.race = self.aggression, self.race
        memory.rival_points = RIVAL_POINTS.index(self.rival_points)
        evaluator["memory"] = address_of(memory)
        evaluator["prepare"] = PREPARE.address(_prepare)
        evaluator["score_hand"] = SCORE_HAND.address(_score_hand)
        return memory


@jit
def _production(values: Array) -> float:
    pips = 0.0
    for resource in range(KINDS):
        pips += RESOURCE_WORTH[resource] * values[Measure.PIPS + resource]
    pips -= BLOCKED_SHARE * values[Measure.BLOCKED_PIPS]
    return (
        PIP * pips + VARIETY * values[Measure.VARIETY] + HARBOUR_PIP * values[Measure.HARBOUR_PIPS]
    )


@jit
def _sites(values: Array) -> float:
    if values[Measure.SETTLEMENTS] == MAX_SETTLEMENTS and values[Measure.CITIES] == MAX_CITIES:
        return 0.0
    now = SITE_NOW * values[Measure.SITE_0]
    near = SITE_1_ROAD * values[Measure.SITE_1]
    far = SITE_2_ROADS * values[Measure.SITE_2]
    return 0.7 * max(now, near, far) + 0.3 * (now + near + far)


@jit
def _races(values: Array) -> float:
    """Credit for being near the front of the two awards, up to a lead of one."""
    road_place = min(max(values[Measure.ROAD_GAP] - EVEN + 3, 0), 4)
    army_place = min(max(values[Measure.ARMY_OUTLOOK] - EVEN + 2, 0), 3)
    length = values[Measure.ROAD_LENGTH]
    knights = values[Measure.KNIGHTS] + values[Measure.DEV + Dev.KNIGHT]
    return (
        ROAD * length
        + ROAD_RACE * road_place * min(length, 5) / 5
        + KNIGHT * min(values[Measure.KNIGHTS], 4)
        + ARMY_RACE * army_place * min(knights, 3) / 3
    )


@jit
def _points_worth(board: Board, points: float) -> float:
    late = max(points - board.points_to_win / 2, 0.0)
    return points + LATE_POINT * late * late


@jit
def _expected_point_cards(board: Board, state: State, viewer: int, rival: int) -> float:
    unseen = state.deck
    for seat in range(board.players):
        unseen += state.dev[seat] if seat != viewer else 0
    return total(state.dev[rival]) * count(unseen, Dev.POINT) / max(total(unseen), 1)


@jit
def _rivals_best(board: Board, state: State, viewer: int) -> int:
    points = 0
    for seat in range(board.players):
        points = max(points, (seat != viewer) * state.points[seat])
    return points


@jit
def _prepare(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> None:
    memory = _memory_at(leaf.memory)
    measure_seat(board, state, seat, memory.gauges[seat])
    values = memory.gauges[seat].values

    sampled = seat == leaf.viewer or memory.rival_points == _SAMPLED
    points = float(values[Measure.POINTS] if sampled else state.points[seat])
    if not sampled and memory.rival_points == _EXPECTED:
        points += _expected_point_cards(board, state, leaf.viewer, seat)
    future = 1 - 0.5 * min(points / board.points_to_win, 1.0)
    worth = _points_worth(board, points) + _races(values)
    worth += future * _production(values) + _sites(values)
    for card in range(KINDS):
        worth += (UNPLAYED[card] if sampled else _UNKNOWN_CARD) * values[Measure.DEV + card]

    if memory.race and seat != leaf.viewer:
        best = _rivals_best(board, state, leaf.viewer)
        if best + RACE_POINTS >= board.points_to_win:
            # The cards in hand add their own progress toward a build, in `_score_hand`.
            pips = total(state.pips[seat]) - values[Measure.BLOCKED_PIPS]
            next_turn = points + pips * board.players / 36 / CARDS_PER_POINT
            leads = state.points[seat] == best
            worth = RACE_LEVEL + _points_worth(board, next_turn) if leads else 0.0

    can_upgrade = state.settlements[seat] != 0 and bit_count(state.cities[seat]) < MAX_CITIES
    can_settle = 0.0
    if values[Measure.SETTLEMENTS] < MAX_SETTLEMENTS:
        can_settle = 1.0 if values[Measure.SITES_0] else 0.5 if values[Measure.SITES_1] else 0.2
    view.base = int(1000 * worth)
    view.partial[_Word.SCALE] = 1000 if seat == leaf.viewer else int(1000 * memory.aggression)
    view.partial[_Word.CITY] = int(1000 * CITY_PROGRESS * can_upgrade)
    view.partial[_Word.SETTLEMENT] = int(1000 * SETTLEMENT_PROGRESS * can_settle)
    view.partial[_Word.DEV] = int(1000 * DEV_PROGRESS * (state.deck != 0))
    view.partial[_Word.DISCARD_LIMIT] = board.discard_limit


@jit
def _score_hand(leaf: Evaluator, view: View, hand: Cards) -> int:
    values = measure_hand(hand)
    worth = 0.0
    for resource in range(KINDS):
        useful = min(count(hand, resource), 3)
        worth += CARD * useful + SURPLUS_CARD * (count(hand, resource) - useful)
    if values[HandMeasure.TOTAL_CARDS] > view.partial[_Word.DISCARD_LIMIT]:
        worth -= DISCARD_RISK * values[HandMeasure.TOTAL_CARDS]
    thousandths = (
        view.base
        + 1000 * worth
        + view.partial[_Word.CITY] * (1 - values[HandMeasure.CITY_NEED] / 5) ** 2
        + view.partial[_Word.SETTLEMENT] * (1 - values[HandMeasure.SETTLEMENT_NEED] / 4) ** 2
        + view.partial[_Word.DEV] * (1 - values[HandMeasure.DEV_NEED] / 3) ** 2
    )
    return int(thousandths * view.partial[_Word.SCALE] * (LOG_ODDS_PER_POINT * UNIT / 1e6))
