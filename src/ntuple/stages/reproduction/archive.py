"""A bundle as a zip file: an index with the checksum of every other file, and those files."""

import hashlib
import json
import re
import shutil
import stat
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ntuple.errors import UserError
from ntuple.store.artifacts import file_sha256
from ntuple.store.atomic import DRAFT

BUNDLE_FORMAT = 1
INDEX = "bundle.json"
MAX_BYTES = 2_000_000_000  # unpacked
MAX_FILES = 50_000
MAX_JSON_BYTES = 32_000_000
UNPORTABLE = re.compile(r"[\\:\x00-\x1f]")  # in a name, these mean something else on some system
_METHODS = (ZIP_STORED, ZIP_DEFLATED)  # `zipfile` holds no other to a size as it unpacks
_DAMAGE = (BadZipFile, EOFError, zlib.error, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member:
    content: bytes | Path
    executable: bool = False

    def read(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size


def json_member(value: object) -> Member:
    return Member(json.dumps(value, indent=1).encode())


def write_archive(path: Path, index: Mapping[str, Any], members: Mapping[str, Member]) -> None:
    """The same members always give the same bytes. It refuses what `unpacked` would."""
    holder, checksums = "This bundle", {}
    _check_sizes(holder, {name: member.size for name, member in members.items()})
    with ZipFile(path, "w") as archive:

        def add(name: str, member: Member) -> None:
            entry, content = ZipInfo(name), member.read()
            entry.external_attr = (stat.S_IFREG | (0o755 if member.executable else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
            checksums[name] = hashlib.sha256(content).hexdigest()

        for name in sorted(members):
            add(name, members[name])
        add(INDEX, json_member({"format": BUNDLE_FORMAT, **index, "sha256": checksums}))
        _check_sizes(holder, {entry.filename: entry.file_size for entry in archive.infolist()})


@contextmanager
def unpacked(path: Path, folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yields a draft with the checked files, and the index.

    They move to `folder` if the block ends normally. If not, nothing is left.
    """
    with _reading(path):
        archive = ZipFile(path)
    with archive:
        with _reading(path):
            index = _checked_index(path, archive)
        with _draft_of(folder) as draft:
            for name, sha256 in index["sha256"].items():
                with _reading(path, name):
                    if file_sha256(_extract(archive, name, draft)) != sha256:
                        raise BadZipFile("its checksum has changed")
            _extract(archive, INDEX, draft)
            yield draft, index


def damaged(path: Path, reason: object) -> UserError:
    return UserError(f"{path} is damaged or cut short, or is no bundle: {str(reason).rstrip('.')}.")


@contextmanager
def _reading(path: Path, name: str = "") -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = str(error) or "it ends too soon"
        raise damaged(path, f"{name}: {reason}" if name else reason) from error
    except OSError as error:
        raise UserError(f"Cannot unpack the bundle {path}: {error.strerror or error}.") from error


def _checked_index(path: Path, archive: ZipFile) -> dict[str, Any]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    sizes = {entry.filename: entry.file_size for entry in entries}
    _check_sizes(f"The bundle {path}", sizes)
    if INDEX not in sizes:
        raise BadZipFile(f"it has no {INDEX} at its top")
    if len(sizes) < len(entries):
        raise BadZipFile("two of its files have one name")
    for entry in entries:
        if {"", ".", ".."} & set(entry.filename.split("/")) or UNPORTABLE.search(entry.filename):
            raise BadZipFile(f"{entry.filename!r} would lie outside its folder")
        if entry.compress_type not in _METHODS:
            raise BadZipFile(f"{entry.filename} is compressed by another method than deflate")
    with archive.open(INDEX) as file:
        index = json.loads(file.read(MAX_JSON_BYTES))
    match index:
        case {"format": int(version)} if version > BUNDLE_FORMAT:
            raise UserError(f"{path} was written by a newer version of ntuple. Upgrade to read it.")
        case {"format": int(), "sha256": dict(listed)}:
            for name in sorted(listed.keys() ^ (sizes.keys() - {INDEX})):
                raise BadZipFile(f"{name} is {'missing' if name in listed else 'not in its index'}")
            return dict(index)
    raise BadZipFile(f"{INDEX} lacks its format or its checksums")


def _check_sizes(holder: str, sizes: Mapping[str, int]) -> None:
    if len(sizes) > MAX_FILES:
        raise UserError(f"{holder} has {len(sizes):,} files, and the limit is {MAX_FILES:,}.")
    if (total := sum(sizes.values())) > MAX_BYTES:
        raise UserError(f"{holder} unpacks to {total:,} bytes, and the limit is {MAX_BYTES:,}.")
    for name, size in sizes.items():
        if (name == INDEX or re.fullmatch(r"runs/.*\.json", name)) and size > MAX_JSON_BYTES:
            raise UserError(f"{holder} has a {name} past the limit of {MAX_JSON_BYTES:,} bytes.")


def _extract(archive: ZipFile, name: str, folder: Path) -> Path:
    """Always as a plain file, never as a link."""
    path = Path(archive.extract(name, folder))
    if archive.getinfo(name).external_attr >> 16 & stat.S_IXUSR:
        path.chmod(path.stat().st_mode | stat.S_IXUSR)
    return path


@contextmanager
def _draft_of(folder: Path) -> Iterator[Path]:
    new_parents = [parent for parent in folder.parents if not parent.exists()]
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=DRAFT, dir=folder.parent) as scratch:
            yield (draft := Path(scratch, folder.name))
            shutil.copytree(draft, folder, copy_function=shutil.move, dirs_exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot unpack into {folder}: {error.strerror or error}.") from error
    finally:
        for parent in new_parents:
            with suppress(OSError):  # it is not empty
                parent.rmdir()
