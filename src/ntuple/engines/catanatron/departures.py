"""Where Catanatron departs from the official rules, each case recognised as narrowly as we can.

A difference between the engines that nothing here explains may be a bug of ours.

docs/rules.md has our side of each. Release 3.2.1 has all but the road through a rival's building.
The source at 41ba0db has all but the five about random discards, the later limit of 7, a card just
bought, cards before the roll, and the cards for Road Building.
"""

from enum import StrEnum

from ntuple.engines.catanatron.engine import LEGACY
from ntuple.engines.catanatron.mirror import Transition
from ntuple.game.actions import Action, Kind, cards_in, first_of, kind_of, outcome_of
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, ROAD_COST, Dev, count, covers, one, total
from ntuple.game.geometry import EDGE_ENDS, edges_touching, ends_of, mask_of
from ntuple.game.moves import owed
from ntuple.game.roads import longest_trail, measure_road, rival_buildings, road_places
from ntuple.game.rules import Rules
from ntuple.game.state import (
    AWARD_POINTS,
    MAX_ROADS,
    MIN_LONGEST_ROAD,
    NOBODY,
    Phase,
    State,
    all_points,
)


class Departure(StrEnum):
    BEST_RATE_ONLY = "only the best bank rate is offered"
    RANDOM_DISCARD = "discards are chosen at random"
    DISCARD_ORDER = "discards go in seat order"
    LATER_DISCARDS = "after the first discard, the limit is 7"
    CARD_JUST_BOUGHT = "a card is playable in the turn it was bought"
    ONLY_KNIGHT_BEFORE_ROLL = "only a knight is playable before the roll"
    ROAD_BUILDING_NEEDS_CARDS = "Road Building needs wood and brick in hand"
    USELESS_CARD = "a card that would do nothing is not playable"
    SINGLE_PLENTY = "Year of Plenty may take one card of a low bank"
    SHORT_BANK = "a short bank does not pay a lone claimant"
    ROAD_THROUGH_RIVAL = "a road continues through a rival's building"
    END_EDGE = "the edge that ends at a rival's building is not counted"
    AWARD_AFTER_CUT = "after a cut, Longest Road goes to a tied or a short road"
    WIN_OUT_OF_TURN = "a player wins in another's turn"


_CARD_OF: dict[int, int] = {
    Kind.KNIGHT: int(Dev.KNIGHT),
    Kind.ROAD_BUILDING: int(Dev.ROAD_BUILDING),
    Kind.YEAR_OF_PLENTY: int(Dev.YEAR_OF_PLENTY),
    Kind.MONOPOLY: int(Dev.MONOPOLY),
}


def why_missing(state: State, ours: Action) -> Departure | None:
    """Why Catanatron does not list an action that is legal for us."""
    kind, seat = kind_of(ours), int(state.actor)
    if kind == Kind.BANK_TRADE:
        given = cards_in(first_of(ours))
        resource = next(resource for resource in range(KINDS) if count(given, resource))
        if total(given) > count(state.rates[seat], resource):
            return Departure.BEST_RATE_ONLY
    if LEGACY and kind in _CARD_OF and kind != Kind.KNIGHT and not state.rolled:
        return Departure.ONLY_KNIGHT_BEFORE_ROLL
    if kind == Kind.ROAD_BUILDING:
        if not any(road_places(state, seat)):
            return Departure.USELESS_CARD
        if LEGACY and not covers(state.hand[seat], ROAD_COST):
            return Departure.ROAD_BUILDING_NEEDS_CARDS
    if kind == Kind.YEAR_OF_PLENTY and state.bank == 0:
        return Departure.USELESS_CARD
    return None


def why_extra(state: State, theirs: Action) -> Departure | None:
    """Why Catanatron lists an action that is not legal for us."""
    kind, seat = kind_of(theirs), int(state.actor)
    if kind in _CARD_OF and state.phase in (Phase.BEFORE_ROLL, Phase.MAIN) and not state.dev_played:
        held, fresh = (count(cards, _CARD_OF[kind]) for cards in (state.dev[seat], state.fresh))
        if LEGACY and held == fresh > 0:
            return Departure.CARD_JUST_BOUGHT
        if kind == Kind.YEAR_OF_PLENTY and held > fresh:
            taken = cards_in(first_of(theirs))
            low = any(count(state.bank, resource) < 2 for resource in range(KINDS))
            if total(taken) == 1 and covers(state.bank, taken) and low:
                return Departure.SINGLE_PLENTY
    if kind == Kind.ROAD and state.road_count[seat] < MAX_ROADS:
        paid = state.phase == Phase.MAIN and covers(state.hand[seat], ROAD_COST)
        reached = ends_of(*state.roads[seat]) & rival_buildings(state, seat)
        if (paid or state.phase == Phase.FREE_ROAD) and reached & _ends(first_of(theirs)):
            return Departure.ROAD_THROUGH_RIVAL
    return None


def explain(board: Board, step: Transition) -> tuple[list[Departure], list[str]]:
    """The departures in one step, and the fields of the state that differ all the same.

    Each departure that applies mends our result to what it predicts, and nothing else.
    """
    if step.by_our_rules == step.after:
        return [], []
    expected, found = step.by_our_rules.copy(), []
    for departure, mend in _MENDS:
        unmended = expected.tobytes()
        mend(board, step, expected)
        if expected.tobytes() != unmended:
            found.append(departure)
    names = [name for name in expected.dtype.names if (expected[name] != step.after[name]).any()]
    return found, names


def _ends(edge: int) -> int:
    return mask_of(list(EDGE_ENDS[edge]))


def _short_bank(board: Board, step: Transition, expected: State) -> None:
    if kind_of(step.move) != Kind.ROLL:
        return
    before = step.before
    claims = sum(owed(board, before, seat, outcome_of(step.move)) for seat in range(board.players))
    for resource in range(KINDS):
        if count(claims, resource) > count(before.bank, resource):
            for seat in range(board.players):
                paid = count(expected.hand[seat], resource) - count(before.hand[seat], resource)
                expected.hand[seat] -= paid * one(resource)
                expected.bank += paid * one(resource)


def _discard_order(board: Board, step: Transition, expected: State) -> None:
    if expected.phase == Phase.DISCARD:
        expected.actor = expected.to_discard.nonzero()[0][0]


def _later_discards(board: Board, step: Transition, expected: State) -> None:
    seat = int(step.before.actor)
    if LEGACY and kind_of(step.move) == Kind.DISCARD and not expected.to_discard[seat]:
        later = range(seat + 1, board.players)
        over = [other for other in later if total(expected.hand[other]) > Rules().discard_limit]
        if over and not expected.to_discard[over[0]]:
            expected.to_discard[over[0]] = total(expected.hand[over[0]]) // 2
            expected.phase, expected.actor = Phase.DISCARD, over[0]


def _end_edge(board: Board, step: Transition, expected: State) -> None:
    """Their length lies between ours and ours without the edges at rivals' buildings."""
    lengths = expected.road_length.copy()
    for seat in range(board.players):
        east, south = expected.roads[seat]
        ending = edges_touching(rival_buildings(expected, seat))
        trimmed = longest_trail(east & ~ending[0], south & ~ending[1], 0)
        if trimmed <= step.after.road_length[seat] < lengths[seat] == measure_road(expected, seat):
            expected.road_length[seat] = step.after.road_length[seat]
    if (lengths != expected.road_length).any():
        _give_road(board, step, expected, _rightful_holder(step.before.road_holder, expected))


def _award_after_cut(board: Board, step: Transition, expected: State) -> None:
    holder, lengths = step.after.road_holder, expected.road_length
    if holder != NOBODY and lengths[holder] == lengths.max():
        cut = kind_of(step.move) == Kind.SETTLEMENT and _cuts(board, step)
        kept = holder == step.before.road_holder
        if cut or (kept and lengths[holder] < MIN_LONGEST_ROAD):
            _give_road(board, step, expected, holder)
    # Another road may outgrow such a holder's, but takes the card only at five.
    elif holder == step.before.road_holder and lengths.max() < MIN_LONGEST_ROAD:
        _give_road(board, step, expected, holder)


def _win_out_of_turn(board: Board, step: Transition, expected: State) -> None:
    winner = int(step.after.winner)
    if (
        winner not in (NOBODY, expected.mover)
        and all_points(expected, winner) >= board.points_to_win
    ):
        expected.winner, expected.phase = winner, Phase.OVER


def _cuts(board: Board, step: Transition) -> bool:
    east, south = edges_touching(1 << first_of(step.move))
    return any(
        int(roads[0] & east).bit_count() + int(roads[1] & south).bit_count() == 2
        for seat, roads in enumerate(step.before.roads)
        if seat != step.before.mover
    )


def _rightful_holder(holder: int, state: State) -> int:
    longest = state.road_length.max()
    leaders = (state.road_length == longest).nonzero()[0].tolist()
    if longest < MIN_LONGEST_ROAD:
        return NOBODY
    return holder if holder in leaders else leaders[0] if len(leaders) == 1 else NOBODY


def _give_road(board: Board, step: Transition, expected: State, holder: int) -> None:
    """Move the card, with its points and any win that hangs on them."""
    for seat, points in ((expected.road_holder, -AWARD_POINTS), (holder, AWARD_POINTS)):
        if seat != NOBODY:
            expected.points[seat] += points
    expected.road_holder = holder
    if all_points(expected, int(expected.mover)) >= board.points_to_win:
        expected.winner, expected.phase = expected.mover, Phase.OVER
    elif expected.winner != NOBODY:
        resumed = Phase.MAIN if expected.rolled else Phase.BEFORE_ROLL
        expected.winner = NOBODY
        expected.phase = Phase.FREE_ROAD if expected.free_roads else resumed


_MENDS = [
    (Departure.SHORT_BANK, _short_bank),
    (Departure.DISCARD_ORDER, _discard_order),
    (Departure.LATER_DISCARDS, _later_discards),
    (Departure.END_EDGE, _end_edge),
    (Departure.AWARD_AFTER_CUT, _award_after_cut),
    (Departure.WIN_OUT_OF_TURN, _win_out_of_turn),
]
