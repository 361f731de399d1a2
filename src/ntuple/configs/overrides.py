"""Check `key=value` arguments, and rewrite them so that Hydra reads them as the user meant them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from ntuple.configs import user_files
from ntuple.configs.commands import COMMANDS, load_command
from ntuple.configs.outline import Outline, options, outline, unknown_option
from ntuple.errors import UserError

MAX_ARGUMENT = 50_000  # characters
SHORTHANDS = {
    "players": "rules.players",
    "trading": "rules.trading",
    "search.depth": "depth",
    "layout": "extends",  # where only the name of a layout is wanted
}

_OVERRIDE = re.compile(r"(\+{0,2})([\w.@/]+)=(.*)", re.DOTALL)
_SWEEP_FUNCTION = re.compile(r"(choice|range|interval|glob|sort|shuffle|tag|int|str)\((.*)\)")
# One item of a comma-separated value: quoted text and lists keep their commas.
_ITEM = re.compile(r"""(?:\s*'[^']*'|\s*"[^"]*"|\s*\[[^\]]*\]|[^,])+""")


def prepare(
    command: str, arguments: Sequence[str], folder: Path | None = None, sweeping: bool = False
) -> list[str]:
    """Refuse typos, expand shorthands and quote text.

    `folder` holds the user's own configs. Unquoted, Hydra would read the run prefix 12345e10 as
    a float, and refuse a path with accents.
    """
    known = outline(command)
    user_files.read.places.clear()
    for argument in arguments:
        _check_size(argument)
    overrides = {
        place: (match[1], _full_key(match[2], known), match[3])
        for place, argument in enumerate(arguments)
        if (match := _OVERRIDE.fullmatch(argument))
    }
    given = {key: value for _, key, value in overrides.values()}
    if "hydra.searchpath" not in given:  # which may add any group
        for key, value in given.items():
            _check(key, value, known, [folder] if folder else [])

    text_keys = load_command(command).text_keys() if command in COMMANDS else set()
    prepared = list(arguments)
    for place, (sign, key, value) in overrides.items():
        if key in text_keys or (key in known.groups and not value.startswith("{")):
            value = _quote_sweep(value) if sweeping else _quote_value(value)
        if key in known.groups and known.groups[key].folder != key:
            key = f"{known.groups[key].folder}@{key}"
        elif ("." in key or known.keys.get(key) == {}) and not re.match(r"hydra\.|.*@", key):
            sign = "++"  # a file may name only what it changes; the typed config finds typos
        prepared[place] = f"{sign}{key}={value}"
    return prepared


def from_keywords(keys: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """A Python call's keywords as arguments. A dictionary stands for nested keys."""
    for key, value in keys.items():
        if isinstance(value, Mapping):
            yield from from_keywords(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={_literal(value, f'{prefix}{key}')}"


def _check_size(argument: str) -> None:
    key = argument.partition("=")[0][:50]
    if len(argument) > MAX_ARGUMENT:
        raise UserError(f"{key}= is longer than the limit of {MAX_ARGUMENT:,} characters.")
    if user_files.TOO_MANY_DIGITS.search(argument):
        raise _too_many_digits(key)
    depths = accumulate((char in "[{(") - (char in "]})") for char in argument)
    if max(depths, default=0) + argument.partition("=")[0].count(".") > user_files.MAX_DEPTH:
        raise UserError(f"{key}= is nested deeper than the limit of {user_files.MAX_DEPTH}.")
    if re.search("[\0\ud800-\udfff]", argument):
        raise UserError(f"{key!a} is given bytes that are not UTF-8 text.")


def _too_many_digits(key: str) -> UserError:
    return UserError(f"{key}= is longer than the limit of {user_files.MAX_DIGITS} digits.")


def _full_key(key: str, known: Outline) -> str:
    full = SHORTHANDS.get(key, key)
    return full if full.split(".")[0] in known.keys | known.groups else key


def _check(key: str, value: str, known: Outline, folders: Sequence[Path]) -> None:
    is_own_group = any(os.path.isdir(folder / key) for folder in folders)
    if key in known.groups:
        group = known.groups[key].folder
        choices = options(group, folders)
        if value == "null":
            raise UserError(f"Leave {key}= out, or choose from: {', '.join(choices)}.")
        if re.fullmatch(r"[\w,\[\]]+", value):  # Hydra judges whatever is less plain
            for name in re.findall(r"\w+", value):
                if name not in choices:
                    raise unknown_option(group, name, choices, folders)
    elif not (re.search("[@/]", key) or key.endswith("search.depth") or is_own_group):
        known.check_key(key)


def _literal(value: object, key: str) -> str:
    """A Python value in Hydra's grammar."""
    if hasattr(value, "tolist"):  # NumPy's
        value = value.tolist()
    if value is None:
        return "null"
    if isinstance(value, int) and abs(value) >= 10**user_files.MAX_DIGITS:
        raise _too_many_digits(key)
    if isinstance(value, range) and value.step == 1:
        return quote(f"{_literal(value.start, key)}-{_literal(value.stop - 1, key)}")
    if isinstance(value, str | bytes | os.PathLike):
        return quote(os.fsdecode(value))
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{name}:{_literal(item, key)}" for name, item in value.items()) + "}"
    if isinstance(value, set | frozenset):
        raise UserError(f"{key}= takes no set, since the order may matter. Give a list.")
    if isinstance(value, Iterable):
        # Any more could not fit in an argument, and a generator may never end.
        return "[" + ",".join(_literal(item, key) for item in islice(value, MAX_ARGUMENT)) + "]"
    if is_dataclass(value):
        raise UserError(
            f"A {type(value).__name__} cannot be the value of a key. "
            "Name a leaf or a run by its UUID, its alias or its file."
        )
    return str(value)


def quote(text: str) -> str:
    """`text` as a Hydra string that is taken literally."""
    text = re.sub(r"(\\*)\$\{", r"\1\1\\${", text)
    return "'" + re.sub(r"(\\*)('|\Z)", _escape_quote, text) + "'"


def _escape_quote(match: re.Match[str]) -> str:
    backslashes, quote_mark = match.groups()
    return backslashes * 2 + ("\\'" if quote_mark else "")


def _quote_sweep(value: str) -> str:
    if function := _SWEEP_FUNCTION.fullmatch(value):
        return f"choice({_quote_sweep(function[2])})" if function[1] == "choice" else value
    return ",".join(_quote_value(item.strip()) for item in _ITEM.findall(value))


def _quote_value(value: str) -> str:
    if value == "null" or (len(value) > 1 and value[0] == value[-1] and value[0] in "'\""):
        return value
    if value.startswith("[") and value.endswith("]"):
        items = _ITEM.findall(value[1:-1])
        return "[" + ",".join(_quote_value(item.strip()) for item in items) + "]"
    return quote(value)
