"""How an xdist worker reaches the controller's scheduler."""

import contextlib
import secrets
import threading
from collections.abc import Callable
from multiprocessing import AuthenticationError, connection
from typing import Any, NamedTuple, Protocol

from tfrepro.errors import HarnessError


class CellId(NamedTuple):
    cases: str
    row: str
    release: str


class Reply(NamedTuple):
    verdict: str
    unexpected: bool
    text: str
    stdout: str
    stderr: str
    seconds: float


class Desk(Protocol):
    has_started: bool

    def start(self, cells: list[CellId]) -> None:
        """Start running them. Every worker asks; the first one counts."""

    def reply(self, cell: CellId) -> Reply:
        """Wait for one."""


class Client:
    def __init__(self, address: str, key: bytes) -> None:
        self._connection = connection.Client(address, authkey=key)
        self.has_started = False

    def start(self, cells: list[CellId]) -> None:
        self._call("start", cells)
        self.has_started = True

    def reply(self, cell: CellId) -> Reply:
        return Reply(*self._call("reply", cell))

    def _call(self, method: str, argument: object) -> Any:
        self._connection.send((method, argument))
        value, problem = self._connection.recv()
        if problem:
            raise HarnessError(problem)
        return value


def serve(desk: Callable[[], Desk]) -> tuple[str, bytes]:
    """Answer workers for the life of the process. Returns what a Client needs."""
    key = secrets.token_bytes(32)
    listener = connection.Listener(authkey=key, backlog=256)
    creating = threading.Lock()

    def answer(worker: Any) -> None:
        with worker, contextlib.suppress(EOFError, OSError):
            while True:
                method, argument = worker.recv()
                with creating:
                    target = desk()
                try:
                    reply = getattr(target, method)(argument), ""
                except Exception as error:
                    reply = None, str(error) or repr(error)
                worker.send(reply)

    def accept() -> None:
        while True:
            with contextlib.suppress(AuthenticationError, EOFError, ConnectionError):
                threading.Thread(target=answer, args=[listener.accept()], daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return str(listener.address), key
