"""What a source file says and what it imports, leaving out its comments, docstrings and layout."""

import ast
import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from ntuple.compiler.disk import remembered

_SOURCE_ROOT = Path(__file__).parents[2]
_PACKAGE = Path(__file__).parents[1].name
_DEFINITION = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass(frozen=True)
class Outline:
    digest: str  # of the code alone
    imports: list[tuple[int, str, list[str]]]  # leading dots, module, and the names taken from it
    function_lines: list[int]  # where each function starts, in order


@cache
def outline(source: Path) -> Outline:
    """Kept on disk, since parsing every file would slow each start."""
    text = source.read_bytes()
    key = hashlib.sha256(_own_text() + text).hexdigest()
    return Outline(**json.loads(remembered("outlines", key, lambda: _parse(text))))


def reachable_sources(source: Path) -> set[Path]:
    """The file, and each file of this package that it imports, directly or not."""
    reached, waiting = {source}, [source]
    while waiting:
        new = _imported_files(waiting.pop()) - reached
        reached |= new
        waiting += new
    return reached


@cache
def _own_text() -> bytes:
    return Path(__file__).read_bytes()


def _parse(text: bytes) -> str:
    tree = ast.parse(text)
    imports: list[tuple[int, str, list[str]]] = []
    for node in _running(tree):
        if isinstance(node, ast.ImportFrom):
            imports.append((node.level, node.module or "", [each.name for each in node.names]))
        elif isinstance(node, ast.Import):
            for parts in (each.name.split(".") for each in node.names):
                # `import a.b` puts what `a` defines within reach too.
                imports += [(0, ".".join(parts[: end + 1]), ["*"]) for end in range(len(parts))]
    lines = [
        min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        for node in ast.walk(tree)
        if isinstance(node, _DEFINITION)
    ]
    code = ast.dump(_WithoutDocstrings().visit(tree))
    digest = hashlib.sha256(code.encode()).hexdigest()
    return json.dumps(asdict(Outline(digest, imports, sorted(lines))))


def _running(node: ast.AST) -> Iterator[ast.AST]:
    """Every node, but those that only a type checker reads."""
    yield node
    for_checkers = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in getattr(node, "orelse", ()) if for_checkers else ast.iter_child_nodes(node):
        yield from _running(child)


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


@cache
def _imported_files(source: Path) -> frozenset[Path]:
    files = set()
    for dots, module, names in outline(source).imports:
        if dots or module.partition(".")[0] == _PACKAGE:
            path = (source.parents[dots - 1] if dots else _SOURCE_ROOT).joinpath(*module.split("."))
            # A name is a module of that package, or else something that the module defines.
            files |= {_file_of(path / name) or _file_of(path) for name in names}
    return frozenset(filter(None, files))


@cache
def _file_of(module: Path) -> Path | None:
    candidates = (module / "__init__.py", module.parent / f"{module.name}.py")
    return next(filter(Path.is_file, candidates), None)
