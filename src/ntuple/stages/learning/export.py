"""Write a run's leaf to a file, with a card beside it."""

from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.sources.leaf_history import card_of
from ntuple.sources.leaves import LEAF_FILE, leaf_run
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.outputs import free_path, write_file
from ntuple.stages.framework.session import Session


class ExportConfig(Config):
    run: Reference
    out: Reference
    overwrite: bool


@dataclass(frozen=True)
class ExportResult:
    run: str
    sha256: str  # of the weights
    path: Path
    card: Path


def export(config: ExportConfig, session: Session) -> ExportResult:
    store = session.store
    run = leaf_run(store, store.finished(config.run))
    stored = store.artifacts(run).path(LEAF_FILE)
    leaf = load_leaf(stored)

    path = Path(config.out).expanduser().resolve()
    if path.is_dir():
        path /= f"{run.id}.safetensors"
    card = path.with_suffix(".md")
    if card == path:
        raise UserError(f"out={config.out} is the name of the card. End it in .safetensors.")
    for target in (path, card):
        free_path(target, config.overwrite)

    text = card_of(store, run, leaf, path.name)
    write_file(path, stored.read_bytes())
    write_file(card, text.encode())
    return ExportResult(run.id, leaf.sha256, path, card)


def _show(result: ExportResult, console: Console) -> None:
    console.print(f"leaf  {result.path}\ncard  {result.card}")


COMMAND = Command(ExportConfig, export, _show)
