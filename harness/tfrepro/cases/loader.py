"""From a folder to cases, or to a message with the file, the line and the nearest valid value."""

import itertools
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from tfrepro.cases.case import PLAIN_VARIANT, Case, writers
from tfrepro.cases.document import Document, Place
from tfrepro.cases.expectations import applies
from tfrepro.cases.model import DEFAULT_KERAS, CaseFile, Check, Process, Step, Where
from tfrepro.cases.problems import explain
from tfrepro.cases.scripts import CASE_FILE, files_for, read_folder, read_included
from tfrepro.devices import Device
from tfrepro.errors import InputError, suggest
from tfrepro.files import MIB, read_text
from tfrepro.releases import FIRST_WITH_KERAS_3, catalogue

MAX_CASE_FILE_BYTES = MIB // 4
MAX_ROWS = 50_000
_INHERITED = (
    *("symptom", "requires", "devices", "timeout", "repeat", "keras", "cuda_build"),
    *("packages", "env", "workers", "launcher"),
)
_MAX_BROKEN_SHOWN = 10

_Cell = tuple[str, Device, str]
"""Its release, its device and its variant."""


def find_cases(folder: Path) -> list[Path]:
    """The case folders in `folder`."""
    if (folder / CASE_FILE).is_file():
        path = folder.resolve()
        raise InputError(f"{folder}: is one case. Name it as `{path.name} --cases {path.parent}`.")
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Name the folder of cases with --cases.")
    found = []
    for child in sorted(folder.iterdir()):
        if (child / CASE_FILE).is_file():
            found.append(child)
        elif misnamed := next(child.glob("[Cc]ase*.[Yy]*[Mm][Ll]*"), None):
            raise InputError(f"{misnamed}: rename it to {CASE_FILE}.")
    if not found:
        raise InputError(f"{folder}: holds no case. A case is a folder with a {CASE_FILE}.")
    return found


def load_cases(folders: list[Path]) -> list[Case]:
    """Raises one InputError for all the cases that are wrong."""
    cases, problems = [], []
    for folder in folders:
        try:
            cases.append(load_case(folder))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems[:_MAX_BROKEN_SHOWN]))
    return cases


def load_case(folder: Path, text: str | None = None) -> Case:
    """`text` stands in for the folder's `case.yaml`."""
    path = folder / CASE_FILE
    document = Document(path, read_text(path, MAX_CASE_FILE_BYTES) if text is None else text)
    files = read_folder(folder)
    if "conftest.py" in files:
        raise InputError(
            f"{folder}/conftest.py: pytest would run it outside the sandbox. Rename it."
        )
    return build_case(folder, document, files)


def build_case(folder: Path, document: Document, files: Mapping[str, bytes]) -> Case:
    """A case from parts that need not be on disk."""
    if not re.fullmatch(r"[^\x00-\x1f,]+", folder.absolute().name):
        raise InputError(f"{folder}: a case's name cannot hold a comma or a control character.")
    try:
        file = CaseFile.model_validate(document.data)
    except ValidationError as error:
        raise explain(error, document) from None
    checks = {name: _completed(name, file, document) for name in file.checks}
    if sum(len(check.keras) * len(writers(check)) for check in checks.values()) > MAX_ROWS:
        raise document.error(("checks",), f"has more than {MAX_ROWS:,} rows, with variants.")
    scripts = {name: _scripts(name, check, files, document) for name, check in checks.items()}
    every_script = list(itertools.chain(*scripts.values()))
    given = {name: files_for(own, every_script, files) for name, own in scripts.items()}
    case = Case(folder, file, checks, given, _included(folder, file, files, document))
    for name in checks:
        _check_expectations(case, name, document)
    return case


def _included(
    folder: Path, file: CaseFile, own: Mapping[str, bytes], document: Document
) -> dict[str, bytes]:
    included: dict[str, bytes] = {}
    for index, name in enumerate(file.include):
        try:
            included |= read_included(folder, name)
        except InputError as error:
            raise document.error(("include", index), str(error)) from None
    for name in included.keys() & own.keys():
        raise document.error(("include",), f"the case has a {name} of its own.")
    return included


def _completed(name: str, file: CaseFile, document: Document) -> Check:
    """The check with what it takes from its target and from the case."""
    check, place = file.checks[name], ("checks", name)
    inherited: dict[str, object] = {}
    if check.control_for and check.workaround_for:
        raise document.error(place, "is either a control or a workaround, not both.")
    if check.target:
        place_of_target = (*place, "control_for" if check.control_for else "workaround_for")
        targets = [other for other, each in file.checks.items() if not each.target]
        if name == next(iter(file.checks)):
            raise document.error(place_of_target, "the first check is the reported bug itself.")
        if check.target not in targets:
            problem = f"{check.target!r} is not a check with a symptom of its own."
            raise document.error(place_of_target, f"{problem} {suggest(check.target, targets)}")
        target = file.checks[check.target]
        inherited = {k: getattr(target, k) for k in _INHERITED if k not in check.model_fields_set}
    check = check.model_copy(update=inherited)
    if check.symptom is None:
        raise document.error(place, "needs `symptom`, `control_for` or `workaround_for`.")
    if len(set(check.keras)) < len(check.keras):
        raise document.error((*place, "keras"), "names a Keras twice.")
    packages = (each.name for process in (check, *check.steps) for each in process.packages)
    if any(re.match(r"(?i)keras\s*[<>=~!]", name) for name in packages) and check.keras != (
        DEFAULT_KERAS,
    ):
        raise document.error((*place, "keras"), "`packages` names a Keras too. Keep one of them.")
    return check.model_copy(update={"devices": check.devices or file.devices})


def _scripts(name: str, check: Check, files: Mapping[str, bytes], document: Document) -> list[str]:
    place: Place = ("checks", name)
    if bool(check.script) == bool(check.steps):
        raise document.error(place, "needs either `script` or `steps`.")
    if len({str(step.tf) for step in check.steps if step.tf}) > 1:
        raise document.error((*place, "steps"), "steps that have `tf` must have the same.")
    if check.steps and check.steps[-1].tf:
        problem = "the last step runs on the column's release, so it cannot have `tf`."
        raise document.error((*place, "steps", len(check.steps) - 1, "tf"), problem)
    processes: list[tuple[Place, Process]] = [
        ((*place, "steps", index), step) for index, step in enumerate(check.steps)
    ]
    scripts = []
    for at, process in processes or [(place, check)]:
        if process.workers and process.launcher:
            raise document.error(at, "has `workers` or a `launcher`, not both.")
        if isinstance(process, Step) and _has_keras_3_too_early(process):
            raise document.error((*at, "keras"), "Keras 3 needs TensorFlow 2.16 or later.")
        script = posixpath.normpath(process.script)
        if script not in files:
            nearest = suggest(script, (file for file in files if file.endswith(".py")))
            problem = f"no script {process.script!r} in {document.path.parent}. {nearest}"
            raise document.error((*at, "script"), problem)
        scripts.append(script)
    return scripts


def _has_keras_3_too_early(step: Step) -> bool:
    releases = step.tf.select() if step.tf and step.keras.startswith("3.") else []
    return any(release.minor < FIRST_WITH_KERAS_3 for release in releases)


def _check_expectations(case: Case, name: str, document: Document) -> None:
    expect = case.checks[name].expect
    variants = [row.variant for row in case.rows if row.name == name]
    spelt = [variant or PLAIN_VARIANT for variant in variants]
    entries: list[tuple[Place, Where]] = []
    for verdict, wheres in (("bug", expect.bug), ("other", expect.other)):
        for index, where in enumerate(wheres):
            place: Place = ("checks", name, "expect", verdict, index)
            if verdict == "other" and not where.names_failure:
                example = f"{{tf: {where.tf or '2.16..'}, message: part of the message}}"
                raise document.error(place, f"name the failure too, as in {example}.")
            if verdict == "bug" and where.names_failure:
                raise document.error(place, "the bug's failure is the check's `symptom`.")
            for unknown in set(where.variant) - {*variants, *spelt}:
                problem = f"unknown variant {unknown!r}. {suggest(unknown, spelt)}"
                raise document.error((*place, "variant"), problem)
            entries.append((place, where))
    claimed: dict[_Cell, Place] = {}
    # One entry cannot overlap, and most checks have no more.
    for place, where in entries if len(entries) > 1 else ():
        for cell in _cells_of(where, variants):
            if (first := claimed.setdefault(cell, place)) != place:
                raise document.error(place, f"overlaps an entry under `{first[3]}` on {cell[0]}.")


def _cells_of(where: Where, variants: list[str]) -> list[_Cell]:
    releases = [r.name for r in catalogue().all if where.tf is None or where.tf.covers(r)]
    pairs = [pair for pair in itertools.product(Device, variants) if applies(where, *pair)]
    return [(release, *pair) for release in releases for pair in pairs]
