"""The keys and groups of a config, read from its files. It takes no Hydra and no stage, so that
help and the refusal of a typo come at once."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ntuple.configs.commands import COMMANDS, HEADER
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError

_HYDRA_BLOCK = re.compile(r"^(?:#.*\n)*(?:defaults|hydra):\n(?: .*\n|\n(?= ))*", re.MULTILINE)


@dataclass(frozen=True)
class Group:
    folder: str
    default: str | list[str] | None
    comment: str


@dataclass(frozen=True)
class Outline:
    name: str
    groups: dict[str, Group] = field(default_factory=dict)  # by the key that chooses from each
    keys: dict[str, Any] = field(default_factory=dict)  # with their defaults
    texts: list[str] = field(default_factory=list)  # those keys as written, the file's own first

    def see_help(self) -> str:
        if self.name in COMMANDS:
            return f"`ntuple {self.name} --help` lists the keys."
        return f"{CONFIG_FOLDER / self.name}.yaml lists the keys."

    def check_key(self, key: str) -> None:
        """Refuse a key that the files show to be wrong. The typed config finds the others."""
        head, *rest = path = key.split(".")
        self._require(head, [*self.keys, *self.groups, *self._keys_of_presets()], key)
        if head == "hydra":
            return
        if rest and head not in self.groups and isinstance(node := self.keys.get(head), dict):
            self._require(rest[0], list(node) or rest, key)
        if rest and (CONFIG_FOLDER / path[-2] / "default.yaml").is_file():
            self._require(path[-1], list(_load(f"{path[-2]}/default")[1]), key)

    def _require(self, name: str, known: Sequence[str], key: str) -> None:
        if name not in known:
            raise UserError(f"Unknown key '{key}'.{did_you_mean(name, known)} {self.see_help()}")

    def _keys_of_presets(self) -> Iterable[str]:
        for group in self.groups.values():
            if isinstance(group.default, str) and group.default in options(group.folder):
                text, keys = _load(f"{group.folder}/{group.default}")
                yield from keys if text.startswith("# @package _global_") else ()


def outline(name: str) -> Outline:
    """Of `conf/NAME.yaml`, with the files that it builds on."""
    text, keys = _load(name)
    entries = keys.pop("defaults", [])
    own_text = _HYDRA_BLOCK.sub("", HEADER.sub("", text)).strip()
    found = Outline(name, {}, dict(keys), [own_text])
    for entry in entries:
        if isinstance(entry, dict):
            ((choice, default),) = entry.items()
            folder, _, key = choice.removeprefix("override ").partition("@")
            comment = re.search(rf"^ +- {re.escape(choice)}:.*?(  #.*)?$", text, re.MULTILINE)
            if not folder.startswith("hydra/"):
                found.groups[key or folder] = Group(folder, default, (comment and comment[1]) or "")
        elif entry != "_self_":
            base = outline(entry)
            found.groups.update(base.groups)
            found.keys.update(base.keys | keys)
            found.texts.extend(_without(keys, each) for each in base.texts)
    return found


def options(group: str, folders: Sequence[Path] = ()) -> list[str]:
    """The shipped ones, and those in the user's folders."""
    files = (
        path for folder in (CONFIG_FOLDER, *folders) for path in (folder / group).glob("*.yaml")
    )
    return sorted({path.stem for path in files})


def unknown_option(
    group: str, name: str, known: Sequence[str], folders: Sequence[Path] = ()
) -> UserError:
    for file in (file for folder in folders for file in (folder / group).glob("*.*")):
        if file.name.partition(".")[0] == name:
            return UserError(f"Hydra reads only files that end in .yaml. Rename {file}.")
    choices = f" Choose from: {', '.join(known)}." if known else ""
    return UserError(f"Unknown {group} '{name}'.{did_you_mean(name, known)}{choices}")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _load(name: str) -> tuple[str, dict[str, Any]]:
    text = (CONFIG_FOLDER / f"{name}.yaml").read_text(encoding="utf-8")
    return text, yaml.safe_load(text)


def _without(keys: Iterable[str], text: str) -> str:
    for key in keys:
        text = re.sub(rf"^(?:#.*\n)*{key}:.*\n?(?: .*\n?)*", "", text, flags=re.MULTILINE)
    return text.strip()
