"""A function that a user wrote, as text. It reaches other machines, and outlives its file.

Nothing here runs that text.
"""

import ast
import hashlib
from dataclasses import dataclass
from functools import cached_property

from ntuple.errors import UserError


@dataclass(frozen=True)
class UserFunction:
    module: str
    function: str
    source: str  # of the whole module

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"

    def syntax_tree(self) -> ast.Module:
        try:
            return ast.parse(self.source, f"{self.module}.py")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise UserError(f"Cannot load {self}: {type(error).__name__}: {error}") from error

    def needed_code(self) -> ast.Module:
        """All that is ever run: the module, less the definitions that the function cannot reach."""
        statements, needed = self.syntax_tree().body, {self.function}
        while True:
            kept = [each for each in statements if _is_needed(each, needed)]
            nodes = (node for each in kept for node in ast.walk(each))
            named = {node.id for node in nodes if isinstance(node, ast.Name)}
            if named <= needed:
                break
            needed |= named
        for statement in kept:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                statement.names = [alias for alias in statement.names if _brings(alias, needed)]
        return ast.Module(kept, type_ignores=[])

    @cached_property
    def digest(self) -> str:
        """Of what is run. Comments, and the module's other functions, do not count."""
        code = f"{self.function} {ast.dump(self.needed_code())}"
        return hashlib.sha256(code.encode()).hexdigest()

    @cached_property
    def attributes(self) -> frozenset[str]:
        """Every name that follows a dot in what is run."""
        nodes = ast.walk(self.needed_code())
        return frozenset(node.attr for node in nodes if isinstance(node, ast.Attribute))

    @cached_property
    def attributes_not_of_me(self) -> frozenset[str]:
        """The same, less the methods that are called only as `view.cards(view.me)` is."""
        of_me, names = set(), set()
        for node in ast.walk(self.needed_code()):  # a call comes before what it calls
            match node:
                case ast.Call(func=method, args=[ast.Attribute(attr="me")]):
                    of_me.add(method)
                case ast.Attribute(attr=name) if node not in of_me:
                    names.add(name)
        return frozenset(names)


def _is_needed(statement: ast.stmt, needed: set[str]) -> bool:
    """A statement that may do more than define a name is always needed."""
    match statement:
        case ast.FunctionDef(name=name):
            return name in needed
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return any(_brings(alias, needed) for alias in aliases)
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return name in needed or any(isinstance(n, ast.Call) for n in ast.walk(statement))
        case ast.Expr(ast.Constant()):
            return False
    return True


def _brings(alias: ast.alias, needed: set[str]) -> bool:
    name = alias.asname or alias.name.partition(".")[0]
    return name in needed or name in ("*", "annotations")
