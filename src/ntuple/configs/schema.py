"""Typed configs. Types and ranges are declared in Python; defaults live in `conf/`."""

import re
import textwrap
from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ntuple.errors import UserError

T = TypeVar("T")

# Where a key takes one of several types, pydantic adds the type's name to it.
_UNION_MEMBER = re.compile(r"[\w-]+\[.*\]|constrained-\w+|bool|float|int|str")
_NEEDED = {  # by how pydantic's name for a problem starts
    ("list_type", "tuple_type"): "a list is needed, in [brackets]",
    ("dict_type", "model_type", "dataclass_type"): "keys with values are needed, as in {key: 1}",
    ("int_parsing_size",): "it is too large",
    ("int_",): "a whole number is needed",
    ("float_",): "a number is needed",
    ("bool_",): "true or false is needed",
    ("string_type",): "one text is needed",
    ("string_too_short",): "it cannot be empty",
}


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _as_text(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError("YAML read this as a number; put it in quotes")
    return value


def _as_list(value: object) -> list[Any] | tuple[Any, ...]:
    return value if isinstance(value, list | tuple) else [value]


Share = Annotated[float, Field(ge=0, le=1)]
Depth = Annotated[int, Field(ge=1, le=2)]
# A run, a leaf or a path. A number is refused, since YAML has already lost some of its digits.
Reference = Annotated[str, Field(min_length=1), BeforeValidator(_as_text)]
OneOrMore = Annotated[list[T], Field(min_length=1), BeforeValidator(_as_list)]
Seeds = Annotated[str, BeforeValidator(str)]


def parse(kind: type[T], values: object, where: str = "") -> T:
    """Build a config or a settings dataclass, or raise a `UserError` that names the key."""
    try:
        parsed = TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        raise UserError(_explain(error.errors()[0], where)) from error
    _refuse_booleans(values, parsed, where)
    return parsed


def _refuse_booleans(given: object, parsed: Any, key: str) -> None:
    """Pydantic takes `true` for the number 1, unless it is so strict that it refuses 1e6 too."""
    if isinstance(given, bool) and type(parsed) in (int, float):
        raise UserError(f"Bad value {key}={given}: a number is needed.")
    if isinstance(given, Mapping):
        for name, inner in given.items():
            found = parsed.get(name) if isinstance(parsed, dict) else getattr(parsed, name, None)
            _refuse_booleans(inner, found, f"{key}.{name}".lstrip("."))
    elif isinstance(parsed, list | tuple):
        for inner, found in zip(_as_list(given), parsed, strict=False):
            _refuse_booleans(inner, found, key)


def text_keys(kind: type[Config]) -> set[str]:
    """The keys that hold text, such as a run, a path or a name, or a list of such."""
    return {key for key, field in kind.model_fields.items() if _holds_text(field.annotation)}


def _holds_text(annotation: object) -> bool:
    if get_origin(annotation) in (Annotated, Union, UnionType, list):
        return any(map(_holds_text, get_args(annotation)))
    return annotation is str


def override(settings: T, changes: Mapping[str, Any], where: str) -> T:
    """A copy of a settings dataclass with `changes`, whose keys and types are checked."""
    values = TypeAdapter(type(settings)).dump_python(settings)
    for key in changes:
        if key not in values:
            raise UserError(f"Unknown key '{where}.{key}'. Choose from: {', '.join(values)}.")
    return parse(type(settings), {**values, **changes}, where)


def _explain(problem: ErrorDetails, where: str) -> str:
    parts = (str(part) for part in (where, *problem["loc"]) if part != "")
    key = ".".join(part for part in parts if not _UNION_MEMBER.fullmatch(part))
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        advice = "Remove it, or check its spelling" if key.islower() else "Write it in lower case"
        return f"Unknown key '{key}'. {advice}."
    if problem["type"] == "missing":
        return f"The key '{key}' needs a value."
    return f"Bad value {key}={textwrap.shorten(str(problem['input']), 200)}: {_reason(problem)}."


def _reason(problem: ErrorDetails) -> str:
    kind, limits = problem["type"], problem.get("ctx", {})
    if kind == "too_short":
        return f"the list needs {limits['min_length']} or more items"
    if kind == "too_long":
        return f"the list takes {limits['max_length']} items at most"
    for kinds, needed in _NEEDED.items():
        if kind.startswith(kinds):
            return needed
    return problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
