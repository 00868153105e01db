"""Changes within lines that let more statements go. They are guesses: a run decides."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from tfrepro.triage.syntax import defined_names, names_read, parse

_MAX_WIDTH = 100
_NEEDS_NO_BRACKETS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List)


@dataclass(frozen=True, order=True)
class Edit:
    """Offsets are in bytes, as Python's columns are."""

    start: int
    end: int
    text: bytes = b""


Rewrite = Sequence[Edit]


def rewritten(code: str, rewrites: Iterable[Rewrite]) -> str:
    """With each rewrite that touches no earlier one's text, and keeps the lines readable."""
    source = data = code.encode()
    edits: list[Edit] = []
    for rewrite in rewrites:
        joined = sorted([*edits, *rewrite])
        if all(first.end <= second.start for first, second in pairwise(joined)):
            changed = source
            for edit in reversed(joined):
                changed = changed[: edit.start] + edit.text + changed[edit.end :]
            if _too_wide(changed) <= _too_wide(source) and parse(changed.decode()):
                data, edits = changed, joined
    return data.decode()


def dropped_keywords(code: str) -> Iterator[Rewrite]:
    """Keyword arguments, such as `callbacks`, that keep a part of the script in use."""
    text = _Text(code)
    own = defined_names(text.tree)
    for call in (node for node in ast.walk(text.tree) if isinstance(node, ast.Call)):
        for before, each in pairwise([None, *call.args, *call.keywords]):
            if isinstance(each, ast.keyword) and names_read(each) & own:
                start, end = text.span(each)
                comma = re.compile(rb"\s*,?\s*").match(text.data, end)
                yield [
                    Edit(text.span(before)[1], end)
                    if before
                    else Edit(start, comma.end() if comma else end)
                ]


def folded_lines(code: str) -> Iterator[Rewrite]:
    """Statements that now fit on one line."""
    text = _Text(code)
    for node in ast.walk(text.tree):
        if isinstance(node, ast.Expr | ast.Assign | ast.Return) and node.lineno != node.end_lineno:
            yield [Edit(*text.span(node), ast.unparse(node).encode())]


def inlined_values(code: str) -> Iterator[Rewrite]:
    """Constants, and values that are used once, written where they are used."""
    text = _Text(code)
    for parent in ast.walk(text.tree):
        if not isinstance(parent, ast.Module | ast.FunctionDef):
            continue
        for node, following in pairwise(parent.body):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    uses = _uses(name, value, parent, following)
                    source = text.data[slice(*text.span(value))]
                    source = source if isinstance(value, _NEEDS_NO_BRACKETS) else b"(%s)" % source
                    if uses and node.lineno == node.end_lineno != following.lineno:
                        line = Edit(text.starts[node.lineno - 1], text.starts[node.lineno])
                        yield [line, *(Edit(*text.span(use), source) for use in uses)]


def _uses(name: str, value: ast.expr, scope: ast.AST, following: ast.stmt) -> list[ast.Name]:
    reads, writes = _mentions(name, scope)
    if writes == 1 and (len(reads) == 1 or isinstance(value, ast.Constant)):
        return reads
    # As in `data = data.batch(2)`.
    reads, writes = _mentions(name, following)
    return reads if len(reads) == 1 and (writes or isinstance(following, ast.Return)) else []


def _mentions(name: str, scope: ast.AST) -> tuple[list[ast.Name], int]:
    nodes = [node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id == name]
    reads = [node for node in nodes if isinstance(node.ctx, ast.Load)]
    return reads, len(nodes) - len(reads)


def _too_wide(data: bytes) -> int:
    return sum(len(line) > _MAX_WIDTH for line in data.split(b"\n"))


class _Text:
    def __init__(self, code: str) -> None:
        self.tree = parse(code) or ast.Module([], [])
        self.data = code.encode()
        self.starts = [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def span(self, node: ast.stmt | ast.expr | ast.keyword) -> tuple[int, int]:
        end = self.starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        return self.starts[node.lineno - 1] + node.col_offset, end
