"""Turning recorded verdicts into expectations."""

import codecs
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from tfrepro.cases.case import PLAIN_VARIANT, Case
from tfrepro.cases.document import Document
from tfrepro.cases.edit import Entries, Entry, with_expect
from tfrepro.cases.loader import MAX_CASE_FILE_BYTES, load_case
from tfrepro.cases.model import Where
from tfrepro.cases.scripts import CASE_FILE
from tfrepro.devices import Device
from tfrepro.errors import InputError
from tfrepro.files import read_text, write_text
from tfrepro.judge.messages import GAP
from tfrepro.judge.observation import Kind
from tfrepro.judge.verdicts import EVIDENCE, Expectation, Judgement, Verdict
from tfrepro.judge.wording import wording_of
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Judged, Table
from tfrepro.releases import Release, catalogue, dotted

_Failure = tuple[tuple[str, str | tuple[str, ...]], ...]
_Label = tuple[Verdict, _Failure]
"""An expectation without its cells."""

_PASS: _Label = (Verdict.PASS, ())


def accept(table: Table) -> dict[Case, list[str]]:
    """Rewrite each check that has an unexpected cell. Returns those checks.

    Cells with no current evidence keep the expectation they had.
    """
    changed, texts = {}, {}
    for case, lines in table.lines.items():
        evidence = [
            judged
            for line in lines
            for judged in line.cells.values()
            if judged.verdict in EVIDENCE and not judged.stale
        ]
        if checks := list(dict.fromkeys(j.cell.row.name for j in evidence if j.unexpected)):
            changed[case] = checks
            texts[case.folder / CASE_FILE] = _rewritten(case, checks, evidence)
    for path, text in texts.items():
        has_mark = path.read_bytes().startswith(codecs.BOM_UTF8)
        write_text(path.resolve(), "\ufeff" * has_mark + text)
    return changed


def entries_for_check(case: Case, check: str, evidence: Iterable[Judged]) -> Entries:
    rows = [row for row in case.rows if row.name == check]
    seen = {judged.cell: judged for judged in evidence if judged.cell.row.name == check}
    stated = case.checks[check].expect
    told_apart = {cell.device for cell in seen}
    told_apart.update(device for where in (*stated.bug, *stated.other) for device in where.device)
    # A device that has never run follows the CPU, unless the case tells it apart already.
    models = {device: device if device in told_apart else min(told_apart) for device in Device}
    places: dict[tuple[_Label, str], dict[str, list[Device]]] = defaultdict(dict)
    for row in rows:
        for device, model in models.items():
            cells = [Cell(row, release, model) for release in catalogue().all]
            for label, spec in _specs(_labels(cells, seen)).items():
                places[label, spec].setdefault(row.variant or PLAIN_VARIANT, []).append(device)
    entries: dict[str, list[Entry]] = {"bug": [], "other": []}
    for ((verdict, failure), spec), devices_of in places.items():
        variants_of = defaultdict(list)
        for variant, devices in devices_of.items():
            variants_of[tuple(devices)].append(variant)
        for devices_, variants in variants_of.items():
            keys: dict[str, str | Sequence[str]] = {"tf": spec}
            if len(devices_) < len(Device):
                keys["device"] = _one_or_many(devices_)
            if len(variants) < len(rows):
                keys["variant"] = _one_or_many(variants)
            keys |= dict(failure)
            entries[verdict].append(keys if len(keys) > 1 else spec)
    return entries


def _rewritten(case: Case, checks: list[str], evidence: list[Judged]) -> str:
    """Raises InputError unless the new text loads, and expects all of the evidence."""
    path = case.folder / CASE_FILE
    original = Document(path, read_text(path, MAX_CASE_FILE_BYTES))
    text, problem = original.text, ""
    try:
        for check in checks:
            entries = entries_for_check(case, check, evidence)
            text = with_expect(Document(path, text), check, entries)
        rows = {row.key: row for row in load_case(case.folder, text).rows}
    except InputError as error:
        problem = f"The new text would not load: {error}"
    else:
        for judged in evidence:
            if replace(judged, cell=replace(judged.cell, row=rows[judged.cell.row.key])).unexpected:
                problem = f"{judged.cell} would still be unexpected: {judged.judgement.summary}"
    if not problem:
        return text
    if original.has_aliases:
        problem += "\nIf it uses a YAML anchor or alias, write it out in full."
    names = ", ".join(checks)
    raise InputError(f"{path}: `expect` of {names} cannot be rewritten, so none was. {problem}")


def _labels(cells: Sequence[Cell], seen: Mapping[Cell, Judged]) -> dict[Release, _Label]:
    """What each release should expect: what was seen on it, or on its minor, or what it had."""
    observed: dict[Release, _Label] = {}
    for cell in cells:
        if judged := seen.get(cell):
            known = _stated(cell.expectation)
            observed[cell.release] = _seen(judged.judgement) if judged.unexpected else known
    labels = {}
    for cell in cells:
        release, stated = cell.release, _stated(cell.expectation)
        if release in observed:
            labels[release] = observed[release]
            continue
        if release.moves:
            sibling = catalogue().latest
        else:
            siblings = [r for r in observed if r.minor == release.minor and not r.moves]
            sibling = min(
                (r for r in siblings if r > release), default=max(siblings, default=release)
            )
        # It follows its sibling, unless the case has told the two apart.
        follows = stated == _stated(replace(cell, release=sibling).expectation)
        labels[release] = labels.get(sibling, observed.get(sibling, stated)) if follows else stated
    return labels


def _stated(expectation: Expectation) -> _Label:
    where = expectation.where or Where()
    return expectation.verdict, _failure(
        raises=where.raises,
        signal=_one_or_many(where.signal),
        hang="true" * where.hang,
        message=_one_or_many(where.message),
    )


def _seen(judgement: Judgement) -> _Label:
    seen = judgement.observation
    if judgement.verdict is not Verdict.OTHER or seen is None:
        return judgement.verdict, ()
    if judgement.reason:
        failure = _failure(message=judgement.reason.partition(":")[0])
    elif seen.kind is Kind.EXCEPTION:
        failure = _failure(
            raises=seen.type, message=seen.bare_assertion or wording_of(seen.message)
        )
    elif seen.kind is Kind.SIGNAL:
        failure = _failure(signal=seen.type, message=wording_of(seen.message))
    elif seen.kind is Kind.TIMEOUT:
        failure = _failure(hang="true")
    else:
        # The harness's own words, whose number is the status or the limit, then the script's.
        ending, _, last_words = seen.message.partition(": ")
        said = wording_of(last_words)
        failure = _failure(message=f"{ending}: {GAP} {said}" if said else ending)
    return Verdict.OTHER, failure


def _failure(**keys: str | tuple[str, ...]) -> _Failure:
    return tuple((key, value) for key, value in keys.items() if value)


def _one_or_many(values: Sequence[str]) -> str | tuple[str, ...]:
    return str(values[0]) if len(values) == 1 else tuple(map(str, values))


def _specs(labels: Mapping[Release, _Label]) -> dict[_Label, str]:
    """The shortest SPEC for each label. One that reaches the newest release is left open."""
    known = catalogue()
    terms = defaultdict(list)
    newest = labels[known.latest]
    for label, run in groupby(known.published, labels.__getitem__):
        first, *_, last = [*run] * 2
        index = known.published.index(first)
        whole_minor = index == 0 or known.published[index - 1].minor != first.minor
        whole_minor &= last >= known.newest[first.minor]
        low = dotted(first.minor) if whole_minor else first.name
        if last == known.latest and labels[known.today] == labels[known.nightly] == newest:
            terms[label].append(f"{low}..")
        elif last == known.latest and labels[known.today] != newest:
            # The minor would cover `today` too.
            terms[label].append("..".join(dict.fromkeys([low, last.name])))
        else:
            terms[label].append("..".join(dict.fromkeys([low, last.label])))
    if not labels[known.today] == labels[known.nightly] == newest:
        terms[labels[known.nightly]].append(known.nightly.name)
        if labels[known.today] != newest:
            terms[labels[known.today]].append(known.today.name)
    return {label: ", ".join(parts) for label, parts in terms.items() if label != _PASS}
