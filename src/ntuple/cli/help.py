"""`--help`, from the commented config files. Hydra's own takes a second, and drops the comments."""

import re

from ntuple.configs.commands import COMMANDS
from ntuple.defaults import CONFIG_FOLDER

_HYDRA_BLOCK = re.compile(r"^(?:#.*\n)*(defaults|hydra):\n((?: .*\n|\n(?= ))*)", re.MULTILINE)
_DEFAULT = re.compile(r"^ +- (?:optional )?(?:\w+@)?(\w+)(?:: (.*))?$", re.MULTILINE)


def overview() -> str:
    width = max(map(len, COMMANDS)) + 2
    lines = [f"  {name:<{width}}{summary}" for name, summary in COMMANDS.items()]
    usage = "Usage: ntuple COMMAND [key=value ...]"
    return "\n".join([usage, "", *lines, "", "`ntuple COMMAND --help` lists a command's keys."])


def command_help(name: str) -> str:
    groups, keys = _read(name)
    return "\n\n".join(
        [
            f"Usage: ntuple {name} [key=value ...]\n{COMMANDS[name]}.",
            *(["Config groups (group=option):\n" + _indent("\n".join(groups))] if groups else []),
            "Keys and their defaults (key=value):\n" + _indent("\n\n".join(filter(None, keys))),
            "--cfg job prints every key, those of the groups too. -m sweeps over key=a,b,c.\n"
            "--config-dir DIR adds your own configs. --hydra-help lists the other flags.",
        ]
    )


def _read(config: str) -> tuple[list[str], list[str]]:
    """The groups of a config file and of those that it builds on, and the text of their keys."""
    text = (CONFIG_FOLDER / f"{config}.yaml").read_text(encoding="utf-8")
    groups, keys = [], [_HYDRA_BLOCK.sub("", text).strip()]
    for entry, default in _DEFAULT.findall(dict(_HYDRA_BLOCK.findall(text)).get("defaults", "")):
        if default == "default" or default.startswith("default "):
            groups.append(f"{entry}: set its keys as {entry}.KEY=value")
        elif default:
            options = sorted(path.stem for path in (CONFIG_FOLDER / entry).glob("*.yaml"))
            groups.append(f"{entry}: {default}")
            groups += [f"  from: {', '.join(options)}"] if options else []
        elif entry != "_self_":
            inherited_groups, inherited_keys = _read(entry)
            groups += inherited_groups
            keys += inherited_keys
    return groups, keys


def _indent(text: str) -> str:
    return re.sub(r"^(?=.)", "  ", text, flags=re.MULTILINE)
