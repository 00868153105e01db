"""`tfrepro run`, end to end, on the stand-in TensorFlow."""

import getpass
import itertools
import os
import shlex
import socket
import time
from pathlib import Path

import pytest
from support.cases import (
    CHECK,
    FIXED_IN_2_13,
    ONE_RELEASE,
    TWO_RELEASES,
    by_check,
    checks,
    verdicts,
)


@pytest.fixture
def recorded(workspace):
    workspace.case("demo", CHECK, main=FIXED_IN_2_13)
    workspace.tfrepro("run", TWO_RELEASES)
    return workspace


def installed_tensorflow(workspace):
    python = Path(workspace.json("envs", ONE_RELEASE)["envs"][0]["python"])
    return next(python.parent.parent.glob("lib/*/site-packages/tensorflow"))


def test_running_again_changes_no_byte_and_tells_nothing_of_the_machine(workspace):
    varying = """
    import random, tempfile
    raise KeyError(f"{object()} {tempfile.mkdtemp(None, 'a')} {random.random()} {tf.__file__}")
    """
    cut_path = ("symptom: {log: needle}", "print(tf.__file__, 'y' * 215, 'needle')")
    checks(workspace, varying=varying, cut_path=cut_path)
    workspace.tfrepro("run", ONE_RELEASE, status=1)
    first = workspace.stored()
    workspace.tfrepro("run", ONE_RELEASE, status=1)
    assert workspace.stored() == first
    text = b"".join(first.values()).decode()
    private = (str(workspace.folder.parent), "/envs/", "127.0.0.1", f"/{getpass.getuser()}/")
    assert [word for word in (*private, f" {socket.gethostname()} ") if word in text] == []


def test_an_unexpected_cell_is_named_with_a_command_that_repeats_it(recorded):
    recorded.case("demo", CHECK.replace("bug: 2.12", "bug: 2.12..2.13"))
    stdout = recorded.tfrepro("run", TWO_RELEASES, status=1).stdout
    assert "Unexpected: demo/main on 2.13.0\n  expected: bug\n  happened: pass" in stdout
    assert max(map(len, stdout.splitlines())) <= 80
    command = shlex.split(stdout.partition("repeat:")[2].splitlines()[0])
    assert list(recorded.cells(*command[1:], status=1)) == [("main", "2.13.0")]
    recorded.tfrepro("accept")
    recorded.tfrepro("run", TWO_RELEASES)


def test_a_corrected_symptom_needs_no_run_but_an_edited_script_does(recorded):
    recorded.case("demo", CHECK.replace("old bug", "new bug"))
    assert recorded.cells("report")["main", "2.12.0"]["verdict"] == "other"
    assert recorded.cells("run", TWO_RELEASES, "--changed") == {}
    recorded.case("demo", CHECK, main="import tensorflow\n")
    assert all(cell["stale"] for cell in recorded.cells("report").values())
    assert "stale" in recorded.tfrepro("report").stdout
    cells = recorded.cells("run", TWO_RELEASES, "--changed", status=1)
    assert cells["main", "2.12.0"]["drifted_from"]["verdict"] == "bug"
    assert "drifted_from" not in cells["main", "2.13.0"]


@pytest.mark.parametrize("damage", ["emptied", "module-gone", "other-release", "same-size"])
def test_a_broken_environment_is_an_error_that_replaces_nothing(recorded, damage):
    before, package = recorded.stored(), installed_tensorflow(recorded)
    source = (package / "__init__.py").read_text()
    if damage == "module-gone":
        (package / "python/eager/context.py").unlink()
    else:
        text = {
            "emptied": "",
            "other-release": source.replace("2.12.0", "2.12.1"),
            "same-size": source.replace("import os", "import so"),
        }
        (package / "__init__.py").write_text(text[damage])
        # Bytecode would hide an edit of the same size within the same second.
        os.utime(package / "__init__.py", (0, 0))
    cells = recorded.cells("run", TWO_RELEASES, status=3)
    assert [cell["verdict"] for cell in cells.values()] == ["error", "pass"]
    assert recorded.stored() == before
    recorded.tfrepro("run", TWO_RELEASES)


def test_a_script_that_breaks_its_own_import_is_no_error(workspace):
    script = "import sys\nsys.modules['types'] = None\nimport tensorflow\n"
    workspace.case("demo", CHECK, main=script)
    assert verdicts(workspace.cells("run", ONE_RELEASE, status=1)) == {"main": "other"}


def test_a_full_run_adds_the_releases_from_the_reported_one(workspace):
    workspace.case(
        "old", "reported_on: 2.1.0\n" + CHECK.lstrip() + "    requires: {device: tpu}\n", main=""
    )
    workspace.case("new", CHECK + "    requires: {device: tpu}\n", main="")
    early = [
        (cell["case"], cell["tensorflow"])
        for cell in workspace.json("run")["cells"]
        if cell["tensorflow"][:4] in ("2.0.", "2.1.", "2.2.")
    ]
    assert early == [("old", "2.1.0"), ("old", "2.2.3")]


def test_each_symptom_is_seen_with_its_evidence(workspace):
    checks(
        workspace,
        crash=(
            "symptom: {signal: SIGSEGV}",
            "import ctypes\ndef poke(): ctypes.string_at(0)\npoke()",
        ),
        hang=(
            "symptom: {hang: true}, timeout: 0.5",
            """
            import threading, time
            def background(): time.sleep(99)
            threading.Thread(target=background).start()
            """,
        ),
        logged=(
            "symptom: {log: the needle}",
            "print('x' * 200_000 + 'the needle' + 'y' * 200_000)",
        ),
        quoted=("symptom: {log: the needle}", "1 / 0  # the needle"),
        warned=("symptom: {log: the needle}", "import warnings\nwarnings.warn('x')  # the needle"),
        last_words="raise SystemExit('it went wrong')",
        leak=("symptom: {memory: 50MB}", "kept = b'x' * 80_000_000"),
        tight=("symptom: {memory: 50MB}", "kept = b'x' * 10_000_000"),
        chained="try: 1 / 0\nexcept Exception as error: raise KeyError from error",
        coloured=(
            "symptom: {raises: KeyError, message: a b}",
            r"raise KeyError(1) from type('E', (KeyError,), {'__str__': lambda _: 'a \x1b[1mb'})()",
        ),
        status="raise SystemExit(139)",
        thread="import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
    )
    cells = by_check(workspace.cells("run", ONE_RELEASE, status=1))
    assert {name: cell["verdict"] for name, cell in cells.items()} == {
        **dict.fromkeys(["crash", "hang", "logged", "leak", "chained", "coloured"], "bug"),
        **dict.fromkeys(["quoted", "status", "last_words"], "other"),
        **dict.fromkeys(["tight", "thread", "warned"], "pass"),
    }
    assert cells["crash"]["observed"]["type"] == "SIGSEGV"
    assert 'File "crash.py", line 3 in poke' in cells["crash"]["observed"]["stack"]
    assert "in background" in cells["hang"]["observed"]["stack"]
    assert cells["last_words"]["observed"]["message"] == "exit status 1: it went wrong"
    assert cells["status"]["observed"]["kind"] == "exit"
    assert "ZeroDivisionError in a thread" in cells["thread"]["observed"]["warnings"][0]


def test_a_race_is_counted_and_stays_caught(workspace, tmp_path):
    checks(
        workspace, race=("symptom: {raises: ZeroDivisionError}, repeat: 24", "1 / (hash('a') % 2)")
    )
    (cell,) = workspace.cells("run", ONE_RELEASE, status=1).values()
    assert (cell["verdict"], cell["attempts"]) == ("bug", 24)
    assert 0 < cell["matched"] < 24
    assert f"{cell['matched']} of 24" in (workspace.results / "COMPATIBILITY.md").read_text()


def test_a_control_runs_with_its_target_and_can_overrule_it(workspace):
    checks(workspace, main="1 / 0", control=("control_for: main", "1 / 0"))
    cells = by_check(workspace.cells("run", "demo/main", ONE_RELEASE, status=1))
    assert (cells["main"]["verdict"], cells["control"]["verdict"]) == ("other", "bug")
    assert "its control control failed too" in cells["main"]["reason"]
    workspace.tfrepro("accept")
    workspace.tfrepro("run", ONE_RELEASE)


def test_words_from_a_case_stay_text(workspace):
    title = r'title: "<b>x</b> | [a](b) \e[31m @someone"' + "\n"
    workspace.case("demo", title + CHECK, main=r"raise KeyError('<i>|' + chr(27) + '[2J')")
    done = workspace.tfrepro("run", ONE_RELEASE, "--output", status=1)
    page = (workspace.results / "COMPATIBILITY.md").read_text()
    assert "\x1b" not in done.stdout + done.stderr + page
    assert r"\<b\>x\</b\> \| \[a\](b) @&#8203;someone" in page
    assert r"\<i\>\|" in page


def test_a_skip_replaces_only_evidence_that_is_stale(recorded, index):
    index.add("extra", "1.0", requires=["tensorflow>=2.13"])
    recorded.case("demo", CHECK + "    packages: extra\n")
    recorded.tfrepro("run", TWO_RELEASES)
    cell = recorded.cells("report")["main", "2.12.0"]
    assert (cell["verdict"], cell["stale"]) == ("skipped", False)


def test_a_row_that_could_run_elsewhere_is_not_called_skipped(recorded):
    recorded.case("later", CHECK + "    requires: {tf: 2.16..}\n", main="")
    assert recorded.json("report")["cases"][1]["rows"][0]["sentence"] == "not run"


def test_a_wrong_folder_is_no_silent_success(recorded):
    assert "no results lie" in recorded.tfrepro("merge", "cases", "--results=m", status=2).stderr
    assert "no such folder" in recorded.tfrepro("accept", "--results=typo", status=2).stderr
    assert "is one case" in recorded.tfrepro("run", "--cases=cases/demo", status=2).stderr


def test_under_a_small_cap_the_writers_environments_are_built_in_turn(workspace, index):
    text = """
        checks:
          main:
            steps: [{script: write.py, tf: "2.13.0, 2.14.0, 2.15.0, 2.17.0"}, read.py]
            symptom: {raises: ValueError}
        """
    workspace.case("demo", text, write="import tensorflow", read="import tensorflow")
    asked = []

    def slowly(path):
        if path.startswith("/files/"):
            asked.append(path)
            time.sleep(0.1)

    index.before_reply = slowly
    workspace.env["TFREPRO_STORE_CAP"] = "3GB"
    assert workspace.json("run", ONE_RELEASE)["summary"]["pass"] == 4
    assert len([path for path, _ in itertools.groupby(asked)]) == len(set(asked)) == 5
