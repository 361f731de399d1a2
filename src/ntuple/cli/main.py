"""`ntuple COMMAND key=value ...`: pick the command, then hand the rest to Hydra."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from typing import NoReturn

from ntuple.configs.commands import COMMANDS
from ntuple.configs.help import command_help, overview
from ntuple.configs.outline import did_you_mean
from ntuple.configs.overrides import prepare
from ntuple.errors import UserError

_USER_MISTAKE = 2
_SIGNAL_EXIT = 128  # a shell reports death by signal n as 128 + n


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which is handled as Ctrl-C is."""


def main() -> NoReturn:
    # Imports make many objects and little garbage. Searching them costs a quarter of a start.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # what the terminal cannot show
    signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    try:
        status = dispatch(sys.argv[1:])
    except KeyboardInterrupt as stop:
        print("\n".join(["Stopped.", *getattr(stop, "__notes__", [])]), file=sys.stderr, flush=True)
        from ntuple.executors.ray_connection import disconnect

        disconnect()
        # A thread inside compiled code cannot be interrupted, and a normal exit would wait for it.
        os._exit(_SIGNAL_EXIT + (signal.SIGTERM if type(stop) is _Terminated else signal.SIGINT))
    gc.freeze()
    sys.exit(status)


def dispatch(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        _dispatch(arguments)
    except UserError as error:
        _complain(f"ntuple: {error}")
        return _USER_MISTAKE
    except SystemExit as end:  # Hydra's, after --help or an unknown flag
        return int(end.code or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        _complain(f"ntuple: {error}", *getattr(error, "__notes__", []))
        return 1
    return 0


def _dispatch(arguments: Sequence[str]) -> None:
    name = arguments[0] if arguments else "--help"
    if name in ("--help", "-h", "help"):
        print(overview())
    elif name == "--version":
        from importlib.metadata import version

        print(f"ntuple {version('ntuple')}")
    elif name in COMMANDS and {"--help", "-h"} & set(arguments):
        print(command_help(name))
    elif name in COMMANDS:
        _run(name, arguments[1:])
    else:
        hint = did_you_mean(name, COMMANDS)
        raise UserError(f"Unknown command '{name}'.{hint} `ntuple --help` lists the commands.")


def _complain(*lines: str) -> None:
    from ntuple.report.terminal import inert

    print(inert("\n".join(lines)), file=sys.stderr)


def _run(name: str, arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(f"ntuple {name}", add_help=False)
    parser.add_argument("--config-dir", "-cd", type=Path)
    parser.add_argument("--multirun", "-m", action="store_true")
    parser.add_argument("--cfg", "-c")  # named here, or -c would pass for a short -cd
    ours, rest = parser.parse_known_args(arguments)
    typed = [a for a in rest if not a.startswith("-") and ("=" in a or a.startswith("~"))]
    flags = [a for a in rest if a not in typed] + [f"--cfg={ours.cfg}"] * bool(ours.cfg)
    if ours.config_dir and not ours.config_dir.is_dir():
        raise UserError(f"--config-dir {ours.config_dir} is not a folder.")
    prepare(name, typed, ours.config_dir)  # refuses a typo before the wait for Hydra
    from ntuple.cli.application import run_application

    run_application(name, typed, flags, ours.config_dir, ours.multirun)


def _stop(number: int, frame: FrameType | None) -> None:
    raise _Terminated if number == signal.SIGTERM else KeyboardInterrupt
