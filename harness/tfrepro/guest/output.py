"""Capturing a stream of any length in bounded memory."""

from __future__ import annotations

import re
from typing import Sequence

from .messages import clipped

_KEPT_AT_EACH_END = 32 * 1024
_MAX_LINE = 64 * 1024
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
# The next line is then source code, which may well hold the wording.
_QUOTES_SOURCE = re.compile(rb' +File "| +\S+\.py:\d+ |\S+:\d+: \w*Warning: ')


class Capture:
    """Keeps the start and the end, and the first line that holds one of `wordings`."""

    def __init__(self, wordings: Sequence[str] = ()) -> None:
        self.logged = ""
        self._wordings = wordings
        self._head = self._tail = self._partial = self._previous = b""
        self._dropped = 0

    def add(self, data: bytes) -> None:
        if self._wordings and not self.logged:
            *lines, partial = (self._partial + data).split(b"\n")
            for line in lines:
                self._search(line)
                self._previous = line
            self._search(partial)
            self._partial = partial[-_MAX_LINE:]
        room = _KEPT_AT_EACH_END - len(self._head)
        self._head += data[:room]
        tail = self._tail + data[room:]
        self._dropped += max(0, len(tail) - _KEPT_AT_EACH_END)
        self._tail = tail[-_KEPT_AT_EACH_END:]

    def text(self) -> str:
        gap = f"\n[{self._dropped} bytes left out]\n".encode() if self._dropped else b""
        return (self._head + gap + self._tail).decode(errors="replace")

    def _search(self, line: bytes) -> None:
        if self.logged or (line.startswith(b"  ") and _QUOTES_SOURCE.match(self._previous)):
            return
        plain = _COLOUR.sub(b"", line).decode(errors="replace")
        for wording in self._wordings:
            if wording in plain:
                at = plain.index(wording)
                self.logged = clipped(plain, at - 300, at + len(wording) + 700) or wording
