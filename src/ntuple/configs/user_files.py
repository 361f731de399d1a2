"""Checks on the YAML that users write. Every such file passes here before Hydra reads it."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from ntuple.errors import UserError

MAX_BYTES = 256_000
MAX_VALUES = 10_000  # with every alias written out
MAX_DEPTH = 20
MAX_DIGITS = 200  # a float holds about 300, and Python refuses to read or print a few thousand

TOO_MANY_DIGITS = re.compile(rf"[0-9_]{{{MAX_DIGITS + 1}}}|0x[0-9a-fA-F_]{{{MAX_DIGITS + 1}}}")
_OCTAL = re.compile(r"[-+]?0+[1-7][0-7_]+")
_BASE_60 = re.compile(r"[-+]?[1-9][0-9_]*(:[0-5]?[0-9])+")
_NAMED = re.compile(r"Bad value ([^=]+)=|'([^']+)'")


class _Read(threading.local):
    def __init__(self) -> None:
        self.places: dict[str, str] = {}  # where each key or value first stands
        self.last: Path | None = None


read = _Read()
"""What this thread has read for the config that it is composing."""


def check_file(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes for a config.")
    read.last = path
    try:
        _check_events(path, yaml.parse(path.read_text(encoding="utf-8")))
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise UserError(f"{path} is not valid YAML: {cause}") from error


@contextmanager
def naming_files() -> Iterator[None]:
    """If a refusal quotes a word from one of the user's files, add where it stands."""
    try:
        yield
    except UserError as error:
        named = _NAMED.search(str(error))
        parts = (named[1] or named[2]).split(".") if named else []
        word = next((part for part in reversed(parts) if not part.isdecimal()), "")
        if place := read.places.get(word):
            error.args = (f"{error} See {place}.",)
        raise


def _check_events(path: Path, events: Iterator[yaml.Event]) -> None:
    """Events come as the text is read, so nothing past a limit is ever built."""
    values, sizes, opened = 0, dict[str | None, int](), list[tuple[str | None, int]]()
    is_empty = True
    for event in events:
        place = f"{path}, line {event.start_mark.line + 1}"  # type: ignore[union-attr]
        blank = isinstance(event, yaml.ScalarEvent) and not event.value
        keyed = isinstance(event, yaml.MappingStartEvent)
        if isinstance(event, yaml.NodeEvent) and not (opened or keyed or blank):
            raise UserError(f"{place}: a config is made of keys, such as `key: value`.")
        tag = getattr(event, "tag", None)
        if tag not in (None, "!") and not str(tag).endswith((":str", ":int", ":float")):
            raise UserError(f"{place}: a config takes no YAML tag {tag}.")
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise UserError(f"{place}: the alias *{event.anchor} stands inside itself.")
            values += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.ScalarEvent):
            _check_scalar(place, event)
            is_empty = is_empty and blank
            values += 1
        if len(opened) > MAX_DEPTH:
            raise UserError(f"{place}: this is nested deeper than the limit of {MAX_DEPTH}.")
        if values > MAX_VALUES:
            raise UserError(
                f"{place}: with its aliases written out, the file has more than the limit of "
                f"{MAX_VALUES:,} values."
            )
    if is_empty:
        raise UserError(f"{path} is empty. A config is made of keys, such as `key: value`.")


def _check_scalar(place: str, event: yaml.ScalarEvent) -> None:
    text = event.value
    read.places.setdefault(text, place)
    if TOO_MANY_DIGITS.search(text):
        raise UserError(f"{place}: a number is longer than the limit of {MAX_DIGITS} digits.")
    if not event.style and (_OCTAL.fullmatch(text) or _BASE_60.fullmatch(text)):
        raise UserError(
            f"{place}: YAML would read {text} as {yaml.safe_load(text)}. "
            "Write a plain number, or put it in quotes."
        )
