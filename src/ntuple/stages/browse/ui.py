"""Start MLflow's UI for the store."""

from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, Whole
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.store.ui import HOST, become_ui, ui_command


class UiConfig(Config):
    port: Annotated[Whole, Field(ge=1, le=65535)]


def _serve(config: UiConfig, session: Session) -> None:
    command = ui_command(session.store, config.port)
    session.progress.say(f"Serving {session.store} at http://{HOST}:{config.port}; Ctrl-C stops.")
    become_ui(command)


def _show(result: None, console: Console) -> None:
    """Never reached: the server takes over the process."""


COMMAND = Command(UiConfig, _serve, _show)
