"""`try`, `new`, `bisect` and `reduce`, end to end, on the stand-in TensorFlow."""

import re
from pathlib import Path

import pytest
from support.github import GitHubMock

TWO = "2.12.0,2.13.0"
CODE = """\
import tensorflow as tf
print(tf.__version__)
if tf.__version__ != "2.13.0":
    raise ValueError(f"the old bug strikes {object()} in /tmp/{tf.__version__}/x")
"""
BODY = f"TensorFlow version: 2.12.0\n\n```shell\n{CODE}```\n"


def write(workspace, name, text):
    (workspace.folder / name).write_text(text)
    return name


def test_try_groups_releases_and_leaves_nothing_behind(workspace):
    found = workspace.json("try", "--tf", f"{TWO},2.14.0", stdin=BODY)
    assert [group["tensorflow"] for group in found["groups"]] == [["2.12.0", "2.14.0"], ["2.13.0"]]
    assert re.fullmatch(
        r"2.12.0 ValueError: .*; 2.13.0 fine; 2.14.0 ValueError: .*", found["summary"]
    )
    assert [cell["observed"]["type"] for cell in found["cells"]] == ["ValueError", "", "ValueError"]
    assert "verdict" not in found["cells"][0]
    assert (found["script"], found["output_differs"]) == (CODE, [])
    assert not list(workspace.folder.iterdir())


def test_bare_assertions_are_told_apart_and_fit_the_reports_traceback(workspace):
    code = (
        "import tensorflow as tf\nv = tf.__version__[:4]\nassert v != '2.12'\nassert v != '2.13'\n"
    )
    body = f"```\n{code}```\n```\nTraceback (most recent call last):\nAssertionError\n```"
    assert len(workspace.json("try", "--tf", TWO, stdin=body)["groups"]) == 2
    said = workspace.tfrepro("new", "-", "--tf", "2.12.0", stdin=body).stdout
    assert "is the one that the report shows" in said


def test_a_script_that_fails_everywhere_or_is_only_slow_is_doubted(workspace):
    assert "fails alike" in workspace.tfrepro("try", "--tf", TWO, stdin="x = 1 / 0").stdout
    arguments = ("try", "--tf", "2.12.0", "--timeout", "1")
    assert "still computing" in workspace.tfrepro(*arguments, stdin="while 1: pass").stdout


def test_leaving_out_a_package_that_is_not_there_is_remarked_on(workspace):
    said = workspace.tfrepro("try", "--show", "--without", "sonet", stdin=CODE).stderr
    assert "does not install sonet" in said


def test_the_comment_shows_printed_differences_as_text(workspace):
    code = 'import tensorflow as tf\nprint("same")\nprint("```\\x1b[2J", tf.__version__[:4])\n'
    comment = workspace.tfrepro("try", "-", "--tf", TWO, "--markdown", stdin=code).stdout
    assert "| 2.12.0–2.13.0 | fine |" in comment
    assert "**2.13.0**\n\n````text\n``` 2.13\n````" in comment
    assert "\x1b" not in comment


def test_the_comment_does_not_tell_where_the_store_is(workspace):
    code = "import tensorflow as tf\nprint(tf.__file__)\n"
    comment = workspace.tfrepro("try", "--tf", TWO, "--markdown", stdin=code).stdout
    assert "<store>/" in comment and workspace.env["TFREPRO_HOME"] not in comment


def test_a_release_that_cannot_be_built_is_an_error_and_no_case(workspace, index):
    index.before_reply = lambda path: 500
    name = write(workspace, "a.py", CODE)
    assert "error: " in workspace.tfrepro("try", name, "--tf", "2.12.0", status=3).stdout
    comment = workspace.tfrepro("try", name, "--tf", "2.12.0", "--markdown", status=3).stdout
    assert "error: " in comment and "127.0.0.1" not in comment
    workspace.tfrepro("new", name, "--tf", "2.12.0", status=3)
    assert not workspace.cases.exists()


@pytest.mark.parametrize("command", ["try", "new", "bisect", "reduce"])
def test_a_strangers_code_needs_a_sandbox(workspace, command):
    workspace.env["TFREPRO_SANDBOX"] = "off"
    name = write(workspace, "a.py", f"open({str(workspace.folder / 'ran')!r}, 'w')")
    assert "--no-sandbox" in workspace.tfrepro(command, name, "--tf", "2.12.0", status=2).stderr
    assert not (workspace.folder / "ran").exists()
    if command == "try":
        workspace.tfrepro(command, name, "--tf", "2.12.0", "--no-sandbox")
        assert (workspace.folder / "ran").exists()


def test_new_from_an_issue_passes_unedited_and_never_overwrites(workspace, index):
    index.add("helper", "1.0")
    github = GitHubMock()
    workspace.env |= {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": "secret-token"}
    code = "!pip install helper\nimport os, helper\nassert 'secret' not in str(os.environ)\n"
    try:
        url = github.add_issue("a/b", 7, BODY.replace("shell\n", f"shell\n{code}"), title='"x": #y')
        workspace.tfrepro("new", url, "--tf", TWO)
        written = (workspace.cases / "b-7" / "case.yaml").read_text()
        assert "exists already" in workspace.tfrepro("new", url, "--tf", TWO, status=2).stderr
        again = workspace.tfrepro("new", url, "--tf", "2.12.0", "--name", "again").stdout
    finally:
        github.close()
    assert "The case b-7 has the same failure" in again
    assert (workspace.cases / "b-7" / "case.yaml").read_text() == written
    assert "{raises: ValueError, message: the old bug strikes <object object at … in}" in written
    ran = workspace.json("run", "b-7", "--tf", TWO)
    assert [cell["verdict"] for cell in ran["cells"]] == ["bug", "pass"]
    assert (ran["cases"][0]["title"], ran["cases"][0]["source"]) == ('"x": #y', url)


def test_new_reduces_a_bare_assertion_and_expects_the_other_failure(workspace):
    code = (
        "import tensorflow as tf\nprint('noise')\nif tf.__version__ == '2.14.0':\n    tf.gone\n"
        "assert tf.__version__ == '2.13.0'\n"
    )
    name = write(workspace, "My bug.py", code)
    three = f"{TWO},2.14.0"
    workspace.tfrepro("new", name, "--tf", three, "--name", "whole", "--title", " ")
    workspace.tfrepro("new", name, "--tf", three, "--reduce")
    assert (workspace.cases / "my-bug" / "repro.py").read_text().count("\n") == 2
    verdicts = [cell["verdict"] for cell in workspace.json("run", "--tf", three)["cells"]]
    assert verdicts == ["bug", "pass", "bug", "bug", "pass", "other"]


def test_a_packages_bare_assertion_becomes_a_symptom(workspace, index):
    source = "def check(n):\n    assert n != 1\n    assert n != 2\n"
    index.add("helper", "1.0", {"helper/__init__.py": source})
    code = "import helper, tensorflow as tf\nhelper.check(int(tf.__version__[3]) - 1)\n"
    said = workspace.tfrepro("new", "-", "--tf", TWO, "--with", "helper", stdin=code).stdout
    assert '{raises: AssertionError, message: "assert n != 1"}' in said
    cells = workspace.json("run", "--tf", TWO)["cells"]
    assert [cell["verdict"] for cell in cells] == ["bug", "other"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [("print(1)", "still needs an assertion"), ("import absent", "add --with absent")],
)
def test_new_makes_no_case_without_a_bug(workspace, code, cause):
    assert cause in workspace.tfrepro("new", "-", "--tf", "2.12.0", stdin=code, status=2).stderr
    assert not workspace.cases.exists()


def test_bisect_steps_over_another_failure(workspace, index):
    for version in ("1.0", "1.1", "1.2", "1.3", "1.4rc1", "1.4"):
        index.add("helper", version)
    code = (
        "import helper\nif helper.__version__ == '1.1': helper.gone\n"
        "if helper.__version__ == '1.2': raise KeyError('the bug')\n"
    )
    found = workspace.json("bisect", "-", "--package", "helper", "--tf", "2.12.0", stdin=code)
    assert [(b["before"], b["after"], b["kind"], b["unknown"]) for b in found["boundaries"]] == [
        ("1.0", "1.2", "regression", ["1.1"]),
        ("1.2", "1.3", "fix", []),
    ]


def test_bisect_of_a_case_follows_its_symptom(workspace, index):
    for version in ("3.0.0", "3.1.0"):
        index.add("keras", version)
    code = "import keras\nassert keras.__version__ == '3.0.0', 'lost'"
    checks = "checks: {main: {script: main.py, symptom: {raises: AssertionError, message: lost}}}"
    workspace.case("tf.data", checks, main=code)
    text = workspace.tfrepro("bisect", "tf.data", "--package", "keras", "--tf", "2.17.0").stdout
    assert "Regression in keras: 3.0.0 → 3.1.0" in text
    assert "https://github.com/keras-team/keras/compare/v3.0.0...v3.1.0" in text
    assert not workspace.results.exists()


def test_reduce_keeps_what_makes_another_release_pass(workspace):
    code = CODE.replace("{object()} in /tmp/{tf.__version__}/x", "")
    arguments = ("reduce", write(workspace, "a.py", code), "--tf", "2.12.0", "--passing")
    assert workspace.tfrepro(*arguments, "2.13.0").stdout == code.replace(
        "print(tf.__version__)\n", ""
    )
    assert "passes on none" in workspace.tfrepro(*arguments, "2.12.0", status=2).stderr
    assert (
        workspace.tfrepro(*arguments, "none").stdout
        == 'raise ValueError(f"the old bug strikes ")\n'
    )


def test_reduce_finds_a_log_line_that_a_fork_would_not_show(workspace):
    code = "import tensorflow as tf\nprint('noise')\ntf.is_forked() or print('oops')\n"
    arguments = ("reduce", "-", "--tf", "2.12.0", "--passing", "none", "--log", "oops")
    assert "noise" not in workspace.tfrepro(*arguments, stdin=code).stdout


def test_reduce_trusts_only_a_fresh_process(workspace):
    # Only in a fork does it fail without the third line.
    code = "import tensorflow as tf\nx = [tf.is_forked()]\nx.append(1)\nassert not any(x), 'x'\n"
    arguments = ("reduce", "-", "--tf", "2.12.0", "--passing", "none")
    assert workspace.tfrepro(*arguments, stdin=code).stdout == code


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["try", "absent.py"], "absent.py: cannot be read"),
        (
            ["try", "--with", "a @ https://example.org/a.whl"],
            "--with: a package comes from the index",
        ),
        (["try", "--keras", "3.7"], "Did you mean '3.7.0'"),
        (["try", "--log", " "], "--log: is empty"),
        (["try", "--timeout", "nan"], "not a number of seconds"),
        (["new", "-", "--name", "../x"], "--name: should be"),
        (["new", "-", "--source", "x"], "--source: should be"),
        (["reduce", "-", "--tf", "2.3..2.5"], "names 3 releases"),
    ],
)
def test_bad_usage(workspace, arguments, cause):
    assert cause in workspace.tfrepro(*arguments, stdin=CODE, status=2).stderr


@pytest.mark.tensorflow
def test_a_report_of_a_real_bug_becomes_a_case(real_workspace):
    report = (Path(__file__).parent / "reports" / "01-old-form.md.txt").read_text()
    name = write(real_workspace, "issue.md", report.partition("=== script")[0])
    real_workspace.tfrepro("new", name, "--tf", "2.3,2.4")
    cells = real_workspace.json("run", "--tf", "2.3,2.4")["cells"]
    assert [cell["verdict"] for cell in cells] == ["bug", "pass"]
    assert "SyncOnReadVariable" in cells[0]["observed"]["message"]
