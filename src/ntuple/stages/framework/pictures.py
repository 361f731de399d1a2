"""Where a command may write a picture."""

from pathlib import Path

from ntuple.errors import UserError

_SUFFIXES = (".png", ".svg")


def picture_path(out: str | None, overwrite: bool) -> Path | None:
    if not out:
        return None
    path = Path(out).expanduser()
    if path.suffix.lower() not in _SUFFIXES:
        raise UserError(f"out={path} must end in {' or '.join(_SUFFIXES)}.")
    if path.exists() and not (overwrite and path.is_file()):
        raise UserError(f"{path} exists. Name another file, or add overwrite=true.")
    return path
