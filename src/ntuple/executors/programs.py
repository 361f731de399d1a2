"""Other programs, which answer a line with a line. None can stall this one, or outlive it."""

import os
import select
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from ntuple.executors.cpu_clock import Watch

MAX_LINE = 65_536  # bytes of an answer
_KEPT_BYTES = 1000  # of each output, for a message
_POLL_SECONDS = 0.2
_GRACE_SECONDS = 1.0
# However this process ends, the guard's input closes, and it kills the program and its children.
_GUARD = ("/bin/sh", "-c", "read _; kill -KILL 0")
_opened: ContextVar["weakref.WeakSet[Programs] | None"] = ContextVar("programs", default=None)


class Misbehaved(Exception):
    """What a program did, in words that follow its name."""


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        pipe, self._lock, self.stopped = subprocess.PIPE, threading.Lock(), False
        self._guard = subprocess.Popen(_GUARD, stdin=pipe, process_group=0)
        try:
            self._process = process = subprocess.Popen(
                command, 0, stdin=pipe, stdout=pipe, stderr=pipe, process_group=self._guard.pid
            )
        except OSError as error:
            self._guard.communicate()
            raise Misbehaved(f"cannot start: {error}") from error
        self._watch = Watch(process.pid)
        assert process.stdin and process.stdout and process.stderr
        self._input, self._output, self._errors = process.stdin, process.stdout, process.stderr
        for stream in (self._input, self._output, self._errors):
            os.set_blocking(stream.fileno(), False)
        self._open, self._unread = [self._output, self._errors], b""
        self._last = dict.fromkeys(self._open, b"")

    def ask(self, lines: str, seconds: float) -> bytes:
        self._read()
        if self._unread:
            raise Misbehaved("wrote to its standard output when it was not asked")
        self._exchange(lines, seconds, True)
        answer, _, self._unread = self._unread.partition(b"\n")
        return answer

    def tell(self, lines: str, seconds: float) -> None:
        self._exchange(lines, seconds, False)

    def last_output(self) -> str:
        self._read()
        names = {self._errors: "standard error", self._output: "standard output"}
        return "\n".join(
            f"The end of its {name}: {self._last[stream].decode(errors='replace').strip()!r}"
            for stream, name in names.items()
        )

    def hang_up(self) -> None:
        self._input.close()

    def stop(self, grace: float = 0.0) -> None:
        """Any thread may call this."""
        with self._lock:
            if not self.stopped:
                self.stopped = True
                self._watch.end()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(grace)
                os.killpg(self._guard.pid, signal.SIGKILL)
                self._process.kill()  # in case it has left the group
                self._process.wait()
                self._guard.communicate()

    def close(self, grace: float = 0.0) -> None:
        self.stop(grace)
        self._read()
        for stream in (self._input, self._output, self._errors):
            stream.close()
        self._open = []

    def _exchange(self, lines: str, seconds: float, answered: bool) -> None:
        unsent, deadline = f"{lines}\n".encode(), time.monotonic() + seconds
        try:
            while True:
                with suppress(BrokenPipeError):
                    unsent = unsent[self._input.write(unsent) or 0 :] if unsent else b""
                has_ended = self._process.poll() is not None  # first, so that no output is missed
                self._read()
                if len(self._unread) > MAX_LINE:
                    raise Misbehaved(
                        f"wrote more than the limit of {MAX_LINE:,} bytes for an answer"
                    )
                if not unsent and (b"\n" in self._unread or not answered):
                    return
                if has_ended or self._output not in self._open:
                    raise self._ending()
                if (left := deadline - time.monotonic()) <= 0:
                    raise Misbehaved(
                        f"gave no answer in {seconds:g} s. Let it end each line and flush it, "
                        "or give its file a longer timeout"
                    )
                self._wait(min(left, _POLL_SECONDS), bool(unsent))
        except BaseException:
            self.stop()  # its next line would answer the wrong question
            raise

    def _wait(self, seconds: float, to_write: bool) -> None:
        waiting = select.poll()
        for stream in self._open:
            waiting.register(stream, select.POLLIN)
        if to_write:
            waiting.register(self._input, select.POLLOUT)
        waiting.poll(1000 * seconds)

    def _read(self) -> None:
        for stream in self._open.copy():
            if data := stream.read(MAX_LINE):
                self._last[stream] = (self._last[stream] + data)[-_KEPT_BYTES:]
                if stream is self._output:
                    self._unread += data
                else:
                    sys.stderr.write(data.decode(errors="replace"))
            elif data is not None:
                self._open.remove(stream)

    def _ending(self) -> Misbehaved:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return Misbehaved("closed its standard output")
        how = f"with exit status {status}" if status >= 0 else f"by signal {-status}"
        return Misbehaved(f"ended {how} before it answered")


class Programs:
    """The processes of one command line. Each is lent to one user at a time."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command, self._lock = command, threading.RLock()
        self._idle, self._lent = list[Program](), set[Program]()
        self._end = weakref.finalize(self, _end, self._idle, self._lent)
        if (opened := _opened.get()) is not None:
            opened.add(self)

    def take(self) -> Program:
        with self._lock:
            if not self._end.alive:
                raise Misbehaved("was stopped with its command")
            program = self._idle.pop() if self._idle else Program(self._command)
            self._lent.add(program)
            return program

    def hand_back(self, program: Program) -> None:
        with self._lock:
            self._lent.discard(program)
            if program.stopped:
                program.close()
            else:
                self._idle.append(program)

    def end(self) -> None:
        with self._lock:
            self._end()


@contextmanager
def ending_programs() -> Iterator[None]:
    """Those that this thread opens in the block end with it, even if others still wait for them."""
    opened: weakref.WeakSet[Programs] = weakref.WeakSet()
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)
        for programs in list(opened):
            programs.end()


def _end(idle: list[Program], lent: set[Program]) -> None:
    for program in list(lent):
        program.stop()
    for program in idle:
        program.hang_up()
    deadline = time.monotonic() + _GRACE_SECONDS
    while idle:
        idle.pop().close(max(deadline - time.monotonic(), 0))
