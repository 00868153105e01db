"""Verdicts and histories: worked examples, then properties over generated rows."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.cases.model import Symptom, Where
from tfrepro.judge.frames import without_frames
from tfrepro.judge.history import ChangeKind, History
from tfrepro.judge.messages import normalise, plain
from tfrepro.judge.observation import Kind, Observation, Raised, Record
from tfrepro.judge.verdicts import Expectation, Verdict, has_drifted, is_unexpected, judge
from tfrepro.releases import Spec, catalogue

MINORS = list(catalogue().newest.values())
LETTERS = {".": "pass", "B": "bug", "o": "other", "-": "skipped", "E": "error"}
OK = Observation(Kind.OK)
SYMPTOM = Symptom(raises="ValueError", message="bad shape")
BUG = Observation(Kind.EXCEPTION, "ValueError", "a bad\n  shape here")
OTHER = Observation(Kind.EXCEPTION, "KeyError", "x")


def record(*observations):
    return Record("f", "d", observations)


def history(letters):
    """One letter a minor from 2.3; a space is a minor that was not run."""
    pairs = zip(catalogue().default, letters, strict=False)
    return History({r: Verdict(LETTERS[c]) for r, c in pairs if c != " "}, MINORS)


@pytest.mark.parametrize(
    ("symptom", "observation", "verdict"),
    [
        (SYMPTOM, OK, "pass"),
        (SYMPTOM, BUG, "bug"),
        (SYMPTOM, Observation(Kind.EXCEPTION, "Sub", "bad shape", ("ValueError",)), "bug"),
        (SYMPTOM, Observation(Kind.EXCEPTION, "E", causes=BUG.chain), "bug"),
        (SYMPTOM, Observation(Kind.EXCEPTION, "ValueError", "bad size"), "other"),
        # The class of one exception and the message of another are no match.
        (
            SYMPTOM,
            Observation(Kind.EXCEPTION, "ValueError", causes=(Raised("E", "bad shape"),)),
            "other",
        ),
        (SYMPTOM, Observation(Kind.EXCEPTION, "ValueError", "bad shape", step="save.py"), "other"),
        (SYMPTOM, Observation(Kind.TIMEOUT), "other"),
        (Symptom(signal=["segv", "SIGBUS"]), Observation(Kind.SIGNAL, "SIGBUS"), "bug"),
        (Symptom(signal="SIGSEGV"), Observation(Kind.SIGNAL, "SIGABRT"), "other"),
        (Symptom(signal="SIGABRT", message="a"), Observation(Kind.SIGNAL, "SIGABRT", "b"), "other"),
        (Symptom(hang=True), Observation(Kind.TIMEOUT), "bug"),
        (Symptom(hang=True), BUG, "other"),
        (Symptom(log="x"), Observation(Kind.OK, logged="x"), "bug"),
        (Symptom(log="x"), OK, "pass"),
        (Symptom(memory="1GB"), Observation(Kind.MEMORY, "growth"), "bug"),
        (Symptom(memory="1GB"), Observation(Kind.MEMORY, "limit"), "other"),
    ],
)
def test_verdicts(symptom, observation, verdict):
    assert judge(symptom, record(observation)).verdict == verdict


@pytest.mark.parametrize(
    ("control", "verdict"),
    [
        (record(OK), "bug"),
        (record(BUG), "other"),
        (record(OTHER), "other"),
        (Record("f", "d", error="x"), "error"),
        (Record("f", "d", skipped="x"), "skipped"),
        (None, "error"),
    ],
)
def test_a_symptom_is_the_bug_only_where_its_control_passes(control, verdict):
    control = control and judge(SYMPTOM, control)
    assert judge(SYMPTOM, record(BUG), {"control": control}).verdict == verdict
    assert judge(SYMPTOM, record(OK), {"control": control}).verdict == "pass"


def test_a_new_failure_is_unexpected_where_another_was_expected():
    expected = Expectation(Verdict.OTHER, Where(raises="KeyError"))
    assert not is_unexpected(judge(SYMPTOM, record(OTHER)), expected)
    assert is_unexpected(judge(SYMPTOM, record(Observation(Kind.TIMEOUT))), expected)
    assert not is_unexpected(judge(SYMPTOM, Record("f", "d", error="x")), expected)


def test_other_numbers_are_no_drift_but_other_words_are():
    first, renumbered, reworded = (
        judge(SYMPTOM, record(Observation(Kind.EXCEPTION, "KeyError", text)))
        for text in ("node_12 has 3.5", "node_7 has -1e9", "no such node")
    )
    assert (has_drifted(first, renumbered), has_drifted(first, reworded)) == (False, True)


def test_quoted_source_lines_are_no_part_of_a_message():
    message = (
        'in user code:\n\n    File "a.py", line 3, in f  *\n        assert x, "bad shape"\n'
        "    b.py:7 g  **\n        y = 'bad shape'\n\n    ValueError: something else"
    )
    assert without_frames(message) == "in user code:\n\n    ValueError: something else"


@pytest.mark.parametrize(
    ("letters", "sentence"),
    [
        ("B...", "broken on 2.3, fixed in 2.4"),
        ("..BB.", "fine on 2.3–2.4, broken on 2.5–2.6, fixed in 2.7"),
        ("B.B", "broken on 2.3, fixed in 2.4, broken on 2.5"),
        ("BBoo", "broken on 2.3–2.4, fails otherwise on 2.5–2.6"),
        ("Bo.", "broken on 2.3, fails otherwise on 2.4, fixed somewhere in 2.4–2.5"),
        ("B -E.", "broken on 2.3, fixed somewhere in 2.4–2.7"),
        ("B B", "broken on 2.3 and 2.5"),
        ("-E", ""),
    ],
)
def test_sentences(letters, sentence):
    assert history(letters).sentence == sentence


def test_a_fix_after_an_old_patch_is_an_interval():
    old, new = Spec.parse("2.3.0,2.4").select()
    sentence = History({old: Verdict.BUG, new: Verdict.PASS}, MINORS).sentence
    assert sentence == "broken on 2.3.0, fixed somewhere in 2.3.4–2.4"


rows = st.text(".Bo-E ", max_size=20)


@given(rows)
def test_boundaries_agree_with_a_plain_scan(letters):
    decisive = [(at, c) for at, c in enumerate(letters) if c in ".B"]
    scanned = [
        ("fix" if new == "." else "regression", catalogue().default[after], after == before + 1)
        for (before, old), (after, new) in pairwise(decisive)
        if old != new
    ]
    changes = (c for c in history(letters).changes if c.kind is not ChangeKind.BROKE_DIFFERENTLY)
    assert [(c.kind, c.after, c.is_exact) for c in changes] == scanned


@given(st.text("Bo-E ", max_size=20))
def test_nothing_but_a_pass_is_a_fix(letters):
    assert "fixed" not in history(letters).sentence


@given(rows.filter(lambda letters: "B" in letters))
def test_ranges_expand_back_to_their_releases(letters):
    row = history(letters)
    broken = [release for release, verdict in row.verdicts.items() if verdict == "bug"]
    spec = row.ranges(broken).replace("–", "..").replace(" and ", ",")
    assert Spec.parse(spec).select() == broken


@given(st.lists(st.sampled_from([OK, BUG, OTHER]), min_size=1))
def test_any_attempt_with_the_symptom_makes_the_bug(attempts):
    judged = judge(SYMPTOM, record(*attempts))
    assert (judged.matched, judged.attempts) == (attempts.count(BUG), len(attempts))
    assert judged.verdict == (
        "bug" if BUG in attempts else "other" if OTHER in attempts else "pass"
    )


@given(st.text() | st.text("\x1b[]0;m\x07\x9b\rab"))
def test_no_message_can_steer_a_terminal(text):
    assert not set(plain(text) + normalise(text)) & set("\x1b\x07\x9b\r\x08")


@pytest.mark.parametrize(
    ("script", "innermost", "wording", "verdict"),
    [
        ("a.py", "tensorflow/python/values.py", "assert len(v) == len(v0)", "bug"),
        ("a.py", "tensorflow/python/values.py", "assert len(w)", "other"),
        ("a.py", "tensorflow/python/values.py", "len(v)", "other"),
        ("a.py", "a.py", "assert len(v) == len(v0)", "other"),
        ("a.py", "helper.py", "assert len(v) == len(v0)", "other"),
        ("sub/a.py", "sub/helper.py", "assert len(v) == len(v0)", "other"),
    ],
)
def test_a_bare_assertion_is_a_symptom_only_within_a_package(script, innermost, wording, verdict):
    stack = (
        f'File "{script}", line 9, in <module>\n    assert len(w)\n'
        f'  File "{innermost}", line 3, in regroup\n    assert len(v) == len(v0)'
    )
    seen = Observation(Kind.EXCEPTION, "AssertionError", stack=stack)
    assert judge(Symptom(raises="AssertionError", message=wording), record(seen)).verdict == verdict
