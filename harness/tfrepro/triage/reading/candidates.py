"""Which snippets make one script, and which of a report's scripts is most likely the bug's."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tfrepro.triage.reading.known_names import IMPORTS
from tfrepro.triage.reading.snippets import Snippet

MAX_SNIPPETS = 200

_USES_TENSORFLOW = re.compile(r"\b(?:tf|keras|tensorflow|layers)\.\w")
_FAILS = re.compile(r"fail|error|crash|\bbug|wrong|broke|(?:not|n't) work|reproduc", re.I)
_WORKS = re.compile(r"\bwork(?:s|ed|ing|around)\b|\bfine\b|\bfix|no (?:error|problem)", re.I)
_FUTURE = re.compile(r"^from __future__ import (?:\([\w\s,]*+\)|[\w ,]++)(?: *#.*)?$", re.M)
_DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Candidate:
    parts: Sequence[Snippet]
    modules: Mapping[str, str] = field(default_factory=dict)
    is_one_liner: bool = False

    @cached_property
    def code(self) -> str:
        codes = [part.code for part in self.parts if part.code]
        if any(map(_FUTURE.search, codes[1:])):
            # Any cell of a notebook may begin with one, but a script has them all at its top.
            futures = dict.fromkeys(line for code in codes for line in _FUTURE.findall(code))
            codes = ["\n".join(futures), *(_FUTURE.sub("", code).strip("\n") for code in codes)]
        return "\n\n".join(filter(None, codes)) + "\n"

    @property
    def problem(self) -> str:
        return next((part.problem for part in self.parts if part.tree is None), "")

    @property
    def ends_the_search(self) -> bool:
        """It can run as far as its names go. A one-liner may only be a check of the set-up."""
        is_whole = not self.problem and _Group.of(self.parts).needs <= IMPORTS.keys()
        return is_whole and not self.is_one_liner


@dataclass(frozen=True, eq=False)
class _Group:
    parts: Sequence[Snippet]
    binds: frozenset[str]
    imported: frozenset[str]
    needs: frozenset[str]

    @classmethod
    def of(cls, parts: Sequence[Snippet]) -> "_Group":
        binds = frozenset(name for part in parts for name in part.names[0])
        needs = frozenset(name for part in parts for name in part.names[1]) - binds
        return cls(parts, binds, frozenset(name for p in parts for _, name in p.imports), needs)


def candidates_of(snippets: Sequence[Snippet]) -> list[Candidate]:
    """The most likely first."""
    wanted = {name for snippet in snippets for name in _own_imports(snippet)}
    is_module = {
        each: each.file_name in wanted and each.file_name not in _own_imports(each)
        for each in snippets
    }
    modules = {each.file_name: each.code + "\n" for each in snippets if is_module[each]}
    groups = _joined([each for each in snippets if not is_module[each]])
    ranked = [Candidate(group.parts, modules) for group in sorted(groups, key=_score, reverse=True)]
    # A broken block may be no part of the script after all.
    sound = ([part for part in each.parts if part.tree] for each in ranked if each.problem)
    return [*ranked, *(Candidate(parts, modules) for parts in sound if parts)]


def _own_imports(snippet: Snippet) -> set[str]:
    return {path.partition(".")[0] + ".py" for path, _ in snippet.imports}


def _joined(snippets: Sequence[Snippet]) -> list[_Group]:
    groups: list[_Group] = []
    for snippet in snippets:
        new = _Group.of([snippet])
        own = new.binds - new.imported
        nearest = (next((g for g in groups[::-1] if name in g.binds), None) for name in new.needs)
        sources = {group for group in nearest if group}
        # It borrows only imports and does the same work again, so it is a variant.
        if any(own & g.binds and new.needs & g.binds <= g.imported for g in sources):
            sources = set()
        users = {
            g for g in groups if own & g.needs - IMPORTS.keys() and all(p.tree for p in g.parts)
        }
        parts = [part for group in groups if group in sources | users for part in group.parts]
        at = len(parts)
        if users and (not sources or _only_declares(snippet)):
            at = next(n for n, part in enumerate(parts) if own & part.names[1])
        joined = _Group.of([*parts[:at], snippet, *parts[at:]])
        groups = [*(group for group in groups if group not in sources | users), joined]
    return groups


def _only_declares(snippet: Snippet) -> bool:
    return bool(snippet.tree and all(isinstance(n, _DECLARATIONS) for n in snippet.tree.body))


def _score(group: _Group) -> int:
    code = "\n".join(part.code for part in group.parts)
    lead = group.parts[-1].block.lead
    is_sound = all(part.tree for part in group.parts)
    return (
        3 * any(part.imports_tensorflow for part in group.parts)
        + 4 * bool(_USES_TENSORFLOW.search(code))
        + 2 * any(part.block.in_code_field for part in group.parts)
        + min(code.count("\n"), 12) // 4
        - 3 * (is_sound and not group.needs <= IMPORTS.keys())
        - 5 * all(map(_only_declares, group.parts))
        - 4 * bool(_WORKS.search(lead) and not _FAILS.search(_WORKS.sub("", lead)))
    )
