"""What a command does when it meets a kernel that is not in the compile cache."""

import subprocess
import sys
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from ntuple.compiler.cache import cache_folder, on_compiling
from ntuple.source_state import PACKAGE_FOLDER
from ntuple.stages.framework.session import Session

_COMPILING = "Compiling, which can take a few minutes. Later starts use the cache."
_announced = False
_second_process: object = None  # kept, since it ends when its pipe closes


def announcing_compiles(session: Session) -> AbstractContextManager[None]:
    """If the block compiles, say so, once in a process, and put a second core to work."""
    return on_compiling(partial(_announce, session))


def compile_ahead() -> subprocess.Popen[bytes] | None:
    """Start `warm_up.py`, if the search is not in the cache. It ends with this process."""
    folder = cache_folder(PACKAGE_FOLDER / "players" / "search" / "decide.py")
    if folder is None or any(folder.glob("decide_search-*")):
        return None
    # Whatever goes wrong there is met again here, with its message.
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", str(Path(__file__).with_name("warm_up.py"))]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)


def _announce(session: Session) -> None:
    global _announced, _second_process
    if not _announced:
        _announced = True
        session.progress.say(_COMPILING)
        if session.executor.workers > 1:
            _second_process = compile_ahead()
