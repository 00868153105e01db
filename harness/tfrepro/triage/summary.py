"""A trial in words: for a terminal, as a comment on the issue, and as JSON."""

import re
import sys
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tfrepro.cases.model import DEFAULT_KERAS
from tfrepro.execute.ledger import Outcome
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.report.document import FORMAT, cell_document
from tfrepro.report.findings import trouble_of
from tfrepro.report.markdown import escape
from tfrepro.report.terminal import wrapped
from tfrepro.triage.choice import reported_groups
from tfrepro.triage.printed import differences
from tfrepro.triage.reading.report import Report
from tfrepro.triage.script import Script
from tfrepro.triage.trial import Group, Trial, release_of, seen_in

_ONLY_OF_A_CASE = ("verdict", "expected", "unexpected", "stale", "matched", "date")
_MAX_OUTPUTS = 6
_RANDOM = "Nearly every release prints something else. If the values are random, seed them."


def report_text(report: Report, width: int) -> str:
    """What was read, for the user to check."""
    script, lines = report.script, []
    if not report.is_verbatim:
        for name, text in script.all_files.items():
            lines.append(f"{name}, from {report.name}:")
            lines += [f"    {line}".rstrip() for line in ["", *text.split("\n")]]
    facts = [f"Settings: {_settings(script)}." * bool(_settings(script))]
    if report.reported.text:
        facts.append(f"Reported on TensorFlow {report.reported.text}.")
    if report.failures:
        facts.append(f"Reported failure: {report.failures[-1].summary[:300]}")
    for fact in filter(None, [*facts, *report.notes]):
        lines += wrapped(fact, width, "", "  ")
    return plain("\n".join(lines))


def code_text(script: Script) -> str:
    """Exact in a file or a pipe. A terminal would obey an escape within it."""
    code = script.code.rstrip("\n")
    return plain(code) if sys.stdout.isatty() else code


def trial_text(trial: Trial, report: Report, width: int) -> str:
    rows = list(_rows(trial))
    margin = max(len(label) for label, _ in rows) + 2
    lines = [
        line
        for label, group in rows
        for line in wrapped(group.summary, width, label.ljust(margin), " " * min(margin, 24))
    ]
    for outputs in differences(trial):
        lines += ["", "Printed output differs:"]
        for each in outputs[:_MAX_OUTPUTS]:
            lines += [f"  {trial.ranges(each.releases)}", *(f"    {line}" for line in each.lines)]
        lines += [f"  {_RANDOM}"] * (len(outputs) > _MAX_OUTPUTS)
    for remark in _remarks(trial, report):
        lines += ["", *wrapped(remark, width)]
    return plain("\n".join(lines))


def comment(trial: Trial, report: Report) -> str:
    """Markdown in which nothing from the report or its script can act as markup."""
    settings = f", with {escape(_settings(trial.script))}" * bool(_settings(trial.script))
    table = [f"| {label} | {escape(group.public_summary)} |" for label, group in _rows(trial)]
    parts = [
        f"The script ran in a fresh process on each release (Linux x86-64, CPU){settings}.",
        "\n".join(["| TensorFlow | Result |", "|---|---|", *table]),
    ]
    for outputs in differences(trial):
        parts.append("Printed output differs:")
        for each in outputs[:_MAX_OUTPUTS]:
            parts += [f"**{trial.ranges(each.releases)}**", _fenced("\n".join(each.lines), "text")]
        parts += [_RANDOM] * (len(outputs) > _MAX_OUTPUTS)
    parts += map(escape, _findings(trial, report))
    for name, text in trial.script.all_files.items():
        code = _fenced(text.rstrip(), "python" if name.endswith(".py") else "text")
        parts.append(f"<details><summary>{name}</summary>\n\n{code}\n\n</details>")
    return "\n\n".join(parts)


def report_document(report: Report) -> dict[str, Any]:
    script, release = report.script, report.reported.release
    return {
        "format": FORMAT,
        "title": report.title,
        "source": report.url,
        "script": script.code,
        "files": script.files,
        "packages": script.packages,
        "keras": script.keras,
        "devices": script.devices,
        "reported": {
            "version": report.reported.text,
            "tensorflow": release and release.name,
            "failures": [failure.summary for failure in report.failures],
        },
        "notes": report.notes,
        "cells": [],
    }


def trial_document(trial: Trial, report: Report) -> dict[str, Any]:
    reported = reported_groups(trial, report)
    return report_document(report) | {
        "summary": "; ".join(f"{label} {group.summary}" for label, group in _rows(trial)),
        "groups": [
            {
                "tensorflow": [release.name for release in group.releases],
                "summary": group.summary,
                "script_fault": group.fault and group.fault.cause,
                "as_reported": group in reported,
            }
            for group in trial.groups
        ],
        "output_differs": [
            {"tensorflow": [release.name for release in each.releases], "lines": each.lines}
            for outputs in differences(trial)
            for each in outputs
        ],
        "cells": [_cell_document(trial, outcome, report.url) for outcome in trial.outcomes],
    }


def _cell_document(trial: Trial, outcome: Outcome, source: str) -> dict[str, Any]:
    document = {k: v for k, v in cell_document(outcome.judged).items() if k not in _ONLY_OF_A_CASE}
    fault, execution = trial.group_of[outcome.judged.cell].fault, outcome.execution
    verdict = outcome.judged.verdict
    return document | {
        "source": source,
        "skipped": verdict is Verdict.SKIPPED,
        "error": trouble_of(outcome) if verdict is Verdict.ERROR else "",
        "script_fault": fault and fault.cause,
        "stdout": execution.stdout if execution else "",
        "stderr": execution.stderr if execution else "",
    }


def _rows(trial: Trial) -> Iterator[tuple[str, Group]]:
    for group, outcomes in groupby(trial.outcomes, lambda each: trial.group_of[each.judged.cell]):
        yield trial.ranges(map(release_of, outcomes)), group


def _findings(trial: Trial, report: Report) -> Iterator[str]:
    """What the reporter would want to know."""
    if report.is_borrowed:
        yield f"The report's own text has no complete script. This one is from {report.name}."
    if reported := reported_groups(trial, report):
        releases = [release for group in reported for release in group.releases]
        yield f"The failure on {trial.ranges(releases)} is the one that the report shows."
    elif report.failures and any(map(seen_in, trial.outcomes)):
        yield "No release that ran fails as the report shows."
    for group in (group for group in trial.groups if group.may_be_only_slow):
        yield (
            f"On {trial.ranges(group.releases)} it was still computing when its time ran out,"
            " so it may be slow and not hung."
        )
    if any(each.judged.record and each.judged.record.simulated for each in trial.outcomes):
        yield "The devices were simulated by logical CPUs, which are no evidence about GPUs."


def _remarks(trial: Trial, report: Report) -> Iterator[str]:
    yield from _findings(trial, report)
    for fault in dict.fromkeys(group.fault for group in trial.groups if group.fault):
        yield f"{fault.cause.capitalize()} is no TensorFlow bug. {fault.remedy}"
    ran = [group for group in trial.groups if group.seen]
    if len(ran) == 1 and len(ran[0].outcomes) > 1 and ran[0].is_failure and not ran[0].fault:
        yield "Every release that ran fails alike, so check that the script itself is right."
    if trial.script.packages and not all(map(seen_in, trial.outcomes)):
        yield "If an extra package is in the way, leave it out with --without."
    if trial.passing and not any(group.is_failure for group in trial.groups):
        yield "If the bug is a wrong value, a case still needs an assertion of the right one."


def _settings(script: Script) -> str:
    settings = [
        f"{script.devices} devices" * (script.devices > 1),
        f"Keras {script.keras}" * (script.keras != DEFAULT_KERAS),
        *script.packages,
        f"{script.repeat} attempts" * (script.repeat > 1),
    ]
    return ", ".join(filter(None, settings))


def _fenced(text: str, language: str) -> str:
    text = plain(text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
