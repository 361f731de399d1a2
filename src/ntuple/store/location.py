"""From what a user gives as `store=` to the place that it means."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from ntuple.errors import UserError
from ntuple.store.folder import DATABASE, FolderBackend, database_of
from ntuple.store.server import ServerBackend

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+):|(databricks(?:-uc)?)$", re.IGNORECASE)


def open_backend(location: str, say: Callable[[str], None]) -> FolderBackend | ServerBackend:
    if re.match(r"\s*https?://", location, re.IGNORECASE):
        return ServerBackend(location.strip(), say)
    if database := database_of(location):
        return FolderBackend(database)
    if location.startswith("file:"):
        location = unquote(re.sub("^file:(//(localhost(?=/))?)?", "", location))
    elif (scheme := _SCHEME.match(location)) and (scheme[2] or not Path(location).is_dir()):
        raise UserError(
            f"Cannot open a {scheme[1] or scheme[2]} store. Give store= a folder, or the http(s) "
            "URL of an MLflow server. For a folder of that name, start with ./"
        )
    try:
        folder = Path(location).expanduser().resolve()
        is_file = folder.is_file()
    except (OSError, RuntimeError, ValueError) as error:
        raise UserError(f"Cannot use {location!r} as a store: {error}") from error
    if is_file:
        raise UserError(f"The store {folder} is a file. Give store= a folder.")
    return FolderBackend(folder / DATABASE)
