"""Lets MLflow's own client read the files of a store in a folder, wherever that has moved.

Such a store places them at `mlflow-artifacts:/`, which MLflow can resolve only through a server.
MLflow finds this module by an entry point, and still has its way with every other store.
"""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository
from mlflow.store.artifact.mlflow_artifacts_repo import MlflowArtifactsRepository
from mlflow.tracking._tracking_service.utils import get_tracking_uri

from ntuple.errors import UserError


def artifact_repository(
    artifact_uri: str, tracking_uri: str | None = None, registry_uri: str | None = None
) -> Any:
    uri, parts = tracking_uri or get_tracking_uri() or "", urlsplit(artifact_uri)
    place = parts.path.strip("/")
    if uri.startswith("sqlite") and not parts.netloc and ".." not in place.split("/"):
        # Not at the top, since every import of MLflow imports this module.
        from ntuple.store.folder import FolderBackend, database_of

        database = database_of(uri)
        with suppress(UserError):  # a database that we cannot read is not ours
            if database and FolderBackend(database).keeps_files_of(place.partition("/")[0]):
                return _FolderRepository(database, place)
    return MlflowArtifactsRepository(artifact_uri, tracking_uri, registry_uri)


class _FolderRepository(LocalArtifactRepository):
    def __init__(self, database: Path, place: str) -> None:
        self._database, self._folder = database, database.parent / "artifacts" / place
        super().__init__(self._folder.as_uri())

    def download_artifacts(self, artifact_path: str, dst_path: str | None = None) -> str:
        """The first release wrote no model with an alias, so the copy is given one."""
        from ntuple.store.model import write_model

        leaf = None if artifact_path else self._leaf_without_model()
        if leaf is None:
            return str(super().download_artifacts(artifact_path, dst_path))
        copy = super().download_artifacts("", dst_path or tempfile.mkdtemp())
        write_model(Path(copy), leaf)
        return str(copy)

    def _leaf_without_model(self) -> Path | None:
        from ntuple.store.active import RESULT
        from ntuple.store.backend import artifact_folder
        from ntuple.store.folder import FolderBackend
        from ntuple.store.model import LEAF_FILE, MODEL_FILE, holder_of_leaf

        backend, run = FolderBackend(self._database), self._folder.parent.name
        if (self._folder / MODEL_FILE).exists() or run not in backend.aliases().values():
            return None
        holder = holder_of_leaf(run, json.loads((self._folder / RESULT).read_bytes()))
        leaf = artifact_folder(backend, holder) / LEAF_FILE
        return leaf if leaf.is_file() else None
