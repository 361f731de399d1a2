"""The files that a command writes for its user, outside the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ntuple.errors import UserError
from ntuple.store.atomic import replacing


def free_path(path: Path, overwrite: bool) -> Path:
    """Call it before the work, so that a refusal does not come hours later."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file.")
    if path.exists() and not (overwrite and path.is_file()):
        raise UserError(f"{path} exists. Name another file, or add overwrite=true.")
    return path


def page_path(out: str, overwrite: bool, stem: str) -> Path:
    """`stem` names the page if `out` is a folder."""
    path = Path(out).expanduser().resolve()
    if path.is_dir() or out.endswith("/"):
        path /= f"{stem}.html"
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"out={out} must end in .html, or be a folder.")
    return free_path(path, overwrite)


def picture_path(out: str | None, overwrite: bool) -> Path | None:
    if not out:
        return None
    path = Path(out).expanduser()
    if path.suffix.lower() not in (".png", ".svg"):
        raise UserError(f"out={path} must end in .png or .svg.")
    return free_path(path, overwrite)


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
