"""Messages without what varies from run to run, or tells of the machine."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby

GAP = "…"
"""As a word of its own in a wording, it stands for any text."""

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\))")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_VARYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b0x[0-9a-fA-F]{8,16}\b", "0x…"),
        (r"\b\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?:\+00:00|Z)?:? ?", ""),
        (r"\b([IWEF])\d{4} \d\d:\d\d:[\d.]+ +\d+ ", r"\1 "),
        (r"(/tmp|\btmp(?=[a-z_]{0,7}\d|\w{8}\.py)|__autograph_generated_file)\w{8}\b", r"\1…"),
        (r"\b(__(?:inference|forward|backward)_\w{1,200}?)_\d+\b", r"\1_…"),
        (r"\b(localhost|127\.0\.0\.1):\d{4,5}\b", r"\1:…"),
        (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|[0-9a-f]{32,64}\b", "…"),
    ]
]
# Lines that wrap the real message, which follows them.
_WRAPPER = re.compile(
    r"in user code:|in converted code:|Graph execution error:|Detected at node .*|<stack trace.*"
    r"|Exception encountered when calling .*|Node: '.*|\d+ root error\(s\) found\.|Traceback .*"
    r"|relative to .*|Original stack trace.*"
)
_PREFIXES = re.compile(r"^(?:\w+(?:Error|Exception): +|\{\{function_node \S+\}\} *|\(\d\) \w+: +)+")


def plain(text: str) -> str:
    """Text that stays text in a terminal: no escapes, no control characters."""
    return _CONTROLS.sub("", _ESCAPES.sub("", text))


def normalise(text: str, places: Mapping[str, str] | None = None) -> str:
    """`places` maps this machine's paths and names to what stands for them.

    >>> normalise("<Foo at 0x7f3a12bc45d0> in /data/env/x.py", {"/data/env/": ""})
    '<Foo at 0x…> in x.py'
    """
    text = plain(text)
    for place in sorted(places or (), key=len, reverse=True):
        text = text.replace(place, (places or {})[place])
    for pattern, replacement in _VARYING:
        text = pattern.sub(replacement, text)
    return text.strip()


@lru_cache(maxsize=4096)
def headline(message: str) -> str:
    """The line that says what went wrong.

    >>> headline("in user code:\\n\\n    ValueError: None values not supported.")
    'None values not supported.'
    """
    return next(iter(telling_lines(message)), "")


def telling_lines(message: str) -> list[str]:
    """Its first lines without those that only wrap them, unless it has no others."""
    lines = [_PREFIXES.sub("", line.strip()) for line in message.split("\n", 200)[:200]]
    filled = list(filter(None, lines))
    return [line for line in filled if not _WRAPPER.fullmatch(line)] or filled


def masked(text: str) -> str:
    """Without numbers and temporary paths, which tell no two failures apart."""
    return re.sub(r"/tmp/\S+|-?\d+(?:\.\d*)?(?:e[-+]?\d+)?", "#", " ".join(text.split()))


@lru_cache(maxsize=4096)
def holds(message: str, wording: str) -> bool:
    """Whether a normalised message holds the wording, however either is wrapped.

    >>> holds("got 3 inputs, not 12", "got … inputs"), holds("got 3 inputs, not 12", "not 1")
    (True, False)
    >>> holds("got 3.5", "got 3"), holds("got 3. Why?", "got 3")
    (False, True)
    """
    text, at = " ".join(message.split()), 0
    for is_gap, words in groupby(wording.split(), GAP.__eq__):
        if not is_gap:
            piece = " ".join(normalise(" ".join(words)).split())
            whole_number = r"(?!\.?\d)" if piece.rpartition(" ")[2].isdecimal() else ""
            if not (found := re.compile(re.escape(piece) + whole_number).search(text, at)):
                return False
            at = found.end()
    return True
