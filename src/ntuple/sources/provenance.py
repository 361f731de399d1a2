"""All that went into a result: runs, leaves from outside the store, time, and other tries."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache

from ntuple.arena.seeds import parse_seeds, shared_seeds
from ntuple.configs.migration import migrated_run
from ntuple.errors import UserError
from ntuple.leaves.file import SHIPPED, load_leaf, shipped_with_checksum
from ntuple.leaves.interface import Leaf
from ntuple.sources.inputs import CHECKSUM_DIGITS, moved_files, read_once, recorded_files, texts_in
from ntuple.sources.leaf_history import Step, origin_steps
from ntuple.sources.leaves import leaf_label
from ntuple.store.headlines import figures_in, headlines
from ntuple.store.ledger import Ledger, RunRow
from ntuple.store.lineage import Lineage
from ntuple.store.model import LEAF_FILE
from ntuple.store.record import Cpu, Run, Status
from ntuple.store.store import Store

_STEADIES = "luck_leaf"  # it narrows an interval, and is no part of what was measured


@dataclass(frozen=True)
class OutsideLeaf:
    """A shipped leaf, or a leaf file."""

    leaf: str  # its name, without a folder
    run: str | None  # that made it. None: its file has gone, or does not say
    used_by: dict[str, str]  # its role in each run


@dataclass(frozen=True)
class Cost:
    """Of a run, of all that it was made from and of all that is nested in those, each once."""

    runs: int
    cpu_seconds: float | None  # None: no run recorded any
    complete: bool  # if not, it took at least so much
    unmeasured: int  # runs that recorded no CPU time
    clock_seconds: float  # what those took by the clock, as far as that is known


@dataclass(frozen=True)
class Provenance:
    runs: list[RunRow]  # the run, then all its ancestors in the store
    leaves: list[OutsideLeaf]
    carried: list[RunRow]  # the ancestors that only a leaf's file leads to
    cost: Cost
    arms: int  # that its own evaluations played
    arms_tried: int  # on any of their seeds, in the whole store; its own too
    same_seeds: list[str]  # the evaluations of those other arms


def provenance(ledger: Ledger, run: Run) -> Provenance:
    runs = [run, *Lineage(ledger.runs).ancestors(run)]
    leaves, steps = _behind_the_leaves(ledger.store, runs)
    present = {each.id for each in runs if each.status is not Status.MISSING}
    carried = [step for step in steps if step.run not in present]
    # A leaf file may have come from this very store, which then knows more.
    here = [ledger.records[step.run] for step in carried if step.run in ledger.records]
    rows = _carried_rows(steps)
    rows |= {row.run: row for row in ledger.rows([each for each in here if not each.deleted])}
    return Provenance(
        ledger.rows(runs),
        leaves,
        [rows[step.run] for step in carried],
        _cost(ledger, [*runs, *here], carried),
        *_arms(ledger, runs),
    )


def _behind_the_leaves(store: Store, runs: Sequence[Run]) -> tuple[list[OutsideLeaf], list[Step]]:
    """A leaf in the store is asked too, if a run that it was made from has been lost."""
    leaves: dict[str, OutsideLeaf] = {}
    followed: dict[str, Leaf] = {}  # by checksum
    lost = {run.id for run in runs if run.status is Status.MISSING}
    for run in (run for run in runs if run.id not in lost):
        with suppress(UserError):  # a damaged run is still an ancestor
            for reference, role, leaf in _outside_leaves(store, run):
                if (key := leaf.sha256 if leaf else reference) not in leaves:
                    maker = next((step.run for step in reversed(origin_steps(leaf))), None)
                    leaves[key] = OutsideLeaf(leaf_label(reference), maker, {})
                leaves[key].used_by.setdefault(run.id, role)
                if leaf and role != _STEADIES:
                    followed[key] = leaf
            if lost & run.inputs.keys() and LEAF_FILE in store.artifacts(run).names():
                leaf = load_leaf(store.artifacts(run).path(LEAF_FILE))
                followed[leaf.sha256] = leaf
    steps: dict[str, Step] = {}
    for leaf in (waiting := [*followed.values()]):
        for step in reversed(origin_steps(leaf, others_too=True)):
            if steps.setdefault(step.run, step) is step:
                # An origin names a shipped leaf that played its games, and tells no more of it.
                waiting += filter(None, map(_shipped, texts_in(step.config)))
    return [*leaves.values()], [*steps.values()]


def _outside_leaves(store: Store, run: Run) -> Iterator[tuple[str, str, Leaf | None]]:
    """Each with its reference, and the key that names it. None: its file has gone."""
    files, moved = recorded_files(store.artifacts(run)), moved_files(store, run)
    config = migrated_run(run.stage, store.config(run))
    for key in sorted(config, key=lambda key: key == _STEADIES):
        for text in texts_in(config[key]):
            if text in files:
                file = read_once(store, now := moved.get(text, text))
                if (file and file.leaf) or now.startswith(f"{text}@"):
                    yield text, key, file.leaf if file else None
            elif leaf := _shipped(text):
                yield text, key, leaf


@cache
def _shipped(text: str) -> Leaf | None:
    name, at, checksum = text.partition("@")
    return shipped_with_checksum(checksum) if at and name in SHIPPED else None


def _carried_rows(steps: Sequence[Step]) -> dict[str, RunRow]:
    """A step's config names another by its UUID, or by the checksum of the leaf that it made."""
    makers = {step.sha256[:CHECKSUM_DIGITS]: step.run for step in steps if step.sha256}
    makers |= {step.run: step.run for step in steps}
    rows = {}
    for step in steps:
        named = ((text, key) for key, value in step.config.items() for text in texts_in(value))
        inputs = {run: key for text, key in named if (run := makers.get(text.rpartition("@")[2]))}
        rows[step.run] = RunRow(
            *(step.run, step.stage, Status.CARRIED.value, step.name),
            inputs=inputs,
            result=figures_in(step.stage, asdict(step)),
            cpu_seconds=step.cpu_seconds,
            cpu_complete=step.cpu_seconds is not None,
        )
    return rows


def _cost(ledger: Ledger, runs: Sequence[Run], carried: Sequence[Step]) -> Cost:
    # A stage that only starts others has their time on its clock too.
    parts = {
        each.id: (each.own_cpu, each.seconds if len(ledger.family(each)) == 1 else 0)
        for run in runs
        for each in ledger.family(run)
    }
    for step in carried:
        if step.run not in parts or parts[step.run][0].seconds is None:
            parts[step.run] = Cpu(step.cpu_seconds, step.cpu_seconds is not None), step.seconds or 0
    clocks = [seconds for cpu, seconds in parts.values() if cpu.seconds is None]
    total = Cpu.total(cpu for cpu, _ in parts.values())
    return Cost(len(parts), *total, len(clocks), round(sum(clocks), 1))


def _arms(ledger: Ledger, runs: Sequence[Run]) -> tuple[int, int, list[str]]:
    """An evaluation that was deleted was still a try. One that only lent games is not its own."""
    used = {id for run in runs for id, role in run.inputs.items() if role != "baseline"}
    ours = {run.id for run in runs if run.stage == "evaluate"} & {runs[0].id, *used}
    if not ours:
        return 0, 0, []
    evaluations = [run for run in ledger.records.values() if run.stage == "evaluate"]
    played = {
        id: (figures["arm_id"], parse_seeds(figures["seeds"]))
        for id, figures in headlines(ledger.store, evaluations).items()
        if "arm_id" in figures
    }
    own = {played[id] for id in ours & played.keys()}
    arms, ranges = {arm for arm, _ in own}, {seeds for _, seeds in own}
    others = {
        id: arm
        for id, (arm, seeds) in played.items()
        if arm not in arms and any(shared_seeds(seeds, each) for each in ranges)
    }
    return len(arms), len(arms.union(others.values())), [*others]
