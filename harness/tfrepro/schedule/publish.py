"""Committing the results of a scheduled run.

Each step is a command in a process of its own, because a lost race to push replaces the checkout,
with the harness and its release list.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from tfrepro.matrix.project import Project
from tfrepro.processes import run_command
from tfrepro.schedule.repository import push_changes
from tfrepro.schedule.shards import mergeable


def publish_results(shards: Sequence[Path], project: Project) -> bool:
    """Merge, bring COMPATIBILITY.md up to date and push. False if that changed nothing."""
    results = project.results.folder

    def write() -> None:
        if sources := mergeable([results, *shards]):
            _tfrepro("merge", *(source.absolute() for source in sources), "--results", results)
            _tfrepro("report", "--cases", project.folder, "--results", results)

    return push_changes(results, "Record the results of the scheduled matrix", write)


def _tfrepro(*arguments: str | Path) -> None:
    run_command(f"tfrepro {arguments[0]}", [sys.executable, "-m", "tfrepro", *arguments])
