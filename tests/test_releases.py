import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.envs.lock import Request
from tfrepro.envs.shelf import LockShelf
from tfrepro.errors import InputError
from tfrepro.releases import Spec, catalogue

releases = st.sampled_from(catalogue().published)


def selected(text):
    return [release.name for release in Spec.parse(text).select()]


@pytest.mark.parametrize(
    "text", ["2.15", "v2.15", "TF 2.15", "tf2.15", "2.15.x", "2.15.*", " 2.15, ", "TensorFlow 2.15"]
)
def test_a_minor_as_people_type_it_is_its_newest_patch(text):
    assert selected(text) == ["2.15.1"]


def test_ranges_are_inclusive_and_numeric():
    assert selected("2.9..2.11") == ["2.9.3", "2.10.1", "2.11.1"]
    assert selected("..2.1") == ["2.0.4", "2.1.4"]
    assert selected("2.15.0..2.16") == ["2.15.0", "2.15.1", "2.16.2"]
    assert selected("2.10,2.1") == ["2.1.4", "2.10.1"]


def test_only_an_open_range_covers_what_is_still_to_come():
    known = catalogue()
    assert Spec.parse("2.16..").covers(known.nightly)
    assert not Spec.parse(f"2.16..{known.latest.label}").covers(known.nightly)
    assert known.nightly not in Spec.parse("2.16..").select()


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("2.15.7", "Did you mean '2.15.1'?"),
        ("1.15", "Did you mean '2.0'?"),
        ("2.99", "tfrepro refresh"),
        ("2.3-2.5", "'2.3..2.5'"),
        (">=2.16", "'2.16..'"),
        ("lastest", "'latest'"),
        ("2.5..2.3", "'2.3..2.5'"),
        ("", "no release"),
        ("2.3," * 1000, "limited to"),
    ],
)
def test_a_wrong_spec_names_the_nearest_right_one(text, hint):
    with pytest.raises(InputError) as raised:
        Spec.parse(text)
    assert hint in str(raised.value)


@given(releases, releases, releases)
def test_an_exact_range_covers_what_lies_between(one, other, probe):
    low, high = sorted([one, other])
    assert Spec.parse(f"{low}..{high}").covers(probe) == (low <= probe <= high)


@given(releases)
def test_a_label_selects_its_release(release):
    assert Spec.parse(release.label).select() == [release]


@given(st.text() | st.text("0123456789.,vx *tf-", max_size=14))
def test_any_text_is_refused_or_selects_only_what_it_covers(text):
    with contextlib.suppress(InputError):
        spec = Spec.parse(text)
        assert all(spec.covers(release) for release in spec.select())
        assert spec.select() or spec.reported


def test_every_default_column_has_a_hashed_lock_of_its_release():
    for release in catalogue().default:
        lock = LockShelf().find(Request(release))
        assert (lock.tensorflow.version, lock.python) == (release.name, release.python)
        assert all(pin.hashes for pin in lock.pins.values())
        assert "://" not in str(lock)
