"""What a command does when it meets a kernel that is not in the compile cache."""

from contextlib import AbstractContextManager
from functools import partial

from ntuple.compiler.cache import on_compiling
from ntuple.stages.framework.compile_ahead import compile_ahead
from ntuple.stages.framework.session import Session

_COMPILING = "Compiling, which can take a few minutes. Later starts use the cache."
_announced = False


def announcing_compiles(session: Session) -> AbstractContextManager[None]:
    """If the block compiles, say so, once in a process, and put a second core to work."""
    return on_compiling(partial(_announce, session))


def _announce(session: Session) -> None:
    global _announced
    if not _announced:
        _announced = True
        session.progress.say(_COMPILING)
        if session.executor.workers > 1:
            compile_ahead()
