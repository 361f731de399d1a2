"""What a sweep will run, worked out before Hydra starts on it."""

import logging
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, IntervalSweep, Override, RangeSweep
from hydra.types import RunMode
from omegaconf import DictConfig

from ntuple.configs.composition import compose_prepared, composing, search_path
from ntuple.configs.launch import launch
from ntuple.configs.outline import options
from ntuple.configs.overrides import prepare, quote
from ntuple.errors import UserError

MAX_JOBS = 1000
_GRID = "hydra._internal.core_plugins.basic_sweeper.BasicSweeper"
_IN_PROCESS = "hydra._internal.core_plugins.basic_launcher.BasicLauncher"
_REHEARSED = 3  # trials; a sampler may draw its first at random, without its settings
_INSIDE = 0.382  # a share of an interval that is seldom a whole number


@dataclass(frozen=True)
class Sweep:
    command: str
    folder: Path | None
    overrides: list[str]  # prepared, with those of `hydra.sweeper.params` among them
    swept: list[str]  # their keys
    jobs: list[dict[str, Any]]  # every config; under a sampler, a few that span the values
    grid: bool  # every combination is run; otherwise a sampler picks some
    direction: str | None  # minimize or maximize, if the sweeper takes a number from each job
    in_process: bool  # the launcher runs the jobs here


def find_sweep(
    command: str, typed: Sequence[str], folder: Path | None, multirun: bool
) -> Sweep | None:
    """None for a single job. Besides the flag -m, `hydra.mode` can ask for a sweep."""
    if not (multirun or folder or any("hydra" in each.partition("=")[0] for each in typed)):
        return None
    with composing(command):
        loader = GlobalHydra.instance().config_loader()

        def hydra_node(overrides: list[str]) -> DictConfig:
            paths = search_path([folder] if folder else [])
            return loader.load_configuration(command, [*paths, *overrides], RunMode.MULTIRUN).hydra

        overrides = prepare(command, typed, folder, sweeping=True)
        try:
            node = hydra_node(overrides)
        except Exception:
            if multirun or "hydra.mode=MULTIRUN" in typed:
                raise
            return None  # read as a single job, it may be sound; if not, that says why
        if not (multirun or node.mode == RunMode.MULTIRUN):
            return None
        sweeper = node.sweeper
        _check_sweeper(sweeper)
        if params := sweeper.get("params"):
            listed = prepare(command, [f"{k}={v}" for k, v in params.items()], folder, True)
            overrides = [*listed, *overrides, "hydra.sweeper.params=null"]
        if sweeper.get("sampler", {}).get("seed", 0) is None:
            overrides.append("hydra.sweeper.sampler.seed=0")  # a repeat then reuses its trials
        by_key = {each.partition("=")[0]: each for each in overrides}  # the last one counts
        overrides, grid = list(by_key.values()), sweeper._target_ == _GRID
        parsed = OverridesParser.create(loader).parse_overrides(overrides)
        values = {
            each.get_key_element(): _values(each, grid, folder)
            for each in parsed
            if each.is_sweep_override()
        }
        _check_size(math.prod(map(len, values.values())) if grid else sweeper.get("n_trials", 1))
        in_process = node.launcher._target_ == _IN_PROCESS
    folders = [folder] if folder else []
    jobs = [compose_prepared(command, job, folders) for job in _jobs(overrides, values, grid)]
    direction = _direction(sweeper)
    sweep = Sweep(command, folder, overrides, list(values), jobs, grid, direction, in_process)
    if in_process and not grid:
        _rehearse(sweep)
    return sweep


def _check_sweeper(sweeper: DictConfig) -> None:
    if sweeper.get("storage"):
        raise UserError(
            "A sweep takes no hydra.sweeper.storage: the store keeps its trials. Leave it out. "
            "To add trials, repeat the sweep with more n_trials, and the earlier ones are reused."
        )
    if sweeper.get("n_jobs", 1) < 1:
        raise UserError("hydra.sweeper.n_jobs must be 1 or more.")


def _rehearse(sweep: Sweep) -> None:
    """Let the sweeper draw a few trials that do nothing. Only then does it check its settings."""
    logged = logging.root.manager.disable
    logging.disable()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            brief = [f"hydra.sweeper.n_trials={_REHEARSED}", f"hydra.sweep.dir={quote(scratch)}"]
            launch(sweep.command, [*sweep.overrides, *brief], ["-m"], sweep.folder, lambda *_: 0.0)
    except (UserError, OSError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split()) or "a key of hydra.sweeper is out of its range."
        raise UserError(f"The sweeper refuses this sweep: {cause}") from error
    finally:
        logging.disable(logged)


def _jobs(overrides: list[str], values: dict[str, list[str]], grid: bool) -> Iterator[list[str]]:
    rows = range(max(map(len, values.values()), default=1))
    spanning = ([each[row % len(each)] for each in values.values()] for row in rows)
    for chosen in product(*values.values()) if grid else spanning:
        job = {key: f"{key}={value}" for key, value in zip(values, chosen, strict=True)}
        yield [job.get(each.partition("=")[0], each) for each in overrides]


def _values(override: Override, grid: bool, folder: Path | None) -> list[str]:
    sweep: object = override.value()
    line = (override.input_line or "").lstrip("+")
    if isinstance(sweep, IntervalSweep):
        if grid:
            raise UserError(f"{line} needs a sweeper that samples it. Add hydra/sweeper=optuna.")
        start, end = sweep.start or 0, sweep.end or 0
        if "log" in sweep.tags and start <= 0:
            raise UserError(f"{line} is on a log scale, so it must start above 0.")
        inside = [start + _INSIDE * (end - start)] if isinstance(start, float) else []
        values: list[Any] = [start, end, *inside] if start < end else []
    elif isinstance(sweep, RangeSweep):
        values = list(islice(sweep.range(), MAX_JOBS + 1)) if sweep.step else []
        if values and not grid:
            values = [values[0], sweep.stop]  # Optuna includes the end
    elif isinstance(sweep, Glob):
        values = sweep.filter(options(override.key_or_group, [folder] if folder else []))
    else:
        values = list(override.sweep_string_iterator())
    if not values:
        raise UserError(f"{line} has no values to sweep over.")
    return [str(value) for value in values]


def _check_size(jobs: int) -> None:
    if not 1 <= jobs <= MAX_JOBS:
        many = "too many" if jobs > 0 else "no"
        raise UserError(f"This sweep has {many} jobs. A sweep may have from 1 to {MAX_JOBS:,}.")


def _direction(sweeper: DictConfig) -> str | None:
    direction = sweeper.get("direction")
    name = getattr(direction, "name", direction)  # Optuna's is an enum, unless it was typed
    if name not in (None, "minimize", "maximize"):
        raise UserError("hydra.sweeper.direction must be maximize or minimize: one objective.")
    return name
