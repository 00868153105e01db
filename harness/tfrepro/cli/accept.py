from argparse import Namespace

from tfrepro.cases.scripts import CASE_FILE
from tfrepro.judge.messages import plain
from tfrepro.matrix.accept import accept
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Table


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    project.require_results()
    table = Table.read(project.rows(args.names), project.results, project.shelf)
    changed = accept(table)
    for case, checks in changed.items():
        print(plain(f"{case.folder / CASE_FILE}: updated {', '.join(checks)}"))
    if not changed:
        print("No recorded cell is unexpected, so nothing was changed.")
    if stale := sum(judged.stale for judged in table.cells):
        print(f"{stale} stale cells were passed over. `tfrepro run --changed` runs them again.")
    return 0
