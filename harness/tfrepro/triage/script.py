"""A script with its settings, as the text of a case or as a row that can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tfrepro.cases.case import Case, Row
from tfrepro.cases.document import Document
from tfrepro.cases.edit import flow_mapping, scalar
from tfrepro.cases.loader import build_case
from tfrepro.cases.model import DEFAULT_KERAS, Check
from tfrepro.cases.scripts import CASE_FILE
from tfrepro.releases import Release

SCRIPT_NAME = "repro.py"
CHECK_NAME = "repro"
DEFAULT_TIMEOUT: float = Check.model_fields["timeout"].default

_NO_SYMPTOM = {"raises": "NothingIsKnownYet"}


@dataclass(frozen=True)
class Script:
    code: str
    files: Mapping[str, str] = field(default_factory=dict)
    """Those beside it."""
    packages: tuple[str, ...] = ()
    keras: str = DEFAULT_KERAS
    devices: int = 1
    timeout: float = DEFAULT_TIMEOUT
    repeat: int = 1
    log: str = ""
    """Output that counts as a failure."""

    @property
    def all_files(self) -> dict[str, str]:
        return {**self.files, SCRIPT_NAME: self.code}

    def case_text(self, heading: Mapping[str, str], symptom: Mapping[str, str]) -> str:
        """A `case.yaml` with no expectations. `heading` has its title, source and the like."""
        top = {key: scalar(value, in_flow=False) for key, value in heading.items() if value}
        if self.devices > 1:
            top["devices"] = str(self.devices)
        check = {
            "script": SCRIPT_NAME,
            "packages": _listed(self.packages),
            "keras": self.keras * (self.keras != DEFAULT_KERAS),
            "timeout": f"{self.timeout:g}" * (self.timeout != DEFAULT_TIMEOUT),
            "repeat": str(self.repeat) * (self.repeat > 1),
            "symptom": flow_mapping(symptom),
        }
        lines = [f"{key}: {value}" for key, value in top.items()] + ["checks:", f"  {CHECK_NAME}:"]
        lines += [f"    {key}: {value}" for key, value in check.items() if value]
        return "\n".join(lines) + "\n"

    def case(self, folder: Path, text: str) -> Case:
        files = {name: data.encode() for name, data in self.all_files.items()}
        return build_case(folder, Document(folder / CASE_FILE, text), files)

    def row(self, name: str = "script", reported_on: Release | None = None) -> Row:
        """For a script whose symptom is still to be found."""
        heading = {"title": name, "reported_on": reported_on.name if reported_on else ""}
        text = self.case_text(heading, {"log": self.log} if self.log else _NO_SYMPTOM)
        return self.case(Path(name), text).rows[0]


def _listed(values: Sequence[str]) -> str:
    return f"[{', '.join(map(scalar, values))}]" if values else ""
