"""Where an improvement's alias goes. It leaves another leaf only for one that has beaten it."""

from collections.abc import Sequence
from contextlib import suppress

from ntuple.errors import UserError
from ntuple.sources.leaves import find_leaf
from ntuple.stages.evaluation.evaluate import evaluate
from ntuple.stages.framework.fresh_seeds import SeedBlock
from ntuple.stages.framework.plan import Finished
from ntuple.stages.framework.session import Session
from ntuple.stages.improvement.config import ImproveConfig
from ntuple.store.aliases import run_of_alias
from ntuple.store.record import Run
from ntuple.store.store import Store


def follow_winner(store: Store, alias: str, leaves: Sequence[str]) -> None:
    """During the rounds. `leaves` has each that has been the best, and the winner last."""
    if _is_ours(store, alias, leaves):
        store.set_alias(alias, store.finished(leaves[-1]))


def last_holder(config: ImproveConfig, session: Session, done: Finished) -> Run | None:
    """After the last figure: the run that the alias is to name, or None if it stays."""
    store, alias, result = session.store, str(config.alias), done.stored
    best = find_leaf(store, done.run.id)
    winner = store.finished(best.run) if best.run else done.run
    accepted = [each["candidate"] for each in result["rounds"] if each["accepted"]]
    if _is_ours(store, alias, [config.init, *accepted]):
        return None if _checksum(store, alias) == best.leaf.sha256 else winner
    reason = "this run gained nothing"
    if result["improved"] and (block := SeedBlock.of(done.run)):
        try:
            holder = find_leaf(store, str(run_of_alias(store.backend, alias)))
            seeds = block.challenge(config.gate.seeds)
            test = evaluate(
                config.test(best, holder, seeds, gate=True), session.nested_in(done.run.id)
            )
            if test.sprt and test.sprt.verdict == "passed":
                return winner
            reason = f"this run's leaf did not pass the gate against it, in run {test.run}"
        except UserError as error:
            reason = f"it names nothing that this run's leaf can meet ({error})"
    session.progress.say(f"The alias {alias} stays where it is: {reason}.")
    return None


def _is_ours(store: Store, alias: str, leaves: Sequence[str]) -> bool:
    """Whether it is free, or names one of these leaves."""
    if run_of_alias(store.backend, alias) is None:
        return True
    return _checksum(store, alias) in [find_leaf(store, each).leaf.sha256 for each in leaves]


def _checksum(store: Store, alias: str) -> str | None:
    """Of the leaf that it names, if any."""
    with suppress(UserError):
        if run := run_of_alias(store.backend, alias):
            return find_leaf(store, run).leaf.sha256
    return None
