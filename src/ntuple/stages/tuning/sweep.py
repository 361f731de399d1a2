"""A sweep that optimises: its trials are nested in one run, and the best is measured afresh."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from ntuple.configs.bots import bots_in, refusal
from ntuple.configs.launch import launch
from ntuple.configs.overrides import quote
from ntuple.configs.schema import Config
from ntuple.configs.sweeps import Sweep
from ntuple.errors import UserError
from ntuple.report.outcomes import show_outcome
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series, load_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session, SessionConfig
from ntuple.stages.tuning.trials import Trial

_SESSION_KEYS = SessionConfig.model_fields.keys() - {"name"}  # which for `run` is its own


class SweepConfig(Config):
    """The command line, which `resume` goes through again, finding the trials that are done."""

    command: str
    overrides: list[str]
    swept: list[str]
    minimize: bool
    config_dir: Path | None
    working_folder: Path


@dataclass(frozen=True)
class TrialRow:
    number: int
    overrides: list[str]  # those that were swept
    objective: float | None  # None if it failed
    run: str | None
    evaluation: str | None  # the run that measured its leaf
    error: str | None


@dataclass(frozen=True)
class SweepResult(StageResult):
    objective: str
    trials: list[TrialRow]
    best: TrialRow
    confirmation: EvaluateResult  # of the best, on seeds that no trial played


def sweep_config(sweep: Sweep, session: Session) -> SweepConfig:
    if not sweep.in_process:
        raise UserError("A sweep that optimises takes no hydra/launcher. Use executor=ray.")
    for values in sweep.jobs:
        Trial(sweep.command, values, session)
    return SweepConfig(
        command=sweep.command,
        overrides=[each for each in sweep.overrides if _key(each) not in _SESSION_KEYS],
        swept=[_key(key) for key in sweep.swept],
        minimize=sweep.direction == "minimize",
        config_dir=sweep.folder,
        working_folder=Path.cwd(),
    )


def optimise(
    config: SweepConfig, session: Session, on_trial: Callable[..., None] | None = None
) -> SweepResult:
    """`on_trial` is given each job's result, and its `objective`."""
    store = session.store

    def work(job: Job) -> dict[str, Any]:
        trials = _Trials(config, job, on_trial)
        overrides = [*config.overrides, f"store={quote(str(store))}"]
        with chdir(config.working_folder):
            launch(config.command, overrides, ["-m"], config.config_dir, trials.run)
            return trials.confirm_best()

    name = f"sweep of {config.command} over {', '.join(config.swept)}"
    # Only its trials are reused, since the files and aliases that it names may have changed.
    done = run_stage(session, Plan("sweep", name, config, repeats=False), work)
    stored = done.stored
    confirmation = load_evaluation(done.nested(stored["confirmation"]))
    return done.result(
        SweepResult, best=stored["trials"][stored["best"]], confirmation=confirmation
    )


class _Trials:
    def __init__(self, config: SweepConfig, job: Job, on_trial: Callable[..., None] | None) -> None:
        self._config, self._job, self._session = config, job, job.session
        self._on_trial, self._series = on_trial, Series(job)
        self._worst = math.inf if config.minimize else -math.inf
        self._rows: list[TrialRow] = []
        self._best: tuple[float, int, Trial] | None = None

    def run(self, values: Mapping[str, Any], overrides: Sequence[str]) -> float:
        """A trial that fails counts as the worst, so that a sampler keeps away from it."""
        number, say = len(self._rows), self._session.progress.say
        swept = [each.lstrip("+") for each in overrides if _key(each) in self._config.swept]
        if self._session.from_record and not self._session.store.trust_code:
            for bot in bots_in(values):
                raise refusal(f"Run {self._job.run.id}", bot.get("function") or bot.get("command"))
        try:
            trial = Trial(self._config.command, values, self._session)
            trial.run(self._series)
        except UserError as error:
            self._rows.append(TrialRow(number, swept, None, None, None, str(error)))
            say(f"Trial {number} ({' '.join(swept)}) failed: {error}")
            return self._worst
        value, evaluation = trial.value(), trial.evaluation.run if trial.evaluation else None
        self._rows.append(TrialRow(number, swept, value, trial.result.run, evaluation, None))
        merit = -value if self._config.minimize else value
        if self._best is None or merit > self._best[0]:
            self._best = merit, number, trial

        self._job.run.add_input(trial.result.run, "trial")
        self._job.run.log_metrics({"objective": value}, number)
        self._job.run.flush()
        say(f"Trial {number} ({' '.join(swept)}): {trial.objective} {value:+.4g}")
        if self._on_trial:
            self._on_trial(trial.result, objective=value)
        return value

    def confirm_best(self) -> dict[str, Any]:
        if self._best is None:
            raise UserError(f"Every trial failed. The last: {self._rows[-1].error}")
        _, number, trial = self._best
        fresh = self._job.fresh.final(trial.fresh_seeds)
        confirmation = trial.measure(fresh, self._series, "confirmation")
        self._job.run.add_input(trial.result.run, "best")
        self._job.run.log_metrics({"confirmed_own_gain": confirmation.own_gain.mean})
        return {
            "objective": trial.objective,
            "trials": [asdict(row) for row in self._rows],
            "best": number,
            "confirmation": confirmation.run,
        }


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+")


def _show(result: SweepResult, console: Console) -> None:
    outcome = asdict(result) | {"best": result.best.number}
    show_outcome(outcome, asdict(result.confirmation), console)
    console.print(f"best  {result.best.run}  {' '.join(result.best.overrides)}\nrun   {result.run}")


COMMAND = Command(SweepConfig, optimise, _show)
