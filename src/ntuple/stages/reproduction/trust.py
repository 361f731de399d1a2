"""The code that a record would run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ntuple.compiler.user_function import UserFunction
from ntuple.configs.bots import bots_in, refusal
from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.leaves.interface import Leaf
from ntuple.sources.functions import StoredFunction, require_own
from ntuple.sources.leaves import features_of
from ntuple.stages.reproduction.ancestry import Step


def check_code(
    steps: Sequence[Step], holder: str, came_from: Path, more: Iterable[UserFunction] = ()
) -> None:
    """Before any work, so that the refusal does not come hours into it."""
    configs = [step.config for step in steps]
    for bot in bots_in(configs):
        raise refusal(holder, bot.get("name", bot["kind"]))
    require_own([*more, *functions_in(configs)], holder, [came_from])


def functions_of(leaf: Leaf) -> list[UserFunction]:
    return [feature.function for feature in features_of(leaf)]


def functions_in(value: object, key: str = "") -> Iterator[UserFunction]:
    if isinstance(value, Mapping) and "source" in value and "module" in value:
        yield parse(StoredFunction, value).build()
    elif isinstance(value, str) and (key == "function" or key.endswith("_score")):
        raise UserError(f"A stored config names {value}, and does not hold its text.")
    elif isinstance(value, Mapping):
        for inner, each in value.items():
            yield from functions_in(each, str(inner))
    elif isinstance(value, list):
        for each in value:
            yield from functions_in(each)
