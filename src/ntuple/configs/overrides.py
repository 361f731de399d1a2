"""Rewrite `key=value` arguments so that Hydra reads them as the user meant them."""

import re
from collections.abc import Sequence

# Keys that hold a run, a path or a name. Unquoted, Hydra reads the run prefix 12345e10 as a float
# and refuses a path with accents.
TEXT_KEYS = frozenset(
    {"alias", "baseline", "control_leaf", "data", "hand_seeds", "init", "leaf", "log"}
    | {"luck_leaf", "name", "out", "ray_address", "run", "runs", "seeds", "store", "tables"}
)
SHORTHANDS = {
    "arms": "arm@arms",
    "players": "rules.players",
    "trading": "rules.trading",
    "search.depth": "depth",
}
# A preset's entries name only what they change, so these may gain keys. The schema finds typos.
_OPEN_PREFIXES = ("builders.", "generation.", "generations.")

_OVERRIDE = re.compile(r"(\+{0,2})([\w.@/]+)=(.*)", re.DOTALL)
_SWEEP_FUNCTION = re.compile(r"(choice|range|glob|sort|shuffle)\(.*\)")
# One item of a comma-separated value: quoted text and lists keep their commas.
_ITEM = re.compile(r"""(?:\s*'[^']*'|\s*"[^"]*"|\s*\[[^\]]*\]|[^,])+""")


def prepare(arguments: Sequence[str], command: str = "") -> list[str]:
    """Expand shorthands and quote text. Flags pass through."""
    sweeping = bool({"-m", "--multirun"} & set(arguments))
    prepared = []
    given = {}
    for argument in arguments:
        if match := _OVERRIDE.fullmatch(argument):
            sign, key, value = match.groups()
            given[key] = value
            if key.startswith(_OPEN_PREFIXES):
                sign = "++"
            if key in TEXT_KEYS:
                value = _quote_sweep(value) if sweeping else _quote_value(value)
            argument = f"{sign}{SHORTHANDS.get(key, key)}={value}"
        prepared.append(argument)
    names_layout = any(key.split(".")[0] == "layout" for key in given)
    if command == "train" and given.get("init", "null") != "null" and not names_layout:
        # Tables that go on training keep their own layout.
        position = next(i for i, argument in enumerate(prepared) if "init=" in argument)
        prepared.insert(position, "~layout")
    return prepared


def quote(text: str) -> str:
    """`text` as a Hydra string that is taken literally."""
    text = re.sub(r"(\\*)\$\{", r"\1\1\\${", text)
    return "'" + re.sub(r"(\\*)('|\Z)", _escape_quote, text) + "'"


def _escape_quote(match: re.Match[str]) -> str:
    backslashes, quote_mark = match.groups()
    return backslashes * 2 + ("\\'" if quote_mark else "")


def _quote_sweep(value: str) -> str:
    if _SWEEP_FUNCTION.fullmatch(value):
        return value
    return ",".join(_quote_value(item.strip()) for item in _ITEM.findall(value))


def _quote_value(value: str) -> str:
    if value == "null" or (len(value) > 1 and value[0] == value[-1] and value[0] in "'\""):
        return value
    if value.startswith("[") and value.endswith("]"):
        items = _ITEM.findall(value[1:-1])
        return "[" + ",".join(_quote_value(item.strip()) for item in items) + "]"
    return quote(value)
