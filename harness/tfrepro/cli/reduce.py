import sys
from argparse import Namespace

from tfrepro.errors import InputError
from tfrepro.judge.messages import plain
from tfrepro.matrix.cell import Cell
from tfrepro.releases import Release, Spec, one_release
from tfrepro.report.document import FORMAT, as_json, observed_document
from tfrepro.triage import intake
from tfrepro.triage.choice import follow, why_nothing_to_follow
from tfrepro.triage.reduction import nearest_passing, reduce
from tfrepro.triage.summary import code_text
from tfrepro.triage.trial import Trial


def main(args: Namespace) -> int:
    failing = one_release(args.tf)
    named = [] if (args.passing or "none").lower() == "none" else Spec.parse(args.passing).select()
    report = intake.report_from(args)
    intake.show(report, sys.stderr)
    lab, script = intake.lab_for(report, args), report.script
    row = script.row()
    trial = Trial(script, lab.run([Cell(row, failing)]))
    trial.require_results()
    if (followed := follow(trial, report, args.failure)) is None:
        raise InputError(f"{report.name}: nothing to reduce. {why_nothing_to_follow(trial)}")
    if args.passing is None:
        passing = nearest_passing(lab, script, failing)
    else:
        passing = _confirmed(Trial(script, lab.run([Cell(row, release) for release in named])))
    reduced = reduce(lab, script, trial.outcomes[0], passing)
    before, after = (each.code.count("\n") for each in (script, reduced))
    passes = (
        f"It still passes on {', '.join(map(str, passing))}."
        if passing
        else "No passing release held it in check, so see that it has not become a wrong script."
    )
    sentence = f"{before} lines became {after}. In a fresh process on {failing}:"
    print(plain(f"{sentence}\n  {followed.group.summary}\n{passes}"), file=sys.stderr)
    document = {
        "format": FORMAT,
        "script": reduced.code,
        "tensorflow": failing.name,
        "observed": observed_document(followed.seen),
        "passing": [release.name for release in passing],
    }
    print(as_json(document) if args.json else code_text(reduced))
    return 0


def _confirmed(trial: Trial) -> list[Release]:
    """Those of `--passing` on which it does pass. A range may hold others."""
    trial.require_results()
    if trial.groups and not trial.passing:
        raise InputError(
            f"--passing: the script passes on none of these: {trial.groups[0].summary}"
        )
    return trial.passing
