"""The files that a command writes for its user, outside the store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.store.atomic import replacing

PAGES = (".html", ".htm")
PICTURES = (".png", ".svg")


def absolute(text: str) -> str:
    """A last slash marks a folder, and stays."""
    path = str(Path(text).expanduser().resolve())
    return os.path.join(path, "") if text.endswith("/") else path


class OutKeys(Config):
    out: Reference | None = None
    overwrite: bool = False

    def out_path(self, endings: tuple[str, ...], stem: str = "") -> Path | None:
        """With a `stem`, `out` may be a folder, and that names the file in it."""
        if self.out is None:
            return None
        path = Path(absolute(self.out)) if stem else Path(self.out).expanduser()
        if stem and (path.is_dir() or self.out.endswith("/")):
            return path / f"{stem}{endings[0]}"
        if path.suffix.lower() not in endings:
            folder = ", or be a folder" if stem else ""
            raise UserError(f"out={self.out} must end in {' or '.join(endings)}{folder}.")
        return path

    def free_out_path(self, endings: tuple[str, ...], stem: str = "") -> Path | None:
        """For a command that makes no run. The lifecycle checks the copies of one that does."""
        path = self.out_path(endings, stem)
        return path and free_path(path, self.overwrite)


def free_path(path: Path, overwrite: bool) -> Path:
    """Call it before the work, so that a refusal does not come hours later."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file.")
    if path.exists() and not (overwrite and path.is_file()):
        raise UserError(f"{path} exists. Name another file, or add overwrite=true.")
    return path


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the place of `path` if the block ends normally."""
    try:
        with replacing(path) as draft:
            yield draft
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another.") from error


def write_file(path: Path, content: bytes) -> None:
    with writing(path) as draft:
        draft.write_bytes(content)
