import sys
from argparse import Namespace

from tfrepro.judge.messages import plain
from tfrepro.matrix.project import DEFAULT_CASES
from tfrepro.report.document import as_json, table_document
from tfrepro.report.markdown import write_compatibility
from tfrepro.report.published import PACKAGE, chosen_cases, read_project
from tfrepro.report.terminal import table_text, terminal_width, totals, wants_colour


def main(args: Namespace) -> int:
    project, table = read_project(chosen_cases(args.cases, args.published), args.results)
    is_own = project.folder in (args.cases, DEFAULT_CASES)
    if not (is_own or args.published):
        print("tfrepro: no cases here, so these are the published cases.", file=sys.stderr)
    if args.json:
        print(as_json(table_document(table)))
    elif args.out:
        # Imported here, since the templates and the highlighter are slow to load.
        from tfrepro.report.site.folder import write_site
        from tfrepro.report.site.pages import site_files

        write_site(args.out, site_files(table, project.shelf), keep_out=[project.folder, PACKAGE])
        print(plain(f"{totals(table.cells)}\nOpen {args.out / 'index.html'}"))
    else:
        if is_own and project.results.folder.is_dir():
            write_compatibility(project, table)
        print(table_text(table, terminal_width(), wants_colour()), totals(table.cells), sep="\n")
    return 0
