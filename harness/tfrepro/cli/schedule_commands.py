"""Options of the commands that the scheduled matrix uses. Imports nothing slow."""

import argparse
from pathlib import Path

from tfrepro.cli.options import Commands, add_command, add_device, add_folders
from tfrepro.devices import ACCELERATORS


def add_commands(commands: Commands) -> None:
    summary = "the steps of the GitHub workflows (see docs/ci.md)"
    ci = add_command(commands, "ci", summary, "tfrepro ci touched origin/main")
    steps = ci.add_subparsers(title="steps", metavar="STEP", dest="step", required=True)

    def add(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        return add_command(steps, name, summary, example, runs_cells=True, module="ci")

    summary = "commit and push the releases and locks that `tfrepro refresh` found elsewhere"
    adopt = add("adopt", summary, "tfrepro ci adopt refreshed")
    adopt.add_argument("found", type=Path, metavar="DIR", help="a copy of tfrepro/envs/data")

    summary = "turn nox's list of sessions, on standard input, into jobs"
    plan = add("plan", summary, "nox --list --json -t matrix | tfrepro ci plan")
    for device in ACCELERATORS:
        text = f"a self-hosted runner's label (default: no {device.upper()} jobs)"
        plan.add_argument(f"--{device}-runner", default="", metavar="LABEL", help=text)
    plan.add_argument("--changed", action="store_true", help="only cells with no current result")
    text = "exact releases that run in full even so"
    plan.add_argument("--new", type=str.split, default=[], metavar="RELEASES", help=text)

    summary = "check that this runner has the device, and fit the store to its disk"
    add_device(add("prepare", summary, "tfrepro ci prepare --device gpu"))

    pack = add("pack", "copy the results that this job changed", "tfrepro ci pack shards/cpu-2.15")
    pack.add_argument("shard", type=Path, metavar="DIR", help="named after the job")
    pack.add_argument("--outcome", default="success", help="of the step that ran the cells")

    summary = "write what is new into the step summary and the tracking issue"
    announce = add("announce", summary, "tfrepro ci announce shards")
    text = "the names of the jobs that should have delivered"
    announce.add_argument("--planned", type=str.split, default=[], metavar="JOBS", help=text)
    summary = "merge the shards, then commit and push the results"
    publish = add("publish", summary, "tfrepro ci publish shards")
    for parser in (announce, publish):
        parser.add_argument("shards", type=Path, metavar="DIR", help="has a folder for each job")

    summary = "list the cases whose files differ from those of a commit"
    touched = add("touched", summary, "tfrepro ci touched origin/main")
    touched.add_argument("base", metavar="COMMIT")

    for parser in (plan, pack, announce, publish, touched):
        add_folders(parser)
