"""The JSON document of `--json`. Fields are only ever added within one `format`."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from tfrepro.judge.observation import Observation
from tfrepro.judge.verdicts import Judgement, Verdict
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Judged, Line, Table

FORMAT = 1


def table_document(table: Table, drift: Mapping[Cell, Judgement] | None = None) -> dict[str, Any]:
    """`drift` has what was recorded before, for the cells of a run that have drifted."""
    cells = [cell_document(judged) for judged in table.cells]
    if drift:
        for judged, cell in zip(table.cells, cells, strict=True):
            if before := drift.get(judged.cell):
                cell["drifted_from"] = {"verdict": before.verdict, "summary": before.summary}
    cases = [
        {
            "case": case.slug,
            "title": case.file.title,
            "source": case.file.source,
            "tags": case.file.tags,
            "intended": bool(case.file.intended),
            "confirmed": table.is_confirmed(case),
            "rows": [_line_document(table, line) for line in lines],
        }
        for case, lines in table.lines.items()
    ]
    words = Counter(judged.word for judged in table.cells)
    summary = {
        "cases": len(cases),
        "confirmed": sum(bool(case["confirmed"]) for case in cases),
        "cells": len(cells),
        **{word: words[word] for word in (*map(str, Verdict), "stale")},
        "unexpected": sum(cell["unexpected"] for cell in cells),
    }
    return {"format": FORMAT, "summary": summary, "cases": cases, "cells": cells}


def cell_document(judged: Judged) -> dict[str, Any]:
    cell, judgement, record = judged.cell, judged.judgement, judged.record
    row = cell.row
    return {
        "case": row.case.slug,
        "check": row.name,
        "variant": row.variant,
        "source": row.case.file.source,
        "tensorflow": (record and record.tensorflow) or cell.release.name,
        "column": cell.release.name,
        "device": cell.device,
        "platform": judged.platform,
        "verdict": judgement.verdict,
        "expected": cell.expectation.verdict,
        "unexpected": judged.unexpected,
        "stale": judged.stale,
        "simulated": bool(record and record.simulated),
        "device_model": record.model if record else "",
        "driver": record.driver if record else "",
        "keras": record.keras if record else "",
        "date": record.date if record else "",
        "reason": judgement.reason,
        "matched": judgement.matched,
        "attempts": judgement.attempts,
        "observed": observed_document(judgement.observation),
    }


def observed_document(observation: Observation | None) -> dict[str, Any]:
    if observation is None:
        return {"kind": None, "type": "", "message": ""}
    document = {"kind": observation.kind, "type": observation.type, "message": observation.message}
    for name in ("stack", "step", "logged", "warnings"):
        if value := getattr(observation, name):
            document[name] = value
    return document


def as_json(document: object) -> str:
    return to_json(document).decode()


def _line_document(table: Table, line: Line) -> dict[str, Any]:
    return {
        "check": line.row.name,
        "variant": line.row.variant,
        "device": line.device,
        "platform": line.platform,
        "control_for": line.row.check.control_for,
        "workaround_for": line.row.check.workaround_for,
        "sentence": table.sentence(line),
        "changes": [
            {
                "kind": change.kind,
                "before": change.before.name,
                "after": change.after.name,
                "exact": change.is_exact,
            }
            for change in line.history.changes
        ],
    }
