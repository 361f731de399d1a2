"""A digest of all that a module can reach, blind to comments, docstrings and layout.

Nothing is listed by hand, so new code cannot be left out. What counts:

- each module that it imports, directly or not, or names in a text such as "ntuple.a.b:Class";
- each file that no module imports, such as a template, in the package of any of those modules
  that can find files, by `__file__` or the like;
- the files of `conf/` that they read through `shipped_config`;
- the versions of the libraries that they import.
"""

import ast
import hashlib
import json
import re
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml

from ntuple.compiler.disk import remembered
from ntuple.compiler.sources import outline, reachable_sources
from ntuple.defaults import CONFIG_FOLDER
from ntuple.source_state import PACKAGE_FOLDER, checksum, edited_since_import, files_in

_MODULE_NAME = re.compile(r"ntuple((?:\.\w+)+)(?::\w+)?")
_UNREAD = (".md", ".pyc")
# Each of these files is an entry of its own, which no other module runs.
_ENTRIES = PACKAGE_FOLDER / "stages"
# They carry, store or show a result, and decide none of it.
_BYSTANDERS = {"filelock", "mlflow", "ntuple", "pebble", "ray", "requests", "rich", "urllib3"}
_DISTRIBUTIONS = {"hydra": "hydra-core", "yaml": "pyyaml"}  # where not named as they are imported
_FINDS_FILES = {"__file__", "PACKAGE_FOLDER", "resources"}
_THIS_PROCESS = uuid.uuid4().hex


def code_digest(module: Path) -> str:
    digest, files = _survey(module)
    if edited_since_import(files):
        # The files no longer tell what this process runs, so it shares its digest with no other.
        digest = _hashed([_THIS_PROCESS, checksum([file for file in files if file.exists()])])
    return digest


def reach(module: Path) -> set[Path]:
    """The files that count."""
    reached: set[Path] = set()
    waiting = {module}
    while waiting:
        new = set().union(*map(_with_imports, waiting)) - reached
        reached |= new
        named = (file for source in _modules(new) for file in _named_files(source))
        # Python runs these as it imports a package. The topmost only offers the ways in.
        openers = (file.with_name("__init__.py") for file in _modules(new))
        waiting = (
            {*named, *filter(Path.is_file, openers)} - reached - {PACKAGE_FOLDER / "__init__.py"}
        )
    return reached


@cache
def _survey(module: Path) -> tuple[str, list[Path]]:
    """Parsing takes a second, so it is done once for each state of the package."""
    everything = [*_package_files(), *files_in(CONFIG_FOLDER, ".yaml")]
    places = {file: place for place, file in enumerate(everything)}

    def work() -> str:
        files = sorted(reach(module), key=places.__getitem__)
        code = _hashed([(file.name, _meaning(file)) for file in files])
        return json.dumps([code, [places[file] for file in files], _libraries(files)])

    key = f"{places[module]}-{checksum(everything)}"
    text = work() if edited_since_import(everything) else remembered("versions", key, work)
    code, reached, libraries = json.loads(text)
    return _hashed([code, *map(_version, libraries)]), [everything[place] for place in reached]


def _meaning(file: Path) -> Any:
    if file.suffix == ".py":
        return outline(file).digest
    if file.suffix == ".yaml":
        return yaml.safe_load(file.read_bytes())
    return checksum([file])


def _libraries(files: Iterable[Path]) -> list[str]:
    imports = (each for file in _modules(files) for each in outline(file).imports)
    names = {module.partition(".")[0] for dots, module, _ in imports if not dots}
    libraries = names - sys.stdlib_module_names - _BYSTANDERS
    return sorted({_DISTRIBUTIONS.get(name, name) for name in libraries})


@cache
def _version(library: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(library)
    return None


def _named_files(source: Path) -> Iterator[Path]:
    text = source.read_bytes()
    key = hashlib.sha256(Path(__file__).read_bytes() + text).hexdigest()
    modules, configs, finds_files = json.loads(remembered("outlines", key, lambda: _names_in(text)))
    for name in modules:
        file = PACKAGE_FOLDER.joinpath(*name.split(".")).with_suffix(".py")
        if file.is_file():
            yield file
    for pattern in configs:
        yield from CONFIG_FOLDER.glob(f"{pattern}.yaml")
    if finds_files and (package := _package_of(source)) != _ENTRIES:
        yield from (file for file in _unimported() if _package_of(file) == package)


def _names_in(text: bytes) -> str:
    """The modules that it names, a pattern for each config that it reads, and if it finds files."""
    modules, configs, finds_files = [], [], False
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Constant(str(value)) if named := _MODULE_NAME.fullmatch(value):
                modules.append(named[1].lstrip("."))
            case ast.Name(name) | ast.Attribute(attr=name) if name in _FINDS_FILES:
                finds_files = True
            case ast.Call(ast.Name("shipped_config"), arguments):
                group, option, *_ = (*(getattr(a, "value", None) for a in arguments), "default")
                group = group if isinstance(group, str) else "**"
                option = option if isinstance(option, str) and not node.keywords else "*"
                configs.append(f"{group}/{option}")
    return json.dumps([modules, configs, finds_files])


@cache
def _unimported() -> set[Path]:
    files = set(_package_files())
    imported = (reachable_sources(source) - {source} for source in _modules(files))
    return files.difference(*imported)


@cache
def _package_files() -> list[Path]:
    """A wheel has the configs among them, and those count only where they are read."""
    files = (file for file in files_in(PACKAGE_FOLDER, "") if file.suffix not in _UNREAD)
    return [
        file
        for file in files
        if not (file.is_dir() or file.name.startswith(".") or file.is_relative_to(CONFIG_FOLDER))
    ]


def _with_imports(file: Path) -> set[Path]:
    return reachable_sources(file) if file.suffix == ".py" else {file}


def _modules(files: Iterable[Path]) -> Iterator[Path]:
    return (file for file in files if file.suffix == ".py")


def _package_of(file: Path) -> Path:
    return PACKAGE_FOLDER / file.relative_to(PACKAGE_FOLDER).parts[0]


def _hashed(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
