"""Options of the commands that only read results. Imports nothing slow."""

from pathlib import Path

from tfrepro.cli.options import Commands, add_command, add_folders, add_json


def add_commands(commands: Commands) -> None:
    for add in (_report, _upgrade, _match):
        add(commands)


def _report(commands: Commands) -> None:
    summary = "print the recorded table and update COMPATIBILITY.md, or write the site"
    parser = add_command(commands, "report", summary, "tfrepro report --out site")
    add_folders(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--out", type=Path, metavar="DIR", help="write the static site there")
    add_json(output)


def _upgrade(commands: Commands) -> None:
    summary = "list the known bugs that come and go between two releases"
    parser = add_command(commands, "upgrade", summary, "tfrepro upgrade 2.12 2.18 src/")
    parser.add_argument("start", metavar="FROM", help="the release that you have")
    parser.add_argument("target", metavar="TO", help="the release that you consider")
    # With nargs="*", argparse would refuse a path that follows an option.
    text = "your scripts, notebooks or folders"
    paths = parser.add_argument(
        "paths", nargs="+", default=[], type=Path, metavar="PATH", help=text
    )
    paths.required = False
    parser.usage = "%(prog)s [-h] [--cases DIR] [--results DIR] [--json] FROM TO [PATH ...]"
    add_folders(parser)
    add_json(parser)


def _match(commands: Commands) -> None:
    summary = "find the known cases that fit an error"
    parser = add_command(commands, "match", summary, "python train.py 2>&1 | tfrepro match")
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
    add_folders(parser)
    add_json(parser)
