"""The state of the package's files, for what must be worked out again when any of them changes."""

import hashlib
import time
from pathlib import Path

PACKAGE_FOLDER = Path(__file__).parent
_IMPORTED_AT = time.time()


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(file for suffix in suffixes for file in folder.rglob(f"*{suffix}"))


def checksum(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(hashlib.sha256(file.name.encode() + file.read_bytes()).digest())
    return digest.hexdigest()


def edited_since_import(files: list[Path]) -> bool:
    """If so, as happens under a notebook, the files no longer tell what this process runs."""
    return any(not file.exists() or file.stat().st_ctime > _IMPORTED_AT for file in files)
