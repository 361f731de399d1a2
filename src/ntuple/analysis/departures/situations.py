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
    stage = "opening" if kind == "opening" else _stage(max(points) / rules.points_to_win)
    lead = points.pop(state["actor"]) - max(points)
    return {"kind": kind, "stage": stage, "standing": _standing(lead)}


def _stage(share_of_win: float) -> str:
    if share_of_win < _MIDDLE:
        return "early"
    return "middle" if share_of_win < _LATE else "late"


def _standing(lead: int) -> str:
    if lead >= 0:
        return "ahead" if lead else "level"
    return "behind" if lead > -_FAR_BEHIND else "far behind"


def _kind(state: State, moves: tuple[Action, Action]) -> str:
    kinds = {kind_of(move) for move in moves}
    if phase := _BY_PHASE.get(Phase(state["phase"])):
        return phase
    if any(Kind.KNIGHT <= kind <= Kind.MONOPOLY for kind in kinds):
        return "card play"
    return "offer" if Kind.OFFER in kinds else "spending"
