"""What the table can be filtered by."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from tfrepro.cases.model import Symptom
from tfrepro.devices import Device
from tfrepro.judge.history import ChangeKind
from tfrepro.report.fixes import published_changes
from tfrepro.report.standing import Standing


def symptom_kind(symptom: Symptom) -> str:
    if symptom.raises:
        return "wrong value" if symptom.raises == "AssertionError" else "exception"
    kinds = {"crash": symptom.signal, "hang": symptom.hang, "log line": symptom.log}
    return next((kind for kind, given in kinds.items() if given), "memory")


def _devices(standing: Standing) -> Iterable[str]:
    """Where its checks ran, and what they are waiting for."""
    for line in standing.bug_lines:
        yield from (device.upper() for device in line.row.check.requires.device if device != "cpu")
        if line.history.verdicts:
            yield "simulated" if line.simulated else Device(line.device).upper()


def _states(standing: Standing) -> Iterable[str]:
    yield standing.state
    kinds = {change.kind for change in published_changes(standing.lead)}
    if ChangeKind.REGRESSION in kinds and not standing.case.file.intended:
        yield "regressed"


_FACETS: dict[str, Callable[[Standing], Iterable[str]]] = {
    "state": _states,
    "area": lambda standing: standing.case.file.tags,
    "symptom": lambda standing: [symptom_kind(standing.lead.row.symptom)],
    "device": _devices,
}


def facets_of(standing: Standing) -> dict[str, list[str]]:
    return {name: sorted(set(values(standing))) for name, values in _FACETS.items()}


def facet_counts(facets: Sequence[dict[str, list[str]]]) -> dict[str, Counter[str]]:
    return {name: Counter(value for each in facets for value in each[name]) for name in _FACETS}
