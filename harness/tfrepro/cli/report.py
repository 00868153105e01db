from argparse import Namespace

from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Table
from tfrepro.report.document import as_json, table_document
from tfrepro.report.markdown import write_compatibility
from tfrepro.report.terminal import table_text, terminal_width, totals, wants_colour


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    table = Table.read(project.rows(), project.results, project.shelf)
    if args.json:
        print(as_json(table_document(table)))
        return 0
    if project.results.folder.is_dir():
        write_compatibility(project, table)
    print(table_text(table, terminal_width(), wants_colour()), totals(table.cells), sep="\n")
    return 0
