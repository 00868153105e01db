from argparse import Namespace

from tfrepro.judge.messages import plain
from tfrepro.matrix.project import Project
from tfrepro.report.markdown import write_compatibility
from tfrepro.results.prune import orphans, prune


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    keys = {row.key for row in project.rows()}
    project.require_results()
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
