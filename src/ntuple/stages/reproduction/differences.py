"""Why a stage did not come out as it was recorded."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from ntuple.sources.inputs import read_once, texts_in
from ntuple.stages.reproduction.ancestry import Step
from ntuple.store.active import CONFIG
from ntuple.store.code_version import code_version
from ntuple.store.store import Store

Cause = Literal["version", "input", "config", "unknown"]


@dataclass(frozen=True)
class Difference:
    run: str  # the recorded one
    stage: str
    name: str
    cause: Cause
    message: str
    commit: str | None  # that made the recorded run


def bad_record(store: Store, step: Step, made: Container[str]) -> Difference | None:
    """What shows before any work. `made` has the runs and files that were made again."""
    if step.altered == CONFIG and not step.config:
        return _altered_config(step)
    if step.altered and step.altered != CONFIG:
        return _difference(step, "input", f"Its stored {step.altered} is altered or missing.")
    named = set(texts_in(step.config))
    for source in step.needs():
        if source in named and source not in made:
            return _difference(step, "input", f"No record is left of its input, run {source}.")
    for path, recorded in step.files.items():
        found = read_once(store, path)
        if path not in made and not (found and found.sha256 == recorded):
            fault = "has changed since" if found else "is missing"
            return _difference(step, "input", f"Its input {path} {fault}.")
    return None


def unrepeatable(step: Step) -> Difference | None:
    if step.config.get("jsettlers"):
        return _difference(step, "unknown", "JSettlers takes no seed, so no match of it repeats.")
    return None


def other_result(step: Step, engine: str) -> Difference:
    """`engine` is that of the new run."""
    if step.altered:
        return _altered_config(step)
    if step.engine != engine:
        changed = "The code that it runs, or a library, has changed since."
        return _difference(step, "version", f"{changed} {_way_back(step)}")
    if step.stage == "neural":
        trained = f", and these were trained with {step.platform}" if step.platform else ""
        return _difference(
            step, "version", f"A net's weights vary with the processor and with torch{trained}."
        )
    same = "Its code, config and inputs are the same"
    return _difference(
        step, "unknown", f"{same}. Either its checksum was altered, or the stage does not repeat."
    )


def refused(step: Step, reason: str) -> Difference | None:
    """None if the very code that made it refuses, so that the cause lies with this machine."""
    if step.altered:
        return _altered_config(step)
    if step.code == code_version():
        return None
    return _difference(step, "version", f"Today's code cannot make it: {reason} {_way_back(step)}")


def _altered_config(step: Step) -> Difference:
    return _difference(step, "config", "Its config has been altered since it ran.")


def _way_back(step: Step) -> str:
    commit, _, dirty = step.code.get("commit", "").partition("-")
    if commit and dirty:
        return f"It was made by the commit {commit} with changes that were not committed."
    if commit:
        return f"The commit {commit} made it, and can make it again."
    return f"It was made by ntuple {step.code.get('version', 'of an unknown version')}."


def _difference(step: Step, cause: Cause, message: str) -> Difference:
    return Difference(step.run, step.stage, step.name, cause, message, step.code.get("commit"))
