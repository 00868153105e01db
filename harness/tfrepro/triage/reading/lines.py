"""Telling, line by line and in one pass, code from what was pasted around it."""

import ast
import keyword
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise

from tfrepro.triage.syntax import parse

_TOKEN = re.compile(r"""#.*|\"\"\"|'''|"(?>(?:[^"\\]|\\.)*)"?|'(?>(?:[^'\\]|\\.)*)'?""")
_STRING_ENDS = {quote: re.compile(rf"(?>(?:\\.|(?!{quote}).)*){quote}") for quote in ('"""', "'''")}
_STATEMENT = re.compile(
    r"(?:import|from|def|class|async|if|elif|else|for|while|with|try|except|finally|return|raise"
    r"|assert|del|yield|global|nonlocal|pass|break|continue|print)\b"
    r"|@\w+[.(]|[rbf]?(?:\"\"\"|''')"
    r"|[\w.]++\(|[(\[]?[\w.]++(?!://)(?:[\[,:)][^=]*+|\s*+(?:[-+*/|&@%]|//|\*\*)?)=(?!=)"
)
# Unlike "Python (3.8)" and "[text](link)", which parse too.
_CALL = re.compile(r"\w\(")
_SHELL = re.compile(
    r"[!%]{1,2} ?[A-Za-z./]|\$ |\w++ *+= *+[!%]\w|(?:sudo |uv )?(?:pip3?|conda|apt-get) +[a-z-]"
    r"|python[\d.]* +(?:-\w|\S+\.py)|export +\w+=|git clone |[\w.]++\?\??$"
)
_PRINTED = re.compile(
    r"tf\.Tensor\(|<(?:tf\.|Keras)|(?:array|TensorShape|PhysicalDevice|LogicalDevice)\("
)
_LOG = re.compile(
    r"(?:\w+ +)?Traceback \(most recent|File \"[^\"]*+\", line \d|-{20,}$|-+> *\d+ "
    r"|[\w.]*(?:Error|Exception): "
)
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception)\b")
_FRESH_START = re.compile(r"import \w|from [\w.]++ import ")
_WORD = re.compile(r"[^\W\d]\w*+|\S")
_NOT_NAMES = {*keyword.kwlist, "match", "case", "print"}


class Kind(Enum):
    CODE = auto()
    NEUTRAL = auto()
    """Blank, or a comment."""
    SHELL = auto()
    TEXT = auto()
    LOG = auto()


class _Nesting:
    """Whether the lines so far end within a statement."""

    def __init__(self) -> None:
        self._depth = 0
        self._quote = ""
        self._continued = False

    @property
    def is_open(self) -> bool:
        return self._depth > 0 or bool(self._quote) or self._continued

    def feed(self, line: str) -> str:
        """Returns the line without its strings and its comment."""
        parts, at = [], 0
        while at < len(line):
            if self._quote:
                if not (end := _STRING_ENDS[self._quote].match(line, at)):
                    break
                self._quote, at = "", end.end()
            token = _TOKEN.search(line, at)
            parts.append(line[at : token.start() if token else None])
            if not token:
                break
            self._quote, at = token[0] if token[0] in _STRING_ENDS else "", token.end()
        code = '""'.join(parts)
        opened = sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        self._depth = max(0, self._depth + opened)
        self._continued = code.endswith("\\")
        return code


def classify(lines: Sequence[str], *, fenced: bool, only_code: bool = False) -> Iterator[Kind]:
    """With `only_code`, only a printed value is taken for text."""
    nesting = _Nesting()
    margin: int | None = None
    in_log = log_has_ended = shell_goes_on = False
    for line in lines:
        text = line.strip()
        indent = indentation(line)
        if in_log and (_FRESH_START.match(line) or (log_has_ended and not text and not fenced)):
            in_log = False
        if nesting.is_open:
            kind = Kind.CODE
        elif not text or text.startswith("#"):
            kind = Kind.NEUTRAL
        elif shell_goes_on or (not in_log and _SHELL.match(text)):
            kind = Kind.SHELL
        elif only_code:
            kind = Kind.TEXT if is_printed_value(line) and parse(line) else Kind.CODE
        elif in_log or _LOG.match(text):
            kind, in_log = Kind.LOG, True
            log_has_ended = bool(_EXCEPTION.match(line))
        elif margin is not None and indent > margin:
            kind = Kind.CODE
        else:
            kind = Kind.CODE if _is_code(text, fenced) else Kind.TEXT
        shell_goes_on = kind is Kind.SHELL and text.endswith("\\")
        if kind is Kind.CODE:
            margin = indent if margin is None else min(margin, indent)
            nesting.feed(line)
        elif kind in (Kind.TEXT, Kind.LOG):
            margin = None
        yield kind


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def bare(line: str) -> str:
    """Without its strings and its comment."""
    return _Nesting().feed(line)


def is_printed_value(text: str) -> bool:
    return bool(_PRINTED.match(text))


def is_prose(text: str) -> bool:
    return not is_printed_value(text) and ("://" in text or _word_pairs(text) > 0)


def _is_code(text: str, fenced: bool) -> bool:
    if is_printed_value(text):
        return False
    if _STATEMENT.match(text):
        # Within a fence, one pair of words is more likely a slip in the code.
        return _word_pairs(text) <= fenced
    if not (fenced or _CALL.search(text)):
        return False
    tree = parse(text) or ast.Module([], [])
    statement = tree.body[0] if tree.body else None
    if isinstance(statement, ast.Expr) and not isinstance(statement.value, ast.Name):
        return any(isinstance(node, ast.Name) for node in ast.walk(statement))
    return text.startswith(("@", "match ")) and not is_prose(text)


def _word_pairs(text: str) -> int:
    """How often one name follows another, which Python never allows."""
    words = _WORD.findall(bare(text))
    is_name = [word.isidentifier() and word not in _NOT_NAMES for word in words]
    return sum(first and second for first, second in pairwise(is_name))
