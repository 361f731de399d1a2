"""Write a run to a bundle, or its leaf to a file with a card beside it."""

from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.sources.leaf_history import card_of
from ntuple.sources.leaves import LEAF_FILE, leaf_run
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.outputs import free_path, write_file, writing
from ntuple.stages.framework.session import Session
from ntuple.store.artifacts import file_sha256
from ntuple.store.record import Run


class ExportConfig(Config):
    run: Reference
    out: Reference
    overwrite: bool


@dataclass(frozen=True)
class ExportResult:
    run: str
    sha256: str  # of a leaf's weights, or of a bundle's bytes
    path: Path
    card: Path | None  # of a leaf


def export(config: ExportConfig, session: Session) -> ExportResult:
    store, path = session.store, Path(config.out).expanduser().resolve()
    run = store.finished(config.run)
    if config.out.lower().endswith(".zip") and not path.is_dir():
        return _bundle(run, free_path(path, config.overwrite), session)
    try:
        run = leaf_run(store, run)
    except UserError as error:
        raise UserError(f"{error} For a bundle of the whole run, end out= in .zip.") from error
    stored = store.artifacts(run).path(LEAF_FILE)
    leaf = load_leaf(stored)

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


def _bundle(run: Run, path: Path, session: Session) -> ExportResult:
    from ntuple.stages.reproduction.packing import write_bundle  # a report is slow to import

    with announcing_compiles(session), writing(path) as draft:
        write_bundle(session.store, run, draft, session.progress.say)
    return ExportResult(run.id, file_sha256(path), path, None)


def _show(result: ExportResult, console: Console) -> None:
    if result.card:
        console.print(f"leaf  {result.path}\ncard  {result.card}")
    else:
        console.print(f"bundle  {result.path}\nsha256  {result.sha256}")


COMMAND = Command(ExportConfig, export, _show)
