"""A limit on `${key}`, since a few lines of them can stand for billions of values."""

import re
from typing import Any

from ntuple.configs.user_files import MAX_VALUES
from ntuple.errors import UserError

_REFERENCE = re.compile(r"\$\{\s*(?:oc\.select:)?(\.*)([\w.\[\]-]+)\s*[,}]")
_Path = tuple[str, ...]


def check_interpolations(config: dict[str, Any]) -> None:
    """`config` is unresolved. A cycle is left to OmegaConf, which names it."""
    nodes, sizes = dict[_Path, Any](), dict[_Path, int]()

    def note(path: _Path, node: Any) -> None:
        nodes[path] = node
        for key, child in _children(node):
            note((*path, key), child)

    def size(path: _Path) -> int:
        """Of what the interpolations under this path stand for."""
        if path not in sizes:
            sizes[path], node = 0, nodes.get(path)
            parts = [(*path, key) for key, _ in _children(node)]
            for dots, name in _REFERENCE.findall(node) if isinstance(node, str) else ():
                start = path[: -len(dots)] if dots else ()
                parts.append((*start, *re.findall(r"[\w-]+", name)))
            sizes[path] = 1 + sum(map(size, parts))
        return sizes[path]

    note((), config)
    if size(()) - len(nodes) > MAX_VALUES:
        raise UserError(
            f"The config's interpolations stand for more than the limit of {MAX_VALUES:,} values."
        )


def _children(node: Any) -> list[tuple[str, Any]]:
    if isinstance(node, list):
        node = dict(enumerate(node))
    return [(str(key), child) for key, child in node.items()] if isinstance(node, dict) else []
