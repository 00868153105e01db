import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.cli import main
from tfrepro.errors import InputError
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.releases import one_release
from tfrepro.results.folder import Column, Results
from tfrepro.results.merge import merge
from tfrepro.results.precedence import best, supersedes

COLUMN = Column(one_release("2.15"))
EARLY, LATE = "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z"
OK = (Observation(Kind.OK),)
FAILED = (Observation(Kind.EXCEPTION, "ValueError", 'é\n"', ("Exception",), count=2),)
# A file of format 1, which every later release must open whole.
FORMAT_1 = """\
{"format": 1, "platform": "linux-x86_64", "device": "cpu", "release": "2.15.1", "cells": {
 "a/b": {"fingerprint": "f", "date": "2027-01-01T00:00:00Z", \
"observations": [{"kind": "exception", \
"type": "E", "message": "m", "bases": ["B"], "causes": [{"type": "C", "message": "n"}], \
"stack": "s", "step": "t.py", "logged": "l", "warnings": ["w"], "count": 2}], \
"tensorflow": "2.15.1", "keras": "2.15.0", "simulated": true, "caught": true},
 "a/c": {"fingerprint": "g", "date": "2027-01-01T00:00:00Z", "skipped": "why"}
}}
"""

outcomes = st.sampled_from(
    [
        {"observations": OK},
        {"observations": FAILED},
        {"observations": FAILED, "caught": True},
        {"skipped": "s"},
        {"error": "e"},
    ]
)
records = st.builds(
    lambda fingerprint, date, outcome: Record(fingerprint, date, **outcome),
    st.sampled_from("fg"),
    st.sampled_from("123"),
    outcomes,
)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "linux-x86_64" / "cpu" / "2.15.1.json"
    path.parent.mkdir(parents=True)
    path.write_text(FORMAT_1)
    return path


@given(st.lists(records, min_size=1), st.randoms())
def test_the_best_record_is_the_same_in_any_order(rivals, chance):
    winner = best(rivals)
    chance.shuffle(rivals)
    assert best(rivals) == winner == best([*rivals, winner])
    alike = [each for each in rivals if each.fingerprint == winner.fingerprint]
    assert bool(winner.error) == all(each.error for each in rivals)
    assert bool(winner.observations) == any(each.observations for each in alike)
    assert winner.caught == any(each.caught for each in alike)


@given(records, records)
def test_a_new_record_supersedes_by_its_kind_and_never_by_the_clock(new, old):
    assert supersedes(new, old) == (best([replace(new, date="4"), old]).date == "4")


def test_the_later_evidence_wins():
    old, new = Record("f", EARLY, FAILED), Record("g", LATE, OK)
    assert best([old, new, Record("g", "2027-01-03T00:00:00Z", error="e")]) == new


def test_format_1_opens_whole(path, tmp_path):
    results = Results(tmp_path)
    results.write(COLUMN, dict(results.records(COLUMN)))
    assert path.read_text() == FORMAT_1


def test_folders_merge_to_the_same_bytes_in_any_order(tmp_path):
    shards = [Results(tmp_path / str(n)) for n in range(4)]
    for number, shard in enumerate(shards):
        own = {"shared": Record("f", EARLY, (Observation(Kind.EXIT, str(number)),))}
        shard.update(COLUMN, own | {f"own-{number}": Record("f", EARLY, FAILED)})
    merged = set()
    for seed in range(4):
        target = Results(tmp_path / f"merged-{seed}")
        for shard in random.Random(seed).sample(shards, 4):
            merge([shard], target)
        merged.add(next(target.folder.rglob("*.json")).read_bytes())
    assert len(merged) == 1
    assert len(json.loads(merged.pop())["cells"]) == 5


def test_a_folder_without_results_is_named_among_those_that_merge(path, tmp_path, capsys):
    wrong = path.parent
    assert main(["merge", str(tmp_path), str(wrong), "--results", str(tmp_path / "all")]) == 0
    assert capsys.readouterr().err == f"tfrepro: {wrong}: holds no results.\n"


def test_two_writers_keep_each_others_cells(tmp_path):
    one, other = Results(tmp_path), Results(tmp_path)
    assert one.records(COLUMN) == other.records(COLUMN) == {}
    one.update(COLUMN, {"a": Record("f", EARLY, OK), "both": Record("f", EARLY, OK)})
    other.update(COLUMN, {"b": Record("f", EARLY, OK), "both": Record("f", LATE, error="e")})
    assert Results(tmp_path).records(COLUMN) == dict.fromkeys(
        ["a", "b", "both"], Record("f", EARLY, OK)
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FORMAT_1[:200], "is damaged"),
        ("", "is damaged"),
        ("[" * 100_000, "is damaged"),
        (FORMAT_1.replace('"skipped"', '"skiped"'), "is damaged"),
        (FORMAT_1.replace('"format": 1', '"format": 2'), "has format 2"),
        ('{"format": 2, "new": []}', "Upgrade tfrepro"),
        (FORMAT_1.replace('"release": "2.15.1"', '"release": "2.14.1"'), "Move it there"),
        (FORMAT_1.replace('"format": 1', '"format": Infinity'), "is damaged .format"),
        (FORMAT_1.replace("00:00Z", "00:00+05:30"), "a/b.date: is not written as"),
    ],
    ids=["cut", "empty", "deep", "unknown-key", "newer", "much-newer", "misplaced", "inf", "zone"],
)
def test_a_file_that_cannot_be_read_whole_is_named_and_left_alone(path, tmp_path, text, words):
    path.write_text(text)
    with pytest.raises(InputError, match=f"2.15.1.json: .*{words}"):
        Results(tmp_path).update(COLUMN, {"a": Record("f", EARLY, OK)})
    assert path.read_text() == text
