"""A position as a dictionary that JSON can hold, and that a person can edit.

It leaves out whatever follows from the rest, such as the bank, the deck and the points, so that
one change needs no second one.
"""

from typing import Any

from ntuple.belief.events import RESOURCE_NAMES
from ntuple.game.actions import Kind
from ntuple.game.board import Board
from ntuple.game.cards import Dev, total, unpack
from ntuple.game.geometry import EDGE_ENDS, VERTEX_SLOTS
from ntuple.game.rules import Rules
from ntuple.game.state import LOW_PILE, NOBODY, Phase, State, observe
from ntuple.game.trades import terms_with

POSITION_FORMAT = 1
TERRAIN_NAMES, HARBOUR_NAMES = ((*RESOURCE_NAMES, last) for last in ("desert", "3:1"))
DEV_NAMES = tuple(card.name.lower() for card in Dev)
PROGRESS_CARDS = DEV_NAMES[Dev.ROAD_BUILDING :]
PHASE_NAMES = tuple(phase.name.lower() for phase in Phase)
AWARDS = {"longest_road": "road_holder", "largest_army": "army_holder"}
ANSWERS = {"accept": Kind.ACCEPT, "decline": Kind.DECLINE}
ROLLED_IN = {
    **dict.fromkeys((Phase.SETUP_SETTLEMENT, Phase.SETUP_ROAD, Phase.BEFORE_ROLL), False),
    **dict.fromkeys((Phase.DISCARD, Phase.MAIN, Phase.ANSWER, Phase.CHOOSE_PARTNER), True),
}
"""Whether the dice were rolled, for the phases that tell."""


def position_of(rules: Rules, seed: int, board: Board, state: State) -> dict[str, Any]:
    phase, played = Phase(state["phase"]), _counts(DEV_NAMES, state["played"])
    holders = {award: int(state[field]) for award, field in AWARDS.items()}
    return {
        "format": POSITION_FORMAT,
        "rules": dict(vars(rules)),
        "seed": seed,
        "terrain": [TERRAIN_NAMES[kind] for kind in board["terrain"].tolist()],
        "tokens": board["token"].tolist(),
        "harbours": [HARBOUR_NAMES[kind] for kind in board["harbour"].tolist()],
        "robber": int(state["robber"]),
        "turn": int(state["turn"]),
        "mover": int(state["mover"]),
        "phase": PHASE_NAMES[phase],
        "seats": [_seat(state, seat) for seat in range(rules.players)],
        **{award: None if seat == NOBODY else seat for award, seat in holders.items()},
        "played": {name: played[name] for name in PROGRESS_CARDS},
        "this_turn": {
            **({} if phase in ROLLED_IN else {"rolled": bool(state["rolled"])}),
            "dev_played": bool(state["dev_played"]),
            "bought": _some(DEV_NAMES, state["fresh"]),
            "free_roads": int(state["free_roads"]),
            "offers": int(state["offers"]),
        },
        "offer": _offer(state, rules.players) if state["offered"] else None,
    }


def seen_position(rules: Rules, board: Board, state: State, seat: int) -> dict[str, Any]:
    """Without the seed, and with a count in place of any cards that the seat cannot see."""
    seen = state.copy()
    observe(board, state, seat, seen)
    position = position_of(rules, 0, board, seen)
    del position["seed"]
    hands, devs = seen["hand"].tolist(), seen["dev"].tolist()
    for rival, shown in enumerate(position["seats"]):
        if rival != seat:
            del shown["hand"], shown["dev_cards"]
            shown["cards"], shown["dev_count"] = total(hands[rival]), total(devs[rival])
    if seat != position["mover"]:
        del position["this_turn"]["bought"]
        position["this_turn"]["bought_count"] = total(int(seen["fresh"]))
    piles = _counts(RESOURCE_NAMES, seen["bank"]).items()
    face_up = not rules.face_down_discards
    position["bank"] = {name: cards for name, cards in piles if face_up or cards < LOW_PILE}
    return position


def _seat(state: State, seat: int) -> dict[str, Any]:
    east, south = map(_members, state["roads"][seat])
    edges = east + [VERTEX_SLOTS + edge for edge in south]
    return {
        "hand": _counts(RESOURCE_NAMES, state["hand"][seat]),
        "dev_cards": _counts(DEV_NAMES, state["dev"][seat]),
        "knights": int(state["knights"][seat]),
        "settlements": _members(state["settlements"][seat]),
        "cities": _members(state["cities"][seat]),
        "roads": sorted(list(EDGE_ENDS[edge]) for edge in edges),
        "to_discard": int(state["to_discard"][seat]),
    }


def _offer(state: State, players: int) -> dict[str, Any]:
    mover, answers = int(state["mover"]), list[Any]()
    for places in range(1, (int(state["actor"]) - mover) % players or players):
        rival = (mover + places) % players
        if state["counters"][rival]:
            answers.append(_terms(*terms_with(state, rival)[::-1]))
        else:
            answers.append("accept" if state["willing"] >> rival & 1 else "decline")
    return {**_terms(state["offered"], state["wanted"]), "answers": answers}


def _terms(given: int, taken: int) -> dict[str, Any]:
    return {"give": _some(RESOURCE_NAMES, given), "take": _some(RESOURCE_NAMES, taken)}


def _counts(names: Any, cards: int) -> dict[str, int]:
    return dict(zip(names, unpack(cards), strict=True))


def _some(names: Any, cards: int) -> dict[str, int]:
    return {name: number for name, number in _counts(names, cards).items() if number}


def _members(mask: int) -> list[int]:
    members, left = [], int(mask)
    while left:
        members.append((left & -left).bit_length() - 1)
        left &= left - 1
    return members
