"""One JSettlers server, with its robots, and what its log says of them."""

import re
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from ntuple.engines.jsettlers.connection import Connection
from ntuple.engines.jsettlers.games import JSettlersGame, name_of
from ntuple.engines.jsettlers.installation import Installation
from ntuple.errors import UserError
from ntuple.executors.cpu_clock import Watch

_JAVA_OPTIONS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Djava.net.preferIPv4Stack=true")
_PROPERTIES = {
    "bots.botgames.total": -1,  # a table of robots alone may start, and none starts by itself
    "bots.timeout.turn": 600,  # seconds for our player; the stock robots keep their 8
    "client.maxcreategames": -1,
}
_ILLEGAL = re.compile(r"ILLEGAL BANK TRADE: [^:]*: (\S+) ")
_FORCED = re.compile(r"For robot .*: force .* in game (\S+) ")
_START_SECONDS = 120


class Log:
    """What the server prints."""

    def __init__(self) -> None:
        self.illegal_trades: Counter[str] = Counter()  # by game
        self.forced_turns: Counter[str] = Counter()
        self.last_lines: deque[str] = deque(maxlen=3)

    def read(self, lines: IO[str]) -> None:
        for line in lines:
            self.illegal_trades.update(_ILLEGAL.findall(line))
            self.forced_turns.update(_FORCED.findall(line))
            if line.strip() and not line[0].isspace():
                self.last_lines.append(line.strip())


class Server:
    def __init__(self, connection: Connection, log: Log, watch: Watch) -> None:
        self.connection, self.log, self._watch, self._spent = connection, log, watch, 0.0

    def complete(self, game: JSettlersGame) -> JSettlersGame:
        """Add what the log says of a game that has ended, and the server's time since the last."""
        return replace(
            game,
            illegal_moves=game.illegal_moves + self.log.illegal_trades[name_of(game.seed)],
            forced_turns=self.log.forced_turns[name_of(game.seed)],
            cpu_seconds=game.cpu_seconds + self._new_cpu_seconds(),
        )

    def _new_cpu_seconds(self) -> float:
        before, self._spent = self._spent, self._watch.read()
        return self._spent - before


@contextmanager
def running(installation: Installation, properties: Mapping[str, object]) -> Iterator[Server]:
    cookie, log = secrets.token_hex(16), Log()
    settings = {**_PROPERTIES, **properties, "bots.cookie": cookie, "port": "{port}"}
    java = [
        installation.java,
        *_JAVA_OPTIONS,
        "-cp",
        installation.classpath,
        "soc.server.SOCServer",
    ]
    java += [f"-Djsettlers.{name}={value}" for name, value in settings.items()]
    ours, theirs = socket.socketpair()
    # In an empty folder, the server finds no settings file. In a session of its own, it gets no
    # Ctrl-C, which would fail the games that are under way.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [
                sys.executable,
                "-I",
                Path(__file__).with_name("sandbox.py"),
                str(theirs.fileno()),
                *java,
            ],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            cwd=folder,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        ) as sandbox,
    ):
        theirs.close()
        reader = threading.Thread(target=log.read, args=[sandbox.stdout], daemon=True)
        reader.start()
        try:
            ours.settimeout(_START_SECONDS)
            pid, sockets = b"", list[int]()
            with suppress(TimeoutError):
                pid, sockets, _, _ = socket.recv_fds(ours, 32, 1)
            if sockets:
                line = socket.socket(fileno=sockets[0])
                line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                with Watch(int(pid)) as watch, Connection(line, cookie) as connection:
                    yield Server(connection, log, watch)
        finally:
            ours.close()
            reader.join()
    if not sockets:
        raise UserError(f"The JSettlers server did not start: {' '.join(log.last_lines)}")
