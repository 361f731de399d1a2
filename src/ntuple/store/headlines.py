"""The chief figures of a run's result. A tag holds them, so that a list of runs opens no file."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ntuple.compiler.disk import cache_root, load, save
from ntuple.errors import UserError
from ntuple.source_state import checksum
from ntuple.store.record import Run, Status, Tag
from ntuple.store.store import Store

Headline = dict[str, Any]  # the one that matters most comes first

FIGURES = {
    "selfplay": ("games", "mean_turns"),
    "train": ("win_rate_vs_hand", "cross_entropy"),
    "neural": ("win_rate_vs_hand", "validation_loss"),
    "register": ("model_bytes",),
    "positions": ("rows",),
    "propose": ("loss_saved", "games"),
    "run": ("against_hand", "net_against_tables", "comparisons"),
    "improve": ("own_gain", "improved", "rounds"),
    "tune": ("own_gain", "cost"),
    "sweep": ("own_gain", "trials"),
    "evaluate": ("effect", "own_gain", "games", "cost_ratio", "seeds", "arm_id"),
    "study": ("adopt", "harmful", "ruled_out", "inconclusive"),
    "ladder": ("best", "rating"),
    "match": ("win_rate", "games"),
    "explain": ("departures", "games"),
    "review": ("loss", "decisions"),
    "grade": ("best", "loss"),
    "play": ("seat", "winner", "turns"),
    "reproduce": ("identical",),
}
"""By stage. A figure that a run did not measure is left out."""


def headline(store: Store, stage: str, result: Mapping[str, Any]) -> Headline:
    def nested(key: str, figure: str) -> Any:
        with suppress(UserError):
            return store.result(store.find(result[key], True))[figure] if result.get(key) else None
        return None

    found = dict(result)
    match stage:
        case "run":
            found |= {key: nested(key, "effect") for key in ("against_hand", "net_against_tables")}
        case "improve":
            found["own_gain"] = nested("against_init", "own_gain")
        case "tune" | "sweep":
            found["own_gain"] = nested("confirmation", "own_gain")
        case "evaluate":
            found["arm_id"] = _arm_id(result["setup"])
        case "study":
            verdicts = Counter(row["verdict"].replace(" ", "_") for row in result["rows"])
            found = {verdict: verdicts[verdict] for verdict in FIGURES[stage]}
        case "ladder" | "grade":
            best = result["rows"][0]
            found = {**best, "best": Path(best.get("name", best["leaf"])).name[-200:]}
    return figures_in(stage, found)


def figures_in(stage: str, result: Mapping[str, Any]) -> Headline:
    """A list stands for its length."""
    found = ((key, result.get(key)) for key in FIGURES.get(stage, ()))
    return {
        key: len(value) if isinstance(value, list) else value
        for key, value in found
        if (value.get("mean") if isinstance(value, dict) else value) is not None
    }


def _arm_id(setup: Mapping[str, str]) -> str | None:
    """The same for the same two players, whatever they are called. None if they are one."""
    players = setup["arm"], setup["control"]
    if players[0] == players[1]:
        return None
    return hashlib.sha256(" ".join(players).encode()).hexdigest()[:12]


def headlines(store: Store, runs: Iterable[Run]) -> dict[str, Headline]:
    """By UUID, for those that have finished and whose result can be read."""
    finished = [run for run in runs if run.status is Status.FINISHED and run.readable]
    tagged = {run.id: text for run in finished if (text := run.tags.get(Tag.HEADLINE))}
    older = [run for run in finished if run.id not in tagged]
    found = {run: json.loads(text) for run, text in tagged.items()}
    return found | _from_files(store, older) if older else found


def _from_files(store: Store, runs: list[Run]) -> dict[str, Headline]:
    """Earlier releases wrote no tag. Reading changes no store, so the cache keeps theirs."""
    root, place = cache_root(), hashlib.sha256(str(store).encode()).hexdigest()[:16]
    path = root and root / "headlines" / f"{place}-{checksum([Path(__file__)])}.json-1"
    known = json.loads((path and load(path)) or "{}")
    before = len(known)
    for run in runs:
        if run.id not in known:
            with suppress(UserError, LookupError):
                known[run.id] = headline(store, run.stage, store.result(run))
    if path and len(known) > before:
        save(path, json.dumps(known).encode())
    return {run.id: known[run.id] for run in runs if run.id in known}
