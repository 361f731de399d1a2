"""Help, from the commented config files. Hydra's own takes a second, and drops the comments."""

from itertools import groupby
from textwrap import indent

from ntuple.configs.commands import COMMANDS
from ntuple.configs.outline import Group, options, outline

_JOBS = {
    "learning": "Train leaves",
    "improvement": "Make a player stronger",
    "tuning": "Make a player stronger",
    "evaluation": "Measure players",
    "study": "Measure players",
    "explanation": "Measure players",
    "reproduction": "Look at runs, games and boards",
    "browse": "Look at runs, games and boards",
}


def overview() -> str:
    width = max(map(len, COMMANDS)) + 2
    lines = ["Usage: ntuple COMMAND [key=value ...]"]
    for title, names in groupby(sorted(COMMANDS, key=_place), _job):
        lines += [
            "",
            f"{title}:",
            *(f"  {name:<{width}}{COMMANDS[name].summary}" for name in names),
        ]
    return "\n".join([*lines, "", "`ntuple COMMAND --help` lists a command's keys."])


def command_help(name: str) -> str:
    return (
        f"Usage: ntuple {name} [key=value ...]\n{describe(name)}\n\n"
        "--cfg job prints every key, those of the groups too. -m sweeps over key=a,b,c.\n"
        "--config-dir DIR adds your own configs. --hydra-help lists the other flags."
    )


def describe(name: str) -> str:
    """What a command does, and its keys."""
    found = outline(name)
    sections = {
        "Config groups (group=option)": "\n".join(_group(*each) for each in found.groups.items()),
        "Keys and their defaults (key=value)": "\n\n".join(filter(None, found.texts)),
    }
    shown = (f"{title}:\n{indent(text, '  ')}" for title, text in sections.items() if text)
    return "\n\n".join([f"{COMMANDS[name].summary}.", *shown])


def _group(key: str, group: Group) -> str:
    choices = options(group.folder)
    if "default" in choices:
        return f"{key}: set its keys as {key}.KEY=value{group.comment}"
    default = f"[{', '.join(group.default)}]" if isinstance(group.default, list) else group.default
    return f"{key}: {default or 'null'}{group.comment}\n  from: {', '.join(choices)}"


def _job(name: str) -> str:
    return _JOBS.get(COMMANDS[name].stage.partition(".")[0], "Other commands")


def _place(name: str) -> int:
    return [*_JOBS.values(), _job(name)].index(_job(name))
