"""How a leaf was trained, from its file's origin and from whatever the store still holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from pydantic import Field

from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.leaves.interface import Leaf, LearnedLeaf
from ntuple.leaves.origin import steps_of
from ntuple.report.leaf_card import leaf_card
from ntuple.sources.layouts import own_features
from ntuple.sources.leaves import find_leaf
from ntuple.statistics.intervals import Interval
from ntuple.store.record import Run, Status
from ntuple.store.store import Store

_FIGURES = ("cross_entropy", "validation_loss", "win_rate_vs_hand")
_Seconds = Annotated[float, Field(ge=0, le=1e12)]


@dataclass(frozen=True)
class Step:
    """One run of an origin. A file may come from anywhere, so any field may be absent."""

    run: str = ""
    stage: str = ""
    name: str = ""
    sha256: str = ""
    games: int = 0
    cross_entropy: float | None = None
    validation_loss: float | None = None  # of a net
    win_rate_vs_hand: Interval | None = None
    mean_turns: float | None = None
    seconds: _Seconds | None = None  # by the clock
    cpu_seconds: _Seconds | None = None
    config: dict[str, Any] = field(default_factory=dict)


def leaf_that_played(store: Store, reference: str, sha256: str) -> Leaf | None:
    """None if its file or run has gone, or the name now stands for other weights."""
    with suppress(UserError):
        leaf = find_leaf(store, reference).leaf
        if leaf.sha256 == sha256:
            return leaf
    return None


def card_of(store: Store, run: Run, leaf: LearnedLeaf, file_name: str) -> str:
    """The card of the leaf that `run` made."""
    evaluations = [
        {**store.result(each), "run": each.id}
        for each in store.of_stage("evaluate")
        if each.status is Status.FINISHED and each.inputs.get(run.id) in ("leaf", "control_leaf")
    ]
    facts = {**store.result(run), "rules": asdict(leaf.rules)}
    layout = leaf.table_layout.header() if leaf.table_layout else None
    return leaf_card(file_name, facts, leaf.origin, layout, evaluations, own_features(leaf, ()))


def origin_steps(leaf: Leaf | None, others_too: bool = False) -> list[Step]:
    """Oldest first, so the leaf's own is the last. Empty if it tells nothing readable of them."""
    with suppress(UserError, AttributeError, LookupError, TypeError, ValueError):
        if leaf and "run" in getattr(leaf, "origin", {}):
            line, others = steps_of(leaf)
            return parse(list[Step], [*(others | line if others_too else line).values()])
    return []


def generations(store: Store, steps: list[Step]) -> list[dict[str, Any]]:
    """A row for each training, with the figures of its run or, failing that, of the origin."""
    rows: list[dict[str, Any]] = []
    games = 0
    for step in steps:
        games += step.games
        if step.stage not in ("selfplay", "positions"):
            row = {key: value for key, value in asdict(step).items() if key in _FIGURES}
            with suppress(UserError):
                result = store.result(store.finished(step.run))
                row = {key: result.get(key) for key in row}
            about = {"run": step.run, "stage": step.stage, "games": games}
            rows.append({**row, **about, "generation": len(rows)})
    return rows


def within_training(store: Store, reference: str) -> Iterator[dict[str, Any]]:
    """The same figures after each shard of one training, if it is in the store."""
    with suppress(UserError):
        run = store.finished(reference)
        loss = store.metric(run, "loss")
        ends = {"mean": "", "low": "_low", "high": "_high"}
        wins = {end: store.metric(run, f"win_rate_vs_hand{tail}") for end, tail in ends.items()}
        for shards in sorted(loss):
            rate = {end: wins[end][shards] for end in wins if shards in wins[end]}
            yield {"shards": shards, "cross_entropy": loss[shards], "win_rate_vs_hand": rate}
