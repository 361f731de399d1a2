"""Help, from the commented config files. Hydra's own takes a second, and drops the comments."""

from textwrap import indent

from ntuple.configs.commands import COMMANDS
from ntuple.configs.outline import Group, options, outline

_JOBS = {
    "Train a leaf, or make a player stronger": (
        "run selfplay train neural improve tune propose positions register inspect"
    ),
    "Compare switches, leaves and players": (
        "evaluate power study compare explain report ladder grade match"
    ),
    "Track, share and reproduce results": "runs lineage promote export reproduce resume gc ui",
    "Play and study games": "play view review log track boards",
    "Check the engine": "bench crosscheck",
}


def overview() -> str:
    """Within a job, the commands stand in the order in which one meets them."""
    jobs = {title: names.split() for title, names in _JOBS.items()}
    jobs["Other commands"] = sorted(set(COMMANDS).difference(*jobs.values()))
    width = max(map(len, COMMANDS)) + 2
    lines = ["Usage: ntuple COMMAND [key=value ...]"]
    for title, names in jobs.items():
        commands = [f"  {name:<{width}}{COMMANDS[name].summary}" for name in names]
        lines += ["", f"{title}:", *commands] if commands else []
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
