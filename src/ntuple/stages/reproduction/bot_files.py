"""Where a bot's files go in a bundle, so that it finds them there as it did at home."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ntuple.configs.schema import parse
from ntuple.sources.functions import StoredFunction, file_holding


def installed_program(bot: Mapping[str, Any]) -> set[str]:
    """How its command and its files name a program that is found by its name alone, like Python."""
    word = next(iter(bot.get("command", ())), "")
    folders = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    for file in _named_by(word, bot):
        found = shutil.which(Path(file).name, path=folders)
        if found and os.path.isfile(file) and os.path.samefile(found, file):
            return {word, file}
    return set()


def places_at_home(bot: Mapping[str, Any]) -> dict[str, str]:
    """The way to each of its files from the folder that it worked in, for those inside that."""
    files, home = [Path(each) for each in bot.get("files", ())], _home(bot)
    ways = {str(file): file.relative_to(home) for file in files if file.is_relative_to(home)}
    return {file: way.as_posix() for file, way in ways.items() if ".." not in way.parts}


def _home(bot: Mapping[str, Any]) -> Path:
    """A run does not record it. A word of the command tells it, or else the bot's module."""
    for word in bot.get("command", ()):
        for file in () if os.path.isabs(word) else _named_by(word, bot):
            return Path(file).parents[len(Path(word).parts) - 1]
    function = parse(StoredFunction, bot["function"]).build() if "function" in bot else None
    if function and (module := file_holding(function)):
        return module.parents[function.module.count(".") + (module.stem == "__init__")]
    own = [file for file in bot.get("files", ()) if file not in installed_program(bot)]
    return Path(own[0]).parent if own else Path.cwd()


def _named_by(word: str, bot: Mapping[str, Any]) -> list[str]:
    parts = Path(word).parts
    return [file for file in bot.get("files", ()) if Path(file).parts[-len(parts) :] == parts]
