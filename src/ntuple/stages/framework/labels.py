"""What people call a run, and where they file it. None of it changes a result."""

import re
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from ntuple.configs.schema import Reference
from ntuple.store.active import flatten
from ntuple.store.backend import EXPERIMENT
from ntuple.store.record import RESERVED_TAGS

_MAX_TAGS = 50
_MAX_TAG_LENGTH = 5000
_KEY = re.compile(r"\w[\w.-]{0,249}")


def _as_tags(value: object) -> object:
    """A mapping, or else one or more of `KEY=VALUE` and of `KEY` alone, whose value is empty."""
    if not isinstance(value, dict):
        items = [] if value is None else value if isinstance(value, list) else [value]
        value = dict(str(item).partition("=")[::2] for item in items)
    tags = {}
    for key, given in flatten(value).items():
        if not _KEY.fullmatch(key) or key.startswith(RESERVED_TAGS):
            raise ValueError(
                f"the key {key!r} must be letters, digits, '_', '.' and '-', and not start with "
                f"{' or '.join(RESERVED_TAGS)}"
            )
        if isinstance(given, list):
            raise ValueError(f"the tag {key} takes one value")
        text = "" if given is None else str(given)
        tags[key] = text.lower() if isinstance(given, bool) else text
    return tags


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a null character")
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text


_Value = Annotated[str, Field(max_length=_MAX_TAG_LENGTH), AfterValidator(_storable)]
Tags = Annotated[dict[str, _Value], Field(max_length=_MAX_TAGS), BeforeValidator(_as_tags)]
Name = Annotated[
    Reference, Field(max_length=200), AfterValidator(_storable), AfterValidator(_not_blank)
]


@dataclass(frozen=True)
class Labels:
    name: str | None = None  # None: the stage chooses
    tags: dict[str, str] = field(default_factory=dict)
    experiment: str = EXPERIMENT
