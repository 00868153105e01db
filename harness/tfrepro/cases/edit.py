"""Replacing one check's `expect` in the text of `case.yaml`, and no other byte."""

import json
import re
from collections.abc import Mapping, Sequence

import yaml

from tfrepro.cases.document import Document, entry

Entry = str | Mapping[str, str | Sequence[str]]
"""A SPEC alone, or the keys of one entry."""
Entries = Mapping[str, Sequence[Entry]]
"""For each verdict."""

_COMMENT = re.compile(r"(?:^|\s)(#.*)")


def with_expect(document: Document, check: str, entries: Entries) -> str:
    """The text with this `expect`. Comments within the old one stay, each by its verdict."""
    text = document.lined
    mapping = _value(_value(document.root, "checks"), check)
    old = entry(mapping, "expect")
    if mapping.flow_style:
        return _replaced(document, *_in_flow(text, mapping, old, entries))
    column = mapping.value[0][0].start_mark.column
    check_key = entry(_value(document.root, "checks"), check)
    step = " " * (column - check_key[0].start_mark.column if check_key else 2)
    indent = " " * column
    if old is None:
        start = end = _line_end(text, _content_end(mapping))
        comments: dict[str, list[str]] = {}
    else:
        start = text.rfind("\n", 0, old[0].start_mark.index) + 1
        end = _line_end(text, _content_end(old[1]))
        comments = _comments(text, start, end, old[1])
    own = comments.pop("", [])
    orphans = [c for verdict, kept in comments.items() if not entries.get(verdict) for c in kept]
    lines = [indent + comment for comment in orphans]
    if any(entries.values()):
        lines += _commented(indent, "expect:", own)
    else:
        lines += [indent + comment for comment in own]
    for verdict, items in entries.items():
        if len(items) == 1:
            head, rest = f"{verdict}: {_entry(items[0], in_flow=False)}", []
        else:
            head, rest = f"{verdict}:", [f"- {_entry(item, in_flow=False)}" for item in items]
        if items:
            lines += _commented(indent + step, head, comments.get(verdict, []))
            lines += [indent + step * 2 + line for line in rest]
    if text[start - 1] != "\n":
        lines.insert(0, "")
    return _replaced(document, start, end, "".join(f"{line}\n" for line in lines))


def scalar(text: str, in_flow: bool = True) -> str:
    """As YAML: plain where that is safe, else quoted."""
    inner = r"[\w .+/'()=<>@…-]" if in_flow else r"[\w .,+/'()=<>@…-]"
    is_plain = re.fullmatch(rf"(?!\.\.\.)[\w.]{inner}*(?<! )", text)
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def flow_mapping(values: Mapping[str, str | Sequence[str]]) -> str:
    def value(item: str | Sequence[str]) -> str:
        return scalar(item) if isinstance(item, str) else f"[{', '.join(map(scalar, item))}]"

    return "{" + ", ".join(f"{key}: {value(item)}" for key, item in values.items()) + "}"


def _replaced(document: Document, start: int, end: int, new: str) -> str:
    """The new lines end as the file's first one does."""
    text = document.text
    newline = re.search(r"\r\n?|\n", text)
    return text[:start] + new.replace("\n", newline[0] if newline else "\n") + text[end:]


def _entry(item: Entry, in_flow: bool) -> str:
    return scalar(item, in_flow) if isinstance(item, str) else flow_mapping(item)


def _in_flow(
    text: str, mapping: yaml.MappingNode, old: tuple[yaml.Node, yaml.Node] | None, entries: Entries
) -> tuple[int, int, str]:
    """Where the text changes, and to what."""
    verdicts = []
    for verdict, items in entries.items():
        if listed := ", ".join(_entry(item, in_flow=True) for item in items):
            verdicts.append(f"{verdict}: {listed if len(items) == 1 else f'[{listed}]'}")
    new = "{" + ", ".join(verdicts) + "}"
    if old is None:
        end = mapping.value[-1][1].end_mark.index
        return end, end, f", expect: {new}"
    start, end = old[1].start_mark.index, old[1].end_mark.index
    comments = [c for kept in _comments(text, start, end, old[1]).values() for c in kept]
    margin = "\n" + " " * (mapping.start_mark.column + 1)
    return start, end, new + "".join(f"  {c}{margin}" for c in comments)


def _commented(indent: str, line: str, comments: list[str]) -> list[str]:
    """The last comment ends the line; the others stand above it."""
    above = [indent + comment for comment in comments[:-1]]
    return [*above, indent + "  ".join([line, *comments[-1:]])]


def _comments(text: str, start: int, end: int, expect: yaml.Node) -> dict[str, list[str]]:
    """By the verdict that each stands beside, within or above; "" for those of `expect` itself."""
    chars = list(text[start:end])
    for node in _scalars(expect):
        # A # within a value is no comment.
        for index in range(max(node.start_mark.index, start), min(node.end_mark.index, end)):
            chars[index - start] = chars[index - start].replace("#", "x")
    pairs = expect.value if isinstance(expect, yaml.MappingNode) else []
    ends = [(_line_end(text, _content_end(value)), key.value) for key, value in pairs]
    found: dict[str, list[str]] = {}
    offset = start
    for number, line in enumerate("".join(chars).split("\n")):
        if match := _COMMENT.search(line):
            owners = (verdict for line_end, verdict in ends if number and offset < line_end)
            found.setdefault(next(owners, ""), []).append(match[1].rstrip())
        offset += len(line) + 1
    return found


def _scalars(node: yaml.Node) -> list[yaml.Node]:
    return (
        [node]
        if isinstance(node, yaml.ScalarNode)
        else [found for child in _children(node) for found in _scalars(child)]
    )


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [each for pair in node.value for each in pair]
    return list(node.value)


def _content_end(node: yaml.Node) -> int:
    """A block's own end mark lies past the comments that belong to what follows it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return max(map(_content_end, _children(node)))
    return int(node.end_mark.index)


def _line_end(text: str, index: int) -> int:
    return text.find("\n", index - 1) + 1 or len(text)


def _value(mapping: yaml.MappingNode, key: str) -> yaml.MappingNode:
    pair = entry(mapping, key)
    assert pair is not None and isinstance(pair[1], yaml.MappingNode), "the case has been loaded"
    return pair[1]
