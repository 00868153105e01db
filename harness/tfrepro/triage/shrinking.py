"""Making a script smaller while it stays interesting. Pure: the test is handed in.

Whole lines are removed, so what remains is written as its author wrote it.
"""

import ast
import io
import tokenize
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tfrepro.triage.syntax import global_names, imports, names_read, parse

Test = Callable[[Sequence[str]], Sequence[bool]]
"""Whether each script is still interesting. They may be tried at once."""

_WRAPPERS = (ast.For, ast.While, ast.If, ast.With, ast.Try)


@dataclass(eq=False)
class _Part:
    """A statement, or an argument or item, that has its lines to itself."""

    node: ast.AST
    lines: range
    suite: "list[_Part] | None"
    """It and its siblings, if they would leave a suite empty."""
    body: "list[_Part]" = field(default_factory=list)


@dataclass(frozen=True)
class _Cut:
    removed: frozenset[_Part] = frozenset()
    unwrapped: frozenset[_Part] = frozenset()
    """Loops, conditions and the like, of which only the body stays."""

    def __or__(self, other: "_Cut") -> "_Cut":
        return _Cut(self.removed | other.removed, self.unwrapped | other.unwrapped)


def shrink(code: str, test: Test, *, needed_line: int | None = None, at_once: int = 1) -> str:
    """A script from which no single part can go. `code` itself must be interesting.

    >>> code = "a = 1\\nb = 2\\nfor _ in 'xy':\\n    print(b)\\n"
    >>> shrink(code, lambda scripts: ["print" in each for each in scripts])
    'b = 2\\nprint(b)\\n'
    """
    return _Shrinker(code, test, needed_line, at_once).run()


class _Shrinker:
    def __init__(self, code: str, test: Test, needed_line: int | None, at_once: int) -> None:
        self._best = code
        self._source = _Source(code)
        self._test = test
        self._needed = needed_line
        self._at_once = at_once
        self._cut = _Cut()
        self._known: dict[str, bool] = {}

    def run(self) -> str:
        source = self._source
        # Cheap guesses first: no comments; no preamble, which keeps a script off the warm path;
        # nothing after the failure; nothing that is never used.
        self._try([_Cut()])
        self._try([_without(source.preamble)])
        self._try([_without([p for p in source.top if self._needed and p.lines[0] > self._needed])])
        self._try([source.unused(self._cut)])
        while True:
            before = self._cut
            largest_first = sorted(source.parts, key=lambda p: (-len(p.lines), -p.lines[0]))
            self._try([_without([part]) for part in largest_first], tidy=True)
            self._try([_without([part]) for part in largest_first])
            self._try([_Cut(unwrapped=frozenset([part])) for part in source.wrappers])
            if self._cut == before:
                return self._best

    def _try(self, steps: list[_Cut], *, tidy: bool = False) -> None:
        """With `tidy`, what a step leaves unused goes with it."""
        waiting = steps[::-1]
        while waiting:
            batch: dict[str, _Cut] = {}
            while waiting and len(batch) < self._at_once:
                step = waiting.pop()
                cut = self._source.closed(self._cut | step)
                if tidy and cut and cut != self._cut:
                    cut = self._source.closed(cut | self._source.unused(cut))
                if cut and (text := self._worth_trying(cut)):
                    batch.setdefault(text, cut)
            unknown = [text for text in batch if text not in self._known]
            self._known.update(zip(unknown, self._test(unknown) if unknown else (), strict=True))
            if good := sorted((text for text in batch if self._known[text]), key=len):
                self._best, self._cut = good[0], batch[good[0]]
                others = [batch[text] for text in good[1:]]
                # Steps that each work mostly work together. If so, the single ones fall away.
                waiting += others
                if len(others) > 1:
                    together = _Cut()
                    for cut in others:
                        together |= cut
                    waiting.append(together)

    def _worth_trying(self, cut: _Cut) -> str:
        lines = self._source.render(cut)
        text = _text(lines)
        keeps_failure = self._needed is None or self._needed not in self._source.gone(cut)
        is_new = text != self._best and self._known.get(text, True)
        return text if keeps_failure and is_new and text.strip() else ""


class _Source:
    def __init__(self, code: str) -> None:
        tree = parse(code)
        assert tree, "only a script that has run is shrunk"
        self._lines, self._in_strings = _without_comments(code)
        self._undefined = global_names(code)[1]
        self.parts: list[_Part] = []
        self.top = self._statements(tree.body, is_suite=False)
        self.wrappers = [p for p in self.parts if isinstance(p.node, _WRAPPERS) and p.body]
        self._innermost = {number: part for part in self.parts for number in part.lines}

    @property
    def preamble(self) -> list[_Part]:
        """All but imports, before TensorFlow's."""
        for at, part in enumerate(self.top):
            if any(path.partition(".")[0] == "tensorflow" for path, _ in imports(part.node)):
                return [each for each in self.top[:at] if not any(imports(each.node))]
        return []

    def gone(self, cut: _Cut) -> set[int]:
        gone = {number for part in cut.removed for number in part.lines}
        for part in cut.unwrapped:
            gone.update(
                set(part.lines) - set(range(part.body[0].lines[0], part.body[-1].lines.stop))
            )
        return gone

    def render(self, cut: _Cut) -> dict[int, str]:
        """The remaining lines, by their first numbers."""
        gone = self.gone(cut)
        lines = {n: line for n, line in enumerate(self._lines, 1) if line is not None}
        kept = {number: line for number, line in lines.items() if number not in gone}
        hidden = self.gone(_Cut(unwrapped=cut.unwrapped))
        for part in cut.removed:
            first = part.lines[0]
            if part.suite and part is part.suite[0] and cut.removed.issuperset(part.suite):
                outer = (p for p in cut.removed if p is not part and first in p.lines)
                if first not in hidden and not any(outer):
                    kept[first] = lines[first][: _margin(lines[first])] + "pass"
        for part in cut.unwrapped:
            shift = _margin(lines[part.body[0].lines[0]]) - _margin(lines[part.lines[0]])
            for number in kept.keys() & set(part.lines) - self._in_strings:
                kept[number] = kept[number][min(shift, _margin(kept[number])) :]
        result: dict[int, str] = {}
        previous = ""
        for number in sorted(kept):
            line = kept[number]
            follows_code = previous.strip() and not previous.endswith(":")
            if line.strip() or number in self._in_strings or follows_code:
                result[number] = previous = line
        return result

    def closed(self, cut: _Cut) -> _Cut | None:
        """With all that needs a name which the cut takes away. None if that is no script."""
        while tree := parse(text := _text(lines := self.render(cut))):
            lost, numbers = global_names(text)[1] - self._undefined, list(lines)
            users = {
                self._innermost.get(numbers[node.lineno - 1]) for node in _free_uses(tree, lost)
            }
            if not lost:
                return cut
            if None in users or users <= cut.removed:
                return None
            cut |= _without([part for part in users if part])
        return None

    def unused(self, cut: _Cut) -> _Cut:
        """Definitions that nothing reads, and those that only they read."""
        found = _Cut()
        while tree := parse(_text(self.render(cut | found))):
            read, gone = names_read(tree), self.gone(cut | found)
            idle = [
                part
                for part in self.parts
                if part.lines[0] not in gone and (names := _defined_by(part, part in self.top))
                if names.isdisjoint(read)
            ]
            if not idle:
                break
            found |= _without(idle)
        return found

    def _statements(self, nodes: list[ast.stmt], *, is_suite: bool) -> list[_Part]:
        parts: list[_Part] = []
        owned = [node for node in nodes if self._own_lines(node)]
        # An `elif` can go without leaving a `pass`.
        is_elif = bool(owned) and self._line(owned[0].lineno).lstrip().startswith("elif")
        is_whole = len(owned) == len(nodes)
        for node in owned:
            part = _Part(
                node,
                self._own_lines(node),
                parts if is_suite and is_whole and not is_elif else None,
            )
            parts.append(part)
            self.parts.append(part)
            body = self._descend(node)
            part.body = [] if is_elif else body
        return parts if is_whole or not is_suite else []

    def _descend(self, node: ast.AST) -> list[_Part]:
        """Finds the parts within it, and returns those of its body."""
        body: list[_Part] = []
        for name, value in ast.iter_fields(node):
            children = [
                c for c in (value if isinstance(value, list) else [value]) if isinstance(c, ast.AST)
            ]
            if children and isinstance(children[0], ast.stmt):
                parts = self._statements(value, is_suite=True)
                body = parts if name == "body" else body
                continue
            for child in children:
                is_item = name in ("args", "keywords", "elts") and isinstance(value, list)
                if is_item and isinstance(child, ast.expr | ast.keyword) and self._own_lines(child):
                    self.parts.append(_Part(child, self._own_lines(child), None))
                self._descend(child)
        return body

    def _own_lines(self, node: ast.stmt | ast.expr | ast.keyword) -> range:
        """Empty if it shares a line."""
        last = node.end_lineno or 0
        before = self._line(node.lineno).encode()[: node.col_offset]
        after = self._line(last).encode()[node.end_col_offset :]
        if before.strip() or after.strip(b" \t,;"):
            return range(0)
        decorators = getattr(node, "decorator_list", [])
        return range(min([node.lineno, *(each.lineno for each in decorators)]), last + 1)

    def _line(self, number: int) -> str:
        return self._lines[number - 1] or ""


def _without(parts: Sequence[_Part]) -> _Cut:
    return _Cut(frozenset(parts))


def _text(lines: dict[int, str]) -> str:
    return "\n".join(lines.values()).rstrip() + "\n"


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _without_comments(code: str) -> tuple[list[str | None], set[int]]:
    """The lines, with None for one that is only a comment, and those that continue a string."""
    lines: list[str | None] = [*code.split("\n")]
    in_strings: set[int] = set()
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        (first, column), last = token.start, token.end[0]
        if token.type == tokenize.COMMENT:
            lines[first - 1] = (lines[first - 1] or "")[:column].rstrip() or None
        in_strings.update(range(first + 1, last + 1))
    return lines, in_strings


def _free_uses(node: ast.AST, names: set[str]) -> Iterator[ast.Name]:
    """Where those globals are read: not within a function that has its own of that name."""
    if isinstance(node, ast.Name) and node.id in names:
        yield node
    elif isinstance(node, ast.FunctionDef | ast.Lambda):
        inner = list(ast.walk(node))
        own = {each.arg for each in inner if isinstance(each, ast.arg)}
        own |= {n.id for n in inner if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        names = names - own
    for child in ast.iter_child_nodes(node) if names else ():
        yield from _free_uses(child, names)


def _defined_by(part: _Part, is_top: bool) -> set[str]:
    match part.node:
        case ast.Import() | ast.ImportFrom():
            return {name for _, name in imports(part.node)} - {"*"}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if is_top:
            return {name}
        case ast.Assign(targets=[ast.Name(id=name)]):
            return {name}
    return set()
