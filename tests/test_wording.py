"""The wordings that `accept` and `new` choose: they fit their failure again, and no other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.cases.model import Failure
from tfrepro.judge.messages import GAP, holds, normalise
from tfrepro.judge.wording import wording_of

CONFIG = (
    "config={'name': 'input', 'shape': [None, 4], 'dtype': 'float32', 'sparse': False, 'a': 1}."
)
LOCATION = "error: loc(" + "callsite(somewhere at " * 12 + "):"


@pytest.mark.parametrize(
    ("template", "seen", "new"),
    [
        ("data type 'bfloat16' {}", "not understood", "not supported"),
        ("data type '{}' not understood", "bfloat16", "float8"),
        ("'{}' object has no attribute 'rank'", "OptimizerV3", "tuple"),
        ("'tuple' object has no attribute '{}'", "rank", "rank_of"),
        ("Layer 'lstm' expected 3 {}, but received 0", "variables", "inputs"),
        ("Could not deserialize class 'Functional' because its parent module {}", "a.b", "c.d"),
        ("Could not translate MLIR to FlatBuffer. a.py:1: error: {} is no op", "TopKV2", "Erf"),
        ("2 objects could not be loaded. Example for <A>:\n\n{}", "No such file", "Bad shape"),
        ("Error when deserializing 'Input' using <config>\n\nUnknown: {}", "ragged", "optional"),
        (LOCATION + " {}", "it is not constant", "its shape is unknown"),
        ("F a/shape.cc:45] Check failed: {} (3 vs. 3)", "d < dims()", "size >= 0"),
        ("{}", "1", "12"),
    ],
)
def test_another_failure_does_not_fit(template, seen, new):
    seen, new = (template.format(each).replace("<config>", CONFIG) for each in (seen, new))
    for brief in (False, True):
        wording = wording_of(seen, brief=brief)
        assert (holds(seen, wording), holds(new, wording)) == (True, False), wording


def test_numbers_counters_and_addresses_may_change():
    template = "Variable dense_{0}/kernel at 0x7f00000{0}0 in a.py:{0} has {0}.5 rows, not [{0}, 2]"
    first, second = (normalise(template.format(number)) for number in (1, 23))
    assert wording_of(first) == "Variable … at … in … has … rows, not"
    assert holds(second, wording_of(first))


def test_a_symptom_fits_each_release_of_its_group_and_leaves_out_advice():
    alike = [f"Layer {name} is not built yet at all. Call it." for name in ("dense", "dense_3")]
    assert wording_of(alike[0], alike, brief=True) == "Layer … is not built yet at all."


@pytest.mark.parametrize("message", ["", "''", "in user code:\n\n    AssertionError:"])
def test_a_message_without_words_gives_none(message):
    assert wording_of(message) == ""


WORDS = ["Bad", "rank.", "error:", "a:", "3", "x_1", "'", GAP, "F", "\n", "ValueError:", "y" * 90]
messages = st.lists(st.sampled_from([*WORDS, CONFIG]) | st.text(max_size=6), max_size=60)


@given(messages.map(" ".join).map(normalise), st.booleans())
def test_a_wording_is_whole_words_that_fit_and_load(message, brief):
    if wording := wording_of(message, brief=brief):
        assert holds(message, Failure(message=wording).message[0])
        assert set(wording.split()) <= {GAP, *message.split()}
