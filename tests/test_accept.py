"""`tfrepro accept`: the expectations that it writes, and the text that it leaves alone."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.cases.loader import load_case
from tfrepro.devices import Device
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


@pytest.mark.parametrize("old", ["", "    expect:  # why\n      bug: 2.4\n"])
@pytest.mark.parametrize(("mark", "newline"), [("\ufeff", "\r\n"), ("", "\r")])
def test_a_file_keeps_its_line_ends(tmp_path, mark, newline, old):
    def saved(expect):
        return mark + (HEAD + expect + TAIL).replace("\n", newline)

    new = old.replace("2.4", "2.3") or "    expect:\n      bug: 2.3\n"
    assert accepted(tmp_path, saved(old), along("B.")) == saved(new)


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


@pytest.mark.parametrize(
    ("seen", "new"),
    [
        (
            Observation(Kind.SIGNAL, "SIGABRT", "F a.cc:1] Check failed: d < dims()"),
            Observation(Kind.SIGNAL, "SIGABRT", "F a.cc:1] Check failed: IsAligned()"),
        ),
        (
            Observation(Kind.EXIT, "1", "exit status 1"),
            Observation(Kind.EXIT, "", "exit status 139"),
        ),
        (
            Observation(Kind.EXIT, "1", "exit status 1: no data\n" + "long " * 900),
            Observation(Kind.EXIT, "1", "exit status 1: no device"),
        ),
        (
            Observation(Kind.EXCEPTION, "AssertionError", stack='File "a.py", line 1\n  assert x'),
            Observation(Kind.EXCEPTION, "AssertionError", stack='File "a.py", line 2\n  assert y'),
        ),
        (Observation(Kind.EXCEPTION, "KeyError", "''"), Observation(Kind.EXCEPTION, "OSError")),
    ],
    ids=["check", "status", "last-words", "bare-assert", "no-words"],
)
def test_a_new_failure_is_noticed_after_one_was_accepted(tmp_path, monkeypatch, seen, new):
    monkeypatch.setitem(SEEN, "o", seen)
    accepted(tmp_path, HEAD, along("o"))
    cell = Cell(load_case(tmp_path).rows[0], catalogue().default[0])
    judgements = (judge(cell.row.symptom, Record("f", "d", (each,))) for each in (seen, new))
    assert [Judged(cell, each).unexpected for each in judgements] == [False, True]


def test_a_failure_that_cannot_be_written_is_not_blamed_on_anchors(tmp_path, monkeypatch):
    monkeypatch.setitem(SEEN, "s", Observation(Kind.SIGNAL, "SIG40"))
    with pytest.raises(InputError, match="unknown signal 'SIG40'"):
        accepted(tmp_path, HEAD, along("s"))
