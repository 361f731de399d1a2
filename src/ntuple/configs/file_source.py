"""Hydra's reader of config files, with our checks. It has no hook between a file and its parser."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra._internal.sources_registry import SourcesRegistry
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigResult
from omegaconf import DictConfig

from ntuple.configs.commands import COMMANDS
from ntuple.configs.shipped_names import check_hides_nothing
from ntuple.configs.user_files import check_file
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError


@dataclass
class _Seen:
    """Hydra makes a reader for each folder, and some checks concern several."""

    folders: set[Path] = field(default_factory=set)  # the user's
    shipped_files: set[Path] = field(default_factory=set)
    arms: dict[str, Path] = field(default_factory=dict)  # the file of each, in this job


class _CheckedFiles(FileConfigSource):
    seen: ClassVar[_Seen]

    def __init__(self, provider: str, path: str) -> None:
        super().__init__(provider, path)
        if (folder := Path(self.path)) != CONFIG_FOLDER:
            self.seen.folders.add(folder)
            for shipped in self.seen.shipped_files:  # a command's own file is read before this
                check_hides_nothing(shipped, [folder])

    def load_config(self, config_path: str) -> ConfigResult:
        path = Path(self.path, self._normalize_file_name(config_path))
        if not path.is_file():
            return super().load_config(config_path)
        if Path(self.path) == CONFIG_FOLDER:
            self.seen.shipped_files.add(path)
            check_hides_nothing(path, self.seen.folders)
        else:
            check_file(path)
        loaded = super().load_config(config_path)
        # Hydra overlooks a `# @package` line that follows a byte-order mark.
        loaded.header = self._get_header_dict(path.read_text(encoding="utf-8-sig"))
        if path.parent == CONFIG_FOLDER and path.stem in COMMANDS:  # the next job of a sweep
            self.seen.arms.clear()
        elif path.parent.name == "arm" and isinstance(loaded.config, DictConfig):
            self._check_arms(path, [str(name) for name in loaded.config])
        return loaded

    def _check_arms(self, path: Path, names: list[str]) -> None:
        """Hydra would merge two arms of one name, and the later would overwrite the earlier."""
        if "defaults" in names:  # this file builds on another, and means to change it
            return
        for name in names:
            if (other := self.seen.arms.setdefault(name, path)) != path:
                raise UserError(f"{other} and {path} both call their arm {name}. Rename yours.")


@contextmanager
def checking_files() -> Iterator[None]:
    class OfThisBlock(_CheckedFiles):
        seen = _Seen()

    Plugins.instance()  # registers the usual sources
    sources = SourcesRegistry.instance().types
    usual, sources["file"] = sources["file"], OfThisBlock
    try:
        yield
    finally:
        sources["file"] = usual
