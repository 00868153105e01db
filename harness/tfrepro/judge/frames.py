"""The frames of a stack, as Python prints them and as AutoGraph quotes them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

PYTHON_FRAME = re.compile(r'\s*File "(?P<file>[^"]*)", line \d+')

# Older releases of AutoGraph write `path.py:7 function  *`.
_SHORT_FRAME = re.compile(r"(?P<file>\S+\.py):\d+(?: \S+)?(?: +\*+)?$")


@dataclass(frozen=True, slots=True)
class Frame:
    file: str
    lines: list[str]
    """The one that names the file, then the source that is indented below it."""

    @property
    def function(self) -> str:
        named = re.search(r'", line \d+,? in (\S+)', self.lines[0])
        return named[1] if named else ""

    @property
    def source(self) -> str:
        return " ".join(line.strip() for line in self.lines[1:] if line.strip(" ^~"))


def frames_in(stack: str) -> list[Frame]:
    """
    >>> [(each.file, each.source) for each in frames_in('  File "a.py", line 3, in f\\n    g()')]
    [('a.py', 'g()')]
    """
    return [part for part in _parts(stack) if isinstance(part, Frame)]


def lines_without(text: str, is_unwanted: Callable[[Frame], bool]) -> Iterator[str]:
    """One at the margin stays whatever it is: a sentence may begin like a frame."""
    for part in _parts(text):
        if isinstance(part, str):
            yield part
        elif not (_margin(part.lines[0]) and is_unwanted(part)):
            yield from part.lines


def without_frames(message: str) -> str:
    """AutoGraph and graph errors quote a stack, whose source lines must not match a symptom."""
    lines = (line.rstrip() for line in lines_without(message, lambda _: True))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _parts(text: str) -> list[Frame | str]:
    parts: list[Frame | str] = []
    frame, frame_margin = None, 0
    for line in text.split("\n"):
        words, margin = line.lstrip(), _margin(line)
        if start := PYTHON_FRAME.match(words) or _SHORT_FRAME.match(words):
            frame, frame_margin = Frame(start["file"], [line]), margin
            parts.append(frame)
        elif frame and words and margin > frame_margin:
            frame.lines.append(line)
        else:
            frame = None
            parts.append(line)
    return parts


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
