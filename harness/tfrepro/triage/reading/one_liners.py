"""Scripts that a report gives on a command line: `python -c "..."`, or a here-document."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from tfrepro.triage.syntax import parse

_MAX_LENGTH = 20_000
_MAX_PREFIX = 300
_COMMAND = re.compile(
    r"\bpython[\d.]{0,6}(?:\.exe)?(?: +-(?:[WX] ?[\w:=.]++|[A-Zabd-z]{1,4}\b)){0,5}"
    r"(?: +-[A-Za-z]{0,3}c\s{0,20}(?:\\\n\s{0,20})?"
    r"""(?P<quoted>(?>(?:"(?>(?:[^"\\]|\\[\s\S])*)"|'[^']*+'|\\')+))"""
    r"""|(?: +-)? *<<-? ?['"]?(?P<end>\w++)['"]? *\n)"""
)
# As in os.system("python -c '...'"), where the command is a part of some script.
_OPENS_A_STRING = re.compile(r"""(?:[(\[,]| =) ?[rbf]?["']""")
_PREPARES = re.compile(r"\w=\S|\bpip3? ")
# Issue forms ask for these, so they stand in most reports and are no part of the bug.
_ASKS_FOR_FACTS = re.compile(
    r"print\((?:[^()]|\(\)){0,200}?(?:VERSION|__version__|sys\.version|sysconfig|is_built_with"
    r"|is_gpu_available|gpu_device_name|list_(?:physical|local)_devices)"
)


@dataclass(frozen=True)
class OneLiner:
    code: str
    setup: str
    """What the shell was to do first: install a package, or set a variable."""
    lines: slice
    """Of the text, from the start of its first line to the end of its last."""


def one_liners(text: str) -> Iterator[OneLiner]:
    """Those that Python accepts, with a statement to a line.

    >>> [each.code for each in one_liners("$ python3 -c 'import keras; keras.Input(())'")]
    ['import keras\\nkeras.Input(())']
    """
    at = 0
    while command := _COMMAND.search(text, at):
        prefix = text[max(0, command.start() - _MAX_PREFIX) : command.start()].rpartition("\n")[2]
        at = command.end()
        if command["quoted"]:
            code = _unquoted(command["quoted"])
        elif end := re.compile(rf"^\s?{command['end']} *$", re.M).search(text, at):
            code, at = text[at : end.start()], end.end()
        else:
            return
        code = _split_at_semicolons(textwrap.dedent(code).strip())
        if code and not _OPENS_A_STRING.search(prefix) and not _only_asks_for_facts(code):
            setup = prefix.strip() if _PREPARES.search(prefix) else ""
            rest = text[at : at + _MAX_PREFIX].partition("\n")[0]
            yield OneLiner(code, setup, slice(command.start() - len(prefix), at + len(rest)))


def _unquoted(word: str) -> str:
    return "".join(shlex.split(word)) if len(word) <= _MAX_LENGTH else ""


def _split_at_semicolons(code: str) -> str:
    """Empty for what is not Python."""
    tree = parse(code)
    if tree is None or not tree.body:
        return ""
    if "\n" in code:
        return code
    line = code.encode()
    return "\n".join(line[node.col_offset : node.end_col_offset].decode() for node in tree.body)


def _only_asks_for_facts(code: str) -> bool:
    actions = [line for line in code.split("\n") if not line.startswith(("import ", "from "))]
    return bool(actions) and all(map(_ASKS_FOR_FACTS.match, actions))
