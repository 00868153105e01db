import sys
from argparse import Namespace
from dataclasses import replace

from tfrepro.report.document import as_json
from tfrepro.report.terminal import terminal_width
from tfrepro.triage import intake, summary


def main(args: Namespace) -> int:
    report = intake.report_from(args)
    if args.show:
        intake.show(replace(report, is_verbatim=True), sys.stderr)
        document = as_json(summary.report_document(report))
        print(document if args.json else summary.code_text(report.script))
        return 0
    intake.show(report, sys.stderr if args.json or args.markdown else sys.stdout)
    trial = intake.run_trial(intake.lab_for(report, args), report, args.tf)
    if args.json:
        print(as_json(summary.trial_document(trial, report)))
    elif args.markdown:
        print(summary.comment(trial, report))
    else:
        print(summary.trial_text(trial, report, terminal_width()))
    return 3 if trial.errors else 0
