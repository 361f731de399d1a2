"""Write docs/reference/ from the configs and the code. A test fails if a page is out of date.

Usage: .venv/bin/python scripts/make_reference.py
"""

import ast
import dataclasses
import inspect
import itertools
import re
import textwrap
import typing
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

import ntuple
from ntuple.analysis.position_schema import Position
from ntuple.analysis.results import Candidate, Why
from ntuple.analysis.rollouts import Rolled
from ntuple.configs.commands import COMMANDS, STAGES, load_command
from ntuple.configs.outline import options, outline
from ntuple.defaults import CONFIG_FOLDER
from ntuple.features import SeatView
from ntuple.game.rules import Rules
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.net.inputs import GROUPS, inputs_in
from ntuple.scores import RobberView, View
from ntuple.stages.study.protocol import Protocol

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
SHARED = {
    "_command": "Output",
    "_store": "The store",
    "_stage": "Any run",
    "_workers": "Workers",
    "_player": "A player",
    "_bot": "A bot",
    "_net": "Training a net",
    "_objective": "An objective",
    "_against": "A leaf as an objective",
}
SETTINGS = ("rules/default", "search/default", "td/default")
SETTINGS += ("net/default", "target/td", "optimiser/default")
CHOICES = ("arm", "lineup", "player", "layout", "preset", "recipe", "protocol")


def page(title: str, source: str, parts: Iterable[str]) -> str:
    head = f"# {title}\n\n`scripts/make_reference.py` writes this page from {source}."
    return "\n\n".join(filter(None, [head, *parts])) + "\n"


def link(title: str) -> str:
    return f"[{title}](#{title.lower().replace(' ', '-')})"


def fenced(language: str, text: str) -> str:
    return text and f"```{language}\n{text.strip()}\n```"


# Keys


def text_of(name: str) -> str:
    return (CONFIG_FOLDER / f"{name}.yaml").read_text(encoding="utf-8")


def about(name: str) -> str:
    """The comment that a config begins with."""
    lines = itertools.takewhile(lambda line: line.startswith("#"), text_of(name).splitlines())
    return " ".join(line[2:] for line in lines if not line.startswith("# @"))


def bases(name: str) -> list[str]:
    entries = yaml.safe_load(text_of(name)).get("defaults", [])
    direct = [each for each in entries if each in list(SHARED)]
    return [base for each in direct for base in (each, *bases(each))]


def groups(name: str) -> Iterator[str]:
    inherited = {key: group for base in bases(name) for key, group in outline(base).groups.items()}
    for key, group in outline(name).groups.items():
        if inherited.get(key) == group:
            continue
        if group.folder in CHOICES:
            default = yaml.safe_dump([group.default], default_flow_style=True).strip()[1:-1]
            line = f"`{key}` is one of the {link(f'{group.folder}s')}, by default `{default}`"
        else:
            line = f"`{key}.KEY` sets the {link(f'{group.folder} settings')}"
        yield f"- {line}" + (f" ({group.comment.strip(' #')})." if group.comment else ".")


def keys_of(name: str) -> Iterator[str]:
    yield "\n".join(groups(name))
    yield fenced("yaml", outline(name).texts[0])


def keys() -> Iterator[str]:
    yield "[Commands](../commands.md) says how to use these keys."
    yield "## Commands"
    for name, header in sorted(COMMANDS.items()):
        shared = ", ".join(link(SHARED[base]) for base in bases(name))
        yield from (f"### {name}", f"{header.summary}. Shared keys: {shared}.", *keys_of(name))
    yield "## Shared keys"
    for name, title in SHARED.items():
        yield from (f"### {title}", about(name) if "defaults" in text_of(name) else "")
        yield from keys_of(name)
    yield "## Settings"
    for name in SETTINGS:
        yield from (f"### {name.partition('/')[0]} settings", fenced("yaml", text_of(name)))
    yield from ("### The start of a training", fenced("yaml", text_of("_start")))
    yield "## Shipped configs"
    for group in CHOICES:
        yield f"### {group.capitalize()}s"
        yield "\n".join(f"- `{each}`: {about(f'{group}/{each}')}" for each in options(group))
    yield "## The keys of a protocol"
    yield from records([Protocol], within=Protocol.__module__)


# Records: results, positions and protocols


def records_in(hint: object, within: str) -> Iterator[type]:
    """The dataclasses and typed configs that a type mentions. Rules have their place in Keys."""
    is_record = dataclasses.is_dataclass(hint) or hasattr(hint, "model_fields")
    if (
        isinstance(hint, type)
        and is_record
        and hint.__module__.startswith(within)
        and hint is not Rules
    ):
        yield hint
    for argument in typing.get_args(hint):
        yield from records_in(argument, within)


def fields_of(kind: type) -> str:
    """As declared, with their comments; those that it inherits come first."""
    lines = []
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("ntuple.") and base.__name__ != "Config":
            source = inspect.getsource(base)
            (declared,) = ast.parse(source).body
            assert isinstance(declared, ast.ClassDef)
            for node in declared.body:
                if isinstance(node, ast.AnnAssign):
                    lines += with_comments(node, source.splitlines())
    return "\n".join(lines)


def with_comments(node: ast.AnnAssign, source: list[str]) -> list[str]:
    before = map(str.strip, reversed(source[: node.lineno - 1]))
    above = list(itertools.takewhile(lambda line: line.startswith("#"), before))[::-1]
    beside = source[(node.end_lineno or node.lineno) - 1][node.end_col_offset :]
    hint = re.sub(r"Annotated\[(.*?), Field\(.*?\)\]", r"\1", ast.unparse(node.annotation))
    return [*above, f"{ast.unparse(node.target)}: " + hint.replace("'", '"') + beside]


def own_doc(kind: type) -> str:
    declared = ast.parse(inspect.getsource(kind)).body[0]
    assert isinstance(declared, ast.ClassDef)
    return ast.get_docstring(declared) or ""


def records(kinds: Iterable[type], within: str = "ntuple.") -> Iterator[str]:
    """Each of them, and then the records that their fields hold."""
    found = list(dict.fromkeys(kinds))
    for kind in found:
        yield from (f"### {kind.__name__}", own_doc(kind), fenced("python", fields_of(kind)))
        for hint in typing.get_type_hints(kind).values():
            found += [each for each in records_in(hint, within) if each not in found]


def fields() -> Iterator[str]:
    results = {
        name: list(
            records_in(typing.get_type_hints(load_command(name).execute)["return"], "ntuple")
        )
        for name in sorted(STAGES)
    }
    yield "A command prints its result with `format=json`, and its Python function returns it."
    yield "\n".join(
        f"- `{name}`: {' or '.join(link(kind.__name__) for kind in kinds)}"
        for name, kinds in results.items()
        if kinds
    )
    yield "## Results"
    yield from records(itertools.chain(*results.values()))
    yield "## A position"
    yield from records([Position], within=Position.__module__)


# Features and inputs


def inputs() -> Iterator[str]:
    yield "## Features"
    yield "`NAME_coarse` is the same amount in fewer buckets."
    rows = ["| Feature | Counts | Buckets | Coarse |", "| --- | --- | --- | --- |"]
    for name, feature in FEATURES.items():
        if not name.endswith("_coarse"):
            coarse = FEATURES.get(f"{name}_coarse")
            buckets = [", ".join(each.labels()) if each else "" for each in (feature, coarse)]
            rows.append(f"| `{name}` | {feature.meaning} | {' | '.join(buckets)} |")
    yield "\n".join(rows)
    yield "## Inputs of a net"
    yield "`net.inputs` takes these groups, single inputs, and the features that are functions."
    yield "\n".join(
        f"- **{group}**: {', '.join(f'`{name}`' for name in inputs_in([group]))}"
        for group in GROUPS
    )


# Python


def entry(node: ast.FunctionDef) -> str:
    """A function's name and arguments, or a property's name, and its docstring."""
    arguments = node.args
    arguments.args = [each for each in arguments.args if each.arg != "self"]
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    is_property = any(ast.unparse(each).endswith("property") for each in node.decorator_list)
    name = node.name if is_property else f"{node.name}({ast.unparse(arguments)})"
    words = " ".join((ast.get_docstring(node) or "").split())
    return f"- `{name}`: {words}" if words else f"- `{name}`"


def entries(nodes: Iterable[ast.AST]) -> Iterator[str]:
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return (entry(node) for node in functions if not node.name.startswith("_"))


def members(kind: type, *inherited: type) -> Iterator[str]:
    yield from (f"## {kind.__name__}", own_doc(kind))
    sources = (textwrap.dedent(inspect.getsource(each)) for each in (*inherited, kind))
    nodes = (node for text in sources for node in ast.iter_child_nodes(ast.parse(text).body[0]))
    yield "\n".join(entries(nodes))


def python() -> Iterator[str]:
    yield from members(ntuple.Game, *ntuple.Game.__bases__)
    yield from records([Candidate, Why, Rolled])
    yield from members(ntuple.Observation)
    yield from members(View)
    for kind in (RobberView, SeatView):
        yield from members(kind)
        yield f"It also has the members of {link('View')}."
    yield "## Environments"
    # They are read, since importing them would need the extra `rl`.
    folder = Path(ntuple.__file__).with_name("rl")
    public = re.findall(r'"(\w+)"', (folder / "__init__.py").read_text("utf-8"))
    trees = (ast.parse(file.read_text("utf-8")) for file in sorted(folder.glob("*.py")))
    nodes = (node for tree in trees for node in tree.body if getattr(node, "name", "") in public)
    yield "\n".join(entries(nodes))


def pages() -> dict[Path, str]:
    return {
        FOLDER / "keys.md": page("Keys", "the comments in `conf/`", keys()),
        FOLDER / "fields.md": page("Result fields", "the types in the code", fields()),
        FOLDER / "inputs.md": page("Features and inputs", "their catalogues", inputs()),
        FOLDER / "python.md": page("Python classes", "their docstrings", python()),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
