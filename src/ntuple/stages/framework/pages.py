"""What the commands that write a page with games on it share."""

from pathlib import Path

from ntuple.errors import UserError
from ntuple.store.atomic import replacing


def page_path(out: str, overwrite: bool, stem: str) -> Path:
    """`stem` names the page if `out` is a folder."""
    path = Path(out).expanduser().resolve()
    if path.is_dir() or out.endswith("/"):
        path /= f"{stem}.html"
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"out={out} must end in .html, or be a folder.")
    if path.exists() and not (overwrite and path.is_file()):
        raise UserError(f"{path} exists. Name another file, or add overwrite=true.")
    return path


def write_page(path: Path, content: bytes) -> None:
    try:
        with replacing(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another.") from error
