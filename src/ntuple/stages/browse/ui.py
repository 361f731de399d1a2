"""Start MLflow's UI for the store."""

from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.store.ui import become_ui, ui_command, ui_link


class UiConfig(Config):
    port: Annotated[int, Field(ge=1, le=65535)]


def _serve(config: UiConfig, session: Session) -> None:
    command = ui_command(session.store, config.port)
    link = ui_link(session.store, config.port)
    session.progress.say(f"Serving {session.store}; Ctrl-C stops. Open {link}")
    become_ui(command)


def _show(result: None, console: Console) -> None:
    """Never reached: the server takes over the process."""


COMMAND = Command(UiConfig, _serve, _show)
