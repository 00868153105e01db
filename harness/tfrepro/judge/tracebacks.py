"""The failures in pasted text: tracebacks of Python, IPython and AutoGraph, and crash lines."""

import contextlib
import json
import re
from dataclasses import replace

from tfrepro.judge.frames import PYTHON_FRAME
from tfrepro.judge.messages import normalise, plain
from tfrepro.judge.observation import Kind, Observation, Raised

_MAX_LINE = 4000
_MAX_MESSAGE_LINES = 60
_MAX_STACK_LINES = 200
_MAX_CAUSES = 10
_SIGNALS = {
    "segmentation fault": "SIGSEGV",
    "aborted": "SIGABRT",
    "abort trap": "SIGABRT",
    "floating point exception": "SIGFPE",
    "floating-point exception": "SIGFPE",
    "bus error": "SIGBUS",
    "illegal instruction": "SIGILL",
}
_SIGNAL_WORDS = "|".join(_SIGNALS)

# A colour code whose escape byte was lost or spelt out on the way.
_BROKEN_COLOUR = re.compile(r"(?:\ufffd|\^\[|\\x1b|\\u001b|\\033)?\[\d{1,2}(?:;\d{1,3}){0,8}m")
# A Markdown quotation, and the rank that Horovod's launchers put before each line.
_MARGIN = re.compile(r"^(?: {0,3}> ?)*(?:\[\d+(?:,\d+)?\]<std(?:err|out)>:)?")
_CLASS = r"[A-Z]\w{0,80}(?:Error|Exception)|Exception|StopIteration|KeyboardInterrupt"
_RAISED = re.compile(rf"\s*(?:E {{3}})?(?:\w+\.)*_?({_CLASS})(?::\s*(.*))?")
_RAISED_IN_PROSE = re.compile(r"([A-Z][A-Za-z0-9]{0,80}Error): +([^\s#].*)")
_ANY_RAISED = re.compile(r"(?:[\w<>]+\.)*(_?[A-Z]\w*)(?:: (.*))?")
_START = re.compile(r"Traceback \(most recent call last\)")
_CHAINED = re.compile(r"\s*(?:During handling of the above exc|The above exception was the direct)")
_SOURCE = re.compile(r"\s*(?:-+> *)?\d+ |\s*(?:except|raise)\b")
_END = re.compile(r"\s*(?:```|~~~|-{10}|>>> |In \[\d|</|\$ |Process finished with)")
_QUOTED_STACK = re.compile(r"in (?:user|converted) code:$")
_WRAPPER = re.compile(
    r"(?:Graph execution error:|Exception encountered when calling |Detected at node |Node: '"
    r"|\d+ root error|<stack traces? )"
)
_APPENDIX = re.compile(
    r"\s+\S|(?:Call a|A)rguments received|Colocation members|Function call stack"
    r"|Exception encountered"
)
_FATAL = re.compile(
    r"(?:^|: )F(?:\d{4} [\d:.]+ +\d+)? +\S+:\d+\] |Check failed: |^LLVM ERROR|^terminate called"
    r"|^\s*what\(\)"
)
_SIGNAL = re.compile(
    rf"(?:^|: |\d ) {{0,9}}({_SIGNAL_WORDS})(?: *$|: \d| +\(core dumped\)| {{2}}| python)"
    r"|signal[ \d:]{1,6}(SIG(?:SEGV|ABRT|FPE|BUS|ILL))\b",
    re.IGNORECASE | re.ASCII,
)


def read_failures(text: str) -> list[Observation]:
    """The failures in `text`, in order, with messages as results hold them.

    A chain is one failure: its last exception, with the earlier ones as causes. An exception
    that Python ignored did not end the process, so it is `ok`, with the line under `logged`.

    >>> [each.summary for each in read_failures("It says\\nKeyError: 'x'\\n\\nAborted")]
    ["KeyError: 'x'", 'SIGABRT']
    """
    return _Reader(unwrapped_lines(text)).read()


def unwrapped_lines(text: str) -> list[str]:
    """The lines as the process printed them, without colours, quotation marks and log records."""
    return [_unwrapped(line) for line in re.split(r"\r*\n|\r", text)]


def _unwrapped(line: str) -> str:
    line = plain(line)
    if line.startswith('{"'):
        # Colab's log has one JSON object a line.
        with contextlib.suppress(ValueError, RecursionError):
            entry = json.loads(line)
            line = plain(str(entry.get("msg") or entry.get("message") or line))
    line = _BROKEN_COLOUR.sub("", line[:_MAX_LINE]).replace("\xa0", " ").rstrip()
    return line if line.startswith(">>> ") else _MARGIN.sub("", line, count=1)


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._at = 0
        self._found: list[Observation] = []
        self._stack: list[str] | None = None
        """The lines of the traceback that is open."""
        self._chained = False
        self._ignored = False
        self._fatal_at: int | None = None
        """The last line of a crash that more lines may still tell of."""

    def read(self) -> list[Observation]:
        while self._at < len(self._lines):
            line = self._lines[self._at]
            self._at += 1
            self._read_line(line)
        return self._found

    def _read_line(self, line: str) -> None:
        if _START.search(line):
            self._stack = []
        elif _CHAINED.match(line):
            self._chained = True
        elif line.lstrip().startswith("Exception ignored "):
            self._ignored = True
        elif raised := self._raised(line):
            self._add_exception(raised[1], self._message(raised[2] or ""))
        elif _FATAL.search(line) and not _RAISED_IN_PROSE.search(line):
            self._add_crash("", normalise(line))
        elif signal := _SIGNAL.search(line):
            self._add_crash(_SIGNALS[signal[1].lower()] if signal[1] else signal[2].upper(), "")
        elif self._stack is not None and not _END.match(line):
            self._stack.append(line)
        elif PYTHON_FRAME.match(line) and self._in_crash():
            self._fatal_at = self._at
            stack = f"{self._found[-1].stack}\n{normalise(line)}".lstrip()
            self._found[-1] = replace(self._found[-1], stack=stack[:_MAX_LINE])
        elif not _SOURCE.match(line) and (raised := _RAISED_IN_PROSE.search(line)):
            # A lone backtick closes the span of code that the error was quoted in.
            message = raised[2].rpartition("`")[0] if raised[2].count("`") % 2 else raised[2]
            self._add_exception(raised[1], [message])
        else:
            self._stack = None

    def _raised(self, line: str) -> re.Match[str] | None:
        raised = _RAISED.fullmatch(line)
        if raised and (raised[2] is not None or self._stack is not None):
            return raised
        # After indented frames, whatever stands at the margin is the exception.
        after_frame = self._stack and any(
            each.startswith("  File ") for each in self._stack[-3:] if self._stack[-1]
        )
        return _ANY_RAISED.fullmatch(line) if after_frame else None

    def _message(self, first: str) -> list[str]:
        """Consumes the message's further lines, and drops the stacks that it quotes."""
        kept = [first]
        in_stack = bool(_QUOTED_STACK.search(first))
        unfinished = _is_unfinished(first)
        previous = first
        while self._at < len(self._lines) and len(kept) < _MAX_MESSAGE_LINES:
            line = self._lines[self._at]
            text, raised = line.strip(), _RAISED.fullmatch(line)
            if _ends_message(line) or (
                text and not unfinished and (raised or not (previous or _APPENDIX.match(line)))
            ):
                break
            self._at += 1
            is_source = PYTHON_FRAME.match(previous) and text and not _WRAPPER.match(text)
            if (in_stack and not raised) or PYTHON_FRAME.match(line) or (is_source and not raised):
                if self._stack is None:
                    self._stack = []
                self._stack.append(line)
            elif text:
                kept.append(line)
                said = (raised[2] or "") if raised else text
                in_stack = bool(_QUOTED_STACK.search(said))
                unfinished = _is_unfinished(said)
            previous = line
        return kept

    def _add_exception(self, name: str, lines: list[str]) -> None:
        message = normalise("\n".join(lines))
        stack = normalise("\n".join(filter(None, (self._stack or [])[-_MAX_STACK_LINES:])))
        causes: tuple[Raised, ...] = ()
        if self._chained and self._found and self._found[-1].chain:
            causes = self._found.pop().chain[:_MAX_CAUSES]
        failure = Observation(Kind.EXCEPTION, name, message, causes=causes, stack=stack)
        if self._ignored:
            failure = Observation(Kind.OK, stack=stack, logged=failure.summary)
        self._found.append(failure)
        self._stack, self._chained, self._ignored, self._fatal_at = None, False, False, None

    def _in_crash(self) -> bool:
        return self._fatal_at is not None and self._at - self._fatal_at < _MAX_STACK_LINES

    def _add_crash(self, signal: str, message: str) -> None:
        """A failed check, Python's dump and the shell's word for the signal tell of one crash."""
        last = self._found[-1] if self._in_crash() else None
        if last and (signal == last.type if signal else self._fatal_at == self._at - 1):
            joined = f"{last.message}\n{message}".strip()[:_MAX_LINE]
            self._found[-1] = replace(last, message=joined)
        else:
            self._found.append(Observation(Kind.SIGNAL, signal or "SIGABRT", message))
        self._stack, self._fatal_at = None, self._at


def _is_unfinished(said: str) -> bool:
    return said.endswith(":") or bool(_WRAPPER.match(said))


def _ends_message(line: str) -> bool:
    return bool(
        _START.search(line)
        or _CHAINED.match(line)
        or _END.match(line)
        or _SIGNAL.search(line)
        or line.startswith("Exception ignored ")
    )
