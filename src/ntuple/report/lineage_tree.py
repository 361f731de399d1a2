"""Lineage as an indented tree."""

from collections.abc import Iterator, Mapping, Sequence

_MAX_INDENT = 12  # levels; a chain of generations would otherwise leave the screen


def tree_lines(
    root: str, edges: Mapping[str, Sequence[tuple[str, str]]], labels: Mapping[str, str]
) -> Iterator[str]:
    """`edges` gives each run's neighbours, each with a role.

    Lineage is a graph. A run that several others lead to is drawn in full once, as near the root as
    can be, and is only named and marked in the other places.
    """
    parents, placed = {root: ""}, [root]
    for run in placed:
        for neighbour, _ in edges.get(run, ()):
            if neighbour not in parents:
                parents[neighbour] = run
                placed.append(neighbour)

    stack = [(root, "", "", "")]
    while stack:
        run, parent, branch, indent = stack.pop()
        if parent != parents[run]:
            yield f"{branch}{labels[run]} [drawn in full elsewhere]"
            continue
        yield f"{branch}{labels[run]}"
        if len(indent) >= 3 * _MAX_INDENT:
            indent = "…" + indent[4:]
        for index, (child, role) in enumerate(reversed(edges.get(run, ()))):
            corner, rail = ("├─ ", "│  ") if index else ("└─ ", "   ")
            stack.append((child, run, f"{indent}{corner}{role}: ", indent + rail))
