"""What a stage does outside its run: the user's copies of its files, and an alias."""

from typing import Any

from ntuple.errors import UserError
from ntuple.stages.framework.outputs import absolute, free_path, write_file
from ntuple.stages.framework.plan import Finished, Plan
from ntuple.stages.framework.session import Session
from ntuple.store.aliases import check_alias
from ntuple.store.record import Run, Tag

_PATH_KEYS = ("out", "tables", "figures")
EFFECT_KEYS = (*_PATH_KEYS, "overwrite", "alias")
"""A run stores these for `resume`, but they decide nothing, so they are no part of its identity."""


def with_absolute_paths(config: dict[str, Any]) -> dict[str, Any]:
    """So that `resume` writes the same files from any folder."""
    return config | {key: absolute(config[key]) for key in _PATH_KEYS if config.get(key)}


def check_effects(session: Session, plan: Plan) -> None:
    """Before the work, so that a refusal does not come hours later."""
    overwrite = getattr(plan.config, "overwrite", False)
    for path in plan.copies:
        if session.resuming and path.exists() and not overwrite:
            raise UserError(f"The run is to write {path}, which exists by now. Move that away.")
        free_path(path, overwrite)
    if alias := getattr(plan.config, "alias", None):
        check_alias(alias)


def take_effect(session: Session, plan: Plan, run: Run, reused: bool) -> Finished:
    store = session.store
    done = Finished(store, run, reused, plan.copies)
    for path, name in plan.copies.items():
        content = store.artifacts(run).path(name).read_bytes()
        write_file(free_path(path, getattr(plan.config, "overwrite", False)), content)
    # A run has its say on an alias once. After that, the alias is the user's to move.
    alias = getattr(plan.config, "alias", None)
    if alias and plan.alias_for and run.format != 1 and Tag.ALIAS + alias not in run.tags:
        if named := plan.alias_for(done):
            store.set_alias(alias, named)
        store.add_tags(run, {Tag.ALIAS + alias: named.id if named else ""})
    return done
