"""Tune a player's search settings by SPSA, and write its player file."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from omegaconf import OmegaConf
from pydantic import Field
from rich.console import Console

from ntuple.arena.seeds import parse_seeds, validation_seeds
from ntuple.configs.schema import Config, Reference, Seeds
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.report.terminal import table
from ntuple.stages.evaluation.evaluate import EvaluateResult, load_evaluation, run_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.outputs import free_path, write_file
from ntuple.stages.framework.player_source import PlayerKeys
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.checkpoints import CHECKPOINT_FOLDER
from ntuple.stages.tuning.confirmation import among_copies, show_confirmation
from ntuple.stages.tuning.ranges import Ranges
from ntuple.stages.tuning.tuner import Tuner
from ntuple.statistics.spsa import Spsa, spsa_digest
from ntuple.store.active import ActiveRun

_PLAYER_FILE = "player/tuned.yaml"
_STREAM = 2**24  # validation seeds for each value of `seed`; strength curves take the first ones
# Over the root of the pairs, so that chance moves a setting about as far in a tuning of any length.
_USUAL_RATE = 0.6


class SpsaConfig(Config):
    nudge: Annotated[float, Field(gt=0, le=0.5)]
    rate: Annotated[float, Field(gt=0)] | None
    batch: Annotated[int, Field(ge=1)]


class TuneConfig(PlayerKeys):
    settings: dict[str, Any]
    max_cost: Annotated[float, Field(gt=0)] | None
    games: Annotated[int, Field(ge=2, le=_STREAM, multiple_of=2)]
    seed: Annotated[int, Field(ge=0, lt=2**20)]
    spsa: SpsaConfig
    rules: Rules
    seeds: Seeds
    out: Reference | None = None
    overwrite: bool = False


@dataclass(frozen=True)
class TuneResult(StageResult):
    settings: dict[str, Any]  # those that were moved, with their tuned values
    start: dict[str, Any]  # and with their first values
    cost: float  # the tuned player's leaf evaluations, as a multiple of the starting player's
    within_cost: bool  # false if no settings were found within max_cost
    player: Path  # the player file
    confirmation: EvaluateResult  # the tuned player against the starting one, on fresh seeds


def tune(config: TuneConfig, session: Session) -> TuneResult:
    store, out, seeds = session.store, _out_path(config), parse_seeds(config.seeds)
    start, pairs = config.find_player(store, config.rules), config.games // 2
    ranges = Ranges(start, config.settings)
    start.player.check_rules(config.rules)
    rate = config.spsa.rate or _USUAL_RATE / math.sqrt(pairs)
    spsa = Spsa(pairs, ranges.nudges(config.spsa.nudge), rate, config.seed)
    stream = validation_seeds(range((config.seed + 1) * _STREAM, (config.seed + 2) * _STREAM))
    batch, max_cost = config.spsa.batch, config.max_cost
    tuner = Tuner(start, config.rules, ranges, spsa, batch, stream, max_cost, session)

    def work(active: ActiveRun) -> dict[str, Any]:
        settings, cost = tuner.tune(active)
        tuned = start.changed(search=settings)
        # OmegaConf quotes what its own reader would take for a number, such as some UUIDs.
        text = OmegaConf.to_yaml(tuned.as_file().model_dump(mode="json"))
        active.artifacts.write_text(
            _PLAYER_FILE, f"# Made by `ntuple tune`: run {active.id}\n{text}"
        )
        comparison = among_copies(store, tuned, start, config.rules)
        confirmation = run_evaluation(comparison, seeds, session.nested_in(active.id))
        active.add_input(confirmation.run, "confirmation")
        active.log_metrics({"cost": cost, "own_gain": confirmation.own_gain.mean})
        return {
            "settings": settings,
            "start": {name: start.search[name] for name in settings},
            "cost": cost,
            "within_cost": max_cost is None or cost <= max_cost,
            "confirmation": confirmation.run,
        }

    stored = config.model_copy(update={**start.as_keys(), "out": None, "overwrite": False})
    contents = {"player": start.player.identity(), "method": f"{spsa_digest()} {rate:.6g}"}
    inputs, scratch = start.as_input("leaf"), (CHECKPOINT_FOLDER,)
    plan = Plan("tune", f"tune {start.label}", stored, inputs, contents, scratch=scratch)
    run, reused = run_stage(session, plan, work)
    result, player = store.result(run), store.artifacts(run).path(_PLAYER_FILE)
    if out:
        write_file(out, player.read_bytes())
    result["confirmation"] = load_evaluation(store, store.finished(result["confirmation"]), reused)
    return TuneResult(run.id, run.stage, reused, player=out or player, **result)


def _out_path(config: TuneConfig) -> Path | None:
    if config.out is None:
        return None
    path = Path(config.out).expanduser().absolute()
    if (path.parent.name, path.suffix) != ("player", ".yaml"):
        raise UserError(
            f"out={config.out} must have the form DIR/player/NAME.yaml, "
            "so that `--config-dir DIR player=NAME` finds it."
        )
    return free_path(path, config.overwrite)


def _show(result: TuneResult, console: Console) -> None:
    rows = [(name, result.start[name], value) for name, value in result.settings.items()]
    console.print(table(("setting", "start", "tuned"), rows, numeric={"start", "tuned"}))
    over = "" if result.within_cost else " That is over max_cost: no setting tried was within it."
    console.print(f"\nThe tuned player takes {result.cost:.2f} times the leaf evaluations.{over}\n")
    show_confirmation(result.confirmation, console)
    folder = result.player.parents[1]
    console.print(f"use   --config-dir {folder} player={result.player.stem}\nrun   {result.run}")


COMMAND = Command(TuneConfig, tune, _show)
