"""Why a move cannot be made, in words."""

import numpy as np

from ntuple.game.actions import (
    Action,
    Kind,
    cards_in,
    first_of,
    kind_of,
    outcome_of,
    without_outcome,
)
from ntuple.game.board import Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Dev,
    covers,
    one,
)
from ntuple.game.legal import MAX_ACTIONS, is_legal, playable_devs
from ntuple.game.named_actions import Action as NamedAction
from ntuple.game.state import Phase, State
from ntuple.game.trades import FAULTS, Fault, fault_of, is_proposal

CARD_OF = {Kind[card.name]: int(card) for card in Dev if card != Dev.POINT}
COSTS = {
    Kind.ROAD: ROAD_COST,
    Kind.SETTLEMENT: SETTLEMENT_COST,
    Kind.CITY: CITY_COST,
    Kind.BUY_DEV: DEV_COST,
}
DUE = {
    Phase.SETUP_SETTLEMENT: ("must place a settlement", {Kind.SETTLEMENT}),
    Phase.SETUP_ROAD: ("must place a road", {Kind.ROAD}),
    Phase.BEFORE_ROLL: ("has not rolled yet", {Kind.ROLL, *CARD_OF}),
    Phase.DISCARD: ("must discard", {Kind.DISCARD}),
    Phase.ROBBER: ("must move the robber", {Kind.ROBBER}),
    Phase.MAIN: (
        "may only build, trade, play a card or end the turn",
        {*COSTS, *CARD_OF, Kind.BANK_TRADE, Kind.END_TURN},
    ),
    Phase.FREE_ROAD: ("must place a free road", {Kind.ROAD}),
    Phase.ANSWER: ("must answer the offer", {Kind.ACCEPT, Kind.DECLINE}),
    Phase.CHOOSE_PARTNER: ("must pick a partner or withdraw", {Kind.CONFIRM, Kind.WITHDRAW}),
}
_OTHERWISE = {
    Kind.ROAD: "that edge is taken or out of reach, or no road is left",
    Kind.SETTLEMENT: "that site is blocked or out of reach, or no settlement is left",
    Kind.CITY: "the seat has no settlement there, or no city is left",
    Kind.BUY_DEV: "the deck is empty",
    Kind.YEAR_OF_PLENTY: "it takes two cards that the bank holds",
    Kind.ROBBER: "the robber may not go to that hex, or that is not a victim there",
    Kind.BANK_TRADE: "the seat has no such rate, or the bank lacks the card",
    Kind.CONFIRM: "that rival has agreed to no terms that the mover can meet",
}


def name_of(move: Action) -> str:
    """For any integer."""
    try:
        return repr(NamedAction.from_code(without_outcome(move)))
    except LookupError:
        return f"the code {move}"


def why_impossible(board: Board, state: State, move: Action) -> str:
    """For a move that is not legal, or whose outcome cannot have happened."""
    chosen, seat, phase = without_outcome(move), int(state["actor"]), Phase(state["phase"])
    if phase == Phase.OVER:
        return "the game is over"
    if kind_of(move) > Kind.COUNTER:
        return "there is no such kind of action"
    if is_legal(board, state, chosen, np.zeros(MAX_ACTIONS, np.int64)):
        return f"chance cannot have given the outcome {outcome_of(move)}"
    if is_proposal(move):
        return FAULTS[Fault(fault_of(board, state, chosen))]
    kind, first = Kind(kind_of(move)), first_of(move)
    duty, allowed = DUE[phase]
    if kind not in allowed:
        return f"seat {seat} {duty}"
    if kind in CARD_OF and not covers(playable_devs(state), one(CARD_OF[kind])):
        return f"seat {seat} has no such card to play in this turn"
    cost = {
        **(COSTS if phase == Phase.MAIN else {}),
        Kind.BANK_TRADE: cards_in(first),
        Kind.ACCEPT: state["wanted"],
        Kind.DISCARD: one(first) if first < KINDS else 0,
    }.get(kind, 0)
    if not covers(state["hand"][seat], cost):
        return f"seat {seat} does not hold the cards for it"
    return _OTHERWISE.get(kind, "it does not take these arguments")
