"""From a trial to a case's folder."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tfrepro.cases.case import Case
from tfrepro.cases.document import Document
from tfrepro.cases.edit import with_expect
from tfrepro.cases.loader import load_case
from tfrepro.cases.model import NEED_A_MESSAGE
from tfrepro.cases.scripts import CASE_FILE
from tfrepro.errors import HarnessError, InputError
from tfrepro.files import write_text
from tfrepro.judge.messages import plain
from tfrepro.judge.observation import Observation
from tfrepro.judge.verdicts import EVIDENCE, judge, shows_symptom
from tfrepro.matrix.accept import entries_for_check
from tfrepro.matrix.table import Judged
from tfrepro.triage.choice import Followed
from tfrepro.triage.reading.report import Report
from tfrepro.triage.script import CHECK_NAME
from tfrepro.triage.trial import Trial


def slug_of(text: str) -> str:
    """
    >>> slug_of("Größe (copy 2)")
    'größe-copy-2'
    """
    return re.sub(r"[^\w+]+", "-", text.lower())[:80].strip("-")


def require_free(folder: Path) -> None:
    if folder.exists() or folder.is_symlink():
        raise InputError(f"{folder}: exists already, and is left as it is. Choose another --name.")
    if folder.parent.exists() and not folder.parent.is_dir():
        raise InputError(f"{folder.parent}: is not a folder, so it cannot hold cases.")
    if (folder.parent / CASE_FILE).exists():
        raise InputError(f"{folder.parent}: is a case. Name the folder of cases with --cases.")


def case_text(folder: Path, report: Report, trial: Trial, followed: Followed) -> str:
    """Its symptom is the followed failure, and its expectations are what the trial saw."""
    symptom = followed.symptom
    if not symptom or (symptom.get("raises") in NEED_A_MESSAGE and "message" not in symptom):
        raise InputError(
            f"{report.name}: no symptom can describe this ending: {followed.group.summary}."
            " Have the script assert, with a message, what should have happened."
        )
    reported = report.reported.release
    heading = {
        "title": " ".join(plain(report.title or followed.seen.summary).split())[:160],
        "source": report.url,
        "reported_on": reported.label if reported else "",
    }
    text = trial.script.case_text(heading, symptom)
    case = trial.script.case(folder, text)
    entries = entries_for_check(case, CHECK_NAME, _evidence(case, trial))
    text = with_expect(Document(folder / CASE_FILE, text), CHECK_NAME, entries)
    for judged in _evidence(trial.script.case(folder, text), trial):
        if judged.unexpected:
            raise HarnessError(f"The failure of {judged.cell} cannot be written as an expectation.")
    return text


def write_case(folder: Path, text: str, trial: Trial) -> None:
    """All or nothing. Making the folder is what claims the name."""
    require_free(folder)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}.") from error
    try:
        for name, content in {**trial.script.all_files, CASE_FILE: text}.items():
            write_text(folder / name, content)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def similar_cases(cases: Path, seen: Observation, source: str) -> Iterator[str]:
    """A sentence for each case that has this failure or this source, or that cannot be read."""
    for path in sorted(cases.glob(f"*/{CASE_FILE}")):
        try:
            case = load_case(path.parent)
        except InputError:
            yield f"{path} cannot be read, so it was not compared."
            continue
        # A bare class, a bare signal or a hang is shared by unrelated bugs.
        same = [r for r in case.rows if r.symptom.message and shows_symptom(r.symptom, seen)]
        if same:
            yield f"The case {case.slug} has the same failure, in {same[0].name}: {case.file.title}"
        elif source and case.file.source == source:
            yield f"The case {case.slug} comes from the same report: {case.file.title}"


def _evidence(case: Case, trial: Trial) -> list[Judged]:
    row = case.rows[0]
    seen = (outcome.judged for outcome in trial.outcomes)
    return [
        Judged(replace(judged.cell, row=row), judge(row.symptom, judged.record), judged.record)
        for judged in seen
        if judged.record and judged.verdict in EVIDENCE
    ]
