"""Bisection, blame, shrinking and the script's own faults, with no process."""

import contextlib
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.errors import InputError
from tfrepro.judge.bisection import Boundary, find_boundaries
from tfrepro.judge.observation import Kind, Observation
from tfrepro.releases import one_release
from tfrepro.triage.blame import Witnesses, blame
from tfrepro.triage.faults import fault_of
from tfrepro.triage.script import Script
from tfrepro.triage.shrinking import shrink

rows = st.lists(st.sampled_from([True, False, None]), max_size=30)


def plain_scan(answers):
    decided = [at for at, answer in enumerate(answers) if answer is not None]
    return [
        Boundary(low, high, answers[high], tuple(range(low + 1, high)))
        for low, high in pairwise(decided)
        if answers[low] != answers[high]
    ]


@given(rows, st.sets(st.integers(0, 29)), st.integers(1, 3))
def test_bisection_agrees_with_a_plain_scan(answers, marks, tiers):
    points, asked = range(len(answers)), []
    marks = sorted(marks & set(points))

    def probe(at):
        asked.append(at)
        return answers[at]

    found = find_boundaries(points, marks, probe, lambda at: at % tiers)
    scanned = plain_scan(answers)
    assert len(asked) == len(set(asked))
    assert all(boundary in scanned for boundary in found)
    for low, high in pairwise(at for at in marks if answers[at] is not None):
        within = [each for each in scanned if low <= each.before < high]
        assert sum(each in found for each in within) == len(within) % 2
    assert find_boundaries(points, points, answers.__getitem__) == scanned


def test_bisection_halves_and_asks_the_cheapest_first():
    asked = []

    def probe(at):
        asked.append(at)
        return at >= 700

    assert find_boundaries(range(1025), [0, 1024], probe) == [Boundary(699, 700, True)]
    assert len(asked) == 12
    asked.clear()
    find_boundaries(range(699, 710), [699, 709], probe, lambda at: at != 700)
    assert asked == [699, 709, 700]


KERAS = ["2.15.0", "3.0.0", "3.4.1", "3.6.0", "3.7.0", "3.8.0", "3.9.0"]
LOCKED = {
    "2.14.1": "2.14.0",
    "2.15.1": "2.15.0",
    "2.16.2": "3.4.1",
    "2.17.1": "3.6.0",
    "2.18.1": "3.9.0",
}


@pytest.mark.parametrize(
    ("minors", "has_bug", "expected", "evidence"),
    [
        ("2.17 2.18", lambda tf, k: k >= "3.8", "keras 3.7.0 3.8.0", "On 2.18.1 alone"),
        ("2.17 2.18", lambda tf, k: tf >= "2.18", "tensorflow 2.17.1 2.18.1", "It is not Keras"),
        (
            "2.17 2.18",
            lambda tf, k: None if tf >= "2.18" else k >= "3.7",
            "keras 3.6.0 3.7.0",
            "On 2.17.1 alone",
        ),
        ("2.17 2.18", lambda tf, k: None, "tensorflow 2.17.1 2.18.1", "not ruled out: keras 3.6.0"),
        ("2.15 2.16", lambda tf, k: k != "legacy", "keras 2.15.0 3.0.0", "On 2.16.2 alone"),
        (
            "2.14 2.15",
            lambda tf, k: 1 / 0,
            "tensorflow 2.14.1 2.15.1",
            "not ruled out: keras 2.14.0",
        ),
    ],
)
def test_blame_follows_the_package_that_changes_the_answer(minors, has_bug, expected, evidence):
    witnesses = Witnesses(
        lambda release: {"keras": LOCKED[release.name]},
        lambda _: KERAS,
        lambda release, keras: has_bug(release.name, keras),
    )
    blamed = blame(Boundary(*map(one_release, minors.split()), True), witnesses)
    assert f"{blamed.package} {blamed.versions.before} {blamed.versions.after}" == expected
    assert blamed.versions.breaks and evidence in blamed.evidence


def test_blame_names_an_extra_package_that_changed_with_the_release():
    witnesses = Witnesses(lambda r: {"dm-sonnet": r.name[2:]}, list, None, ["dm-sonnet"])
    blamed = blame(Boundary(one_release("2.14.0"), one_release("2.15.0"), True), witnesses)
    assert "not ruled out: dm-sonnet 14.0 → 15.0" in blamed.evidence


def raises_the_bug(code):
    with contextlib.suppress(Exception):
        try:
            exec(code, {})
        except KeyError as error:
            return error.args == (3,)
    return False


NOISE = [
    "# a comment",
    "",
    "n = 1; m = 2",
    "if a: b = 1",
    "t = '''x\n\n# kept\n'''",
    "def f(a):\n    return a",
    "@staticmethod\ndef g():\n    '''é'''",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    pass\nfinally:\n    z = 0",
    "if a == 5:\n    p = 1\nelif a == 6:\n    p = 2\nelse:\n    p = 3",
    "q = max(\n    1,\n    2,  # two\n    key=abs,\n)",
    "class C:\n    a = 1\n\n    def m(self):\n        return a",
]
noise = st.lists(st.sampled_from(NOISE), max_size=3).map("\n".join)


@settings(max_examples=30)
@given(noise, noise, noise, st.integers(1, 4))
def test_shrinking_leaves_only_the_cause(first, second, third, at_once):
    loop = "for _ in 'x':\n    a += 2\n    u = 0"
    code = "\n".join(["a = 1", first, loop, second, "{}[a]", third, ""])
    tried = []

    def test(scripts):
        tried.extend(scripts)
        return [raises_the_bug(each) for each in scripts]

    reduced = shrink(code, test, at_once=at_once)
    assert reduced == "a = 1\na += 2\n{}[a]\n"
    assert len(tried) == len(set(tried))


def test_shrinking_drops_arguments_and_keeps_a_needed_suite():
    code = "class A:\n    x = 1\n{}[\n    sum([\n        3,\n        0,\n    ], 0 * id(A))\n]\n"
    reduced = shrink(code, lambda scripts: list(map(raises_the_bug, scripts)))
    assert reduced == "class A:\n    pass\n{}[sum([3], 0 * id(A))]\n"


def test_shrinking_frees_what_a_keyword_holds_and_inlines_values():
    code = "def é(x):\n    return x\nn = 1 + 1\nm = 1\nm = m + n\n{}[max(m, 0, key=é)]\n"
    reduced = shrink(code, lambda scripts: list(map(raises_the_bug, scripts)), needed_line=6)
    assert reduced == "{}[max((1 + (1 + 1)), 0)]\n"


def test_an_expression_too_deep_to_walk_is_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        shrink("a" + ".b()" * 600, lambda scripts: [False] * len(scripts))


OWN, LIBRARY = '  File "repro.py", line 1', '  File "tensorflow/python/x.py", line 1'


@pytest.mark.parametrize(
    ("type_", "message", "stack", "cause"),
    [
        ("SyntaxError", "invalid syntax", "", "a syntax error"),
        ("SyntaxError", "invalid syntax", LIBRARY, None),
        ("ModuleNotFoundError", "No module named 'cv2'", OWN, "a missing module"),
        ("ModuleNotFoundError", "No module named 'gast'", LIBRARY, None),
        (
            "NameError",
            "in user code:\nNameError: name 'data' is not defined",
            LIBRARY,
            "an undefined name",
        ),
        ("NameError", "in user code:\nNameError: name 'x' is not defined", LIBRARY, None),
        (
            "NotFoundError",
            "a.csv; No such file or directory [Op:ReadFile]",
            LIBRARY,
            "a missing file",
        ),
        ("FileNotFoundError", "Op type not registered 'HorovodAllreduce'", LIBRARY, None),
        ("Exception", "URL fetch failure on https://example.org/a: None", LIBRARY, "a download"),
        ("IndexError", "out of range", f"{OWN}\n    use(gpus[0])", "a missing device"),
        ("IndexError", "out of range", f"{OWN}\n    n = sys.argv[1]", "a missing argument"),
        ("IndexError", "out of range", f"{OWN}\n    grads[0]", None),
        ("IndexError", "out of range", f"{LIBRARY}\n    gpus[0]", None),
        ("SystemError", "GPU device not found", OWN, "a missing device"),
        ("OSError", "[Errno 30] Read-only file system: '/content'", OWN, "a read-only folder"),
        (
            "ImportError",
            "You must install pydot (`pip install pydot`)",
            LIBRARY,
            "a missing module",
        ),
        ("ValueError", "None values not supported.", OWN, None),
    ],
)
def test_the_scripts_own_faults(type_, message, stack, cause):
    seen = Observation(Kind.EXCEPTION, type_, message, stack=stack)
    fault = fault_of(seen, Script("x = data"), passes_elsewhere=False)
    assert (fault and fault.cause) == cause


def test_a_file_that_another_release_finds_is_not_the_scripts_fault():
    seen = Observation(Kind.EXCEPTION, "OSError", "No such file or directory", stack=LIBRARY)
    assert fault_of(seen, Script(""), passes_elsewhere=True) is None
