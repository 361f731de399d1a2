"""The three ways in which departures are split. Each is known before the departure is made."""

from ntuple.game.actions import Action, Kind, kind_of
from ntuple.game.rules import Rules
from ntuple.game.state import Phase, State

SPLITS = {
    "kind": (
        "opening",
        "robber",
        "card play",
        "discard",
        "offer",
        "answer",
        "partner",
        "spending",
    ),
    "stage": ("opening", "early", "middle", "late"),
    "standing": ("ahead", "level", "behind", "far behind"),
}
_BY_PHASE = {
    Phase.SETUP_SETTLEMENT: "opening",
    Phase.SETUP_ROAD: "opening",
    Phase.ROBBER: "robber",
    Phase.DISCARD: "discard",
    Phase.ANSWER: "answer",
    Phase.CHOOSE_PARTNER: "partner",
}
_MIDDLE, _LATE = 0.5, 0.8  # of the points that win
_FAR_BEHIND = 3  # points


def situation(rules: Rules, state: State, moves: tuple[Action, Action]) -> dict[str, str]:
    kind, points = _kind(state, moves), state["points"][: rules.players].tolist()
    run = max(points) / rules.points_to_win
    stage = "early" if run < _MIDDLE else "middle" if run < _LATE else "late"
    lead = points.pop(state["actor"]) - max(points)
    behind = "behind" if lead > -_FAR_BEHIND else "far behind"
    return {
        "kind": kind,
        "stage": "opening" if kind == "opening" else stage,
        "standing": "ahead" if lead > 0 else "level" if lead == 0 else behind,
    }


def _kind(state: State, moves: tuple[Action, Action]) -> str:
    kinds = {kind_of(move) for move in moves}
    if phase := _BY_PHASE.get(Phase(state["phase"])):
        return phase
    if any(Kind.KNIGHT <= kind <= Kind.MONOPOLY for kind in kinds):
        return "card play"
    return "offer" if Kind.OFFER in kinds else "spending"
