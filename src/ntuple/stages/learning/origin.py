"""What a leaf file says about how it was made, so that it needs no store to tell."""

from collections.abc import Sequence
from typing import Any

from ntuple.stages.framework.leaf_source import LeafSource
from ntuple.store.code_version import code_version
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store


def leaf_origin(store: Store, run: Run, data: Sequence[Run], init: LeafSource | None) -> dict:
    """The run that makes the leaf, and every run behind it, oldest first."""
    ancestors: dict[str, dict[str, Any]] = {}
    if init:
        inherited = dict(getattr(init.leaf, "origin", {}))
        earlier = inherited.pop("ancestors", [])
        for entry in (*earlier, {**inherited, "sha256": init.leaf.sha256}):
            ancestors[entry.get("run", init.label)] = entry
    for source in data:
        ancestors[source.id] = {**_describe(store, source), **store.result(source)}
    return {**_describe(store, run), "code": code_version(), "ancestors": [*ancestors.values()]}


def _describe(store: Store, run: Run) -> dict[str, Any]:
    # The file has its own layout, and each ancestor's would swell the header.
    config = {key: value for key, value in store.config(run).items() if key != "layout"}
    engine = run.tags.get(Tag.ENGINE)
    return {"run": run.id, "stage": run.stage, "name": run.name, "engine": engine, "config": config}
