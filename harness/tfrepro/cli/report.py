import sys
from argparse import Namespace

from tfrepro.judge.messages import plain
from tfrepro.report.document import as_json, table_document
from tfrepro.report.markdown import write_compatibility
from tfrepro.report.published import PACKAGE, read_project, uses_published
from tfrepro.report.terminal import table_text, terminal_width, totals, wants_colour


def main(args: Namespace) -> int:
    project, table = read_project(args.cases, args.results)
    is_published = uses_published(args.cases)
    if is_published:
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
        if not is_published and project.results.folder.is_dir():
            write_compatibility(project, table)
        print(table_text(table, terminal_width(), wants_colour()), totals(table.cells), sep="\n")
    return 0
