"""From one block to the Python in it, with a note of all that was left out."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from tfrepro.judge.messages import plain
from tfrepro.triage.reading.forms import Block
from tfrepro.triage.reading.lines import (
    Kind,
    bare,
    classify,
    indentation,
    is_printed_value,
    is_prose,
)
from tfrepro.triage.reading.one_liners import one_liners
from tfrepro.triage.reading.transcripts import without_prompts
from tfrepro.triage.syntax import global_names, imports, parse, syntax_error

_SHELL_CELL = re.compile(r"%%(?!(?:time|timeit|capture|prun|python3?)\b)")
_WRITE_FILE = re.compile(r"%%(?:writefile|file) +(?:-a +)?(\S+)")
_TIMED = re.compile(r"(\s*+)%(?:time|timeit)(?>(?: +-\w ?\d*+)*) +")
_IMPORTS_TENSORFLOW = re.compile(r"^(?:import|from) +(?:tensorflow|keras|tf_keras)\b", re.M)
_DEFINITION = re.compile(r"^(?:def|class) +(\w+)|^(\w++) *+=", re.M)
_FILE_NAME = re.compile(r"\b(\w++\.py)\b")
# Web pages put these where the reporter typed a space, or nothing.
_INVISIBLE = str.maketrans({"\xa0": " ", "\u200b": None, "\ufeff": None})
_ACTIONS = (ast.Call, ast.Import, ast.ImportFrom, ast.Assign, ast.FunctionDef, ast.ClassDef)
_CHECKS = (ast.Raise, ast.Assert, ast.While)

_Line = tuple[Kind, str]


@dataclass(frozen=True, eq=False)
class Snippet:
    code: str
    block: Block
    dropped: tuple[str, ...] = ()
    commented: tuple[str, ...] = ()
    """Lines of text or of printed values, which are now comments."""

    @cached_property
    def tree(self) -> ast.Module | None:
        return parse(self.code)

    @cached_property
    def imports(self) -> list[tuple[str, str]]:
        return list(imports(self.tree)) if self.tree else []

    @property
    def imports_tensorflow(self) -> bool:
        return bool(_IMPORTS_TENSORFLOW.search(self.code))

    @cached_property
    def names(self) -> tuple[set[str], set[str]]:
        """Those that it binds, and those that it needs. A guess, if it is not valid."""
        if self.tree:
            return global_names(self.code)
        binds = {first or second for first, second in _DEFINITION.findall(self.code)}
        words = () if self.imports_tensorflow else re.findall(r"(?<![.\w])\w+", self.code)
        return binds, set(words) - binds

    @property
    def file_name(self) -> str:
        """What its first comment or the text above it calls it."""
        first = self.code.partition("\n")[0]
        names = _FILE_NAME.findall(f"{self.block.lead} {first if first.startswith('#') else ''}")
        return names[-1] if names else ""

    @property
    def problem(self) -> str:
        if (error := syntax_error(self.code)) is None:
            return ""
        lines = self.code.split("\n")
        number = min(error.lineno or 0, len(lines))
        place = f" at its line {number}, `{lines[number - 1].strip()[:80]}`" if number else ""
        if isinstance(error, IndentationError) and "expected an indented" in error.msg:
            return (
                f"the code has lost its indentation{place}. That cannot be guessed: restore it,"
                " or ask the reporter to paste the code between ``` lines."
            )
        kind = "uneven indentation" if isinstance(error, IndentationError) else "a syntax error"
        return (
            f"the script itself has {kind}{place} ({type(error).__name__}: {error.msg})."
            " That says nothing about TensorFlow."
        )


@dataclass
class Contents:
    """All that the blocks of one report hold."""

    snippets: list[Snippet] = field(default_factory=list)
    one_liners: list[Snippet] = field(default_factory=list)
    shell: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    def add(self, block: Block, *, only_code: bool = False) -> None:
        """With `only_code`, as for a file or a notebook's cell, nothing is taken for text."""
        text = "\n".join(block.lines).strip("\n")
        is_valid = block.fenced and parse(text) is not None
        if only_code and is_valid:
            self.snippets.append(Snippet(text, block))
            return
        if written := _WRITE_FILE.match(text):
            self.files[written[1]] = text.partition("\n")[2] + "\n"
            return
        # `python <<EOF` is valid Python too.
        if not is_valid or text.startswith("python"):
            rest = self._take_one_liners(block, text)
            # In a cell, a command may be all that a suite holds.
            text = text if only_code else rest
        if _SHELL_CELL.match(text):
            self.shell += text.split("\n")
            return
        lines = text.split("\n")
        if not is_valid:
            text = text if only_code else plain(text)
            lines = textwrap.dedent(text.translate(_INVISIBLE)).split("\n")
            lines = [_untimed(line) for line in without_prompts(lines)]
        kinds = classify(lines, fenced=block.fenced, only_code=only_code or is_valid)
        classified = list(zip(kinds, lines, strict=True))
        self.shell += [line.strip() for kind, line in classified if kind is Kind.SHELL]
        runs = [(block, classified)] if block.fenced else _runs(block, classified)
        for own, run in runs:
            snippet = _snippet(own, run)
            if only_code or _is_worth_keeping(snippet, run):
                self.snippets.append(snippet)

    def _take_one_liners(self, block: Block, text: str) -> str:
        """Returns the text without them."""
        kept, at = [], 0
        for found in one_liners(text):
            self.one_liners.append(Snippet(found.code, block))
            self.shell.append(found.setup)
            kept.append(text[at : found.lines.start])
            at = found.lines.stop
        return "".join([*kept, text[at:]])


def _untimed(line: str) -> str:
    timed = _TIMED.match(line)
    return timed[1] + line[timed.end() :] if timed else line


def _runs(block: Block, lines: Sequence[_Line]) -> Iterator[tuple[Block, list[_Line]]]:
    """The stretches of code within text, without the headings that look like comments."""
    lead = ""
    for is_text, group in groupby(lines, lambda line: line[0] in (Kind.TEXT, Kind.LOG)):
        run = list(group)
        if is_text:
            lead = run[-1][1]
        elif code := [n for n, (kind, _) in enumerate(run) if kind is Kind.CODE]:
            yield replace(block, lead=lead), run[code[0] : code[-1] + 1]


def _snippet(block: Block, lines: Sequence[_Line]) -> Snippet:
    code = [number for number, (kind, _) in enumerate(lines) if kind is Kind.CODE] or [0]
    margin = indentation(lines[code[0]][1])
    kept, dropped, commented = [], [], []
    opens_suite = False
    for number, (kind, line) in enumerate(lines):
        text = line.strip()
        if kind is Kind.TEXT:
            is_outside = number < code[0] or (number > code[-1] and is_prose(text))
            if is_outside and not is_printed_value(text):
                dropped.append(text)
            else:
                commented.append(text)
                kept.append(f"# {text}")
        elif kind is Kind.SHELL:
            # It may be all that a suite holds.
            in_suite = indentation(line) > margin and opens_suite
            kept.append(f"{line[margin : indentation(line)]}{'pass  ' * in_suite}# {text}")
        elif kind is not Kind.LOG:
            kept.append(line[min(margin, indentation(line)) :])
        if kind in (Kind.CODE, Kind.SHELL):
            opens_suite = kind is Kind.CODE and bare(line).rstrip().endswith(":")
    return Snippet("\n".join(kept).strip("\n").rstrip(), block, tuple(dropped), tuple(commented))


def _is_worth_keeping(snippet: Snippet, lines: Sequence[_Line]) -> bool:
    """Logs, tables and sentences have lines that look like code by chance."""
    code = sum(kind is Kind.CODE for kind, _ in lines)
    text = sum(kind is Kind.TEXT for kind, _ in lines)
    if snippet.imports_tensorflow:
        return True
    if code < (1 if snippet.block.fenced else 2):
        return False
    if snippet.tree is None:
        return code > text
    return any(isinstance(node, _ACTIONS + _CHECKS) for node in ast.walk(snippet.tree))
