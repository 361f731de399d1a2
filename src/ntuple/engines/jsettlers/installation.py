"""The user's Java and JSettlers."""

import hashlib
import os
import re
import shutil
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ntuple.errors import UserError

_SERVER = "soc/server/SOCServer.class"
_VERSION = "resources/version.info"
_OLDEST = (2, 5)  # older servers tell of a game in other messages
_GET_JAR = "Get JSettlersServer-2.6.10.jar from github.com/jdmonin/JSettlers2/releases"


@dataclass(frozen=True)
class Installation:
    java: str
    classpath: str  # absolute
    version: str  # its release, and a digest of its classes

    @classmethod
    def find(cls, classpath: str | None) -> Self:
        if not classpath:
            raise UserError(f"This opponent needs jsettlers=JAR. {_GET_JAR}.")
        entries = [
            entry for part in classpath.split(os.pathsep) if part for entry in _entries(part)
        ]
        files: dict[str, bytes] = {}
        for entry in reversed(entries):  # Java takes the first of each name
            files.update(_its_files(entry))
        release = re.search(rb"^project\.version=((\d+)\.(\d+)\S*)", files.get(_VERSION, b""), re.M)
        if _SERVER not in files or not release:
            raise UserError(f"{classpath} holds no JSettlers server. {_GET_JAR}.")
        name = release[1].decode()
        if (int(release[2]), int(release[3])) < _OLDEST:
            raise UserError(
                f"JSettlers {name} is older than 2.5, and is not supported. {_GET_JAR}."
            )
        digest = hashlib.sha256(b"".join(files[file] for file in sorted(files)))
        paths = os.pathsep.join(map(str, entries))
        return cls(_java(), paths, f"{name} {digest.hexdigest()[:16]}")


def _entries(part: str) -> list[Path]:
    """As Java reads one part of a class path."""
    path = Path(part).expanduser().absolute()
    entries = sorted(path.parent.glob("*.jar")) if path.name == "*" else [path]
    if not (entries and entries[0].exists()):
        raise UserError(f"jsettlers: {part} does not exist. {_GET_JAR}.")
    return entries


def _its_files(entry: Path) -> dict[str, bytes]:
    if entry.is_dir():
        files = [*entry.glob("soc/**/*.class"), *entry.glob(_VERSION)]
        return {file.relative_to(entry).as_posix(): file.read_bytes() for file in files}
    try:
        with zipfile.ZipFile(entry) as jar:
            wanted = re.compile(rf"soc/.*\.class|{_VERSION}")
            return {name: jar.read(name) for name in jar.namelist() if wanted.fullmatch(name)}
    except (zipfile.BadZipFile, OSError) as error:
        raise UserError(f"{entry} is not a readable jar ({error}). {_GET_JAR}.") from error


def _java() -> str:
    if sys.platform != "linux":
        raise UserError("A JSettlers match needs Linux, to keep its server off the network.")
    home = os.environ.get("JAVA_HOME")
    if java := (home and shutil.which(Path(home, "bin", "java"))) or shutil.which("java"):
        return str(Path(java).absolute())
    raise UserError(
        "JSettlers needs Java, and none is on the PATH. Install default-jre-headless with apt, "
        "or openjdk from conda-forge."
    )
