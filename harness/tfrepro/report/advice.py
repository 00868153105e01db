"""What the answers of `upgrade` and `match` both say of a case."""

from typing import Any

from tfrepro.matrix.table import Line
from tfrepro.report.standing import Standing, Workaround

INDENT = " " * 4


def case_document(standing: Standing) -> dict[str, Any]:
    file = standing.case.file
    return {
        "case": standing.case.slug,
        "source": file.source,
        "title": file.title,
        "intended": bool(file.intended),
    }


def line_document(standing: Standing, line: Line) -> dict[str, Any]:
    return {
        "check": line.row.name,
        "variant": line.row.variant,
        "device": line.device,
        "simulated": line.simulated,
        "state": standing.state_of(line),
        "sentence": standing.sentence_of(line),
        "fixed_in": standing.fixed_in(line) or None,
        "workarounds": [
            {"check": each.row.name, "script": each.row.steps[-1].script, "proven": each.proven}
            for each in standing.workarounds(line)
        ],
    }


def workaround_text(workaround: Workaround) -> str:
    row = workaround.row
    proof = f"proven on {workaround.proven}" if workaround.proven else "not proven"
    return f"Workaround, {proof}: {row.check.title or row.name}"
