import sys
from argparse import Namespace
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.files import MIB, read_bytes
from tfrepro.judge.messages import plain
from tfrepro.report.clues import known_errors
from tfrepro.report.document import as_json
from tfrepro.report.match import find_matches, lookalikes
from tfrepro.report.match_answer import lookalike_text, match_document, match_text
from tfrepro.report.notebooks import is_notebook, printed, read_cells
from tfrepro.report.published import chosen_cases, is_published, read_project
from tfrepro.report.standing import standings
from tfrepro.report.terminal import terminal_width

MAX_BYTES = 4 * MIB


def main(args: Namespace) -> int:
    text = _outputs(Path(args.file)) if is_notebook(Path(args.file)) else _pasted(args.file)
    project, table = read_project(chosen_cases(args.cases, args.published), args.results)
    known = list(known_errors(standings(table)))
    matches = find_matches(known, text)
    if args.json:
        print(as_json(match_document(matches)))
    elif matches:
        print(match_text(matches, terminal_width()))
    else:
        where = "published" if is_published(project) else f"in {project.folder}"
        answer = f"No known case fits this error, of the {len(table.lines)} {where}."
        print(plain(answer), flush=True)
        if not (args.cases or is_published(project)):
            print("Add --published for the cases that ship with tfrepro.", file=sys.stderr)
        if alike := lookalikes(known, text):
            print(lookalike_text(alike, terminal_width()), file=sys.stderr)
    return 0


def _outputs(notebook: Path) -> str:
    text = printed(read_cells(notebook))
    if not text.strip():
        raise InputError(f"{notebook}: has no output. Save it after the cell has failed.")
    if len(text) > MAX_BYTES:
        raise InputError(f"{notebook}: has more output than the limit of {MAX_BYTES // MIB} MiB.")
    return text


def _pasted(file: str) -> str:
    if file != "-":
        data = read_bytes(Path(file), MAX_BYTES)
    else:
        file = "standard input"
        if sys.stdin is None:
            raise InputError(f"{file}: is closed. Name the file that holds the error.")
        if sys.stdin.isatty():
            print("Paste the error, then press Ctrl-D (Ctrl-Z on Windows).", file=sys.stderr)
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{file}: is larger than the limit of {MAX_BYTES // MIB} MiB.")
    if not data.strip():
        raise InputError(f"{file}: is empty. Give it the error as it was printed.")
    if b"\0" in data[:16]:
        raise InputError(f"{file}: is not UTF-8 text. Save it as UTF-8.")
    # A log may hold stray bytes, and they cannot be part of a known message.
    return data.decode("utf-8-sig", errors="replace")
