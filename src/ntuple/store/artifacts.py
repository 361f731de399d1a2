"""A run's files. Each is written atomically and read only if its checksum holds."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from ntuple.errors import UserError
from ntuple.store.atomic import replacing
from ntuple.store.backend import Backend, artifact_folder
from ntuple.store.record import STORE_FORMAT, Run, Status, Tag

MANIFEST = "manifest.json"


class DamagedArtifact(UserError):
    pass


class PrunedArtifact(DamagedArtifact):
    def __init__(self, run: str, name: str) -> None:
        super().__init__(
            f"Run {run} was a rejected candidate, and gc has pruned its {name}. "
            f"`ntuple reproduce run={run}` makes it again."
        )


class Artifacts:
    """A file belongs to the run from the moment the manifest lists it."""

    def __init__(
        self, backend: Backend, run: Run, after_writing: Callable[[], None] = lambda: None
    ) -> None:
        self._backend, self._after_writing = backend, after_writing
        self._run, self._pruned = run.id, run.pruned
        self.folder = artifact_folder(backend, run.id)
        # A run stopped just short of finishing has a seal too, which resuming it will break.
        seal = run.tags.get(Tag.MANIFEST) if run.status is Status.FINISHED else None
        self._checksums = self._read_manifest(seal)

    def names(self, folder: str = "") -> list[str]:
        prefix = f"{folder}/" if folder else ""
        return sorted(name for name in self._checksums if name.startswith(prefix))

    def path(self, name: str) -> Path:
        """The file on this machine, verified."""
        if name == self._pruned:
            raise PrunedArtifact(self._run, name)
        if name not in self._checksums:
            raise DamagedArtifact(f"Run {self._run} has no {name}.")
        return self._verified(name, self._checksums[name])

    def whole_folder(self, name: str) -> Path:
        """A folder on this machine with exactly the manifest's files under that name, verified."""
        folder = self.folder / name
        listed = {self.path(file) for file in self.names(name)}
        folder.mkdir(parents=True, exist_ok=True)
        # Readers of a folder pass over hidden files, such as drafts.
        for path in folder.rglob("[!.]*"):
            if path in listed or path.is_dir():
                continue
            if not self._backend.remote:
                raise DamagedArtifact(f"{path} is no file of run {self._run}. Move it elsewhere.")
            path.unlink()  # the cache has kept what another machine has removed since
        return folder.resolve()

    def intact(self, name: str) -> bool:
        try:
            self.path(name)
        except DamagedArtifact:
            return False
        return True

    def damaged(self) -> list[str]:
        """The files that are not as they were written, a pruned one aside."""
        return [name for name in self.names() if name != self._pruned and not self.intact(name)]

    def read_text(self, name: str) -> str:
        return self.path(name).read_text(encoding="utf-8")

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yields a path to write to. The file joins the run if the block ends normally."""
        with replacing(self.folder / name) as draft:
            yield draft
        self._backend.upload(self._run, name)
        self._checksums[name] = file_sha256(self.folder / name)
        self._write_manifest()
        self._after_writing()

    def write_bytes(self, name: str, content: bytes) -> None:
        with self.writing(name) as draft:
            draft.write_bytes(content)

    def write_text(self, name: str, text: str) -> None:
        self.write_bytes(name, text.encode())

    def remove(self, names: list[str]) -> None:
        for name in names:
            del self._checksums[name]
        self._write_manifest()
        for name in names:
            self._backend.delete(self._run, name)
            path = self.folder / name
            path.unlink(missing_ok=True)
            if path.parent.is_dir() and not any(path.parent.iterdir()):
                path.parent.rmdir()

    def remove_folder(self, folder: str) -> None:
        """With any file that a stopped process had already struck from the manifest."""
        if names := self.names(folder):
            self.remove(names)
        shutil.rmtree(self.folder / folder, ignore_errors=True)

    def manifest_sha256(self) -> str:
        return file_sha256(self.folder / MANIFEST)

    def _verified(self, name: str, expected: str) -> Path:
        path = self.folder / name
        if path.is_file() and file_sha256(path) == expected:
            return path
        self._backend.download(self._run, name)
        if path.is_file() and file_sha256(path) == expected:
            return path
        fault = "is damaged: its checksum has changed" if path.is_file() else "is missing"
        raise DamagedArtifact(
            f"{path} of run {self._run} {fault}.\nRestore the file, or make the run again."
        )

    def _read_manifest(self, expected: str | None) -> dict[str, str]:
        path = self.folder / MANIFEST
        if expected:
            self._verified(MANIFEST, expected)
        else:
            self._backend.download(self._run, MANIFEST)
        try:
            checksums = dict(json.loads(path.read_bytes())["sha256"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            # Only an unfinished run gets here, and it can make its files again.
            return {}
        for name in checksums:
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise DamagedArtifact(f"{path} is damaged: '{name}' lies outside its run.")
        return checksums

    def _write_manifest(self) -> None:
        manifest = {"format": STORE_FORMAT, "sha256": self._checksums}
        with replacing(self.folder / MANIFEST) as draft:
            draft.write_text(json.dumps(manifest, indent=1, sort_keys=True), encoding="utf-8")
        self._backend.upload(self._run, MANIFEST)


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
