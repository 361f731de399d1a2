"""Propose tuples for a layout, and write the layout that has them."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import OneOrMore, Reference
from ntuple.configs.shipped_names import check_name_is_free
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.report.terminal import show_notes, table
from ntuple.sources.layouts import LayoutConfig
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.outputs import OutKeys
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.training_data import TrainingData
from ntuple.training.tables.trial import Trial, try_tuples

LAYOUT_FILE = "layout.yaml"
_FEWEST_GAMES = 50


class ProposeConfig(OutKeys):
    data: OneOrMore[Reference]
    layout: LayoutConfig
    extends: Reference
    games: Annotated[int, Field(ge=_FEWEST_GAMES, le=50_000)]
    tuples: Annotated[int, Field(ge=1, le=64)]


@dataclass(frozen=True)
class ProposeResult(Trial, StageResult):
    path: Path  # of the new layout


def propose(config: ProposeConfig, session: Session) -> ProposeResult:
    if out := config.out_path((".yaml",)):
        check_name_is_free("layout", out)
    data = TrainingData(session.store, config.data)
    if (games := sum(data.sizes)) < _FEWEST_GAMES:
        raise UserError(f"data= has {games} games, and a proposal needs {_FEWEST_GAMES} or more.")
    own, layout = config.layout.own_features(session.store), config.layout.build()

    def work(job: Job) -> dict[str, Any]:
        shards = (data[shard] for shard, _ in data.shuffled(0, 0))  # from all over the data
        with session.progress.task("propose", 3, "steps") as advance:
            found = interruptibly(
                lambda: try_tuples(layout, own, shards, config.games, config.tuples, advance)
            )
        if found.loss_saved:
            job.run.log_metrics({"loss_saved": found.loss_saved.mean})
        new = {"extends": config.extends, "tuples": [each.features for each in found.tuples]}
        text = yaml.safe_dump(new, default_flow_style=None, allow_unicode=True)
        job.artifacts.write_text(LAYOUT_FILE, f"# Proposed by run {job.run.id}.\n{text}")
        return asdict(found)

    pinned = config.model_copy(update={"data": data.ids})
    copies = {out.resolve(): LAYOUT_FILE} if out else {}
    plan = Plan("propose", f"tuples for {config.extends}", pinned, copies=copies)
    done = run_stage(session, plan, work)
    return done.result(ProposeResult, path=done.path(LAYOUT_FILE))


def _show(result: ProposeResult, console: Console) -> None:
    if saved := result.loss_saved:
        headings = ("gain", "weights", "tuple")
        rows = [(f"{t.gain:.6f}", f"{t.weights:,}", ", ".join(t.features)) for t in result.tuples]
        console.print(table(headings, rows, numeric=headings[:-1]), "")
        note = (
            f"On held-out games these tuples lower the loss by {saved.mean:+z.4f} "
            f"({saved.low:+z.4f}, {saved.high:+z.4f}). Only games show whether they play better: "
            "train both layouts, and evaluate one against the other. A tuple's gain is against "
            "the TD targets, so the gains do not add up to that figure."
        )
    else:
        note = f"No tuple that was tried fits these {result.games:,} games better than chance."
    show_notes([note], console)
    console.print(f"layout  {result.path}\nrun     {result.run}")


COMMAND = Command(ProposeConfig, propose, _show)
