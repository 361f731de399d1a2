"""Names for runs, kept as aliases in MLflow's model registry."""

import re

from ntuple.errors import UserError
from ntuple.store.backend import MODEL, Backend
from ntuple.store.patient_client import Rejected

_ALIAS = re.compile(r"[A-Za-z0-9_-]{1,64}")
# Built-in leaves, names that MLflow keeps for itself, and anything that could be a run's prefix.
_RESERVED = re.compile(r"hand|default|neural|null|latest|v[0-9]+|[0-9a-f-]+", re.IGNORECASE)
# The shipped nets. A store of format 1 may hold such an alias, so these are still looked up.
_SHIPPED_NET = re.compile(r"v[0-9]+_neural")


def check_alias(alias: str) -> None:
    if not _ALIAS.fullmatch(alias):
        raise UserError(f"Bad alias '{alias}'. Use up to 64 letters, digits, '-' and '_'.")
    if _RESERVED.fullmatch(alias) or _SHIPPED_NET.fullmatch(alias):
        raise UserError(
            f"The alias '{alias}' is reserved, or could be the prefix of a run. Choose another."
        )


def set_alias(backend: Backend, alias: str, run: str) -> None:
    client = backend.client()
    from mlflow.exceptions import MlflowException

    try:
        client.create_registered_model(MODEL)
    except (MlflowException, Rejected) as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise
    versions = client.search_model_versions(f"name = '{MODEL}' AND run_id = '{run}'")
    source = client.get_run(run).info.artifact_uri
    version = versions[0] if versions else client.create_model_version(MODEL, source, run)
    client.set_registered_model_alias(MODEL, alias, str(version.version))


def run_of_alias(backend: Backend, alias: str) -> str | None:
    if not _ALIAS.fullmatch(alias) or _RESERVED.fullmatch(alias):
        return None
    return backend.aliases().get(alias)
