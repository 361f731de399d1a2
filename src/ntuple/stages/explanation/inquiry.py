"""The players of a stored evaluation, seated again, and the leaves that judge their moves."""

from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.leaves.interface import Leaf
from ntuple.report.table import Row
from ntuple.stages.evaluation.comparison import EvaluateConfig
from ntuple.stages.explanation.finding import Inquiry
from ntuple.stages.framework.leaf_source import find_leaf, usual_leaf
from ntuple.store.record import Run, Status
from ntuple.store.store import Store

_LISTED = 20


def find_evaluation(store: Store, reference: str) -> Run:
    run = store.finished(reference)
    if run.stage == "evaluate":
        return run
    refusal = f"Run {run.id} is a `{run.stage}` run, and explain takes an `evaluate` run."
    if run.stage in ("selfplay", "match"):
        raise UserError(f"{refusal} To look at its games: ntuple view data={run.id}")
    own = [
        f"\n  {each.id}  {each.name}"
        for each in store.of_stage("evaluate")
        if each.status is Status.FINISHED and (each.parent == run.id or each.id in run.inputs)
    ]
    more = f"\n  and {len(own) - _LISTED} more" * (len(own) > _LISTED)
    advice = f"Name one of its own:{''.join(own[:_LISTED])}{more}"
    raise UserError(f"{refusal} {advice if own else '`ntuple runs stage=evaluate` lists them.'}")


def inquiry_of(store: Store, evaluation: Row) -> Inquiry:
    for key, role in (("leaf", "leaf"), ("control_leaf", "control leaf")):
        reference = evaluation["config"][key]
        if reference and find_leaf(store, reference).leaf.sha256 != evaluation["setup"][role]:
            raise UserError(
                f"The games of run {evaluation['run']} cannot be played again: the leaf "
                f"{reference} has changed since. Put back the one that played."
            )
    comparison = parse(EvaluateConfig, evaluation["config"] | {"luck": False}).comparison(store)
    pairing = comparison.pairing
    sides = (
        ("control", comparison.control, pairing.control),
        ("arm", comparison.player, pairing.arm),
    )
    # An arm may change the hand leaf, so the player's leaf is not always that of its source.
    leaves: dict[str, tuple[str, str, Leaf]] = {}
    for side, source, player in sides:
        if source.leaf and (leaf := getattr(player, "leaf", None)):
            leaves.setdefault(leaf.sha256, (side, source.leaf.label, leaf))
    named = [
        (f"{label}, the {side}'s" if len(leaves) > 1 else label, leaf)
        for side, label, leaf in leaves.values()
    ]
    if not named:
        usual = usual_leaf(store, pairing.rules)
        named = [(usual.label, usual.leaf)]
    return Inquiry(pairing, comparison.lineup.others, tuple(named))
