"""From a position's dictionary to a board and a state, or to the rule that it breaks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ntuple.analysis.counted import deal_counted
from ntuple.analysis.pieces import give_awards, place_pieces, require
from ntuple.analysis.position import (
    ANSWERS,
    DEV_NAMES,
    HARBOUR_NAMES,
    PHASE_NAMES,
    PROGRESS_CARDS,
    ROLLED_IN,
    TERRAIN_NAMES,
)
from ntuple.analysis.position_schema import Offer, Position, Terms, parse_position
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.configs.schema import override
from ntuple.game.actions import Action, offer
from ntuple.game.board import DESERT, HARBOURS, TERRAIN, TOKENS, Board, blank_board, index_board
from ntuple.game.cards import FULL_BANK, FULL_DECK, Cards, covers, pack, total, unpack
from ntuple.game.geometry import HEXES
from ntuple.game.legal import MAX_ACTIONS, is_legal
from ntuple.game.moves import apply_move
from ntuple.game.refusals import why_impossible
from ntuple.game.rules import Rules
from ntuple.game.soundness import Inspector
from ntuple.game.state import Phase, State, all_points, in_setup, new_state
from ntuple.game.trades import MAX_OFFERS, counter

_NEGOTIATING = (Phase.ANSWER, Phase.CHOOSE_PARTNER)


class SetUp(NamedTuple):
    rules: Rules
    seed: int
    board: Board
    state: State


def set_up(
    given: object, changes: Mapping[str, Any] | None = None, seed: int | None = None
) -> SetUp:
    """`changes` are to the position's rules, and `seed` takes the place of its own."""
    position = parse_position(given)
    seed = position.seed if seed is None else seed
    rules = rules_with({**position.rules, **(changes or {})})
    seats = len(position.seats)
    require(seats == rules.players, f"it has {seats} seats, and rules.players is {rules.players}")
    board = _lay_board(position, rules)
    state, phase = new_state(board), Phase(_code(position.phase, PHASE_NAMES, "phase"))
    _set_course(position, phase, rules, state)
    _deal_cards(position, state)
    place_pieces(position, board, state)
    give_awards(position, state)
    deal_counted(position, rules, seed, state)
    _note_discards(position, rules, state)
    _note_winner(rules, state)
    require(
        (position.offer is not None) == (phase in _NEGOTIATING),
        "an offer is open in the phases answer and choose_partner, and in no other",
    )
    if position.offer:
        _negotiate(position.offer, board, state)
    Inspector(board).check_state(state)
    return SetUp(rules, seed, board, state)


def rules_with(changes: Mapping[str, Any]) -> Rules:
    """Checking them takes milliseconds, so the rules that plain values give are kept."""
    if all(type(value) in (bool, int, str) for value in changes.values()):
        # With each type, since True equals 1.
        return _kept_rules(tuple((k, v, type(v).__name__) for k, v in changes.items()))
    return override(Rules(), changes, "rules")


@lru_cache(64)
def _kept_rules(changes: tuple[tuple[str, object, str], ...]) -> Rules:
    return override(Rules(), {key: value for key, value, _ in changes}, "rules")


def _code(name: str, names: Sequence[str], what: str) -> int:
    require(name in names, f"'{name}' is no {what}; choose from {', '.join(names)}")
    return names.index(name)


def _lay_board(position: Position, rules: Rules) -> Board:
    board = blank_board(rules)
    terrain = [_code(name, TERRAIN_NAMES, "terrain") for name in position.terrain]
    harbours = [_code(name, HARBOUR_NAMES, "harbour") for name in position.harbours]
    require(
        len(position.tokens) == HEXES and 0 in position.tokens,
        f"tokens takes a number for each of the {HEXES} hexes, and the desert takes a 0",
        places=[{"tile": tile} for tile, kind in enumerate(terrain[:HEXES]) if kind == DESERT],
    )
    for field, found, box, names in (
        ("terrain", terrain, TERRAIN.tolist(), TERRAIN_NAMES),
        ("token", list(position.tokens), [0, *TOKENS.tolist()], range(13)),
        ("harbour", harbours, HARBOURS.tolist(), HARBOUR_NAMES),
    ):
        # What there is too much of comes first, since it has places to point at.
        for kind in sorted(
            range(len(names)), key=lambda each: found.count(each) <= box.count(each)
        ):
            own, usual = found.count(kind), box.count(kind)
            if own != usual:
                place = "harbour" if field == "harbour" else "tile"
                places = [{place: at} for at, each in enumerate(found) if each == kind]
                miscount = f"it has {own} of the {field} {names[kind]}, and the game has {usual}"
                require(False, miscount, places=places)
        board[field] = found
    desert = terrain.index(DESERT)
    require(position.tokens[desert] == 0, "the desert's token must be 0", places=[{"tile": desert}])
    index_board(board)
    return board


def _set_course(position: Position, phase: Phase, rules: Rules, state: State) -> None:
    turn, mover, now = position.turn, position.mover, position.this_turn
    require(0 <= position.robber < HEXES, f"the robber must be on a hex from 0 to {HEXES - 1}")
    require(mover < rules.players, f"the mover must be a seat from 0 to {rules.players - 1}")
    last = rules.turn_cap - (phase != Phase.OVER)
    require(turn <= last, f"the game is over after {rules.turn_cap} turns")
    require(now.offers <= MAX_OFFERS, f"a turn has at most {MAX_OFFERS} offers")
    rolled = ROLLED_IN.get(phase, now.rolled is not False)
    require(now.rolled in (None, rolled), f"rolled must be {rolled} in the phase {position.phase}")
    by_card = phase == Phase.FREE_ROAD or (phase == Phase.ROBBER and not rolled)
    require(now.dev_played or not by_card, "this phase needs a card, so dev_played must be true")
    require(
        phase == Phase.OVER or bool(now.free_roads) == (phase == Phase.FREE_ROAD),
        "free_roads are due in the phase free_road, and in no other",
    )
    state["robber"], state["turn"], state["phase"] = position.robber, turn, phase
    state["mover"] = state["actor"] = mover
    state["rolled"], state["dev_played"] = rolled, now.dev_played
    state["free_roads"], state["offers"] = now.free_roads, now.offers
    owner = turn % rules.players
    require(in_setup(state) or mover == owner, f"seat {owner} is the mover in turn {turn}")


def _bundles(
    holdings: Sequence[Mapping[str, int]], names: Sequence[str], box: Cards, what: str
) -> list[Cards]:
    """Each holding's cards, if the game has enough for all."""
    for name in (name for holding in holdings for name in holding):
        _code(name, names, what)
    for name, most in zip(names, unpack(box), strict=True):
        used = sum(holding.get(name, 0) for holding in holdings)
        require(
            used <= most, f"it takes {used} {name} cards, and the game has only {most}", key="cards"
        )
    return [pack(holding.get(name, 0) for name in names) for holding in holdings]


def _deal_cards(position: Position, state: State) -> None:
    seats, kind = position.seats, "development card"
    hands = _bundles([seat.hand for seat in seats], RESOURCE_NAMES, FULL_BANK, "resource")
    for name in position.played:
        _code(name, PROGRESS_CARDS, "card that is counted under played")
    played = {**position.played, "knight": sum(seat.knights for seat in seats)}
    spent, *devs = _bundles([played, *(s.dev_cards for s in seats)], DEV_NAMES, FULL_DECK, kind)
    (fresh,) = _bundles([position.this_turn.bought], DEV_NAMES, FULL_DECK, kind)
    require(covers(devs[position.mover], fresh), "the mover must hold the cards that it has bought")
    require(not (in_setup(state) and spent + sum(devs)), "no card is bought during the setup")
    state["hand"][: len(seats)], state["dev"][: len(seats)] = hands, devs
    state["knights"][: len(seats)] = [seat.knights for seat in seats]
    state["bank"], state["deck"] = FULL_BANK - sum(hands), FULL_DECK - spent - sum(devs)
    state["played"], state["fresh"] = spent, fresh


def _note_discards(position: Position, rules: Rules, state: State) -> None:
    order = [(position.mover + places) % rules.players for places in range(rules.players)]
    due = [seat for seat in order if position.seats[seat].to_discard]
    require(
        bool(due) == (state["phase"] == Phase.DISCARD),
        "some seat has cards to_discard in the phase discard, and none in any other",
    )
    for seat in due:
        own = position.seats[seat]
        require(
            2 * own.to_discard <= total(state["hand"][seat]),
            f"seat {seat} discards at most half",
            seat=seat,
        )
        state["to_discard"][seat], state["actor"] = own.to_discard, due[0]


def _note_winner(rules: Rules, state: State) -> None:
    points, capped = all_points(state, int(state["mover"])), state["turn"] == rules.turn_cap
    won = points >= rules.points_to_win and not capped
    standing = f"the mover has {points} points of the {rules.points_to_win} that win"
    must = "must be" if won else "cannot be"
    require(
        capped or won == (state["phase"] == Phase.OVER),
        f"{standing}, so the phase {must} over",
        seat=int(state["mover"]),
    )
    if won:
        state["winner"] = state["mover"]


def _negotiate(open_offer: Offer, board: Board, state: State) -> None:
    """Make the offer and its answers, as moves."""
    phase, scratch = state["phase"], np.zeros(MAX_ACTIONS, np.int64)
    require(len(open_offer.answers) < board["players"], "the offer has more answers than rivals")
    state["phase"], state["offers"] = Phase.MAIN, max(state["offers"] - 1, 0)
    for move in _talk(open_offer):
        if not is_legal(board, state, move, scratch):
            require(False, f"in the open offer, {why_impossible(board, state, move)}")
        apply_move(board, state, move)
    due = PHASE_NAMES[state["phase"]]
    require(state["phase"] == phase, f"after these answers to the offer, the phase is {due}")


def _talk(open_offer: Offer) -> Iterator[Action]:
    def cards(terms: Terms) -> list[Cards]:
        sides = (terms.give, terms.take)
        return [_bundles([side], RESOURCE_NAMES, FULL_BANK, "resource")[0] for side in sides]

    yield offer(*cards(open_offer))
    for answer in open_offer.answers:
        yield counter(*cards(answer)) if isinstance(answer, Terms) else int(ANSWERS[answer])
