"""`case.yaml`: what it means, and what its author is told when it is wrong."""

import json

import jsonschema
import pytest
import yaml
from support.workspace import REPOSITORY

from tfrepro.cases.loader import find_cases, load_case, load_cases
from tfrepro.cases.model import CaseFile, Check, ExtraPackage, Requires, Step, Symptom, Where
from tfrepro.cases.schema import json_schema
from tfrepro.envs.shelf import LockShelf
from tfrepro.errors import InputError
from tfrepro.matrix.cell import Cell
from tfrepro.releases import one_release

GOOD = """\
title: Café crashes
source: https://example.org/1
checks:
  main:
    script: main.py
    symptom: {raises: ValueError, message: bad}
    expect:
      bug: 2.10
  control:
    script: control.py
    control_for: main
"""
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)
GRID = "steps: [{script: main.py, tf: 2.0..}, main.py]\n    keras: " + str(
    [f"3.0.{patch}" for patch in range(2500)]
)


@pytest.fixture
def load(tmp_path):
    folder = tmp_path / "my cases" / "démo"
    folder.mkdir(parents=True)

    def load(text=GOOD, **scripts):
        for name, code in ({"main": "x = 1\n", "control": "y = 2\n"} | scripts).items():
            (folder / f"{name}.py").write_bytes(code.encode())
        (folder / "case.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_case(folder)

    return load


def fingerprints(case):
    return [Cell(row, one_release("2.10")).fingerprint(LockShelf()) for row in case.rows]


def test_2_10_is_not_2_1(load):
    row = load().rows[0]
    assert Cell(row, one_release("2.10.0")).expectation.verdict == "bug"
    assert Cell(row, one_release("2.1")).expectation.verdict == "pass"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("symptom", "symtom", 6, "unknown key 'symtom'. Did you mean 'symptom'?"),
        ("raises", "raise", 6, "Did you mean 'raises'?"),
        ("title", "titel", 1, "Did you mean 'title'?"),
        ("bug:", "bugs:", 8, "Did you mean 'bug'?"),
        ("main.py", "mian.py", 5, "Did you mean 'main.py'?"),
        ("main.py", "../../main.py", 5, "no script"),
        ("2.10", "2.10.9", 8, "unknown release 2.10.9. Did you mean '2.10.1'?"),
        ("2.10", "{tf: 2.10, device: gup}", 8, "Did you mean 'gpu'?"),
        ("2.10", "{tf: 2.10, variant: defualt}", 8, "Did you mean 'default'?"),
        ("2.10", "2.10\n      other: {tf: 2.9.., message: x}", 9, "overlaps"),
        ("bug: 2.10", "other: 2.10", 8, "name the failure"),
        ("for: main", "for: man", 11, "Did you mean 'main'?"),
        ("  control:", "  main:", 9, "repeated from line 4"),
        ("ValueError, message: bad", "AssertionError", 6, "needs a `message`"),
        ("message: bad", "hang: true", 6, "not raises and hang"),
        ("message: bad", "message: bad, very bad", 6, "holds a comma in quotes"),
        ("raises: ValueError, message: bad", "signal: SIGSEV", 6, "Did you mean 'SIGSEGV'?"),
        ("raises: ValueError, message: bad", "signal: SIGKILL", 6, "comes from outside"),
        ("    script: main.py", "\tscript: main.py", 5, "has a tab"),
        ("Café crashes", "Error: it crashes", 1, "in quotes"),
        ("control_for: main", "timeout: 5", 9, "needs `symptom`"),
        ("main.py\n", "main.py\n    timeout: 5s\n", 6, "a number, with no unit"),
        ("main.py\n", "main.py\n    packages: tensorflow==2.3\n", 6, "comes from the column"),
        ("main.py\n", "main.py\n    packages: --index-url=x\n", 6, "not a requirement"),
        ("main.py\n", "main.py\n    env: {LD_PRELOAD: x}\n", 6, "set by the harness"),
        ("main.py\n", "main.py\n    keras: 3.7\n", 6, "Did you mean '3.7.0'?"),
        ("bug: 2.10", "bug: reported", 8, "only with --tf"),
        ("bug: 2.10", "pass: 2.10", 8, "wherever nothing is said"),
        ("raises: ValueError", "raises: [A, B]", 6, "one class"),
        ("main.py\n", "main.py\n    workers: {ps: 1}\n", 6, "needs a chief or a worker"),
        ("https://", "javascript:", 2, "URL"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, old, new, line, words):
    with pytest.raises(InputError) as raised:
        load(GOOD.replace(old, new, 1))
    assert f"case.yaml:{line}: " in str(raised.value)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BOMB, "counting each use of an alias"),
        ("a: &a [*a]\n", "alias"),
        ("a: " + "[" * 100_000, "nest"),
        ("#" * 300_000, "larger than the limit"),
        (GOOD.encode("latin-1"), "case.yaml:1: is not UTF-8"),
        (GOOD.encode("utf-16"), "is not UTF-8"),
        ("", "should be a mapping"),
        (GOOD.replace("script: main.py", GRID), "more than 50,000 rows"),
        (GOOD.replace("\n", "\r").replace("    script", "\tscript"), "yaml:5: .* has a tab"),
    ],
    ids=[
        "alias-bomb",
        "alias-loop",
        "deep",
        "large",
        "latin-1",
        "utf-16",
        "empty",
        "grid",
        "cr",
    ],
)
def test_a_file_that_cannot_be_a_case_is_refused(load, text, words):
    with pytest.raises(InputError, match=words):
        load(text)


def test_files_as_windows_saves_them_are_the_same_case(load):
    clean = load()
    windows = load("\ufeff" + GOOD.replace("\n", "\r\n"), main="\ufeffx = 1\r\n")
    assert windows.file == clean.file
    assert fingerprints(windows) == fingerprints(clean)


def test_a_fingerprint_follows_only_what_the_cell_is_given(load):
    main, control = fingerprints(load(main="import helper\n", helper="a = 1"))
    assert fingerprints(load(GOOD.replace("bad", "worse"), main="import helper\n")) == [
        main,
        control,
    ]
    new_main, new_control = fingerprints(load(main="import helper\n", helper="a = 2"))
    assert (new_main != main, new_control) == (True, control)
    assert fingerprints(load(GOOD + "devices: 2\n"))[1] != control


def test_a_control_inherits_what_it_does_not_say(load):
    case = load(
        GOOD.replace("main.py\n", "main.py\n    keras: [default, legacy]\n    timeout: 5\n")
    )
    legacy = case.rows[1]
    assert [row.key for row in legacy.controls] == ["démo/control/legacy-keras"]
    assert (legacy.controls[0].check.timeout, legacy.controls[0].symptom) == (5, legacy.symptom)


def test_the_command_line_gives_exit_2_and_no_traceback(workspace):
    workspace.case("demo", GOOD.replace("symptom", "symtom"), main="", control="")
    stderr = workspace.tfrepro("run", status=2).stderr
    assert stderr.startswith("tfrepro: cases/demo/case.yaml:6: ")
    assert "Traceback" not in stderr
    assert "Did you mean '2.15.1'?" in workspace.tfrepro("run", "--tf=2.15.9", status=2).stderr
    assert "name too long" in workspace.tfrepro("run", "x" * 300, status=2).stderr
    assert "Did you mean 'demo'?" in workspace.tfrepro("run", "dmeo", status=2).stderr


def test_the_schema_is_current_and_accepts_every_case():
    schema = json.loads((REPOSITORY / "docs" / "case.schema.json").read_text())
    assert schema == json_schema(), "run: tfrepro schema > docs/case.schema.json"
    validator = jsonschema.Draft202012Validator(schema)
    for case in load_cases(find_cases(REPOSITORY / "cases")):
        validator.validate(yaml.safe_load((case.folder / "case.yaml").read_text()))
    assert not validator.is_valid(yaml.safe_load(GOOD.replace("symptom", "symtom")))


def test_the_reference_page_names_every_key():
    page = (REPOSITORY / "docs" / "case-yaml.md").read_text()
    models = (CaseFile, Check, Step, Symptom, Where, Requires, ExtraPackage)
    assert [key for model in models for key in model.model_fields if f"`{key}`" not in page] == []


def test_a_control_in_another_variant_still_counts(load):
    text = GOOD.replace("main.py\n", "main.py\n    keras: 3.7.0\n") + "    keras: 3.6.0\n"
    target, control = load(text).rows
    assert (target.controls, control.targets) == ([control], [target])


def test_a_step_with_keras_3_is_skipped_before_it_exists(load):
    steps = "steps: [control.py, {script: main.py, keras: 3.7.0}]"
    row = load(GOOD.replace("script: main.py", steps)).rows[0]
    assert [bool(Cell(row, one_release(r)).skip_reason) for r in ("2.15", "2.16")] == [True, False]


def test_a_launcher_may_be_a_list_of_words(load):
    text = GOOD.replace("main.py\n", "main.py\n    launcher: [run, -np, a b]\n")
    assert load(text).checks["main"].launcher == ("run", "-np", "a b")


def test_a_conftest_is_refused(load):
    with pytest.raises(InputError, match="outside the sandbox"):
        load(conftest="")


def test_data_reaches_the_script_byte_for_byte(load):
    (load().folder / "data.csv").write_bytes(b"\xef\xbb\xbfa,b\r\n")
    assert load().rows[0].files["data.csv"] == b"\xef\xbb\xbfa,b\r\n"


def test_a_long_import_line_gives_no_other_script(load):
    names = ", ".join(f"Layer{number}" for number in range(200))
    assert list(load(main=f"from a import {names}\nx.control()").rows[0].files) == ["main.py"]
