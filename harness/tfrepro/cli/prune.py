from argparse import Namespace
from collections.abc import Iterable

from tfrepro.cases.scripts import CASE_FILE
from tfrepro.judge.messages import plain
from tfrepro.matrix.project import Project
from tfrepro.report.markdown import write_compatibility
from tfrepro.results.prune import orphans, prune


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    keys = {row.key for row in project.rows()}
    project.require_results()
    keys |= _of_neighbouring_cases(project, orphans(project.results, keys))
    found = (prune if args.delete else orphans)(project.results, keys)
    for key, count in sorted(found.items()):
        print(plain(f"{key}: {count} record{'s' * (count > 1)}"))
    if not found:
        print("Every record belongs to a check.")
    elif args.delete:
        write_compatibility(project)
        print("Deleted these, which no check reads.")
    else:
        print("No check reads these. Add --delete to delete them.")
    return 0


def _of_neighbouring_cases(project: Project, keys: Iterable[str]) -> set[str]:
    """Folders of cases that lie side by side have the same results by default."""
    own, top = project.folder.resolve(), project.results.folder.resolve().parent
    slugs = {path.parent.name for path in top.glob(f"*/*/{CASE_FILE}") if path.parents[1] != own}
    return {key for key in keys if key.partition("/")[0] in slugs}
