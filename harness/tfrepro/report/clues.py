"""How each known bug reads in somebody else's traceback.

Text is compared folded: as letters alone, so that wrapping, quotes, shapes and counters do not
matter. The site's `match.js` applies the same clues, and one set of examples tests both.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tfrepro.cases.case import Row
from tfrepro.judge.messages import headline, holds, normalise
from tfrepro.judge.observation import Observation
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line
from tfrepro.report.apis import last_name, named_in_title, telling_apis
from tfrepro.report.everyday import deciding_apis, deciding_frames, is_everyday
from tfrepro.report.standing import Standing

_MIN_WORDS = 3
_MIN_WORDS_OF_AN_ASSERTION = 5
_MIN_WORDING_LETTERS = 16
_MIN_NAME_LETTERS = 6
# APIs whose names stand in tracebacks that have nothing to do with them, as in `<module>`.
_IN_ANY_TRACEBACK = {"module", "constant", "function", "tensor", "variable", "dataset", "execute"}
# What another program has in its own way: shapes, paths, and the names of its layers and nodes.
_OWN = re.compile(
    r"\((?:[-\d?, ]|None){0,200}\)|\[(?:[-\d?, ]|None){0,200}\]|\{\{[^{}]{0,300}\}\}"
    r"|(?<!\S)\S{0,200}(?:/\w|…)\S{0,300}"
    r"""|(?:(?<=[Ll]ayer )|(?<=ode )|(?<=ariable )|(?<=odel )|(?<=name=))['"][^'"]{0,200}['"]"""
)
_QUOTED = re.compile(r"""(?<!\w)'[^']{0,200}'|"[^"]{0,200}"|<[^<>]{0,300}>""")


@dataclass(frozen=True)
class Clue:
    """One way in which a check's bug is known to read. All its text is folded."""

    types: tuple[str, ...]
    """Exception classes or signals. Empty for a line of output."""
    phrases: tuple[str, ...]
    """The message holds each, in this order."""
    words: tuple[str, ...]
    """The rest of the recorded sentence. The message holds two thirds of them."""
    names: tuple[str, ...]
    """The case's APIs, or the frames that it fails in. They may stand anywhere in the text."""
    names_needed: int
    """More than none where the message alone says too little."""

    def fits(self, type_: str, message: str, everything: str) -> bool:
        """An empty `type_` is one that is not known."""
        if self.types and type_ not in self.types and (type_ or self.names_needed):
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


def fold(text: str) -> str:
    """
    >>> fold("Layer 'conv2d_7' got 3 inputs.")
    'layerconv2dgotinputs'
    """
    return re.sub(r"(?<![a-z0-9])[0-9]+|[^a-z0-9]", "", text.lower())


def known_errors(standings: Iterable[Standing]) -> Iterator[Known]:
    """Without the related checks that have run and never shown their symptom."""
    for standing in standings:
        for check in dict.fromkeys(line.row.name for line in standing.bug_lines):
            line = standing.line_of(check)
            is_refuted = line.history.verdicts and not line.releases_with(Verdict.BUG)
            if line is standing.lead or not is_refuted:
                clues = _clues(line.row, _bugs_seen(standing, check))
                yield Known(standing, line, list(dict.fromkeys(clues)))


def passages(failure: Observation) -> Iterator[tuple[str, str]]:
    """Each message of the failure, with its class or signal."""
    if not failure.chain:
        yield failure.type, failure.message or failure.logged
    if failure.bare_assertion:
        yield failure.type, failure.bare_assertion
    for raised in failure.chain:
        # AutoGraph may wrap an error in another class.
        for type_ in [raised.type, *re.findall(r"^ *(\w+Error): ", raised.message, re.M)]:
            yield type_, raised.message


def _bugs_seen(standing: Standing, check: str) -> set[Observation]:
    return {
        judged.judgement.observation
        for line in standing.bug_lines
        if line.row.name == check
        for judged in line.cells.values()
        if judged.word == Verdict.BUG and judged.judgement.observation
    }


def _clues(row: Row, seen: set[Observation]) -> Iterator[Clue]:
    symptom = row.symptom
    if symptom.hang or symptom.memory:
        return
    recorded = {passage for each in seen for passage in passages(each)}
    if symptom.log:
        recorded = {("", each.logged) for each in seen}
    is_own_assertion = symptom.raises == "AssertionError" and all(
        each.is_raised_in(row.files) for each in seen
    )
    wordings = symptom.message or symptom.log or sorted({_said(text) for _, text in recorded})
    for wording in wordings or [""]:
        fitting = [(type_, text) for type_, text in recorded if holds(text, wording)]
        types = {symptom.raises, *symptom.signal, *(type_ for type_, _ in fitting)} - {""}
        for sentence in sorted({_sentence(text, wording) for _, text in fitting}) or [wording]:
            # No other program has the script's assertion, so all of it must be there.
            is_whole = is_own_assertion or len(fold(wording)) < _MIN_WORDING_LETTERS
            exact = normalise(sentence if is_whole else wording)
            words = _words(_QUOTED.sub(" ", sentence)) - _words(exact)
            count = len(words | _words(exact))
            if is_own_assertion and count < _MIN_WORDS_OF_AN_ASSERTION:
                continue
            stacks = {each.stack for each in seen if each.chain and holds(each.message, sentence)}
            names = _folded(deciding_apis(sentence, stacks)) or _names(row, besides=sentence)
            is_vague = count < _MIN_WORDS or is_everyday(sentence)
            clue = Clue(
                tuple(sorted(types)),
                tuple(filter(None, map(fold, _OWN.split(exact)))),
                tuple(sorted(words)),
                names,
                max(1, (len(names) + 1) // 2) if is_vague else 0,
            )
            yield clue
            for stack in sorted(stacks) if is_vague else ():
                if frames := _folded(deciding_frames(sentence, stack, row.files)):
                    yield replace(clue, names=frames, names_needed=len(frames))


def _folded(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(fold, names))))


def _names(row: Row, besides: str) -> tuple[str, ...]:
    """The APIs that the case is about or, if its title names none, all that are telling."""

    def usable(apis: Iterable[str]) -> set[str]:
        names = {fold(last_name(api)) for api in apis} - _IN_ANY_TRACEBACK
        names.discard(fold(row.symptom.raises))
        return {n for n in names if len(n) >= _MIN_NAME_LETTERS and n not in fold(besides)}

    telling = telling_apis(row)
    return tuple(sorted(usable(named_in_title(row) & telling) or usable(telling)))


def _said(message: str) -> str:
    """The first sentence, without the source file that a failed check names."""
    return re.sub(r"^.{0,200}?:\d+\] ", "", headline(message)).partition(". ")[0][:300]


def _sentence(message: str, wording: str) -> str:
    """The sentence of the message that holds the wording, or the wording if it spans several."""
    sentences = map(_said, re.split(r"\n|(?<=\.) ", message))
    return next((sentence for sentence in sentences if holds(sentence, wording)), wording)


def _words(text: str) -> set[str]:
    words = re.findall(r"[A-Za-z][A-Za-z0-9]+", _OWN.sub(" ", text))
    return {word.lower() for word in words if not re.fullmatch(r"u?(?:int|b?float)\d+", word)}
