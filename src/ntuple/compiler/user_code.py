"""From a user's function to compiled code whose every failure names that function."""

import inspect
import linecache
import re
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Any

from numba.core import cgutils, types

from ntuple.compiler.endless import Endless, recursive_names, with_limits
from ntuple.compiler.intrinsics import intrinsic
from ntuple.compiler.jit import jit_alone
from ntuple.compiler.pointers import Slot
from ntuple.compiler.sealed import Unsealed, check_imports, sealed_builtins
from ntuple.compiler.user_function import UserFunction
from ntuple.errors import UserError

_OBSCURE = {
    "Resolution failure": "a method is called with the wrong arguments",
    "NRT required": "it makes a list, a text or an array",
    "numba.core.types.containers.List": "it makes a list",
    "runaway recursion": "it calls itself without end",
}
_FAULTS = {ZeroDivisionError: "divided by zero", IndexError: "read past the end of a tuple"}
_compiling = threading.Lock()


@dataclass(frozen=True, eq=False)
class Role:
    """A use for users' functions, such as a robber score.

    `adapter` fits the slot, and calls the user's function as `users_function((arguments,))`. That
    is a global name of its module, which gets its value here.
    """

    name: str  # such as "robber score"
    public_module: str  # with no other import, a module's text is all that decides what it does
    arguments: tuple[str, ...]
    returns: type[int] | type[float]
    slot: Slot
    adapter: Callable[..., Any]
    _addresses: dict[tuple[str, str], int] = field(default_factory=dict)

    def address(self, user: UserFunction) -> int:
        """Where the adapted function's code is. This runs its text."""
        with _compiling:
            key = (user.module, user.digest)
            if key not in self._addresses:
                self._addresses[key] = self._compile(user)
            return self._addresses[key]

    def _compile(self, user: UserFunction) -> int:
        file = f"<{user.module} {user.digest[:16]}>"
        kernel, refusals = self._load(user, file), list[Exception]()
        names = self.adapter.__globals__ | {"users_function": _caller(self, user, kernel, refusals)}
        # The compile cache goes by a kernel's name, so this one's tells what it calls.
        name = re.sub(r"\W", "_", f"{self.adapter.__name__}_{user.module}_{user.digest[:32]}")
        code = self.adapter.__code__.replace(co_qualname=name)
        if recursive_names(user.needed_code()):
            # Numba links such calls as it compiles, so cached code would jump to address 0.
            code = code.replace(co_filename="<not cached>")
        adapter = FunctionType(code, names, name)
        try:
            return self.slot.address(jit_alone(adapter))
        except Exception as error:  # Numba's own classes cover only some of its refusals
            raise UserError(self._explain(user, file, str([*refusals, error][0]))) from error

    def _load(self, user: UserFunction, file: str) -> Any:
        names = self._run_module(user, file)
        function = names.get(user.function)
        if not inspect.isfunction(function):
            raise UserError(f"The module {user.module} has no function {user.function}.")
        if function.__code__.co_argcount != len(self.arguments):
            raise UserError(f"A {self.name} takes ({', '.join(self.arguments)}); {user} does not.")
        for name, value in names.items():
            if inspect.isfunction(value):
                value.__qualname__ = f"{name}_{user.digest[:32]}"  # its symbol in machine code
                names[name] = jit_alone(value)
                names[name].targetoptions |= {"error_model": "python", "boundscheck": True}
        return names[user.function]

    def _run_module(self, user: UserFunction, file: str) -> dict[str, Any]:
        """Returns its global names."""
        linecache.cache[file] = (len(user.source), None, user.source.splitlines(True), file)
        names: dict[str, Any] = {
            "__name__": __name__,  # cached code names its module, which any process must import
            "__builtins__": sealed_builtins(self.public_module),
            "_Endless": Endless,
        }
        whole, needed = user.syntax_tree(), user.needed_code()
        try:
            check_imports(whole, self.public_module)
            exec(compile(with_limits(needed), file, "exec"), names)
        except Unsealed as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = error.line or [each.lineno for each in frames if each.filename == file][-1]
            raise UserError(
                f"The module of {user} {error} on line {line}. Its own text must decide what it "
                f"does, so write its numbers and functions there, and import only "
                f"{self.public_module} and math."
            ) from error
        except Endless as error:
            raise UserError(f"The {self.name} {user} {error}.") from error
        except Exception as error:
            raise UserError(f"Cannot load {user}: {type(error).__name__}: {error}") from error
        return names

    def _explain(self, user: UserFunction, file: str, report: str) -> str:
        """Numba's report runs to pages: keep its first cause, and the line of the user's module."""
        report = re.sub(r"\x1b\[[0-9;]*m", "", report)
        lines = (line.strip() for line in report.splitlines())
        cause = next((line for line in lines if line and not line.startswith("Failed in")), "")
        cause = next((plain for sign, plain in _OBSCURE.items() if sign in cause), cause)
        place = re.search(rf'{re.escape(file)}(?:", line | \()(\d+)', report)
        number = "a whole number" if self.returns is int else "a number"
        return (
            f"Cannot compile {user}{f', line {place[1]}' if place else ''}: {cause.rstrip('.:')}. "
            f"A {self.name} returns {number}, and uses numbers, tuples, loops, math and its view."
        )


def _caller(role: Role, user: UserFunction, kernel: Any, refusals: list[Exception]) -> Any:
    """A compiled `call((arguments,))`. Numba would bury a refusal, so it is kept in `refusals`."""
    name = f"The {role.name} {user}"
    result = types.int64 if role.returns is int else types.float64
    allowed = (types.Boolean, types.Integer, *([types.Float] * (role.returns is float)))

    def type_call(typing: Any, arguments: Any) -> Any:
        try:
            kernel.compile(arguments.types)
            compiled = kernel.overloads[arguments.types]
            if not isinstance(returned := compiled.signature.return_type, allowed):
                raise TypeError(f"it returns {returned}")
        except Exception as error:
            refusals.append(error)
            raise

        def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
            context.add_linking_libs([compiled.library])
            status, value = context.call_internal_no_propagate(
                builder, compiled.fndesc, compiled.signature, cgutils.unpack_tuple(builder, args[0])
            )
            with cgutils.if_unlikely(builder, status.is_error):
                _raise_named(context, builder, status, name)
            value = context.cast(builder, value, returned, result)
            if role.returns is float:
                with cgutils.if_unlikely(builder, builder.fcmp_unordered("uno", value, value)):
                    context.call_conv.return_user_exc(builder, UserError, (f"{name} gave NaN.",))
            return value

        return result(arguments), generate

    return intrinsic(type_call)


def _raise_named(context: Any, builder: Any, status: Any, name: str) -> None:
    """Compiled code can raise only constants, so Python is called to word the error."""
    with builder.if_then(status.is_user_exc):
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        blame = python.unserialize(python.serialize_object(partial(_blame, name)))
        cause = python.unserialize(status.excinfoptr)
        python.call_function_objargs(blame, [cause])
        python.decref(blame)
        python.decref(cause)
        python.gil_release(lock)
        context.call_conv.return_exc(builder)
    context.call_conv.return_status_propagate(builder, status)


def _blame(name: str, cause: tuple[Any, ...]) -> None:
    """A view's own errors are worded to follow the function's name."""
    kind, arguments, _ = cause
    text = " ".join(map(str, arguments or ()))
    if kind not in (UserError, Endless):
        text = _FAULTS.get(kind, f"raised {kind.__name__}({text})")
    raise UserError(f"{name} {text}.")
