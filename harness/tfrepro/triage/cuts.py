"""The parts of a script that can be cut, and the script that a cut leaves.

Whole lines are removed, so what remains is written as its author wrote it.
"""

import ast
import io
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tfrepro.triage.syntax import defined_names, global_names, imports, names_read, parse

_Located = ast.stmt | ast.expr | ast.keyword
_WRAPPERS = (ast.For, ast.While, ast.If, ast.With, ast.Try)


@dataclass(eq=False)
class Part:
    """A statement, or an argument or item, that has its lines to itself."""

    node: ast.AST
    lines: range
    suite: "list[Part] | None"
    """It and its siblings, if they would leave a suite empty."""
    body: "list[Part]" = field(default_factory=list)


@dataclass(frozen=True)
class Cut:
    removed: frozenset[Part] = frozenset()
    unwrapped: frozenset[Part] = frozenset()
    """Loops, conditions and the like, of which only the body stays."""

    def __or__(self, other: "Cut") -> "Cut":
        return Cut(self.removed | other.removed, self.unwrapped | other.unwrapped)


class Source:
    def __init__(self, code: str) -> None:
        tree = parse(code)
        assert tree, "only a script that has run is shrunk"
        self._lines, self._in_strings = _without_comments(code)
        self._undefined = global_names(code)[1]
        self.parts: list[Part] = []
        self.top = self._statements(tree.body, is_suite=False)
        self.wrappers = [p for p in self.parts if isinstance(p.node, _WRAPPERS) and p.body]
        self._innermost = {number: part for part in self.parts for number in part.lines}

    @property
    def preamble(self) -> list[Part]:
        """All but imports, before TensorFlow's."""
        for at, part in enumerate(self.top):
            if any(path.partition(".")[0] == "tensorflow" for path, _ in imports(part.node)):
                return [each for each in self.top[:at] if not any(imports(each.node))]
        return []

    def gone(self, cut: Cut) -> set[int]:
        gone = {number for part in cut.removed for number in part.lines}
        for part in cut.unwrapped:
            gone.update(
                set(part.lines) - set(range(part.body[0].lines[0], part.body[-1].lines.stop))
            )
        return gone

    def text(self, cut: Cut) -> str:
        return _text(self._render(cut))

    def _render(self, cut: Cut) -> dict[int, str]:
        """The remaining lines, by their first numbers."""
        gone = self.gone(cut)
        lines = {n: line for n, line in enumerate(self._lines, 1) if line is not None}
        kept = {number: line for number, line in lines.items() if number not in gone}
        hidden = self.gone(Cut(unwrapped=cut.unwrapped))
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
        return {n: kept[n] for n in sorted(kept) if kept[n].strip() or n in self._in_strings}

    def closed(self, cut: Cut) -> Cut | None:
        """With all that needs a name which the cut takes away. None if that is no script."""
        while tree := parse(text := _text(lines := self._render(cut))):
            lost, numbers = global_names(text)[1] - self._undefined, list(lines)
            users = {
                self._innermost.get(numbers[node.lineno - 1]) for node in _free_uses(tree, lost)
            }
            if not lost:
                return cut
            if None in users or users <= cut.removed:
                return None
            cut |= removing([part for part in users if part])
        return None

    def unused(self, cut: Cut) -> Cut:
        """Definitions that nothing reads, and those that only they read."""
        found = Cut()
        while tree := parse(self.text(cut | found)):
            read, gone = names_read(tree), self.gone(cut | found)
            idle = [
                part
                for part in self.parts
                if part.lines[0] not in gone and (names := _defined_by(part, part in self.top))
                if names.isdisjoint(read)
            ]
            if not idle:
                break
            found |= removing(idle)
        return found

    def _statements(self, nodes: list[ast.stmt], *, is_suite: bool) -> list[Part]:
        parts: list[Part] = []
        if not nodes or not self._starts_line(nodes[0]):
            return parts
        # An `elif` can go without leaving a `pass`, and cannot be unwrapped.
        is_elif = self._line(nodes[0].lineno).split(maxsplit=1)[0].partition("(")[0] == "elif"
        for node in nodes:
            if not self._starts_line(node):
                # Statements with a semicolon between them stay or go together.
                parts[-1].lines = range(parts[-1].lines[0], _lines_of(node).stop)
                continue
            parts.append(Part(node, _lines_of(node), parts if is_suite and not is_elif else None))
            self.parts.append(parts[-1])
            body = self._descend(node)
            parts[-1].body = [] if is_elif else body
        return parts

    def _descend(self, node: ast.AST) -> list[Part]:
        """Finds the parts within it, and returns those of its body."""
        body: list[Part] = []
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
                if is_item and isinstance(child, ast.expr | ast.keyword) and self._is_alone(child):
                    self.parts.append(Part(child, _lines_of(child), None))
                self._descend(child)
        return body

    def _starts_line(self, node: _Located) -> bool:
        return not self._line(node.lineno).encode()[: node.col_offset].strip()

    def _is_alone(self, node: _Located) -> bool:
        after = self._line(node.end_lineno or 0).encode()[node.end_col_offset :]
        return self._starts_line(node) and not after.strip(b" \t,")

    def _line(self, number: int) -> str:
        return self._lines[number - 1] or ""


def _lines_of(node: _Located) -> range:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or 0) + 1)


def removing(parts: Sequence[Part]) -> Cut:
    return Cut(frozenset(parts))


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
        arguments = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        names = names - arguments - defined_names(node)
    for child in ast.iter_child_nodes(node) if names else ():
        yield from _free_uses(child, names)


def _defined_by(part: Part, is_top: bool) -> set[str]:
    match part.node:
        case ast.Import() | ast.ImportFrom():
            return {name for _, name in imports(part.node)} - {"*"}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if is_top:
            return {name}
        case ast.Assign(value=ast.Call(func=ast.Attribute(value=ast.Name()))):
            # As in `history = model.fit(...)`, it is often there for its effect.
            return set()
        case ast.Assign(targets=[ast.Name(id=name)]):
            return {name}
    return set()
