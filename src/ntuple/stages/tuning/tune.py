"""Tune a player's search settings by SPSA, and write its player file."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from omegaconf import OmegaConf
from pydantic import Field
from rich.console import Console

from ntuple.arena.seeds import MAX_SEEDS, parse_seeds, validation_seeds
from ntuple.configs.schema import Config, Seeds
from ntuple.configs.shipped_names import check_name_is_free
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.report.outcomes import show_outcome
from ntuple.sources.players import PlayerKeys
from ntuple.stages.evaluation.comparison import between
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series, load_evaluation
from ntuple.stages.framework.checkpoints import CHECKPOINT_FOLDER
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.outputs import OutKeys
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.tuning.ranges import Ranges
from ntuple.stages.tuning.tuner import Tuner
from ntuple.statistics.spsa import Spsa

_PLAYER_FILE = "player/tuned.yaml"
_STREAM = 2**24  # validation seeds for each value of `seed`; strength curves take the first ones
# Over the root of the pairs, so that chance moves a setting about as far in a tuning of any length.
_USUAL_RATE = 0.6


class SpsaConfig(Config):
    nudge: Annotated[float, Field(gt=0, le=0.5)]
    rate: Annotated[float, Field(gt=0)] | None
    batch: Annotated[int, Field(ge=1)]


class TuneConfig(PlayerKeys, OutKeys):
    settings: dict[str, Any]
    max_cost: Annotated[float, Field(gt=0)] | None
    games: Annotated[int, Field(ge=2, le=_STREAM, multiple_of=2)]
    seed: Annotated[int, Field(ge=0, lt=2**20)]
    spsa: SpsaConfig
    rules: Rules
    seeds: Seeds | None
    fresh_seeds: Annotated[int, Field(ge=2, le=MAX_SEEDS)]


@dataclass(frozen=True)
class TuneResult(StageResult):
    settings: dict[str, Any]  # those that were moved, with their tuned values
    start: dict[str, Any]  # and with their first values
    cost: float  # the tuned player's leaf evaluations, as a multiple of the starting player's
    within_cost: bool  # false if no settings were found within max_cost
    player: Path  # the player file
    confirmation: EvaluateResult  # the tuned player against the starting one, on fresh seeds


def tune(config: TuneConfig, session: Session) -> TuneResult:
    out, seeds = _out_path(config), parse_seeds(config.seeds) if config.seeds else None
    start, pairs = config.find_player(session.store, config.rules), config.games // 2
    ranges = Ranges(start, config.settings, config.rules)
    rate = config.spsa.rate or _USUAL_RATE / math.sqrt(pairs)
    spsa = Spsa(pairs, ranges.nudges(config.spsa.nudge), rate, config.seed)
    stream = validation_seeds(range((config.seed + 1) * _STREAM, (config.seed + 2) * _STREAM))
    batch, max_cost = config.spsa.batch, config.max_cost

    def work(job: Job) -> dict[str, Any]:
        settings, cost = Tuner(
            start, config.rules, ranges, spsa, batch, stream, max_cost, job
        ).tune()
        tuned = start.changed(search=settings)
        # OmegaConf quotes what its own reader would take for a number, such as some UUIDs.
        text = OmegaConf.to_yaml(tuned.as_file().model_dump(mode="json"))
        job.artifacts.write_text(_PLAYER_FILE, f"# Made by `ntuple tune`: run {job.run.id}\n{text}")
        test = between(tuned, start, config.rules, seeds or job.fresh.final(config.fresh_seeds))
        confirmation = Series(job).evaluate(test, "confirmation")
        job.run.log_metrics({"cost": cost, "own_gain": confirmation.own_gain.mean})
        return {
            "settings": settings,
            "start": {name: start.search[name] for name in settings},
            "cost": cost,
            "within_cost": max_cost is None or cost <= max_cost,
            "confirmation": confirmation.run,
        }

    plan = Plan(
        "tune",
        f"tune {start.label}",
        config.model_copy(update=start.as_keys()),
        scratch=(CHECKPOINT_FOLDER,),
        copies={out: _PLAYER_FILE} if out else {},
    )
    done = run_stage(session, plan, work)
    confirmation = load_evaluation(done.nested(done.stored["confirmation"]))
    return done.result(TuneResult, player=done.path(_PLAYER_FILE), confirmation=confirmation)


def _out_path(config: TuneConfig) -> Path | None:
    if config.out is None:
        return None
    path = Path(config.out).expanduser().absolute()
    if (path.parent.name, path.suffix) != ("player", ".yaml"):
        raise UserError(
            f"out={config.out} must have the form DIR/player/NAME.yaml, "
            "so that `--config-dir DIR player=NAME` finds it."
        )
    check_name_is_free("player", path)
    return path


def _show(result: TuneResult, console: Console) -> None:
    show_outcome(asdict(result), asdict(result.confirmation), console)
    folder = result.player.parents[1]
    console.print(f"use   --config-dir {folder} player={result.player.stem}\nrun   {result.run}")


COMMAND = Command(TuneConfig, tune, _show)
