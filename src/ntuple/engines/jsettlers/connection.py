"""Our one connection to the server, which carries all our games.

With a second one, the server could pick it as a robot for the first one's games.
"""

import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Self

from ntuple.engines.jsettlers.protocol import NICKNAME, Message, Type, write

Inbox = SimpleQueue[str | None]
"""One game's messages, and None once the connection is lost."""

_SPEAKS = (2610, "2.6.10")
_FEATURES = ";6pl;"  # without the board for six, a client is given no table but one of four
_LENGTH_BYTES = 2


def frame(text: str) -> bytes:
    data = text.encode()
    return len(data).to_bytes(_LENGTH_BYTES) + data


def frames(connection: socket.socket) -> Iterator[str]:
    """Until the connection ends."""
    with suppress(OSError), connection.makefile("rb") as stream:
        while length := int.from_bytes(stream.read(_LENGTH_BYTES)):
            if len(data := stream.read(length)) == length:
                yield data.decode(errors="replace")


class Connection:
    """Joins as a robot, since only a table of robots gets short pauses."""

    def __init__(self, connection: socket.socket, cookie: str) -> None:
        self._socket, self._sending = connection, threading.Lock()
        self._inboxes: dict[str, Inbox] = {}
        self.lost = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        version = write(Type.VERSION, *_SPEAKS, NICKNAME, _FEATURES)
        self.send([version, write(Type.I_AM_A_ROBOT, NICKNAME, cookie, NICKNAME)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._reader.join()
        self._socket.close()

    @contextmanager
    def inbox(self, game: str) -> Iterator[Inbox]:
        inbox = self._inboxes[game] = Inbox()
        if self.lost:
            inbox.put(None)
        try:
            yield inbox
        finally:
            del self._inboxes[game]

    def send(self, texts: Iterable[str]) -> None:
        """A loss shows in the inboxes."""
        with self._sending, suppress(OSError):
            self._socket.sendall(b"".join(map(frame, texts)))

    def _read(self) -> None:
        try:
            for text in frames(self._socket):
                message = Message.parse(text)
                if message.type == Type.PING:
                    self.send([text])
                elif inbox := self._inboxes.get(message.game):
                    inbox.put(text)
        finally:
            self.lost = True
            for inbox in list(self._inboxes.values()):
                inbox.put(None)
