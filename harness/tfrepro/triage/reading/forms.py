"""Splitting a report's Markdown into blocks.

A Markdown parser would not do: reports nest fences, leave them open, put code on the opening line
and paste it bare, where a comment reads as a heading.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

_CODE_HEADINGS = r"(?:standalone )?code to reproduce the issue|2\. code"
_HEADINGS = re.compile(
    rf"(?:(?P<code>{_CODE_HEADINGS})|relevant log output|other info ?/ ?logs|source code ?/ ?logs"
    r"|system information|(?:describe the )?(?:current|expected) behaviou?r|describe the problem"
    r"|failure after conversion|(?:tensorflow|keras|python) version|contributing)"
)
_NUMBER = re.compile(r"\d\. ?")
_FENCE = re.compile(r"(?:\s*+(`{3,}+)| {0,3}(~{3,}+))(.*)")
_LABEL = re.compile(r"\s*+(?:[\w+#.-]*+|python ?3|\{.*\})\s*+", re.I)
_QUOTE = re.compile(r" {0,3}>(?!>>) ?")
_WRAPPING = re.compile(r"</?details[^<>]{0,40}>|<summary>.{0,200}?</summary>|_No response_")
_PRE = re.compile(r"<pre[^<>]{0,200}>(?:<code[^<>]{0,200}>)?|(?:</code>)?</pre>")


@dataclass(frozen=True)
class Block:
    lines: tuple[str, ...]
    fenced: bool
    in_code_field: bool = False
    lead: str = ""
    """The line of text that introduces it."""


def blocks_of(text: str) -> list[Block]:
    """Fenced blocks and the text between them, in order."""
    blocks = []
    for in_code_field, lines in _sections(text.split("\n")):
        lead = ""
        for fenced, own in _split_at_fences(lines):
            if filled := [line for line in own if line.strip()]:
                blocks.append(Block(tuple(own), fenced, in_code_field, lead))
                lead = "" if fenced else filled[-1]
    return blocks


def _sections(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """A form's heading ends whatever fence the reporter left open."""
    in_code_field, start = False, 0
    for number, line in enumerate(lines):
        if heading := _form_heading(line):
            yield in_code_field, lines[start:number]
            in_code_field, start = bool(heading["code"]), number
    yield in_code_field, lines[start:]


def _form_heading(line: str) -> re.Match[str] | None:
    text = line.strip().lower()
    # One # is a comment, and a bare line ending in a colon may be a field of a bullet list.
    if len(text) > 200 or text.startswith("# "):
        return None
    if text.startswith("**"):
        text = text[2:].partition("**")[0]
    text = text.strip("#* ").rstrip(".:?* ")
    return _HEADINGS.fullmatch(text) or _HEADINGS.fullmatch(_NUMBER.sub("", text, count=1))


def _split_at_fences(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    opener, quoted = "", False
    held: list[str] = []
    for number, line in enumerate(lines):
        if not opener:
            quoted = bool(_QUOTE.match(line))
            line = _WRAPPING.sub("", line)
        if quoted and (quote := _QUOTE.match(line)):
            line = line[quote.end() :]
        if not opener:
            opener, line = _opening(line, lines[number + 1 : number + 2])
            if opener:
                yield False, held
                held = []
        elif (fence := _FENCE.match(line)) and (fence[1] or fence[2]).startswith(opener):
            yield True, held
            # A closing fence has no label, so this is the reporter's own within the form's.
            opener = opener if fence[3].strip() and _LABEL.fullmatch(fence[3]) else ""
            held = []
            continue
        closes = bool(opener) and _closes(opener, line)
        if opener == "<pre>":
            line = html.unescape(_PRE.sub("", line))
        elif closes:
            line = line.rstrip().rstrip(opener[0])
        held.append(line)
        if closes:
            yield True, held
            opener, held = "", []
    yield bool(opener), held


def _opening(line: str, following: list[str]) -> tuple[str, str]:
    """What the line opens, if anything, and the rest of it."""
    if fence := _FENCE.match(line):
        return fence[1] or fence[2], "" if _LABEL.fullmatch(fence[3]) else fence[3].lstrip()
    text = line.lstrip()
    if text.startswith("<pre"):
        return "<pre>", text
    if text.startswith("`") and text.count("`") == 1 and following:
        return "`", text[1:].lstrip()
    return "", line


def _closes(opener: str, line: str) -> bool:
    if opener == "<pre>":
        return "</pre>" in line
    # Python marks a traceback's lines with tildes, and a comment may end in `code`.
    unpaired = opener != "`" or line.count("`") % 2 == 1
    return opener[0] == "`" and unpaired and line.rstrip().endswith(opener)
