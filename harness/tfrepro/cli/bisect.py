import re
import sys
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from tfrepro.cases.case import Row
from tfrepro.cases.model import Step
from tfrepro.cases.scripts import CASE_FILE
from tfrepro.envs.lock import TENSORFLOW_DISTRIBUTIONS, Package
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError, InputError
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.sandbox import find_sandbox
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.project import DEFAULT_CASES, Project
from tfrepro.releases import Spec, one_release
from tfrepro.report.document import as_json
from tfrepro.report.terminal import terminal_width
from tfrepro.triage import intake
from tfrepro.triage.bisect_summary import bisection_document, bisection_text
from tfrepro.triage.bisecting import along_releases, along_versions, version_cells
from tfrepro.triage.choice import follow, why_nothing_to_follow
from tfrepro.triage.lab import Lab
from tfrepro.triage.probes import Probes, by_verdict
from tfrepro.triage.reading.sources import is_url
from tfrepro.triage.trial import Trial, has_failed, seen_in

_ONLY_FOR_A_REPORT = ("devices", "timeout", "repeat", "extra", "without", "keras", "log", "failure")


def main(args: Namespace) -> int:
    if args.versions and not args.package:
        raise InputError("--versions limits the versions of a package. Name that with --package.")
    if args.package and Package(args.package).name in TENSORFLOW_DISTRIBUTIONS:
        args.package = None
    if args.package:
        intake.require_valid("--package", Step, packages=args.package)
        if not re.fullmatch(r"[\w.-]+", args.package):
            raise InputError("--package: takes a name alone. Limit its versions with --versions.")
    failure, cells, probes = _scan_case(args) if _names_a_case(args) else _scan_report(args)
    if args.package:
        package = Package(args.package).name
        found = along_versions(package, cells, probes)
    else:
        package, row = "tensorflow", next(iter(cells.values())).row
        found = along_releases(row, [cell.release for cell in cells.values()], probes)
    findings = failure, package, cells, probes, found
    if args.json:
        print(as_json(bisection_document(*findings)))
    else:
        print(bisection_text(*findings, terminal_width()))
    return 3 if probes.errors else 0


def _names_a_case(args: Namespace) -> bool:
    name, path = args.report, Path(args.report)
    if path.is_dir() or path.name == CASE_FILE:
        return True
    if name == "-" or is_url(name) or path.exists():
        return False
    # What is neither should be missed as a file if it looks like one.
    return ((args.cases or DEFAULT_CASES) / name).is_dir() or not path.suffix[1:].isalpha()


def _cells(row: Row, args: Namespace) -> dict[str, Cell]:
    """The first scan, by version."""
    if args.package:
        release = one_release(args.tf.text if args.tf else "latest")
        return version_cells(row, release, Package(args.package).name, args.versions)
    cells = intake.cells_of(row, args.tf or Spec.parse("all"))
    return {cell.release.name: cell for cell in cells}


def _scan_case(args: Namespace) -> tuple[str, Mapping[str, Cell], Probes]:
    if args.candidate > 1 or any(getattr(args, name) for name in _ONLY_FOR_A_REPORT):
        raise InputError(f"{args.report}: a case has its settings and its symptom in {CASE_FILE}.")
    path = Path(args.report)
    folder = path.parent if path.name == CASE_FILE else path
    if args.cases is None and (folder / CASE_FILE).is_file():
        project, name = Project(folder.resolve().parent), folder.resolve().name
    else:
        project, name = Project(args.cases), args.report
    row = project.rows([name])[0]
    lab = Lab(find_sandbox(Store.from_environment()), (project.results.locks,))
    cells, probes = _cells(row, args), Probes(lab, by_verdict)
    probes.run(list(cells.values()))
    return f"the symptom of {row.key}", cells, probes


def _scan_report(args: Namespace) -> tuple[str, Mapping[str, Cell], Probes]:
    report = intake.with_telling_asserts(intake.report_from(args))
    intake.show(report, sys.stderr)
    lab, cells = intake.lab_for(report, args), _cells(intake.row_of(report), args)
    trial = Trial(report.script, lab.run(list(cells.values())))
    followed = follow(trial, report, args.failure)
    if followed is None and not trial.passing:
        kind = HarnessError if trial.errors else InputError
        raise kind(f"{report.name}: nothing to bisect. {why_nothing_to_follow(trial)}")

    def answer_of(outcome: Outcome) -> bool | None:
        seen, record = seen_in(outcome), outcome.judged.record
        if followed and record and any(map(followed.shows_in, record.observations)):
            return True
        return None if seen is None or has_failed(seen) else False

    failure = followed.group.summary if followed else "nothing, since no failure is TensorFlow's"
    return failure, cells, Probes(lab, answer_of, trial.outcomes)
