"""Options of the commands that work on recorded results. Imports nothing slow."""

import argparse
from pathlib import Path

from tfrepro.cli.options import (
    Commands,
    add_command,
    add_folders,
    add_folders_or_published,
    add_json,
)


def add_commands(commands: Commands) -> None:
    for add in (_report, _upgrade, _match, _prune):
        add(commands)


def _report(commands: Commands) -> None:
    summary = "print the recorded table and update COMPATIBILITY.md, or write the site"
    parser = add_command(commands, "report", summary, "tfrepro report --out site")
    _add_sources(parser)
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
    parser.usage = "%(prog)s [OPTIONS] FROM TO [PATH ...]"
    _add_sources(parser)
    add_json(parser)


def _match(commands: Commands) -> None:
    summary = "find the known cases that fit an error"
    parser = add_command(commands, "match", summary, "python train.py 2>&1 | tfrepro match")
    text = "a log or a notebook (default: standard input)"
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help=text)
    _add_sources(parser)
    add_json(parser)


def _prune(commands: Commands) -> None:
    summary = "list the records of checks that no longer exist, or delete them"
    parser = add_command(commands, "prune", summary, "tfrepro prune --delete", runs_cells=True)
    add_folders(parser)
    parser.add_argument("--delete", action="store_true", help="default: only list them")


def _add_sources(parser: argparse.ArgumentParser) -> None:
    add_folders_or_published(parser, "cases, if it holds one, else the published ones")
