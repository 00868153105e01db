"""JSON with file descriptors attached, over Unix sockets that keep message boundaries."""

from __future__ import annotations

import array
import json
import re
import socket
from typing import Any, Sequence

_MAX_BYTES = 1 << 18
# A script may replace socket.socket, as tests that forbid the network do.
_Socket = socket.socket


def clipped(text: str, start: int, stop: int | None = None) -> str:
    """A slice without the words that it cuts in two: the host can only mask a whole path."""
    stop = len(text) if stop is None else stop
    piece = text[max(start, 0) : stop]
    if start > 0:
        piece = re.sub(r"^[^\s/]*/\S*", "", piece)
    head, _, last = piece.rpartition(" ")
    return head if stop < len(text) and "/" in last else piece


def send(channel: socket.socket, message: Any, fds: Sequence[int] = ()) -> None:
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", fds))] if fds else []
    channel.sendmsg([json.dumps(message).encode()], rights)


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """The next message, or None once the other side has closed."""
    data, rights, _, _ = channel.recvmsg(_MAX_BYTES, socket.CMSG_SPACE(64))
    fds = [fd for _, _, packed in rights for fd in array.array("i", packed)]
    return json.loads(data) if data else None, fds


def send_event(address: str, event: dict[str, Any], fds: Sequence[int] = ()) -> None:
    """From a script to its supervisor. By address, since the script may close any descriptor."""
    with _Socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.settimeout(None)
        channel.connect(address)
        send(channel, event, fds)
