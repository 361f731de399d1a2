"""Run a command: as one job, as a sweep of jobs, or as a sweep that optimises."""

import dataclasses
import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO

from ntuple.configs.commands import load_command
from ntuple.configs.launch import launch
from ntuple.configs.overrides import prepare
from ntuple.configs.sweeps import Sweep, find_sweep
from ntuple.errors import UserError
from ntuple.report.terminal import plain_console
from ntuple.stages.framework.command import split
from ntuple.stages.framework.session import Session


def run_application(
    name: str, typed: Sequence[str], flags: Sequence[str], folder: Path | None, multirun: bool
) -> None:
    """`typed` are the overrides, and `flags` any others of Hydra's."""
    command, show = load_command(name), partial(_print, sys.stdout)

    def job(values: dict[str, Any], _: list[str]) -> None:
        with redirect_stdout(sys.stderr):  # whatever a user's function prints is no result
            result = command.run(values)
        show(name, values["format"], result)

    # With any such flag, Hydra shows something and runs nothing.
    sweep = None if flags else find_sweep(name, typed, folder, multirun)
    if sweep is None:
        launch(name, prepare(name, typed, folder), [*flags, *["-m"] * multirun], folder, job)
        return
    for values in sweep.jobs:
        command.check(values)
    if _optimises(sweep):
        from ntuple.stages.tuning.sweep import optimise, sweep_config

        settings = split(command.config, sweep.jobs[0])[1]
        session = Session.open(settings)
        on_trial = partial(show, name, settings.format) if settings.format == "json" else None
        with redirect_stdout(sys.stderr):
            result = optimise(sweep_config(sweep, session), session, on_trial)
        show("sweep", settings.format, result)
    else:
        launch(name, sweep.overrides, ["-m"], folder, job)


def _optimises(sweep: Sweep) -> bool:
    values = sweep.jobs[0]
    if "objective" in values:
        return not sweep.grid or any(map(values.get, ("objective", "against", "fresh_seeds")))
    if sweep.direction:
        raise UserError(
            f"`ntuple {sweep.command}` has no objective to optimise. "
            "Sweep evaluate, train, neural or run."
        )
    return False


def _print(out: TextIO, stage: str, form: str, result: Any, **more: Any) -> None:
    if form == "json":
        print(json.dumps(_plain(result) | more, default=_plain), file=out, flush=True)
    else:
        load_command(stage).show(result, plain_console())


def _plain(value: Any) -> Any:
    """Of a dataclass or a path. `asdict` would take seconds to copy thousands of rows."""
    if isinstance(value, Path):
        return str(value)
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]
