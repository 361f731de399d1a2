"""Pages from templates. The same values always give the same bytes."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ntuple.report.result_tables import COLUMNS

TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("elements", "game", "board", "seats", "moves", "departure", "list", "viewer")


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
    parts = [(TEMPLATES / "viewer" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS]
    script = "\n".join(['"use strict";', *parts])
    # A page's policy lets this script run, and no other.
    templates.globals["script"] = script
    templates.globals["script_hash"] = _base64(sha256(script.encode()).digest())
    return templates


def _base64(content: str | bytes) -> str:
    return b64encode(encode(content) if isinstance(content, str) else content).decode()


def _inline_svg(axes: Any) -> str:
    from ntuple.report.page_figure import inline_svg  # Matplotlib is slow to import

    return inline_svg(axes)
