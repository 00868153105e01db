"""What a bisection found, for a terminal and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from tfrepro.judge.messages import plain
from tfrepro.matrix.cell import Cell
from tfrepro.report.document import FORMAT, observed_document
from tfrepro.report.findings import trouble_of
from tfrepro.report.terminal import wrapped
from tfrepro.triage.blame import Blamed
from tfrepro.triage.probes import Probes


def bisection_text(
    failure: str,
    package: str,
    cells: Mapping[str, Cell],
    probes: Probes,
    found: Sequence[Blamed],
    width: int,
) -> str:
    lines = [*wrapped(f"Following: {failure}", width, "", "  "), ""]
    for word, group in groupby(cells, lambda version: _word(cells[version], probes)):
        first, *_, last = [*group] * 2
        span = "–".join(dict.fromkeys([first, last]))
        lines += wrapped(f"{package} {span}: {word}", width, "  ", "      ")
    for blamed in found:
        lines += ["", *_boundary_lines(blamed, width)]
    if not found:
        lines += ["", "There is no boundary between a version with this failure and a fine one."]
    for error in probes.errors:
        lines += ["", *wrapped(f"Error: {error.judged.cell}: {trouble_of(error)}", width, "", "  ")]
    return plain("\n".join(lines))


def bisection_document(
    failure: str, package: str, cells: Mapping[str, Cell], probes: Probes, found: Sequence[Blamed]
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "failure": failure,
        "boundaries": [
            {
                "package": blamed.package,
                "before": blamed.versions.before,
                "after": blamed.versions.after,
                "kind": "regression" if blamed.versions.breaks else "fix",
                "unknown": blamed.versions.unknown,
                "link": blamed.link,
                "evidence": blamed.evidence,
                "tensorflow": blamed.releases
                and {"before": blamed.releases.before.name, "after": blamed.releases.after.name},
            }
            for blamed in found
        ],
        "scanned": [
            {
                "package": package,
                "version": version,
                "has_failure": probes.answer(cell),
                "observed": observed_document(probes.outcomes[cell].judged.judgement.observation),
            }
            for version, cell in cells.items()
        ],
        "errors": [f"{error.judged.cell}: {trouble_of(error)}" for error in probes.errors],
    }


def _word(cell: Cell, probes: Probes) -> str:
    if (answer := probes.answer(cell)) is not None:
        return "has it" if answer else "fine"
    judged = probes.outcomes[cell].judged
    why = "fails otherwise" if judged.judgement.observation else judged.verdict
    return f"stepped over ({why}: {judged.judgement.summary[:120]})"


def _boundary_lines(blamed: Blamed, width: int) -> Iterator[str]:
    versions = blamed.versions
    change = "Regression" if versions.breaks else "Fix"
    yield f"{change} in {blamed.package}: {versions.before} → {versions.after}"
    if versions.unknown:
        unknown = ", ".join(versions.unknown)
        yield from wrapped(f"It may have come in {unknown}, which cannot tell.", width, "  ")
    if blamed.evidence:
        yield from wrapped(blamed.evidence, width, "  ")
    if blamed.link:
        yield f"  {blamed.link}"
