"""Write docs/keys.md from the commented configs. A test fails if the page is out of date.

Usage: .venv/bin/python scripts/make_keys.py
"""

from pathlib import Path

import yaml

from ntuple.configs.commands import COMMANDS
from ntuple.configs.outline import options, outline
from ntuple.defaults import CONFIG_FOLDER

PAGE = Path(__file__).parents[1] / "docs" / "keys.md"
HEAD = """# Keys

Every key of every command, with its default. `scripts/make_keys.py` writes this page from the
files in `conf/`. [Commands](commands.md) says how to use them.
"""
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


def text_of(name: str) -> str:
    return (CONFIG_FOLDER / f"{name}.yaml").read_text(encoding="utf-8")


def bases(name: str) -> list[str]:
    entries = yaml.safe_load(text_of(name)).get("defaults", [])
    direct = [each for each in entries if each in list(SHARED)]
    return [base for each in direct for base in (each, *bases(each))]


def link(title: str) -> str:
    return f"[{title}](#{title.lower().replace(' ', '-')})"


def groups(name: str) -> list[str]:
    inherited = {key for base in bases(name) for key in outline(base).groups}
    lines = []
    for key, group in outline(name).groups.items():
        choices = options(group.folder)
        if key in inherited:
            continue
        if "default" in choices:
            lines.append(f"- `{key}.KEY` sets the {link(f'{group.folder} settings')}.")
        else:
            lines.append(f"- `{key}` is chosen from: {', '.join(choices)}.")
    return lines


def command(name: str) -> str:
    shared = ", ".join(link(SHARED[base]) for base in bases(name))
    return section(name, name, f"{COMMANDS[name].summary}. Shared keys: {shared}.")


def section(title: str, name: str, about: str = "") -> str:
    keys = outline(name).texts[0]
    parts = [f"### {title}", about, "\n".join(groups(name)), keys and f"```yaml\n{keys}\n```"]
    return "\n\n".join(filter(None, parts)) + "\n"


def settings(name: str) -> str:
    return f"### {name.partition('/')[0]} settings\n\n```yaml\n{text_of(name)}```\n"


def page() -> str:
    return "\n".join(
        [
            HEAD,
            "## Commands\n",
            *map(command, sorted(COMMANDS)),
            "## Shared keys\n",
            *(section(title, name) for name, title in SHARED.items()),
            "## Settings\n",
            *map(settings, SETTINGS),
            f"### The start of a training\n\n```yaml\n{text_of('_start')}```\n",
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
