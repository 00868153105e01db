"""Reports in the shapes that people write give the right script, or the cause.

Each file in `reports/` is a report, then `=== script ===` or `=== message ===`, then its facts.
"""

import contextlib
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.errors import InputError
from tfrepro.triage.reading.documents import MAX_TEXT, read_document
from tfrepro.triage.reading.github import GitHub
from tfrepro.triage.reading.links import Gist, Issue, RepositoryFile, links_in, parse_link
from tfrepro.triage.reading.report import read_report
from tfrepro.triage.reading.shell import installs_of
from tfrepro.triage.reading.versions import reported_in
from tfrepro.triage.syntax import parse, with_assert_messages

REPORTS = sorted((Path(__file__).parent / "reports").glob("*.txt"))
SAVED_AS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


class NoGitHub(GitHub):
    def _get(self, url, name, accept=""):
        raise InputError(f"{name}: asked for")


def parts_of(path):
    text, *rest = re.split(r"^=== (\w+) ===\n", path.read_text(encoding="utf-8"), flags=re.M)
    return text, dict(zip(rest[::2], rest[1::2], strict=True))


def read(folder, text, name="issue.md", **options):
    path = folder / name
    path.write_bytes(text.encode())
    return read_report(str(path), NoGitHub("", ""), **options)


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_a_report_gives_its_script_or_the_cause(path, saved, tmp_path):
    text, expected = parts_of(path)
    if "message" in expected:
        with pytest.raises(InputError, match=re.escape(expected["message"].strip())):
            read(tmp_path, SAVED_AS[saved](text), path.stem)
        return
    report = read(tmp_path, SAVED_AS[saved](text), path.stem)
    assert report.script.code == expected["script"]
    facts = {
        "release": [str(report.reported.release)],
        "version": [report.reported.text],
        "devices": [str(report.script.devices)],
        "keras": [report.script.keras],
        "failure": [each.summary for each in report.failures[-1:]],
        "package": report.script.packages,
        "file": report.script.files,
        "note": report.notes,
    }
    for line in expected.get("facts", "").splitlines():
        kind, _, value = line.partition(": ")
        assert any(value in each for each in facts[kind]), (line, facts[kind])


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_the_content_says_what_a_file_without_a_suffix_is(path, tmp_path):
    text, expected = parts_of(path)
    if "script" in expected:
        assert read(tmp_path, text, "pasted").script.code == expected["script"]


def test_another_candidate_can_be_chosen(tmp_path):
    text, _ = parts_of(REPORTS[11])
    assert "float32" in read(tmp_path, text, candidate=2).script.code
    with pytest.raises(InputError, match="has no candidate 3, only 2"):
        read(tmp_path, text, candidate=3)


def test_a_broken_part_is_not_passed_over_for_the_part_that_runs(tmp_path):
    text = "```\nimport tensorflow as tf\nx = tf.ones(2)\n```\nthen\n```\nif x[0]:\nprint(x)\n```"
    with pytest.raises(InputError, match="lost its indentation"):
        read(tmp_path, text)


def test_a_python_file_is_taken_as_it_is(tmp_path):
    code = 'text = """\n>>> 1\n```\n!pip install x\n"""\nprint(text,\t"\xa0é")\n'
    report = read(tmp_path, code, "a b.py")
    assert (report.script.code, report.is_verbatim, report.script.packages) == (code, True, ())
    assert read(tmp_path, f"````\n{code}````\n").script.code == code
    with pytest.raises(InputError, match="syntax error at its line 2"):
        read(tmp_path, "x = 1\nthese are plain words\n", "a.py")


def test_colours_pasted_from_a_terminal_are_not_code(tmp_path):
    text = "import keras\n\x1b[32mkeras.Input((1,))\x1b[0m\n"
    assert read(tmp_path, text).script.code == "import keras\nkeras.Input((1,))\n"


def test_a_written_file_stays_within_the_case(tmp_path):
    names = ["../up.py", "/etc/x", "case.yaml", "repro.py/x", "ok.py"]
    text = "".join(f"```\n%%writefile {name}\n1\n```\n" for name in names) + "```\nprint(1)\n```"
    report = read(tmp_path, text)
    assert list(report.script.files) == ["ok.py"]
    assert sum("is left out" in note for note in report.notes) == 4


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.md", "", "holds no Python code"),
        ("a.py", "# nothing\n", "holds no Python code"),
        ("a.ipynb", "{", "is not a Jupyter notebook"),
        ("a.ipynb", '{"worksheets": []}', "cells Field required"),
        ("a.ipynb", "[" * 100_000, "is not a Jupyter notebook"),
        ("a.py", "x = " + "(" * 5000, "syntax error"),
        ("a.py", "x = " + "-" * 100_000 + "1", "nested too deeply"),
        ("a.py", "x = 1\0", "syntax error"),
        ("a.md", "x" * (MAX_TEXT + 1), "limit of 1 MiB"),
        ("a.md", "```\nf()\n```\n" * 201, "limit of 200 blocks"),
    ],
    ids=range(10),
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path, text, name)


@pytest.mark.parametrize(
    ("text", "release"),
    [
        ("### TensorFlow version\n\n2.14.0-rc1\n\n### Python version\n\n3.9", "2.14.0"),
        ("### TensorFlow version\n\n_No response_\n\n### Python version\n\n2.7", None),
        ("TensorFlow version: tensorflow/tensorflow:2.13.0-gpu", "2.13.0"),
        ("- **TensorFlow version**: 2.9, 2.10 and nightly", "2.9.3"),
        ("TF version: v2.6.0-rc2-32-g919f693420e", "2.6.0"),
        ("TensorFlow version: v1.12.1-5000-gabc123", None),
        ("Keras 3.5 and tf-keras 2.17.0", None),
        ("tf.__version__ = 2.16.0", "2.16.1"),
        ("TensorFlow version: 1.15", None),
        ("TensorFlow version: 2.99", None),
    ],
)
def test_the_reported_release(text, release):
    found = reported_in(text).release
    assert (found and found.name) == release


@pytest.mark.parametrize(
    ("line", "packages"),
    [
        ("%pip install -U a b==1.0 && rm c", ["a", "b==1.0"]),
        ("$ python -m pip install -r requirements.txt a", ["a"]),
        ("!pip install --extra-index-url https://example.org/simple private", []),
        ("!pip install 'a @ https://example.org/a.whl' ./b c.whl tf-nightly pip", []),
        ("!pip install 'a", []),
    ],
)
def test_only_packages_of_the_index_are_installed(line, packages):
    assert list(installs_of([line]).packages.values()) == packages


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://github.com/a/b/issues/3/?x=1", Issue("a/b", 3)),
        (
            "https://colab.sandbox.google.com/gist/me/abc123/x.ipynb#scrollTo=1",
            Gist("abc123", "x.ipynb"),
        ),
        ("https://gist.github.com/abc123#file-x-py", Gist("abc123", "x-py")),
        (
            "https://colab.research.google.com/github/a/b/blob/v1/c/d.ipynb",
            RepositoryFile("a/b", "v1", "c/d.ipynb"),
        ),
        ("https://github.com.example.org/a/b/issues/3", None),
        ("https://github.com/a/b/blob/main/%2e%2e/%2e%2e/x.py", None),
        ("https://[", None),
    ],
)
def test_links(url, link):
    assert parse_link(url) == link


LINES = sorted({line for path in REPORTS for line in parts_of(path)[0].split("\n")})
PIECES = [
    "```",
    "`",
    "~~~",
    ">>> ",
    "...",
    "<pre>",
    "</pre>",
    '"""',
    "\\",
    "(",
    ")",
    "\t",
    "> ",
    "%%",
]
shuffled = st.lists(
    st.one_of(
        st.sampled_from(LINES),
        st.lists(st.sampled_from(PIECES) | st.sampled_from(LINES), max_size=3).map("".join),
        st.text(max_size=12),
    ),
    max_size=25,
).map("\n".join)


@settings(max_examples=250)
@given(shuffled, st.sampled_from(["a.md", "a.py", "a"]))
def test_any_text_gives_a_case_that_loads_or_an_input_error(tmp_path_factory, text, name):
    with contextlib.suppress(InputError):
        script = read(tmp_path_factory.getbasetemp(), text, name).script
        assert parse(script.code) and parse(with_assert_messages(script.code))
        assert script.row().files["repro.py"] == script.code.encode()
    assert all(links_in(text))


STATEMENTS = [
    "import tensorflow as tf",
    "x = tf.ones([2,\n  3])  # it's a comment",
    "def f(a):\n    '''Say what it does.\n\n    >>> f(1)\n    '''\n    return a",
    "for i in range(2):\n\tprint(i)",
    "y = (1\n% 2\n!= 0)",
    "z = 1 + \\\n    2",
    "@tf.function\ndef g():\n    pass",
    "try:\n    print('a b c')\nexcept ValueError as e:\n    raise",
    "a, b = 1, 2",
]
FENCES = [
    ("```", "```"),
    ("```shell", "```"),
    ("~~~py", "~~~"),
    ("```shell\n```python", "```\n```"),
]


@given(st.lists(st.sampled_from(STATEMENTS), max_size=5), st.sampled_from([*FENCES, ("", "")]))
def test_valid_code_comes_back_unchanged(statements, fence):
    code = "\n".join([STATEMENTS[0], *statements])
    text = f"It goes wrong like this:\n\n{fence[0]}\n{code}\n{fence[1]}\n\nAny idea what to do?"
    assert read_document("issue", text, ".md").candidates[0].code == code + "\n"


ABS = "import tensorflow as tf\ntf.abs(1)\n"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize("between", ["\n  # Only in Colab.\n", "  # Colab\n\n", "\n"])
def test_a_magic_line_alone_in_its_suite_leaves_a_pass(tmp_path, between):
    cell = f"try:{between}  %tensorflow_version 2.x\nexcept Exception:\n  pass"
    assert "  pass  # %tensorflow_version" in read(tmp_path, notebook(cell, ABS), "a").script.code


def test_a_later_cells_future_import_moves_to_the_top(tmp_path):
    future = "from __future__ import division, print_function\n"
    code = read(tmp_path, notebook("import os", future + ABS), "a").script.code
    assert code == f"{future}\nimport os\n\n{ABS}"


def test_unfenced_code_does_not_end_at_a_call_on_an_expression(tmp_path):
    code = f"{ABS}(x + 1).numpy()\nx[0].numpy()\nprint(x)\n"
    assert read(tmp_path, f"Python (3.8)\n{code}[see](here)\n").script.code == code


def test_prompted_code_after_a_bare_import_is_run(tmp_path):
    text = "```\nimport tensorflow as tf\n>>> tf.abs(-1)\n1\n```"
    assert read(tmp_path, text).script.code == "import tensorflow as tf\nprint(tf.abs(-1))\n# 1\n"


def test_each_bare_assertion_of_a_line_gets_its_own_message():
    told = "assert é, 'expected é'; assert b, 'b'; assert c, 'expected c'  # d"
    assert with_assert_messages("assert é; assert b, 'b'; assert c  # d") == told


def test_a_sentence_about_pip_installs_nothing():
    assert installs_of(["pip install tensorflow gives me an error"]).packages == {}


def test_an_environments_name_is_no_version():
    assert reported_in("~/envs/tf2.0/lib/x.py, on TF 2.3/2.4").text == "2.3"


def test_noise_at_exit_is_the_symptom_only_where_it_is_the_only_failure(tmp_path):
    raised = 'Traceback (most recent call last):\n  File "a.py", line 2, in f\nOSError: bad\n'
    noise = f"Exception ignored in: <function Pool.__del__ at 0x7f>\n{raised}"
    assert read(tmp_path, f"```\n{ABS}```\n```\n{noise}```").script.log
    assert not read(tmp_path, f"```\n{ABS}```\n```\n{raised}{noise}```").script.log


@pytest.mark.parametrize(
    "name",
    [
        "conftest.py",
        "a/conftest.py",
        "pytest.ini",
        "pyproject.toml",
        "a/case.yaml",
        "__init__.py",
        "a.md",
    ],
)
def test_no_file_is_kept_that_a_tool_would_act_on(tmp_path, name):
    report = read(tmp_path, notebook(f"%%writefile {name}\n", "%%writefile a/b.csv\n1", ABS), "a")
    assert list(report.script.files) == ["a/b.csv"]
    assert any(name in note for note in report.notes)


@pytest.mark.parametrize(
    "text",
    [
        'python -c "import tensorflow as tf; tf.abs(1)"',
        "It's this: `python3.9 -W ignore -c 'import tensorflow as tf;tf.abs(1)'`, every time.",
        '```\nroot@box:/# A=1 python -uc " import tensorflow as tf; tf.abs(1)" 2>&1\nAborted\n```',
        f'```sh\n$ docker run image python -c "\n{ABS}"\n```',
        f"```\npython3 << EOF\n{ABS}EOF\n```",
        f"```\npython - <<'END'\n{ABS}END\n```",
        notebook('!python -c "import tensorflow as tf; tf.abs(1)"'),
    ],
)
def test_a_script_on_a_command_line_is_read(tmp_path, text):
    assert read(tmp_path, text, "pasted").script.code == ABS


def test_a_one_liner_is_unquoted_as_a_shell_would_and_keeps_its_packages(tmp_path):
    script = read(tmp_path, 'pip install a && python -c "print(\\"é; b\\"); f()"').script
    assert (script.code, script.packages) == ('print("é; b")\nf()\n', ("a",))


def test_a_one_liner_displaces_no_script(tmp_path):
    asked = 'python -c "import tensorflow as tf; print(tf.version.GIT_VERSION, tf.version.VERSION)"'
    with pytest.raises(InputError, match="holds no Python code"):
        read(tmp_path, f"TF 2.0: `{asked}`")
    text = "`python -c 'import tensorflow as tf'` works, but not\n```\ntf.abs(1)\n```"
    assert read(tmp_path, text).script.code == ABS
    code = "import os\nos.system(\"python -c 'import keras'\")\n"
    assert read(tmp_path, f"Like this:\n{code}").script.code == code
