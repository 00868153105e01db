"""Options of the commands that take a stranger's report. Imports nothing slow."""

import argparse
from collections.abc import Callable

from tfrepro.cli.options import Commands, add_cases, add_command, add_json, add_tf, positive

_REPORT = "a script, a Markdown issue, a notebook, - for standard input, or a GitHub URL"
_ISSUE = "https://github.com/tensorflow/tensorflow/issues/40366"


def add_commands(commands: Commands) -> None:
    for add in (_try, _bisect, _reduce, _new):
        add(commands)


def _try(commands: Commands) -> None:
    summary = "run a report's script on each release, and group the releases by failure"
    example = f"tfrepro try {_ISSUE}"
    parser = add_command(commands, "try", summary, example, runs_cells=True, module="try_")
    parser.add_argument("report", nargs="?", default="-", metavar="FILE|URL", help=_REPORT)
    add_tf(parser)
    parser.add_argument("--show", action="store_true", help="show the script, and run nothing")
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--markdown", action="store_true", help="print a comment, ready to post")
    add_json(forms)
    _add_settings(parser)


def _bisect(commands: Commands) -> None:
    summary = "find every boundary of one failure, and the package to blame"
    example = "repro.py --package keras --tf 2.17.1"
    parser = _add_follower(commands, "bisect", summary, example, takes_a_case=True)
    add_tf(parser, default=None)
    parser.add_argument("--package", metavar="NAME", help="scan its versions, on one release")
    parser.add_argument("--versions", default="", metavar="RANGE", help="such as '>=3.5,<3.9'")
    add_cases(parser)
    add_json(parser)


def _reduce(commands: Commands) -> None:
    summary = "print the smallest part of a script that fails in the same way"
    parser = _add_follower(commands, "reduce", summary, "train.py --tf 2.3 > small.py")
    parser.add_argument("--tf", required=True, metavar="RELEASE", help="where it fails")
    parser.add_argument(
        "--passing",
        metavar="SPEC",
        help="where it must keep passing, or none (default: a release on each side)",
    )
    add_json(parser)


def _new(commands: Commands) -> None:
    summary = "write a case from a report, with the symptom and expectations as observed"
    parser = _add_follower(commands, "new", summary, f"{_ISSUE} --reduce")
    add_tf(parser)
    add_cases(parser)
    parser.add_argument("--name", help="the case's folder (default: from the URL or the file)")
    parser.add_argument("--title", help="default: the issue's, or the failure")
    parser.add_argument("--source", metavar="URL", help="the report's address, for a saved one")
    parser.add_argument("--reduce", action="store_true", help="shrink the script first")


def _add_follower(
    commands: Commands, name: str, summary: str, arguments: str, *, takes_a_case: bool = False
) -> argparse.ArgumentParser:
    """A command that runs a report's script, and follows one of its failures."""
    parser = add_command(commands, name, summary, f"tfrepro {name} {arguments}", runs_cells=True)
    if takes_a_case:
        parser.add_argument("report", metavar="FILE|URL|CASE", help=f"{_REPORT}; or CASE[/CHECK]")
    else:
        parser.add_argument("report", metavar="FILE|URL", help=_REPORT)
    parser.add_argument(
        "--failure", default="", metavar="TEXT", help="follow the failure that holds this text"
    )
    _add_settings(parser)
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how the script runs").add_argument
    add("--candidate", type=positive, default=1, metavar="N", help="another script of the report")
    add(
        "--devices",
        type=_up_to(16),
        metavar="N",
        help="logical devices (default: 1, 2 if mirrored)",
    )
    add("--timeout", type=_seconds, metavar="SECONDS", help="default: 60, without the import")
    add("--repeat", type=_up_to(1000), metavar="N", help="attempts on each release, for a race")
    add("--with", dest="extra", action="append", metavar="PACKAGE", help="install it, from wheels")
    add("--without", action="append", metavar="PACKAGE", help="leave out one that the report names")
    add("--keras", metavar="VERSION", help="default, legacy or a Keras 3 version such as 3.7.0")
    add("--log", metavar="TEXT", help="a line of output that counts as a failure")
    add("--no-sandbox", action="store_true", help="run even where no sandbox can be had")


def _up_to(limit: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if (number := positive(text)) > limit:
            raise argparse.ArgumentTypeError(f"the limit is {limit}.")
        return number

    return count


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := float(text)) <= 3600:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds up to 3600.")
