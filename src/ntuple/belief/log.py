"""Event logs as JSON Lines."""

import codecs
import difflib
import io
import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, get_args

from pydantic import ValidationError

from ntuple.belief.events import Event, keyword
from ntuple.errors import UserError

MAX_LINE = 16_384
"""In characters."""

_EVENTS = {kind.model_fields["event"].default: kind for kind in get_args(Event)}
_FIELDS = {
    name: [field.serialization_alias or key for key, field in kind.model_fields.items()]
    for name, kind in _EVENTS.items()
}
_LONGEST_MESSAGE = 300


class LogError(UserError):
    """A line that is broken, or whose event cannot have happened."""

    def __init__(self, line: int, cause: object) -> None:
        text = printable(str(cause))
        if len(text) > _LONGEST_MESSAGE:
            text = f"{text[: _LONGEST_MESSAGE // 2]} ... {text[-_LONGEST_MESSAGE // 2 :]}"
        super().__init__(f"line {line}: {text}.")


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a terminal does not obey them."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def format_event(event: Event) -> str:
    return json.dumps(event.model_dump(by_alias=True, exclude_none=True))


def read_events(source: io.BufferedReader) -> Iterator[tuple[int, Event]]:
    """Each event with its line number, as soon as its line is complete."""
    wide = source.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    # Bad bytes are let through as surrogates, so that the line that has them takes the blame.
    text = io.TextIOWrapper(source, "utf-16" if wide else "utf-8-sig", "surrogateescape")
    number = 1
    try:
        while line := text.readline(MAX_LINE + 1):
            if line.strip() or len(line) > MAX_LINE:
                yield number, parse_event(line.removesuffix("\n"))
            number += 1
    except UnicodeError as error:
        raise LogError(number, "this is not valid text; save the log as UTF-8") from error
    except UserError as error:
        raise LogError(number, error) from error
    finally:
        if not source.closed:
            text.detach()


def parse_event(line: str) -> Event:
    if len(line) > MAX_LINE:
        raise UserError(f"this line is longer than the limit of {MAX_LINE:,} characters")
    line.encode()  # fails on the surrogates that stand for bad bytes
    try:
        written = _DECODER.decode(line.strip())
    except json.JSONDecodeError as error:
        cause = f"{error.msg}: column {error.colno}"
        raise UserError(f"this is not JSON ({cause}); write one event on each line") from error
    except (ValueError, RecursionError) as error:
        raise UserError("this line holds too long a number, or too deep a nesting") from error
    if not isinstance(written, dict):
        raise UserError("each line must be one JSON object, in braces")
    fields = _without_repeats([(keyword(key), value) for key, value in written.items()])
    if "event" not in fields:
        raise UserError("'event' is missing")
    name = keyword(str(fields["event"]))
    if name not in _EVENTS:
        raise UserError(f"unknown event {fields['event']!r}; use one of {', '.join(_EVENTS)}")
    for key in fields:
        if meant := _misspelt(name, key):
            raise UserError(f"{name} has no field {key!r}; write {meant!r}")
    try:
        return _EVENTS[name].model_validate(fields | {"event": name})
    except ValidationError as error:
        raise UserError(f"{name}: {_explain(error)}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise UserError(f"{key!r} is given twice")
        fields[key] = value
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


@lru_cache(maxsize=256)
def _misspelt(event: str, key: str) -> str | None:
    """Other fields, such as time stamps, are ignored, but not one that looks like a slip."""
    if key in _FIELDS[event]:
        return None
    return next(iter(difflib.get_close_matches(key, _FIELDS[event], n=1, cutoff=0.75)), None)


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"'{field}' is missing"
    if problem["type"] == "value_error":
        return (f"in '{field}', " if field else "") + problem["msg"].removeprefix("Value error, ")
    reason = problem["msg"].replace("Input should", "it should")
    return f"'{field}' is {json.dumps(problem['input'], ensure_ascii=False)}; {reason}"
