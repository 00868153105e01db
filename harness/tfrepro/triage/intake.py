"""The steps that the triage commands share: a report, with the user's settings over its own."""

import sys
from argparse import Namespace
from dataclasses import replace
from typing import TextIO

from pydantic import ValidationError

from tfrepro.cases.case import Row
from tfrepro.cases.model import Model, Step, Symptom
from tfrepro.cases.problems import problem_of
from tfrepro.envs.lock import Package
from tfrepro.errors import InputError
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.plan import plan
from tfrepro.releases import Spec
from tfrepro.report.terminal import terminal_width
from tfrepro.triage.lab import Lab
from tfrepro.triage.new_case import slug_of
from tfrepro.triage.reading.github import GitHub
from tfrepro.triage.reading.report import Report, read_report
from tfrepro.triage.reading.sources import STANDARD_INPUT
from tfrepro.triage.summary import report_text
from tfrepro.triage.syntax import with_assert_messages
from tfrepro.triage.trial import Trial


def report_from(args: Namespace) -> Report:
    github = GitHub.from_environment()
    extra = args.extra or []
    for package in extra:
        require_valid("--with", Step, packages=package)
    if args.keras:
        require_valid("--keras", Step, keras=args.keras)
    if args.log:
        require_valid("--log", Symptom, log=args.log)
    if args.report == STANDARD_INPUT and sys.stdin.isatty():
        print("Paste the report, then press Ctrl-D.", file=sys.stderr)
    report = read_report(args.report, github, args.candidate)
    replaced = {Package(each.strip()).name for each in (*extra, *(args.without or ()))}
    own = [each for each in report.script.packages if Package(each).name not in replaced]
    named = {Package(each).name for each in report.script.packages}
    if idle := [each for each in args.without or () if Package(each.strip()).name not in named]:
        note = f"--without changes nothing: the report does not install {', '.join(idle)}."
        report = replace(report, notes=(*report.notes, note))
    given = {name: getattr(args, name) for name in ("devices", "timeout", "repeat", "keras", "log")}
    settings = {name: value for name, value in given.items() if value}
    return replace(report, script=replace(report.script, packages=(*own, *extra), **settings))


def require_valid(option: str, model: type[Model], **values: object) -> None:
    """An option obeys the rules of the key of `case.yaml` that it becomes."""
    try:
        model.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{option}: {problem_of(error.errors()[0])}") from None


def with_telling_asserts(report: Report) -> Report:
    script = report.script
    return replace(report, script=replace(script, code=with_assert_messages(script.code)))


def show(report: Report, stream: TextIO) -> None:
    if text := report_text(report, terminal_width()):
        print(f"{text}\n", file=stream, flush=True)


def lab_for(report: Report, args: Namespace) -> Lab:
    return Lab.for_a_stranger(unsandboxed_is_allowed=args.no_sandbox, hosts=report.hosts)


def row_of(report: Report) -> Row:
    return report.script.row(slug_of(report.slug) or "script", report.reported.release)


def cells_of(row: Row, spec: Spec) -> list[Cell]:
    """As with a case, `all` includes a reported release that is older than the default ones."""
    if not (cells := plan([row], spec)):
        raise InputError(f"--tf {spec} selects no release.")
    return cells


def run_trial(lab: Lab, report: Report, spec: Spec) -> Trial:
    return Trial(report.script, lab.run(cells_of(row_of(report), spec)))
