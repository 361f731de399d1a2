"""Kernels that other kernels call, compiled as parts of their callers.

Numba makes machine code and a Python wrapper of every function, and then optimises a copy of it
again inside each caller. Here a callee stays LLVM code, until the kernel that Python asked for
links all its parts as private functions. That is faster, and lets LLVM see across calls.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import compiler, typing
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock


class Part(NamedTuple):
    signature: Any
    descriptor: Any  # Numba's account of its symbol and its arguments
    bitcode: bytes


def link_as_parts(kernel: Any, hot: bool) -> None:
    """From now on compiled callers get a part of this kernel, and Python gets a whole."""
    signatures: dict[tuple[Any, ...], Any] = {}

    def template_for(arguments: Any, keywords: Any) -> Any:
        python_signature, arguments = kernel._compiler.fold_argument_types(arguments, keywords)
        if arguments not in signatures:
            signatures[arguments] = _register(kernel, arguments)
        name = kernel.py_func.__name__
        template = typing.make_concrete_template(name, name, [signatures[arguments]])
        return template, python_signature, arguments, {}

    kernel.get_call_template = template_for
    kernel.get_overload = lambda arguments: (kernel, arguments)  # the key of `_register`
    kernel._compiler.pipeline_class = _pipeline(_HotLibrary if hot else _WholeLibrary)


@global_compiler_lock
def _register(kernel: Any, arguments: tuple[Any, ...]) -> Any:
    """Tell Numba how to call the part for these arguments. Returns its signature."""
    context = kernel.targetctx
    part = kernel._cache.kept(arguments, context, lambda: _compile_part(kernel, arguments))
    library = _PartLibrary(context.codegen(), kernel.py_func.__qualname__)
    library._final_module, library._finalized = llvm.parse_bitcode(part.bitcode), True
    context.insert_user_function((kernel, arguments), part.descriptor, [library])
    return part.signature


def _compile_part(kernel: Any, arguments: tuple[Any, ...]) -> Part:
    flags: Any = compiler.Flags()
    kernel.targetdescr.options.parse_as_flags(flags, kernel.targetoptions)
    flags.no_compile = flags.no_cpython_wrapper = True
    contexts, pipeline = (kernel.typingctx, kernel.targetctx), _pipeline(_PartLibrary)
    compiled = compiler.compile_extra(
        *contexts, kernel.py_func, arguments, None, flags, {}, pipeline_class=pipeline
    )
    descriptor = compiled.fndesc
    descriptor.typemap = descriptor.calltypes = None  # they do not pickle
    bitcode = compiled.library._get_module_for_linking().as_bitcode()
    return Part(compiled.signature, descriptor, bitcode)


def _pipeline(library_class: type[JITCodeLibrary]) -> Callable[..., Any]:
    def start(typing_context: Any, context: Any, _: Any, *rest: Any) -> Any:
        library = library_class(context.codegen(), "kernel")
        library.enable_object_caching()
        return compiler.Compiler(typing_context, context, library, *rest)

    return start


class _Library(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        """Numba's own makes a new pass manager even for each function that is only declared."""
        ll_module.data_layout = self._codegen._data_layout
        for function in ll_module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _PartLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Left to the whole."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _WholeLibrary(_Library):
    def _optimize_final_module(self) -> None:
        # LLVM may change a part's arguments here. An internal part would keep its name, and the JIT
        # would then bind a user's function to this copy in place of its own.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.private
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def _get_module_for_linking(self) -> Any:
        """Nothing links a whole, so the cache needs only its public names. Code is slow to read."""
        module, hidden = self._final_module, (llvm.Linkage.internal, llvm.Linkage.private)
        symbols = (*module.functions, *module.global_variables)
        names = [
            each.name for each in symbols if not each.is_declaration and each.linkage not in hidden
        ]
        return llvm.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in names))


class _HotLibrary(_WholeLibrary):
    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        super()._optimize_final_module()
