"""Makes a user's code raise where it would never end.

Compiled code has no limit on its depth, so it would overrun the stack, and Ctrl-C does not reach
its loops.
"""

import ast
import copy
from typing import TypeVar

MAX_DEPTH = 1000
MAX_ROUNDS = 10_000_000
_Tree = TypeVar("_Tree", bound=ast.AST)


class Endless(Exception):
    """Its words follow the name of the user's function."""


def recursive_names(module: ast.Module) -> set[str]:
    """The module's functions that can reach themselves."""
    uses = {name: _outer_names(node) for name, node in _functions(module).items()}
    recursive = set()
    for name, direct in uses.items():
        reached, new = set[str](), direct
        while new:
            reached |= new
            new = {each for used in new for each in uses.get(used, ())} - reached
        if name in reached:
            recursive.add(name)
    return recursive


def with_limits(module: ast.Module) -> ast.Module:
    """Each `while` counts its rounds, and each recursive function its depth.

    The result raises `Endless` under the global name `_Endless`.
    """
    module = _CountRounds().visit(module)
    recursive, body = recursive_names(module), list[ast.stmt]()
    for name, node in _functions(module).items():
        if name in recursive and not (isinstance(node, ast.FunctionDef) and node in module.body):
            raise Endless(f"makes {name} call itself. Define it with def, at the module's top")
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef) and statement.name in recursive:
            body += [_entrance(statement), _counting_depth(statement, recursive)]
        else:
            body.append(statement)
    return ast.Module(body, type_ignores=[])


def _functions(node: ast.AST) -> dict[str, ast.AST]:
    """By global name: each definition, and each assignment that may name a function."""
    match node:
        case ast.FunctionDef(name=name):
            return {name: node}
        case ast.Assign(targets=[ast.Name(name)], value=ast.Lambda() | ast.Name() as value):
            return {name: value}
    inner = (_functions(child) for child in ast.iter_child_nodes(node))
    return {name: function for found in inner for name, function in found.items()}


def _outer_names(function: ast.AST) -> set[str]:
    """The names that it reads and does not bind."""
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in names} - bound


def _entrance(function: ast.FunctionDef) -> ast.FunctionDef:
    """It has the function's name and parameters, and starts the count."""
    entrance, parameters = copy.deepcopy(function), function.args
    passed = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
    passed += [f"*{parameters.vararg.arg}"] if parameters.vararg else []
    passed += [f"{each.arg}={each.arg}" for each in parameters.kwonlyargs]
    entrance.body = _code(f"return _deep_{function.name}(0, {', '.join(passed)})", function)
    return entrance


def _counting_depth(function: ast.FunctionDef, recursive: set[str]) -> ast.FunctionDef:
    """It takes the depth first, and hands it on."""
    callees = recursive & _outer_names(function)
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Name(name) as callee) if name in callees:
                callee.id = f"_deep_{name}"
                node.args.insert(0, _placed(ast.parse("_depth + 1", mode="eval"), node).body)
    for name in recursive & _outer_names(function):
        raise Endless(f"passes the recursive function {name} as a value. Call it by its name")
    words = f"does not end: {function.name} is called more than {MAX_DEPTH:,} calls deep"
    function.body[:0] = _code(f"if _depth > {MAX_DEPTH}: raise _Endless({words!r})", function)
    function.args.posonlyargs.insert(0, ast.copy_location(ast.arg("_depth"), function))
    function.name = f"_deep_{function.name}"
    return function


class _CountRounds(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        self.generic_visit(loop)
        rounds = f"_rounds_{loop.lineno}"
        words = f"does not end: the loop on line {loop.lineno} ran {MAX_ROUNDS:,} times"
        check = f"{rounds} += 1\nif {rounds} > {MAX_ROUNDS}: raise _Endless({words!r})"
        loop.body[:0] = _code(check, loop)
        return [*_code(f"{rounds} = 0", loop), loop]


def _code(text: str, place: ast.AST) -> list[ast.stmt]:
    return _placed(ast.parse(text), place).body


def _placed(tree: _Tree, place: ast.AST) -> _Tree:
    """It counts as written where `place` is, so that errors name the user's lines."""
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree
