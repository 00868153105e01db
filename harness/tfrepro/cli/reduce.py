import sys
from argparse import Namespace

from tfrepro.errors import HarnessError, InputError
from tfrepro.judge.messages import plain
from tfrepro.matrix.cell import Cell
from tfrepro.releases import Spec, one_release
from tfrepro.report.document import FORMAT, as_json, observed_document
from tfrepro.triage import intake
from tfrepro.triage.choice import follow, why_nothing_to_follow
from tfrepro.triage.reduction import nearest_passing, reduce
from tfrepro.triage.summary import code_text
from tfrepro.triage.trial import Trial


def main(args: Namespace) -> int:
    failing = one_release(args.tf)
    named = [] if args.passing in (None, "none") else Spec.parse(args.passing).select()
    report = intake.report_from(args)
    intake.show(report, sys.stderr)
    lab, script = intake.lab_for(report, args), report.script
    row = script.row()
    trial = Trial(script, lab.run([Cell(row, failing)]))
    if trial.errors:
        raise HarnessError(trial.groups[0].summary)
    if (followed := follow(trial, report, args.failure)) is None:
        raise InputError(f"{report.name}: nothing to reduce. {why_nothing_to_follow(trial)}")
    if args.passing is None:
        passing = nearest_passing(lab, script, failing)
    else:
        passing = Trial(script, lab.run([Cell(row, release) for release in named])).passing
    reduced = reduce(lab, script, trial.outcomes[0], passing)
    before, after = (each.code.count("\n") for each in (script, reduced))
    passes = f"passes on {', '.join(map(str, passing))}" if passing else "has no passing release"
    sentence = f"{before} lines became {after}. In fresh processes it {passes}, and on {failing}:"
    print(plain(f"{sentence}\n  {followed.group.summary}"), file=sys.stderr)
    document = {
        "format": FORMAT,
        "script": reduced.code,
        "tensorflow": failing.name,
        "observed": observed_document(followed.seen),
        "passing": [release.name for release in passing],
    }
    print(as_json(document) if args.json else code_text(reduced))
    return 0
