import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.errors import InputError
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.releases import one_release
from tfrepro.results.folder import Column, Results
from tfrepro.results.merge import merge
from tfrepro.results.precedence import best

COLUMN = Column(one_release("2.15"))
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


def test_the_later_evidence_wins():
    old, new = Record("f", "1", FAILED), Record("g", "2", OK)
    assert best([old, new, Record("g", "3", error="e")]) == new


def test_format_1_opens_whole(path, tmp_path):
    results = Results(tmp_path)
    results.write(COLUMN, dict(results.records(COLUMN)))
    assert path.read_text() == FORMAT_1


def test_folders_merge_to_the_same_bytes_in_any_order(tmp_path):
    shards = [Results(tmp_path / str(n)) for n in range(4)]
    for number, shard in enumerate(shards):
        own = {"shared": Record("f", "1", (Observation(Kind.EXIT, str(number)),))}
        shard.update(COLUMN, own | {f"own-{number}": Record("f", "1", FAILED)})
    merged = set()
    for seed in range(4):
        target = Results(tmp_path / f"merged-{seed}")
        for shard in random.Random(seed).sample(shards, 4):
            merge([shard], target)
        merged.add(next(target.folder.rglob("*.json")).read_bytes())
    assert len(merged) == 1
    assert len(json.loads(merged.pop())["cells"]) == 5


def test_two_writers_keep_each_others_cells(tmp_path):
    one, other = Results(tmp_path), Results(tmp_path)
    assert one.records(COLUMN) == other.records(COLUMN) == {}
    one.update(COLUMN, {"a": Record("f", "1", OK), "both": Record("f", "1", OK)})
    other.update(COLUMN, {"b": Record("f", "1", OK), "both": Record("f", "2", error="e")})
    assert Results(tmp_path).records(COLUMN) == dict.fromkeys(
        ["a", "b", "both"], Record("f", "1", OK)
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
    ],
    ids=["cut", "empty", "deep", "unknown-key", "newer", "much-newer", "misplaced"],
)
def test_a_file_that_cannot_be_read_whole_is_named_and_left_alone(path, tmp_path, text, words):
    path.write_text(text)
    with pytest.raises(InputError, match=f"2.15.1.json: .*{words}"):
        Results(tmp_path).update(COLUMN, {"a": Record("f", "1", OK)})
    assert path.read_text() == text
