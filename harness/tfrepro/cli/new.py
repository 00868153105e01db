import shlex
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tfrepro.cases.model import CaseFile
from tfrepro.errors import HarnessError, InputError
from tfrepro.judge.messages import plain
from tfrepro.judge.observation import Observation
from tfrepro.matrix.project import DEFAULT_CASES, Project
from tfrepro.report.commands import folder_options
from tfrepro.report.terminal import terminal_width
from tfrepro.triage import intake, new_case
from tfrepro.triage.choice import Followed, follow, why_nothing_to_follow
from tfrepro.triage.lab import Lab
from tfrepro.triage.reading.report import Report
from tfrepro.triage.reduction import reduce
from tfrepro.triage.summary import trial_text
from tfrepro.triage.trial import Trial


def main(args: Namespace) -> int:
    report = intake.with_telling_asserts(intake.report_from(args))
    title, url = (plain(each or "").strip() for each in (args.title, args.source))
    report = replace(report, title=title or report.title.strip(), url=url or report.url)
    if report.url:
        intake.require_valid("--source", CaseFile, title="-", checks={"a": {}}, source=report.url)
    cases = args.cases or DEFAULT_CASES
    folder = _folder(cases, args.name, report)
    if folder:
        new_case.require_free(folder)
    intake.show(report, sys.stdout)
    lab = intake.lab_for(report, args)
    trial, followed = _observe(lab, report, args, report.failures)
    if args.reduce:
        script = reduce(lab, trial.script, followed.group.outcomes[0], trial.passing)
        report = replace(
            report,
            script=script,
            is_verbatim=False,
            is_borrowed=False,
            notes=(),
            name="the reduction",
        )
        intake.show(report, sys.stdout)
        # Releases that failed otherwise may now end differently.
        trial, followed = _observe(lab, report, args, (followed.seen,))
    folder = folder or cases / new_case.slug_of(followed.seen.summary[:50])
    text = new_case.case_text(folder, report, trial, followed)
    similar = list(new_case.similar_cases(cases, followed.seen, report.url))
    new_case.write_case(folder, text, trial)
    command = ["tfrepro", "run", folder.name, *folder_options(Project(cases))]
    if args.tf.text != "all":
        command += ["--tf", args.tf.text]
        similar.append("Releases that were not run are expected to pass, until `tfrepro accept`.")
    print(plain("\n".join([f"Wrote {folder}:\n", text, *similar, f"Next: {shlex.join(command)}"])))
    return 0


def _folder(cases: Path, name: str | None, report: Report) -> Path | None:
    """None where only the failure can name it."""
    if name is not None and (not name or new_case.slug_of(name) != name.lower().replace(".", "-")):
        raise InputError(f"--name: should be letters, digits and hyphens, not {name!r}.")
    slug = name or new_case.slug_of(report.slug or report.title)
    return cases / slug if slug else None


def _observe(
    lab: Lab, report: Report, args: Namespace, like: tuple[Observation, ...]
) -> tuple[Trial, Followed]:
    """A failure like one of `like` is preferred."""
    trial = intake.run_trial(lab, report, args.tf)
    print(trial_text(trial, report, terminal_width()), end="\n\n", flush=True)
    if trial.errors:
        raise HarnessError("No case was written, since a release has no result.")
    if (followed := follow(trial, replace(report, failures=like), args.failure)) is None:
        raise InputError(f"{report.name}: no case was written. {why_nothing_to_follow(trial)}")
    if sum(group.is_failure for group in trial.groups) > 1:
        releases = trial.ranges(followed.group.releases)
        print(f"The bug is taken to be the failure on {releases}. --failure TEXT takes another.\n")
    return trial, followed
