"""A user's config may not have a shipped one's name, since Hydra would read only the shipped one.

Nor may the user's win: `player=v1` must mean the same everywhere. A clash is refused only when the
name is used, so a release that ships a new name stops no other command.
"""

from collections.abc import Iterable
from pathlib import Path

from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError


def check_hides_nothing(shipped: Path, folders: Iterable[Path]) -> None:
    """Before a shipped file is read. An unchanged copy in the user's `folders` does no harm."""
    place = shipped.relative_to(CONFIG_FOLDER)
    for folder in folders:
        for own in (folder / place, folder / place.with_suffix(".yml")):
            if own.is_file() and own.read_bytes() != shipped.read_bytes():
                raise _clash(own, place)


def check_name_is_free(group: str, path: Path) -> None:
    """Before a command writes a config of that group, such as `player`, for the user."""
    place = Path(group, f"{path.stem}.yaml")
    if (CONFIG_FOLDER / place).is_file():
        raise _clash(path, place)


def _clash(own: Path, place: Path) -> UserError:
    return UserError(
        f"{own} has the name of the shipped config {place.with_suffix('')}, which would be used "
        f"in its place. Give it another name, such as my_{place.name}."
    )
