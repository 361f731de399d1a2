"""Runs a user's module so that nothing but its text decides what it does.

Reuse of runs, a leaf's checksum and the compile cache all go by that text. This catches mistakes,
and is no defence against hostile code: that is what `trust_code` is for.
"""

import ast
import builtins
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

_HARMLESS_MODULES = ("math", "typing", "__future__")
_CHANGEABLE = ("input", "hash", "id")  # the hash of a text differs from process to process


class Unsealed(Exception):
    """Its words say what the module does, such as "reads the file k.txt"."""

    def __init__(self, words: str, line: int | None = None) -> None:
        super().__init__(words)
        self.line = line


def check_imports(module: ast.Module, public_module: str) -> None:
    """Also those that are never run."""
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = ""
            if isinstance(node, ast.ImportFrom):
                package = "." * node.level + (f"{node.module}." if node.module else "")
            for name in (package + alias.name for alias in node.names):
                if not _is_allowed(name, public_module):
                    raise Unsealed(f"imports {name}", node.lineno)


def sealed_builtins(public_module: str) -> dict[str, Any]:
    refused = {name: partial(_refuse, name) for name in _CHANGEABLE}
    return vars(builtins) | refused | {"open": _open, "__import__": partial(_import, public_module)}


def _is_allowed(name: str, public_module: str) -> bool:
    return any(f"{name}.".startswith(f"{each}.") for each in (public_module, *_HARMLESS_MODULES))


def _refuse(name: str, *_: object) -> NoReturn:
    raise Unsealed(f"calls {name}()")


def _open(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
    if "r" in mode or "+" in mode:
        raise Unsealed(f"reads the file {file}")
    return open(file, mode, *arguments, **keywords)


def _import(
    public_module: str, name: str, _: Any = None, __: Any = None, names: Any = (), level: int = 0
) -> ModuleType:
    for each in [f"{name}.{each}" for each in names] if names else [name]:
        if level or not _is_allowed(each, public_module):
            raise Unsealed(f"imports {each}")
    imported = __import__(name, fromlist=names)
    if names or name != public_module:
        return imported
    # `import a.b` binds `a`, whose other names can read stores and files.
    top, _, inner = name.partition(".")
    package = ModuleType(top)
    setattr(package, inner, getattr(imported, inner))
    return package
