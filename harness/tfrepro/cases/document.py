"""YAML in which every scalar is text and every value knows its line."""

import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from tfrepro.errors import InputError

Place = Sequence[str | int]

MAX_DEPTH = 20
MAX_VALUES = 50_000

_LONE_BREAK = re.compile("\r(?!\n)|[\x85\u2028\u2029]")


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.lined = _LONE_BREAK.sub("\n", text)
        """`text` at the same offsets, with every line that YAML sees ending in a line feed."""
        self._budget = MAX_VALUES
        try:
            self._check_depth()
            root = yaml.compose(text, yaml.CBaseLoader)
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from error
        except yaml.reader.ReaderError as error:
            line = len(text.encode()[: error.position + 1].splitlines())
            raise self._error(line, "holds a control character. Save it as UTF-8.") from error
        if not isinstance(root, yaml.MappingNode):
            raise self._error(1, "should be a mapping, with `title` and `checks`.")
        self.root = root
        self.data = self._plain(root, 0)

    @property
    def has_aliases(self) -> bool:
        events = yaml.parse(self.text, yaml.CBaseLoader)
        return any(isinstance(event, yaml.AliasEvent) for event in events)

    def error(self, place: Place, problem: str) -> InputError:
        """An error at the deepest part of `place` that the file has."""
        node: yaml.Node = self.root
        line, found = 1, []
        for part in place:
            if isinstance(node, yaml.MappingNode) and (pair := entry(node, str(part))):
                start, node = pair
            elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
                start = node = node.value[part]
            else:
                continue
            line = start.start_mark.line + 1
            found.append(str(part))
        return self._error(line, f"{'.'.join(found)}: {problem}" if found else problem)

    def _error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}:{line}: {problem.strip()}")

    def _check_depth(self) -> None:
        """Composing recurses in C, so deep nesting would crash it."""
        depth = 0
        for event in yaml.parse(self.text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise self._error(line, f"is nested more than {MAX_DEPTH} deep.")

    def _plain(self, node: yaml.Node, depth: int) -> object:
        self._budget -= 1
        if self._budget < 0 or depth > MAX_DEPTH:
            problem = f"has more than {MAX_VALUES} values, counting each use of an alias."
            raise self._error(node.start_mark.line + 1, problem)
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, depth + 1) for item in node.value]
        mapping: dict[str, object] = {}
        lines: dict[str, int] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(line, "a key should be a plain word.")
            if key.value != key.value.strip():
                raise self._error(line, f"the key {key.value!r} starts or ends with a space.")
            if key.value in lines:
                problem = f"the key {key.value!r} is repeated from line {lines[key.value]}."
                raise self._error(line, problem)
            lines[key.value] = line
            mapping[key.value] = self._plain(value, depth + 1)
        return mapping

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> InputError:
        line = error.problem_mark.line if error.problem_mark else 0
        lines = self.lined.split("\n")
        source = lines[min(line, len(lines) - 1)]
        indent = source[: len(source) - len(source.lstrip())]
        hint = ""
        if "\t" in indent:
            hint = "YAML is indented with spaces, and this line has a tab."
        elif source.startswith("```"):
            hint = "Remove the lines of the Markdown fence."
        elif "\xa0" in self.text:
            hint = "The file has no-break spaces, as from a web page: replace them with spaces."
        elif source.count(": ") > 1 or any(mark in source for mark in "`@[{'\""):
            hint = "Put text that holds ': ' or starts with a symbol in quotes."
        return self._error(line + 1, f"is not valid YAML: {error.problem}. {hint}")


def entry(mapping: yaml.MappingNode, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    """The nodes of a key and its value."""
    return next((pair for pair in mapping.value if pair[0].value == key), None)
