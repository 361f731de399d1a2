"""Propose tuples for a layout, and write the layout that has them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import yaml
from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, OneOrMore, Reference, parse
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.game.records import Games
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.report.terminal import show_notes, table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.outputs import free_path, write_file
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.stages.learning.layouts import LayoutConfig
from ntuple.stages.learning.training_data import TrainingData
from ntuple.statistics.intervals import Interval
from ntuple.store.active import ActiveRun
from ntuple.training.contributions import loss_saved
from ntuple.training.tables.proposal import Proposal, propose_tuples
from ntuple.training.tables.settings import TDSettings
from ntuple.training.tables.td import Trainer

LAYOUT_FILE = "layout.yaml"
_HELD_OUT = 5  # one game in so many
_FEWEST_GAMES = 50


class _Search(Config):
    data: OneOrMore[Reference]
    layout: LayoutConfig
    extends: Reference
    games: Annotated[int, Field(ge=_FEWEST_GAMES, le=50_000)]
    tuples: Annotated[int, Field(ge=1, le=64)]


class ProposeConfig(_Search):
    # Where a copy goes decides nothing, so these are no part of the run.
    out: Reference | None = None
    overwrite: bool = False


@dataclass(frozen=True)
class ProposeResult(StageResult):
    games: int
    tuples: list[Proposal]
    loss_saved: Interval | None  # by all of them, on the held-out games, in nats
    path: Path  # of the new layout


def propose(config: ProposeConfig, session: Session) -> ProposeResult:
    store, out = session.store, _out_path(config)
    data = TrainingData(store, config.data)
    if (games := sum(store.result(run)["games"] for run in data.runs)) < _FEWEST_GAMES:
        raise UserError(f"data= has {games} games, and a proposal needs {_FEWEST_GAMES} or more.")
    with announcing_compiles(session):
        own, layout = config.layout.own_features(store), config.layout.build()
    runs = [run.id for run in data.runs]
    plan = Plan(
        "propose",
        f"tuples for {config.extends}",
        parse(_Search, config.model_dump(exclude={"out", "overwrite"}) | {"data": runs}),
        dict.fromkeys(runs, "data"),
        versions=(Version.LEARNING,),
    )
    run, reused = run_stage(session, plan, partial(_work, config, data, layout, own, session))
    path, result = store.artifacts(run).path(LAYOUT_FILE), store.result(run)
    if out:
        write_file(out, path.read_bytes())
    proposals = [Proposal(**each) for each in result["tuples"]]
    saved = result["loss_saved"] and Interval(**result["loss_saved"])
    return ProposeResult(run.id, run.stage, reused, result["games"], proposals, saved, out or path)


def _out_path(config: ProposeConfig) -> Path | None:
    if not config.out:
        return None
    path = Path(config.out).expanduser().resolve()
    if path.suffix != ".yaml":
        raise UserError(f"out={config.out} must end in .yaml, as in ideas/layout/more.yaml.")
    if path.stem == config.extends:
        raise UserError(f"out={config.out} would extend itself. Give it another name.")
    return free_path(path, config.overwrite)


def _work(
    config: ProposeConfig,
    data: TrainingData,
    layout: Layout,
    own: Sequence[FunctionFeature],
    session: Session,
    active: ActiveRun,
) -> dict[str, Any]:
    fitted, held_out = _split(data, config.games)
    saved = None
    with session.progress.task("propose", 3, "steps") as advance:
        before = interruptibly(lambda: _train(layout, fitted))
        advance(1)
        proposals = interruptibly(lambda: propose_tuples(before, own, fitted, config.tuples))
        tuples = [each.features for each in proposals]
        advance(1)
        if tuples:
            wider = replace(layout, tuples=[*layout.tuples, *tuples], own=own)
            saved = interruptibly(lambda: loss_saved(before, _train(wider, fitted), held_out))
            active.log_metrics({"loss_saved": saved.mean})
        advance(1)
    new = {"extends": config.extends, "tuples": tuples}
    text = yaml.safe_dump(new, default_flow_style=None, allow_unicode=True)
    active.artifacts.write_text(LAYOUT_FILE, f"# Proposed by run {active.id}.\n{text}")
    return {
        "games": sum(map(len, (*fitted, *held_out))),
        "tuples": [asdict(each) for each in proposals],
        "loss_saved": saved and asdict(saved),
    }


def _split(data: TrainingData, most: int) -> tuple[list[Games], list[Games]]:
    """The games to learn from, and those held out. The shards come from all over the data."""
    fitted, held_out = [], []
    for shard, _ in data.shuffled(0, 0):
        games = data[shard]
        index = np.arange(min(len(games), most))
        held = index % _HELD_OUT == _HELD_OUT - 1
        fitted.append(games.take(index[~held]))
        held_out += [games.take(index[held])] if held.any() else []
        if not (most := most - len(index)):
            break
    return fitted, held_out or [fitted.pop()]


def _train(layout: Layout, shards: Sequence[Games]) -> TablesLeaf:
    """With the settings that `train` has by default."""
    trainer = Trainer(layout, shards[0].rules)
    for number, step in enumerate(shipped_config(".", "train")["steps"]):
        for games in shards:
            trainer.learn(games, TDSettings(step=step), number)
    return trainer.leaf()


def _show(result: ProposeResult, console: Console) -> None:
    if saved := result.loss_saved:
        headings = ("gain", "weights", "tuple")
        rows = [(f"{t.gain:.6f}", f"{t.weights:,}", ", ".join(t.features)) for t in result.tuples]
        console.print(table(headings, rows, numeric=headings[:-1]), "")
        note = (
            f"On held-out games these tuples lower the loss by {saved.mean:+.4f} "
            f"({saved.low:+.4f}, {saved.high:+.4f}). Only games show whether they play better: "
            "train both layouts, and evaluate one against the other."
        )
    else:
        note = f"No tuple that was tried fits these {result.games:,} games better than chance."
    show_notes([note], console)
    console.print(f"layout  {result.path}\nrun     {result.run}")


COMMAND = Command(ProposeConfig, propose, _show)
