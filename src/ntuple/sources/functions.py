"""From `MODULE:FUNCTION` in a config to the text of that module, and whose text may run.

The text becomes part of the config. So it counts in a run's fingerprint, is stored with the run,
and is what `resume` plays.
"""

import hashlib
import importlib.util
import os
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ntuple.compiler.disk import cache_root, load, save
from ntuple.compiler.user_function import UserFunction
from ntuple.configs.schema import Config
from ntuple.errors import UserError

_UNREADABLE = (OSError, SyntaxError, UnicodeError)
_named_files: dict[str, Path] = {}  # those that this process was given as FILE.py, by `_key`


class StoredFunction(Config):
    module: str
    function: str
    source: str

    def build(self) -> UserFunction:
        return UserFunction(self.module, self.function, self.source)


def _read(reference: object) -> object:
    if not isinstance(reference, str):
        return reference
    module, _, function = reference.rpartition(":")
    if not (module and function.isidentifier()):
        raise ValueError("write MODULE:FUNCTION, or FILE.py:FUNCTION")
    by_path = module.endswith(".py")
    file = Path(module).expanduser().resolve() if by_path else next(_files_of(module), None)
    if file is None:
        nearby = f"{module.replace('.', '/')}.py"
        raise ValueError(f"there is no {nearby} in {Path.cwd()}, nor on Python's path")
    try:
        source = _text_of(file)
    except _UNREADABLE as error:
        raise ValueError(f"cannot read {file} ({error})") from error
    stored = StoredFunction(
        module=file.stem if by_path else module, function=function, source=source
    )
    if by_path:
        _remember(stored.build(), file)
    return stored


Function = Annotated[StoredFunction, BeforeValidator(_read)]


def require_own(functions: Iterable[UserFunction], holder: str, came_from: Iterable[Path]) -> None:
    """Refuse code that none of the user's own modules holds. Nothing is run or imported for this.

    `holder` says what carries the code. Its sender could have put a module in the folders that it
    came from, so a module there does not count if such a folder lies inside the working one.
    """
    here = Path.cwd().resolve()
    foreign = [folder for folder in came_from if here in folder.parents]
    for function in functions:
        found = (file.resolve() for file in _files_of(function.module))
        own = [file for file in found if not any(map(file.is_relative_to, foreign))]
        own += _remembered(function)
        if not any(_holds(file, function) for file in own):
            why = f"{own[0]} holds other text" if own else "you have no such module"
            raise UserError(
                f"{holder} carries the code of {function}, and {why}. "
                "If you trust it to run on this machine, add trust_code=true."
            )


def file_holding(function: UserFunction) -> Path | None:
    """The user's own module with this very text, if there is one."""
    for file in (*_remembered(function), *_files_of(function.module)):
        with suppress(*_UNREADABLE):
            if _text_of(file) == function.source:
                return file.absolute()
    return None


def _holds(file: Path, function: UserFunction) -> bool:
    with suppress(UserError, *_UNREADABLE):
        own = UserFunction(function.module, function.function, _text_of(file))
        return own.digest == function.digest
    return False


def _text_of(file: Path) -> str:
    with tokenize.open(file) as text:  # as Python reads it: any line ends, any encoding
        return text.read()


def _files_of(module: str) -> Iterator[Path]:
    """The working folder comes first, as it does for a script but not for an installed command."""
    top, *inner = parts = module.split(".")
    if not all(part and not {"/", os.sep} & set(part) for part in parts):
        return
    places = [Path.cwd().joinpath(*parts)]
    with suppress(ImportError, ValueError):
        # Of the top package only: the search for a dotted name would import its parents.
        if found := importlib.util.find_spec(top):
            places += [Path(folder, *inner) for folder in found.submodule_search_locations or ()]
            if not inner and (found.origin or "").endswith(".py"):
                places.append(Path(str(found.origin)).with_suffix(""))
    for place in places:
        yield from filter(os.path.isfile, (place.with_suffix(".py"), place / "__init__.py"))


def _remember(function: UserFunction, file: Path) -> None:
    """A leaf cannot be believed about where its module is, so the user's own word is kept."""
    _named_files[_key(function)] = file
    if root := cache_root():
        save(root / "named_files" / _key(function), os.fsencode(file))


def _remembered(function: UserFunction) -> list[Path]:
    key, root = _key(function), cache_root()
    if key in _named_files:
        return [_named_files[key]]
    kept = load(root / "named_files" / key) if root else None
    return [Path(os.fsdecode(kept))] if kept else []


def _key(function: UserFunction) -> str:
    return hashlib.sha256(repr((function.module, function.source)).encode()).hexdigest()
