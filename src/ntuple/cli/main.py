"""`ntuple COMMAND key=value ...`: pick the command, then hand the rest to Hydra."""

import difflib
import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import NoReturn

from ntuple.cli.help import command_help, overview
from ntuple.configs.commands import COMMANDS
from ntuple.errors import UserError

_USER_MISTAKE = 2
_SIGNAL_EXIT = 128  # a shell reports death by signal n as 128 + n


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which is handled as Ctrl-C is."""


def main() -> NoReturn:
    signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    try:
        status = dispatch(sys.argv[1:])
    except KeyboardInterrupt as stop:
        print("\n".join(["Stopped.", *getattr(stop, "__notes__", [])]), file=sys.stderr, flush=True)
        # A thread inside compiled code cannot be interrupted, and a normal exit would wait for it.
        os._exit(_SIGNAL_EXIT + (signal.SIGTERM if type(stop) is _Terminated else signal.SIGINT))
    sys.exit(status)


def dispatch(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        _dispatch(arguments)
    except UserError as error:
        print(f"ntuple: {error}", file=sys.stderr)
        return _USER_MISTAKE
    except SystemExit as end:  # Hydra's, after --help or an unknown flag
        return int(end.code or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print("\n".join([f"ntuple: {error}", *getattr(error, "__notes__", [])]), file=sys.stderr)
        return 1
    return 0


def _dispatch(arguments: Sequence[str]) -> None:
    name = arguments[0] if arguments else "--help"
    if name in ("--help", "-h", "help"):
        print(overview())
    elif name == "--version":
        from importlib.metadata import version

        print(f"ntuple {version('ntuple')}")
    elif name in COMMANDS and list(arguments[1:]) in (["--help"], ["-h"]):
        print(command_help(name))
    elif name in COMMANDS:
        from ntuple.cli.application import run_application

        run_application(name, arguments[1:])
    else:
        close = difflib.get_close_matches(name, COMMANDS, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise UserError(f"Unknown command '{name}'.{hint} `ntuple --help` lists the commands.")


def _stop(number: int, frame: FrameType | None) -> None:
    raise _Terminated if number == signal.SIGTERM else KeyboardInterrupt
