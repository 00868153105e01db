"""The table in a terminal. Every word from a case or a script is printed as plain text."""

import os
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from tfrepro.judge.messages import plain
from tfrepro.matrix.table import Judged, Line, Table
from tfrepro.releases import Release

_MAX_WIDTH = 120
_MIN_NAME_WIDTH = 24
# For each word: its symbol in a narrow column, and its colour.
_MARKS = {
    "pass": (".", "32"),
    "bug": ("B", "1;31"),
    "other": ("o", "33"),
    "skipped": ("-", "2"),
    "error": ("E", "1;35"),
    "stale": ("?", "2"),
}


def terminal_width() -> int:
    return min(max(shutil.get_terminal_size().columns, 60), _MAX_WIDTH)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def wrapped(text: str, width: int, indent: str = "", hanging: str | None = None) -> list[str]:
    line = " ".join(plain(text).split())
    hanging = indent if hanging is None else hanging
    if len(indent) + len(line) <= width:
        return [indent + line]
    return textwrap.wrap(
        line, width, initial_indent=indent, subsequent_indent=hanging, break_on_hyphens=False
    )


def table_text(table: Table, width: int = 80, colour: bool = False) -> str:
    """Words where they fit, else one symbol a cell, else several bands of columns."""
    releases = table.releases
    room = width - _MIN_NAME_WIDTH
    cell_width = max([7, *(len(release.label) + 1 for release in releases)])
    only_minors = all(release.label.count(".") == 1 for release in releases)
    if len(releases) * cell_width > room and only_minors and len(releases) * 2 <= room:
        cell_width = 2
    per_band = room // cell_width
    bands = [releases[i : i + per_band] for i in range(0, len(releases), per_band)] or [[]]
    lines = chain.from_iterable(
        _Band(table, band, cell_width, width, colour).lines(sentences=band is bands[-1])
        for band in bands
    )
    legend = []
    if cell_width == 2:
        legend = ["  ".join(f"{symbol} {word}" for word, (symbol, _) in _MARKS.items())]
    if any(judged.unexpected for judged in table.cells):
        legend.append("! follows a cell that is unexpected")
    return "\n".join(line.rstrip() for line in chain(lines, legend))


def totals(cells: Sequence[Judged]) -> str:
    words = Counter(judged.word for judged in cells)
    counts = ", ".join(f"{words[word]} {word}" for word in _MARKS if words[word])
    unexpected = sum(judged.unexpected for judged in cells)
    noun = "cell" if len(cells) == 1 else "cells"
    return f"{len(cells)} {noun}: {counts or 'none'}; {unexpected or 'none'} unexpected"


class _Band:
    def __init__(
        self, table: Table, releases: Sequence[Release], cell_width: int, width: int, colour: bool
    ) -> None:
        self._table = table
        self._releases = releases
        self._cell_width = cell_width
        self._width = width
        self._colour = colour
        longest = max(len(line.title) for lines in table.lines.values() for line in lines)
        self._name_width = min(max(longest + 4, 16), width - cell_width * len(releases))

    def lines(self, sentences: bool) -> Iterator[str]:
        for number, (case, lines) in enumerate(self._table.lines.items()):
            # One header serves a screenful.
            if number % 4 == 0:
                yield from (self._painted(text, "1") for text in self._header())
            title = f"{case.slug}: {case.file.title}"
            yield from (
                self._painted(text, "1") for text in wrapped(title, self._width, "", "    ")
            )
            for line in lines:
                yield from self._row(line)
                if sentences:
                    sentence = self._table.sentence(line) + " (simulated)" * line.simulated
                    yield from (
                        self._painted(t, "2") for t in wrapped(sentence, self._width, "    ")
                    )
            yield ""

    def _header(self) -> list[str]:
        if self._cell_width > 2:
            labels = "".join(release.label.ljust(self._cell_width) for release in self._releases)
            return ["TensorFlow".ljust(self._name_width) + labels]
        digits = [f"{release.number[1]:2}" for release in self._releases]
        return [
            start.rjust(self._name_width - 1) + "".join(f" {each[at]}" for each in digits)
            for at, start in enumerate(["", "TensorFlow 2."])
        ]

    def _row(self, line: Line) -> Iterator[str]:
        name = f"  {plain(line.title)}"
        if len(name) >= self._name_width:
            yield from wrapped(name, self._width, "  ")
            name = ""
        cells = (self._cell(line.cells.get(release)) for release in self._releases)
        yield name.ljust(self._name_width) + "".join(cells)

    def _cell(self, judged: Judged | None) -> str:
        if judged is None:
            return " " * self._cell_width
        symbol, style = _MARKS[judged.word]
        text = symbol if self._cell_width == 2 else judged.word.removesuffix("ped")
        races = f"{judged.judgement.matched}/{judged.judgement.attempts}"
        if judged.word == "bug" and judged.judgement.attempts > 1 and len(races) < self._cell_width:
            text = races
        text += "!" * judged.unexpected
        return self._painted(text, style) + " " * (self._cell_width - len(text))

    def _painted(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour else text
