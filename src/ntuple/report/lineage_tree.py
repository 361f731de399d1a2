"""Lineage as an indented tree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

_MAX_INDENT = 12  # levels; a chain of generations would otherwise leave the screen


def tree_lines(
    root: str, edges: Mapping[str, Sequence[tuple[str, str]]], labels: Mapping[str, str]
) -> Iterator[str]:
    """`edges` gives each run's neighbours, each with a role.

    Lineage is a graph: a run that several others lead to is drawn once, as near the root as can be.
    """
    children: dict[str, list[tuple[str, str]]] = defaultdict(list)
    placed = [root]
    seen = {root}
    for run in placed:
        for neighbour, role in edges.get(run, ()):
            if neighbour not in seen:
                seen.add(neighbour)
                placed.append(neighbour)
                children[run].append((neighbour, role))

    stack = [(root, "", "", "")]
    while stack:
        run, role, branch, indent = stack.pop()
        yield f"{branch}{role}{labels[run]}"
        if len(indent) >= 3 * _MAX_INDENT:
            indent = "…" + indent[4:]
        for index, (child, role) in enumerate(reversed(children[run])):
            corner, rail = ("├─ ", "│  ") if index else ("└─ ", "   ")
            stack.append((child, f"{role}: ", indent + corner, indent + rail))
