"""The known cases that fit a pasted error. A false match is worse than none.

Text is compared folded: as letters alone, so that wrapping, quotes, shapes and counters do not
matter. The site's `match.js` applies the same clues, and one set of examples tests both.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tfrepro.judge.messages import headline, holds, normalise
from tfrepro.judge.observation import Observation
from tfrepro.judge.tracebacks import read_failures
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line
from tfrepro.report.apis import Rarity, last_name, named_in_title
from tfrepro.report.standing import Standing

_MIN_WORDS = 3
_MIN_WORDS_OF_A_SCRIPT = 5
_MIN_NAME_LETTERS = 4
# What another program has in its own way: shapes, paths, and the names of its layers and nodes.
_OWN = re.compile(
    r"\((?:[-\d?, ]|None){0,200}\)|\[(?:[-\d?, ]|None){0,200}\]|\{\{[^{}]{0,300}\}\}"
    r"|(?<!\S)\S{0,200}[/…]\S{0,300}"
    r"""|(?:(?<=[Ll]ayer )|(?<=ode )|(?<=ariable )|(?<=odel )|(?<=name=))['"][^'"]{0,200}['"]"""
)
_QUOTED = re.compile(r"""(?<!\w)'[^']{0,200}'|"[^"]{0,200}"|<[^<>]{0,300}>""")
# Ordinary mistakes give these every day, so the words alone point to no case.
_EVERYDAY = re.compile(
    r"NoneType|out of (?:range|bounds|memory)|by zero|unsupported operand|unhashable type"
    r"|object is not \w+|values to unpack|positional argument|No such file|No module named"
    r"|recursion depth|[Ii]ncompatible shapes|(?:are|is) incompatible|must be equal|be broadcast"
    r"|Cannot assign a device|OOM when|No gradients provided|truth value of|is not in \["
    r"|setting an array element|[Cc]annot reshape|Input to reshape|Shape must be rank"
    r"|Graph execution error|Exception encountered when|Failed to convert a NumPy"
)


@dataclass(frozen=True)
class Clue:
    """One way in which a check's bug is known to read. All its text is folded."""

    types: tuple[str, ...]
    """Exception classes or signals. Empty for a line of output."""
    phrases: tuple[str, ...]
    """The message holds each, in this order."""
    words: tuple[str, ...]
    """The rest of the recorded sentence. The message holds most of them."""
    names: tuple[str, ...]
    """The case's APIs, which may stand anywhere in the text."""
    names_needed: int
    """More than none where the message alone says too little."""

    def fits(self, type_: str, message: str, everything: str) -> bool:
        if self.types and type_ not in self.types and (type_ or not self.phrases):
            return False
        at = 0
        for phrase in self.phrases:
            if (at := message.find(phrase, at)) < 0:
                return False
            at += len(phrase)
        return (
            3 * sum(word in message for word in self.words) >= 2 * len(self.words)
            and self.names_in(everything) >= self.names_needed
        )

    def names_in(self, everything: str) -> int:
        return sum(name in everything for name in self.names)


@dataclass(frozen=True)
class Known:
    standing: Standing
    line: Line
    clues: Sequence[Clue]


@dataclass(frozen=True)
class Match:
    standing: Standing
    line: Line
    error: str
    """The pasted failure that fits, in one line."""
    shared_names: int
    """How many of the case's APIs the pasted text names too."""


def fold(text: str) -> str:
    """
    >>> fold("Layer 'conv2d_7' got 3 inputs.")
    'layerconv2dgotinputs'
    """
    return re.sub(r"(?<![a-z0-9])[0-9]+|[^a-z0-9]", "", text.lower())


def known_errors(standings: Sequence[Standing]) -> list[Known]:
    """Without the related checks that have run and never shown their symptom."""
    rarity = Rarity(standing.case for standing in standings)
    known = []
    for standing in standings:
        for check in dict.fromkeys(line.row.name for line in standing.bug_lines):
            line = standing.line_of(check)
            is_refuted = line.history.verdicts and not line.releases_with(Verdict.BUG)
            if line is standing.lead or not is_refuted:
                clues = list(dict.fromkeys(_clues(standing, line, rarity)))
                known.append(Known(standing, line, clues))
    return known


def find_matches(known: Sequence[Known], text: str) -> list[Match]:
    """One for each case that fits, with those that share the most APIs first."""
    everything = fold(normalise(text))
    failures = read_failures(text)
    passages = {
        (type_, fold(message)): failure.summary
        for failure in failures
        for type_, message in _passages(failure)
    }
    whole = {("", everything): "" if failures else headline(normalise(text))}
    best: dict[Standing, Match] = {}
    for each in known:
        for clue in each.clues:
            # Text with no failure in it may be a message on its own.
            for (type_, message), error in (passages if clue.types and failures else whole).items():
                if clue.fits(type_, message, everything):
                    match = Match(each.standing, each.line, error, clue.names_in(everything))
                    earlier = best.setdefault(each.standing, match)
                    if match.shared_names > earlier.shared_names:
                        best[each.standing] = match
                    break
    return sorted(best.values(), key=lambda match: -match.shared_names)


def _passages(failure: Observation) -> Iterator[tuple[str, str]]:
    if not failure.chain:
        yield failure.type, failure.message or failure.logged
    for raised in failure.chain:
        # AutoGraph may wrap an error in another class.
        for type_ in [raised.type, *re.findall(r"^ *(\w+Error): ", raised.message, re.M)]:
            yield type_, raised.message


def _clues(standing: Standing, line: Line, rarity: Rarity) -> Iterator[Clue]:
    row, symptom = line.row, line.row.symptom
    if symptom.hang or symptom.memory:
        return
    seen = {
        judged.judgement.observation
        for own in standing.bug_lines
        if own.row.name == row.name
        for judged in own.cells.values()
        if judged.word == Verdict.BUG and judged.judgement.observation
    }
    recorded = sorted({passage for observation in seen for passage in _passages(observation)})
    types = set(filter(None, [symptom.raises, *symptom.signal]))
    weighty = rarity.weights(row).keys()
    names = _names(named_in_title(row) & weighty) or _names(weighty)
    scripts = fold(b" ".join(row.files.values()).decode(errors="replace"))
    wordings = symptom.message or symptom.log or sorted({_said(text) for _, text in recorded})
    for wording in wordings or [""]:
        fitting = [(type_, text) for type_, text in recorded if holds(text, wording)]
        own_types = () if symptom.log else tuple(sorted(types | {type_ for type_, _ in fitting}))
        phrases = tuple(filter(None, map(fold, _OWN.split(normalise(wording)))))
        for sentence in sorted({_sentence(text, wording) for _, text in fitting}) or [""]:
            words = _words(_QUOTED.sub(" ", sentence)) - _words(wording)
            is_scripted = bool(phrases) and phrases[0] in scripts
            enough = _MIN_WORDS_OF_A_SCRIPT if is_scripted else _MIN_WORDS
            is_vague = len(words | _words(wording)) < enough or _EVERYDAY.search(
                sentence or wording
            )
            needed = max(1, (len(names) + 1) // 2) if is_vague else 0
            yield Clue(own_types, phrases, tuple(sorted(words)), names, needed)


def _names(apis: Iterable[str]) -> tuple[str, ...]:
    folded = {fold(last_name(api)) for api in apis}
    return tuple(sorted(name for name in folded if len(name) >= _MIN_NAME_LETTERS))


def _said(message: str) -> str:
    """The first sentence, without the source file that a failed check names."""
    return re.sub(r"^.{0,200}?:\d+\] ", "", headline(message)).partition(". ")[0][:300]


def _sentence(message: str, wording: str) -> str:
    """The sentence of the message that holds the wording, or nothing if it spans several."""
    sentences = map(_said, re.split(r"\n|(?<=\.) ", message))
    return next((sentence for sentence in sentences if holds(sentence, wording)), "")


def _words(text: str) -> set[str]:
    words = re.findall(r"[A-Za-z][A-Za-z0-9]+", _OWN.sub(" ", text))
    return {word.lower() for word in words if not re.fullmatch(r"u?(?:int|b?float)\d+", word)}
