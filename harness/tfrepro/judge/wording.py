"""Choosing the text by which `case.yaml` names a message: narrow, and the same on every run."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tfrepro.judge.messages import GAP, telling_lines

_MAX_LENGTH = 140
_MAX_WORD = 80
_MAX_READ = 4000
_MIN_LETTERS = 8
_LETTERS_OF_A_SENTENCE = 20
# Numbers, counters as in dense_3, addresses, temporary paths and the sandbox's host name.
# The digits of Conv2D, int32 and TopKV2 follow a letter, and do tell failures apart.
_VARIES = re.compile(r"(?<![A-Za-z\d])\d|…|/tmp/|^sandbox\W?$")
_CONFIG = re.compile(r"(?<!\S)\w*=?\{'.{60,}\}\.?")
_LOG_PREFIX = re.compile(r"^F \S+:\d+\] ")
_LONE_LABEL = re.compile(r"(?<=\.) [\w ]+:$")
# AutoGraph quotes an exception that has no message so.
_SAYS_NOTHING = re.compile(r"\w+(?:Error|Exception):")


def wording_of(message: str, alike: Sequence[str] = (), *, brief: bool = False) -> str:
    """Whole sentences of the message, with a gap for what may change from run to run.

    A word that one of `alike` lacks is a gap too. `brief` stops at the first sentence that says
    something, since releases reword the advice after it. Empty if the message has no words.

    >>> wording_of("Layer 'lstm_1' got 3 inputs. Conv2D takes one.")
    'Layer … got … inputs. Conv2D takes one.'
    """
    lines = _statement(message)
    others = [set(other.split()) for other in alike]
    parts = [_shortened(_sentences(line, others, brief)) for line in lines]
    if _letters(parts) < _MIN_LETTERS and all(other == message for other in alike):
        # As in `KeyError: 3`, the numbers are all that it says.
        parts = [
            _shortened(_joined([w if len(w) <= _MAX_WORD else GAP for w in line.split()]))
            for line in lines
        ]
    return f" {GAP} ".join(filter(None, parts))


def _statement(message: str) -> list[str]:
    """The headline and, if that only leads up to another line, this too."""
    said = []
    for line in telling_lines(message):
        line = line if len(line) <= _MAX_READ else f"{line[:_MAX_READ].rpartition(' ')[0]} {GAP}"
        if not _SAYS_NOTHING.fullmatch(line):
            said.append(_CONFIG.sub(GAP, _LOG_PREFIX.sub("", line), count=1))
            if not said[-1].endswith((":", GAP)):
                break
    return said[:1] + said[1:][-1:]


def _sentences(line: str, others: Sequence[set[str]], brief: bool) -> str:
    chosen: list[str] = []
    for sentence in re.split(r"(?<=\.) ", line):
        longer = [*chosen, *(word if _stays(word, others) else GAP for word in sentence.split())]
        is_needed = _letters(chosen) < _LETTERS_OF_A_SENTENCE or "error: " in sentence.lower()
        if not is_needed and (brief or len(_joined(longer)) > _MAX_LENGTH):
            break
        chosen = longer
    return _LONE_LABEL.sub("", _joined(chosen))


def _stays(word: str, others: Sequence[set[str]]) -> bool:
    return len(word) <= _MAX_WORD and not _VARIES.search(word) and all(word in o for o in others)


def _letters(words: Sequence[str]) -> int:
    return sum(map(str.isalpha, "".join(words)))


def _joined(words: Sequence[str]) -> str:
    """Signs between two gaps say nothing, nor does a gap at an end."""
    pieces = (" ".join(run) for is_gap, run in groupby(words, GAP.__eq__) if not is_gap)
    return f" {GAP} ".join(piece for piece in pieces if re.search(r"\w", piece))


def _shortened(text: str) -> str:
    """A long sentence mostly begins with what was being done, and ends with what went wrong."""
    if len(text) <= _MAX_LENGTH:
        return text
    words = text.split()
    return _joined([*_first_half(words), GAP, *[*_first_half(words[::-1])][::-1]])


def _first_half(words: Sequence[str]) -> Iterator[str]:
    length = 0
    for number, word in enumerate(words):
        length += len(word) + 1
        if number and length >= _MAX_LENGTH // 2:
            return
        yield word
