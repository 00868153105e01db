"""The two things that a scheduled run commits: new releases, and results.

Each step is a command in a process of its own, because a lost race to push replaces the checkout,
with the harness and its release list.
"""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tfrepro.matrix.project import Project
from tfrepro.processes import run_command
from tfrepro.releases import DATA, RELEASE_LIST
from tfrepro.schedule.repository import committed_text, push_changes
from tfrepro.schedule.shards import mergeable


def watch_releases() -> list[str]:
    """Push what `tfrepro refresh` finds, and name the new releases.

    Reads no case and no result: those may name a release that the list still lacks.
    """
    before = _versions(committed_text(RELEASE_LIST))
    push_changes(DATA, "Refresh the TensorFlow releases and locks", lambda: _tfrepro("refresh"))
    return [each for each in _versions(committed_text(RELEASE_LIST)) if each not in before]


def publish_results(shards: Sequence[Path], project: Project) -> bool:
    """Merge, bring COMPATIBILITY.md up to date and push. False if that changed nothing."""
    results = project.results.folder

    def write() -> None:
        if sources := mergeable([results, *shards]):
            _tfrepro("merge", *(source.absolute() for source in sources), "--results", results)
            _tfrepro("report", "--cases", project.folder, "--results", results, quiet=True)

    return push_changes(results, "Record the results of the scheduled matrix", write)


def _versions(release_list: str) -> list[str]:
    return [entry["version"] for entry in json.loads(release_list)["releases"]]


def _tfrepro(*arguments: str | Path, quiet: bool = False) -> None:
    # Resolving may run a source package's own code, which has no use for the token.
    env = {name: value for name, value in os.environ.items() if name != "GITHUB_TOKEN"}
    command = [sys.executable, "-m", "tfrepro", *arguments]
    printed = run_command(f"tfrepro {arguments[0]}", command, env=env)
    if not quiet:
        print(printed, end="")
