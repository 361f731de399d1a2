"""Pages from templates. The same values always give the same bytes."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ntuple.report.result_tables import COLUMNS
from ntuple.report.viewer.island import island

TEMPLATES = Path(__file__).with_name("templates")
_BOARD = ("elements", "board", "cards")  # of `viewer/`; every page's script begins with them
_SCRIPTS = {  # by folder of templates
    "review": ("review",),
    "viewer": ("game", "seats", "moves", "departure", "list", "links", "viewer"),
    "play": (
        "server",
        "places",
        "seats",
        "log",
        "pickers",
        "dock",
        "hint",
        "ending",
        "draft",
        "editor",
        "table",
    ),
}


class Script(NamedTuple):
    text: str
    hash: str  # by which a page's policy lets this script run, and no other


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def encode(text: str) -> bytes:
    return text.encode(errors="replace")  # a file's name need not be valid Unicode


@cache
def _environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["base64"] = _base64
    templates.filters["svg"] = _inline_svg
    templates.globals["columns"] = COLUMNS
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.globals["scripts"] = {folder: _script(folder) for folder in _SCRIPTS}
    return templates


def _script(folder: str) -> Script:
    files = [f"viewer/{name}.js" for name in _BOARD]
    files += [f"{folder}/{name}.js" for name in _SCRIPTS[folder]]
    shape = json.dumps(island(), separators=(",", ":"))
    parts = [(TEMPLATES / file).read_text("utf-8") for file in files]
    text = "\n".join(['"use strict";', f"const MAP = {shape};", *parts])
    return Script(text, _base64(sha256(text.encode()).digest()))


def _base64(content: str | bytes) -> str:
    return b64encode(encode(content) if isinstance(content, str) else content).decode()


def _inline_svg(axes: Any) -> str:
    from ntuple.report.page_figure import inline_svg  # Matplotlib is slow to import

    return inline_svg(axes)
