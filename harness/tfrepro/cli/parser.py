"""The commands and their options. Imports nothing slow."""

import argparse
from pathlib import Path
from typing import Any

from tfrepro.cli import reading_commands, schedule_commands, triage_commands
from tfrepro.cli.options import (
    Commands,
    add_command,
    add_device,
    add_folders,
    add_folders_or_published,
    add_json,
    add_names,
    add_tf,
    positive,
)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"tfrepro {version('tfrepro')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tfrepro",
        description="On which TensorFlow releases does this bug happen?",
        epilog="exit status:\n  0 as expected, 1 some cell is unexpected, 2 bad usage or input,\n"
        "  3 some cell is an error\n\nexample:\n  tfrepro run tensorflow-40366 --tf 2.3,2.4",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _run(commands)
    _accept(commands)
    reading_commands.add_commands(commands)
    triage_commands.add_commands(commands)
    for add in (_merge, _audit, _envs, _devices, _refresh, _schema):
        add(commands)
    schedule_commands.add_commands(commands)
    return parser


def _run(commands: Commands) -> None:
    summary = "run cases, record the results and print the table"
    example = "tfrepro run tensorflow-40366 --tf 2.3,2.4"
    parser = add_command(commands, "run", summary, example, runs_cells=True)
    add_names(parser)
    add_tf(parser)
    add_device(parser)
    add_folders_or_published(parser)
    parser.add_argument("--changed", action="store_true", help="only cells with no current result")
    parser.add_argument("--fresh", action="store_true", help="a new process for every cell")
    parser.add_argument("--jobs", type=positive, metavar="N", help="cells at once")
    parser.add_argument("--output", action="store_true", help="show what the scripts printed")
    add_json(parser)


def _accept(commands: Commands) -> None:
    summary = "write the recorded verdicts into case.yaml as its expectations"
    parser = add_command(commands, "accept", summary, "tfrepro accept tensorflow-40366")
    add_names(parser)
    add_folders(parser)


def _merge(commands: Commands) -> None:
    summary = "add other machines' results to a results folder"
    example = "tfrepro merge shards/* --results results"
    parser = add_command(commands, "merge", summary, example, runs_cells=True)
    parser.add_argument("sources", nargs="+", type=Path, metavar="DIR", help="folders of results")
    parser.add_argument("--results", type=Path, required=True, metavar="DIR", help="the target")


def _audit(commands: Commands) -> None:
    summary = "run cells both forked and fresh, and name those that differ"
    parser = add_command(commands, "audit", summary, "tfrepro audit --tf 2.15", runs_cells=True)
    add_names(parser)
    add_tf(parser)
    add_folders(parser)


def _envs(commands: Commands) -> None:
    summary = "list, build and prune the environments in the store"
    parser = add_command(commands, "envs", summary, "tfrepro envs --tf 2.15", runs_cells=True)
    add_tf(parser, default=None)
    add_device(parser)
    parser.add_argument(
        "--check",
        action="store_true",
        help="have TensorFlow load each CUDA library (no GPU needed)",
    )
    parser.add_argument(
        "--prune",
        nargs="?",
        const="",
        metavar="SIZE",
        help="evict what is not in use: all of it, or until the store fits SIZE",
    )
    add_json(parser)


def _devices(commands: Commands) -> None:
    summary = "show the GPUs and TPUs that cells can use here"
    add_json(add_command(commands, "devices", summary, "tfrepro devices --json"))


def _refresh(commands: Commands) -> None:
    summary = "add new TensorFlow releases, with their locks, from the index"
    add_command(commands, "refresh", summary, "tfrepro refresh", runs_cells=True)


def _schema(commands: Commands) -> None:
    summary = "print the JSON Schema of case.yaml, for editors"
    add_command(commands, "schema", summary, "tfrepro schema > cases/case.schema.json")
