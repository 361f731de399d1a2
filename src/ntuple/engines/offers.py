"""A round of answers to an offer, in the order that a host asks for them and not in ours."""

from ntuple.game.actions import Action, Kind, cards_in, first_of, kind_of, second_of
from ntuple.game.state import Phase, State


def talk(state: State, move: Action, then: int | None) -> None:
    """Make an offer, or the actor's answer to it. `then` answers next; None ends the round."""
    kind, seat = kind_of(move), int(state["actor"])
    if kind == Kind.OFFER:
        state["offered"], state["wanted"] = cards_in(first_of(move)), cards_in(second_of(move))
        state["offers"] += 1
    elif kind != Kind.DECLINE:
        state["willing"] |= 1 << seat
        state["counters"][seat] = move if kind == Kind.COUNTER else 0
    if then is not None:
        state["actor"], state["phase"] = then, Phase.ANSWER
    elif state["willing"]:
        state["actor"], state["phase"] = state["mover"], Phase.CHOOSE_PARTNER
    else:
        state["actor"], state["phase"] = state["mover"], Phase.MAIN
        state["offered"] = state["wanted"] = 0
