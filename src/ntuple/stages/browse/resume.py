"""Continue a stopped run, through the command that began it."""

from dataclasses import replace

from rich.console import Console

from ntuple.configs.commands import STAGES, load_command
from ntuple.configs.schema import Config, Reference, parse
from ntuple.errors import UserError
from ntuple.sources.inputs import stored_config
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.labels import Labels
from ntuple.stages.framework.plan import StageResult
from ntuple.stages.framework.session import Session
from ntuple.store.record import Tag


class ResumeConfig(Config):
    run: Reference


def _resume(config: ResumeConfig, session: Session) -> StageResult:
    store = session.store
    run = store.find(config.run)
    if run.stage not in STAGES:
        raise UserError(f"This ntuple has no stage '{run.stage}', which made run {run.id}.")
    if not store.can_resume(run):
        raise UserError(f"Run {run.id} has no intact config to resume from. Start it anew.")
    command = load_command(run.stage)
    reuse = run.tags.get(Tag.REUSE) != "false"
    labels = Labels(None, run.own_tags, run.experiment)
    resumed = replace(session, resuming=run, from_record=True, reuse=reuse, labels=labels)
    stored = parse(command.config, stored_config(store, run))
    result: StageResult = command.execute(stored, resumed)
    return result


def _show(result: StageResult, console: Console) -> None:
    load_command(result.stage).show(result, console)


COMMAND = Command(ResumeConfig, _resume, _show)
