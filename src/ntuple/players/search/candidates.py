"""What the search weighed in a decision, read from its scratch records for analysis."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit, new_record, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import Action, Kind, action, kind_of
from ntuple.game.cards import KINDS, unpack
from ntuple.game.state import Phase
from ntuple.players.agent import Agent
from ntuple.players.search.decide import SEARCH_WORKSPACE
from ntuple.players.search.decision import CHOICE, NONE
from ntuple.players.settings import MAX_CHOICES
from ntuple.players.shortlists import SHORTLIST

_LISTING = {"depth": 2, "choices": MAX_CHOICES, "margin": -1.0, "opening_choices": 0}
_NOTES = record_type(count=np.int64, choices=(CHOICE, MAX_CHOICES), weighed=SHORTLIST)
_workspace_at = record_reader(SEARCH_WORKSPACE)


class Option(NamedTuple):
    actions: tuple[Action, ...]
    value: float


def weighed_options(agent: Agent, phase: int, think: Callable[[], Action]) -> list[Option]:
    """The search's own choice and then the others by value, or none if it weighed nothing.

    `think` asks the agent to act. The agent is left as it was.
    """
    kept = {name: agent[name].copy() for name in ("memory", "settings", "rejudged_choices")}
    try:
        chosen, plans, weighed = _notes_of(agent, think)
        if phase in (Phase.ANSWER, Phase.CHOOSE_PARTNER):
            return _ranked([Option((option,), value) for option, value in weighed])
        if phase == Phase.DISCARD:
            return _ranked([Option(_discards(cards), value) for cards, value in weighed])
        if not plans and kind_of(chosen) != Kind.OFFER:
            return []
        # In play it keeps only the few best plans, so ask again for a full list at depth 1.
        agent["memory"] = kept["memory"]
        agent["memory"]["priced_hand"], agent["rejudged_choices"] = NONE, MAX_CHOICES
        for name, setting in _LISTING.items():
            agent["settings"][name] = setting
        plans += _notes_of(agent, think)[1]
    finally:
        for name, value in kept.items():
            agent[name] = value
    # A plan that was not played on gains what depth 2 added to the favourite of depth 1.
    gain = dict(weighed)[0] - plans[0].value if weighed else 0.0
    options = [Option(plans[index].actions, value) for index, value in weighed]
    options += [Option(plan.actions, plan.value + gain) for plan in plans]
    offer = [Option((chosen,), options[0].value)] if kind_of(chosen) == Kind.OFFER else []
    return _ranked(offer + options)


def _ranked(options: list[Option]) -> list[Option]:
    """The first stays first. The full list can turn up a plan that the search passed over."""
    values: dict[tuple[Action, ...], float] = {}
    for actions, value in options:
        values.setdefault(actions, max(min(value, options[0].value, 1.0), 0.0))
    return sorted(map(Option._make, values.items()), key=lambda option: -option.value)


def _discards(cards: int) -> tuple[Action, ...]:
    """In the order in which the search makes them."""
    resources = np.repeat(np.arange(KINDS), unpack(cards)).tolist()
    return tuple(action(Kind.DISCARD, resource, 0) for resource in resources)[::-1]


def _notes_of(
    agent: Agent, think: Callable[[], Action]
) -> tuple[Action, list[Option], list[tuple[int, float]]]:
    notes = new_record(_NOTES)
    _take_notes(agent, notes)
    chosen = think()
    _take_notes(agent, notes)
    plans = [
        Option(tuple(choice["actions"][: choice["length"]][::-1].tolist()), float(choice["value"]))
        for choice in notes["choices"][: notes["count"]]
    ]
    weighed = notes["weighed"]
    options, values = (weighed[name][: weighed["size"]].tolist() for name in ("actions", "scores"))
    return chosen, plans, list(zip(options, values, strict=True))


@jit
def _take_notes(agent: Agent, notes: Record) -> None:
    """They are wiped, since a decision that needs no search leaves those of the last one."""
    decision = _workspace_at(agent.workspace).decision
    notes.count = decision.choice_count
    for index in range(decision.choice_count):
        assign(notes.choices[index], decision.choices[index])
    assign(notes.weighed, decision.weighed)
    decision.choice_count = decision.weighed.size = 0
