"""The site's data: the CSV file, the words of a badge, and what its scripts read."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from tfrepro.cases.model import Check
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Table
from tfrepro.releases import Release
from tfrepro.report.apis import apis_of
from tfrepro.report.clues import known_errors
from tfrepro.report.document import cell_document
from tfrepro.report.standing import Standing, State, line_name, manner
from tfrepro.report.upgrade import EFFECTS, is_own_line, side

_CSV_FIELDS = (
    *("case", "check", "variant", "tensorflow", "column", "device", "platform", "verdict"),
    *("expected", "stale", "simulated", "keras", "date", "source"),
)


def cells_csv(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_CSV_FIELDS, "role", "title", "summary"])
    for judged in table.cells:
        document, row = cell_document(judged), judged.cell.row
        values = [document[name] for name in _CSV_FIELDS]
        values += [role_of(row.check), row.case.file.title, judged.judgement.summary]
        writer.writerow(map(_spreadsheet_text, values))
    # Without the mark, Excel reads the file in the system's code page.
    return "\ufeff" + text.getvalue()


def role_of(check: Check) -> str:
    return "control" if check.control_for else "workaround" if check.workaround_for else "bug"


@lru_cache(maxsize=4096)
def _spreadsheet_text(value: str | bool) -> str:
    """One line that a spreadsheet does not take for a formula, whichever separator it uses."""
    if isinstance(value, bool):
        return str(value).lower()
    return re.sub(r"(^|;)(?=[ \"]*[=+\-@])", r"\1'", " ".join(plain(value).split()))


def badge_text(standing: Standing) -> str:
    line, state = standing.lead, standing.state
    text = str(state)
    if state is State.FIXED:
        text = standing.fix_phrase(line)
    elif state in (State.BROKEN, State.OPEN):
        text = f"broken on {line.history.ranges(line.releases_with(Verdict.BUG))}"
    # "fixed in 2.4" alone would claim it of a plain run.
    ways = [manner(line) * bool(line.history.verdicts), "simulated" * line.simulated]
    return f"{text} ({', '.join(filter(None, ways))})" if any(ways) else text


def search_data(standings: Sequence[Standing]) -> dict[str, Any]:
    """For each case, the words that find it and the clues by which a pasted error does."""
    clues: dict[Standing, list[dict[str, Any]]] = {standing: [] for standing in standings}
    for known in known_errors(standings):
        clues[known.standing] += map(asdict, known.clues)
    return {
        standing.case.slug: {"text": _searchable(standing), "clues": clues[standing]}
        for standing in standings
    }


def _searchable(standing: Standing) -> str:
    file = standing.case.file
    parts = [standing.case.slug, file.title, file.source, *file.tags, standing.sentence]
    for line in standing.bug_lines:
        row, symptom = line.row, line.row.symptom
        parts += [row.name, row.check.title, symptom.raises, *sorted(apis_of(row))]
        parts += [*symptom.message, *symptom.signal, *symptom.log]
        bugs = (judged for judged in line.cells.values() if judged.word == Verdict.BUG)
        parts += sorted({judged.judgement.summary[:200] for judged in bugs})
    return " ".join(dict.fromkeys(plain(" ".join(parts)).lower().split()))


def upgrade_data(
    standings: Iterable[Standing], columns: Sequence[Release], pages: Mapping[Standing, str]
) -> dict[str, Any]:
    """Each line's word in each column, and the effect of each pair of words."""
    cases = [
        {
            "case": standing.case.slug,
            "title": plain(standing.case.file.title),
            "page": pages[standing],
            "intended": bool(standing.case.file.intended),
            "lines": [
                {
                    "name": line_name(line),
                    "words": [side(standing, line, release).word for release in columns],
                    "own": [int(is_own_line(standing, line, release)) for release in columns],
                }
                for line in standing.bug_lines
            ],
        }
        for standing in standings
    ]
    return {"effects": {" ".join(pair): effect for pair, effect in EFFECTS.items()}, "cases": cases}
