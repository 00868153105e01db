import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.judge.messages import plain
from tfrepro.judge.observation import Kind
from tfrepro.judge.tracebacks import read_failures

PLAIN = """\
Traceback (most recent call last):
  File "/home/ada/train.py", line 9, in <module>
    model.save("out")
  File "/opt/venv/site-packages/keras/saving.py", line 3, in save
    except KeyError: raise ValueError("not this one")
tensorflow.python.framework.errors_impl.NotFoundError: No kernel at 0x7f3a12bc45d0
"""
IPYTHON = """\
---------------------------------------------------------------------------
TypeError                                 Traceback (most recent call last)
Cell In[6], line 2
      1 x = 1
----> 2 f(x)

File /usr/lib/python3/keras/layer.py:12, in f(x)
     10     Raises:
     11       ValueError: If the docstring is read as a failure.
---> 12     raise e

TypeError: f() takes no tensor

Can anyone help?
"""
AUTOGRAPH = """\
ValueError: in user code:

    File "step.py", line 4, in step  *
        grads = context.all_reduce("mean", grads)
    /opt/tensorflow/python/framework/tensor_util.py:445 make_tensor_proto
        raise ValueError("a line of source")

    ValueError: None values not supported.
"""
GRAPH = """\
InvalidArgumentError: Graph execution error:

Detected at node 'model/Gather' defined at (most recent call last):
    File "train.py", line 3, in <module>
      model.fit(x)
Node: 'model/Gather'
indices[0] = 7 is not in [0, 5)
\t [[{{node model/Gather}}]] [Op:__inference_train_function_771]
"""
KERAS = """\
ValueError: Exception encountered when calling Dense.call().

\x1b[1mThe kernel is not built\x1b[0m

Arguments received by Dense.call():
  • inputs=tf.Tensor(shape=(1, 2), dtype=float32)
"""
SHAPES = {
    PLAIN: "NotFoundError: No kernel at 0x…",
    IPYTHON: "TypeError: f() takes no tensor",
    AUTOGRAPH: "ValueError: None values not supported.",
    GRAPH: "InvalidArgumentError: indices[0] = 7 is not in [0, 5)",
    KERAS: "ValueError: The kernel is not built",
}


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


PASTES = {
    "as printed": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "quoted": each_line("> {}".format),
    "indentation lost": each_line(str.strip),
    "indented": each_line("    {}".format),
    "coloured": each_line("\x1b[0;31m{}\x1b[0m".format),
    "escape bytes lost": each_line("[0;31m{}[0m".format),
    "from horovodrun": each_line("[1]<stderr>:{}".format),
    "colab log": each_line(lambda line: json.dumps({"msg": line}) if line else ""),
    "fenced": "It fails:\n```shell\n{}```\nThanks.".format,
}


def summaries(text):
    return [failure.summary for failure in read_failures(text)]


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize("text", SHAPES, ids=["plain", "ipython", "autograph", "graph", "keras"])
def test_each_shape_gives_its_failure_however_it_is_pasted(text, paste):
    assert summaries(PASTES[paste](text)) == [SHAPES[text]]


def test_quoted_frames_go_to_the_stack_and_prose_is_left_out():
    (autograph,), (ipython,) = read_failures(AUTOGRAPH), read_failures(IPYTHON)
    assert "all_reduce" in autograph.stack
    assert "source" not in autograph.message
    assert ipython.message == "f() takes no tensor"


@pytest.mark.parametrize(
    "message",
    ["Cannot load it.\n\nException encountered: the cause", "It failed with:\n\nthe cause"],
)
def test_a_cause_after_an_empty_line_is_part_of_the_message(message):
    (failure,) = read_failures(f"TypeError: {message}\n\nAny ideas?")
    assert failure.message.endswith("the cause")


def test_a_chain_is_its_last_exception_with_the_earlier_as_causes():
    link = "\nDuring handling of the above exception, another exception occurred:\n\n"
    (failure,) = read_failures(PLAIN + link + IPYTHON)
    assert [raised.type for raised in failure.chain] == ["TypeError", "NotFoundError"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I get `KeyError: no `x` here` when I save.", ["KeyError: no `x` here"]),
        ("it raisesValueError: glued to the prose", ["ValueError: glued to the prose"]),
        ('Traceback (most recent call last):\n  File "a.py", line 1\nlib.Odd: no', ["Odd: no"]),
        ("Traceback (most recent call last):\n  ...\nAssertionError", ["AssertionError"]),
        ("try:\n    f()\nexcept ValueError: pass", []),
        ("The run was aborted, with no segmentation fault in sight.", []),
        ("Segmentation fault (core dumped)", ["SIGSEGV"]),
        ("run.sh: line 3:   812 Floating point exception python a.py", ["SIGFPE"]),
        ("Process finished with exit code 139 (interrupted by signal 11: SIGSEGV)", ["SIGSEGV"]),
        (
            "2024-01-02 03:04:05.678: F shape.cc:45] Check failed: n > 0\nAborted (core dumped)",
            ["SIGABRT: F shape.cc:45] Check failed: n > 0"],
        ),
        ("LLVM ERROR: out of registers", ["SIGABRT: LLVM ERROR: out of registers"]),
        ("InternalError: Check failed: n > 0", ["InternalError: Check failed: n > 0"]),
    ],
)
def test_short_forms(text, expected):
    assert summaries(text) == expected


def test_a_dump_and_the_shell_tell_of_one_crash():
    dump = 'Fatal Python error: Segmentation fault\n\n  File "ops.py", line 3 in bincount\n'
    (crash,) = read_failures(dump + "Segmentation fault (core dumped)")
    assert (crash.type, crash.stack) == ("SIGSEGV", 'File "ops.py", line 3 in bincount')


def test_an_ignored_exception_is_a_line_of_output():
    (seen,) = read_failures("Exception ignored in: <function Pool.__del__>\n" + PLAIN)
    assert (seen.kind, seen.logged) == (Kind.OK, SHAPES[PLAIN])


@given(st.lists(st.sampled_from(list(SHAPES)), max_size=5))
def test_failures_come_in_order(texts):
    assert summaries("\nAnd then:\n\n".join(texts)) == [SHAPES[text] for text in texts]


LINES = [line for text in SHAPES for line in text.split("\n")]
LINES += ["Aborted", "F a.cc:1] x", "The above exception was the direct cause", '{"msg": 1}', '{"']


@given(st.lists(st.sampled_from(LINES) | st.text(), max_size=40))
def test_any_text_gives_plain_failures(lines):
    for failure in read_failures("\n".join(lines)):
        assert failure.type or failure.logged
        assert plain(failure.message + failure.stack) == failure.message + failure.stack
