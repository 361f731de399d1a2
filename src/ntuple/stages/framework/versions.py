"""Versions by behaviour: each is a hash of what the code does with a few fixed inputs.

So a comment or an unused feature changes none of them, and no one has to remember to raise one.
"""

import hashlib
from enum import StrEnum
from functools import cache
from importlib import metadata
from pkgutil import resolve_name

from ntuple.compiler.disk import remembered
from ntuple.defaults import CONFIG_FOLDER
from ntuple.executors.threads import interruptibly
from ntuple.source_state import PACKAGE_FOLDER, checksum, edited_since_import, files_in


class Version(StrEnum):
    PLAY = "play"
    MEASUREMENT = "measurement"
    LEARNING = "learning"  # of tables
    NET_LEARNING = "net_learning"


# By name, so that a command imports and compiles only what it depends on.
_WORKED_OUT_BY = {
    Version.PLAY: "ntuple.arena.play_version:play_version",
    Version.MEASUREMENT: "ntuple.arena.measurement_version:measurement_version",
    Version.LEARNING: "ntuple.training.version:tables_digest",
    Version.NET_LEARNING: "ntuple.training.version:net_digest",
}
_LIBRARIES = ("llvmlite", "numba", "numpy", "pandas", "scipy")

KNOWN: dict[Version, str] = {}
"""Those that this process has needed so far."""


def version_of(version: Version) -> str:
    """Worked out once for each state of the sources, and kept in the cache folder."""

    def work_out() -> str:
        return str(interruptibly(resolve_name(_WORKED_OUT_BY[version])))

    if version not in KNOWN:
        state = _state()
        KNOWN[version] = (
            remembered("versions", f"{version}-{state}", work_out) if state else work_out()
        )
    return KNOWN[version]


def _state() -> str | None:
    """A hash of all that a version can depend on, or None if that is not known."""
    files = files_in(PACKAGE_FOLDER, ".py", ".safetensors") + files_in(CONFIG_FOLDER, ".yaml")
    state = hashlib.sha256(f"{checksum(files)} {_library_versions()}".encode()).hexdigest()
    return None if edited_since_import(files) else state


@cache
def _library_versions() -> list[str]:
    return [metadata.version(name) for name in _LIBRARIES]
