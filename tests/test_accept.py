"""`tfrepro accept`: the expectations that it writes, and the text that it leaves alone."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.cases.loader import load_case
from tfrepro.cases.model import Device
from tfrepro.errors import InputError
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.judge.verdicts import judge
from tfrepro.matrix.accept import accept
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Judged, Table
from tfrepro.releases import catalogue, one_release

SEEN = {
    ".": Observation(Kind.OK),
    "B": Observation(Kind.EXCEPTION, "ValueError", "bad"),
    "o": Observation(Kind.EXCEPTION, "KeyError", 'no "key": {a, b} # in layer_12 at all'),
    "t": Observation(Kind.TIMEOUT, message="still running"),
    "s": Observation(Kind.SIGNAL, "SIGSEGV"),
    "x": Observation(Kind.EXIT, "4", "exit status 4"),
}
HEAD = (
    "title: é  # kept\nchecks:\n  main:\n    script: main.py\n    symptom: {raises: ValueError}\n"
)
TAIL = "\n  # About the next check.\n  next:   {script: main.py, workaround_for: main}\n"


def accepted(folder, text, seen):
    """`seen` maps (row number, release, device) to a letter."""
    (folder / "main.py").touch()
    (folder / "case.yaml").write_bytes(text.encode())
    rows = load_case(folder).rows
    cells = []
    for (number, release, device), letter in seen.items():
        record = Record("f", "d", (SEEN[letter],))
        cell = Cell(rows[number], release, device)
        cells.append(Judged(cell, judge(cell.row.symptom, record), record))
    accept(Table(rows, cells))
    return (folder / "case.yaml").read_bytes().decode()


def along(letters, row=0):
    pairs = zip(catalogue().default, letters, strict=False)
    return {(row, release, Device.CPU): letter for release, letter in pairs if letter != " "}


def test_comments_and_layout_stay(tmp_path):
    old = (
        "    expect:  # why\n      # above\n      bug: 2.10  # beside\n"
        "      other: {tf: 2.4, message: 'a # b'}  # gone\n"
    )
    new = "    # gone\n    expect:  # why\n      # above\n      bug: 2.3..2.4, 2.10  # beside\n"
    assert accepted(tmp_path, HEAD + old + TAIL, along("BB.")) == HEAD + new + TAIL


def test_a_windows_file_stays_one(tmp_path):
    def windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    new = "    expect:\n      bug: 2.3\n"
    assert accepted(tmp_path, windows(HEAD + TAIL), along("B.")) == windows(HEAD + new + TAIL)


def test_a_check_on_one_line_stays_on_it(tmp_path):
    text = accepted(tmp_path, HEAD + TAIL, along("B.B", row=1))
    assert text.endswith('workaround_for: main, expect: {bug: "2.3, 2.5"}}\n')


def test_the_range_is_open_only_where_the_newest_release_fails(tmp_path):
    columns = len(catalogue().default)
    assert accepted(tmp_path, HEAD, along(".".ljust(columns, "B"))).endswith("bug: 2.4..\n")
    closed = accepted(tmp_path, HEAD, along(".".rjust(columns, "B")))
    assert closed.endswith(f"bug: 2.3..{catalogue().default[-2].label}\n")


def test_a_fix_in_a_patch_is_written_exactly(tmp_path):
    seen = {(0, one_release("2.15.0"), Device.CPU): "B", (0, one_release("2.15"), Device.CPU): "."}
    assert accepted(tmp_path, HEAD, seen).endswith("bug: 2.15.0\n")


def test_an_expectation_that_other_checks_share_is_not_rewritten(tmp_path):
    text = (
        HEAD + "    expect: &e {bug: 2.9}\n  b: {script: main.py, control_for: main, expect: *e}\n"
    )
    with pytest.raises(InputError, match="anchor"):
        accepted(tmp_path, text, along("B"))
    assert (tmp_path / "case.yaml").read_text() == text


places = st.tuples(
    st.sampled_from([0, 1]),
    st.sampled_from([*catalogue().all[-8:], *catalogue().default[:2]]),
    st.sampled_from([Device.CPU, Device.GPU]),
)
sightings = st.dictionaries(places, st.sampled_from(sorted(SEEN)), max_size=8)


@settings(max_examples=60)
@given(sightings, sightings)
def test_whatever_was_seen_is_expected_afterwards(first, second):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = accepted(folder, HEAD + "    keras: [default, legacy]  # both\n", first)
        text = accepted(folder, text, second)
        rows = load_case(folder).rows
        for (number, release, device), letter in second.items():
            wanted = {".": "pass", "B": "bug"}.get(letter, "other")
            assert Cell(rows[number], release, device).expectation.verdict == wanted
        assert accepted(folder, text, second) == text
        assert "# both" in text
