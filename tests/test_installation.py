"""The wheel and a git URL, outside the checkout, and systems that cannot run cells."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
from support.cases import CHECK, FIXED_IN_2_13, ONE_RELEASE, TWO_RELEASES
from support.checkout import git
from support.workspace import REPOSITORY
from uv import find_uv_bin

from tfrepro.cli.parser import build_parser

TRACEBACK = """\
Traceback (most recent call last):
  File "train.py", line 3, in <module>
ValueError: A non-DistributedValues value 8 cannot be reduced with the given reduce op ReduceOp.SUM.
"""
ELSEWHERE = """
import os, platform, sys
from tfrepro.cli import main
import pydantic, jinja2
platform.machine = lambda: "arm64"
sys.modules.update(dict.fromkeys(["fcntl", "resource", "rattler", "pynvml", "psutil", "termios"]))
del os.sched_getaffinity, os.fork, os.killpg
sys.exit(main(sys.argv[1:]))
"""


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked."""
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "-o", folder, REPOSITORY)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site-packages")
    return folder / "site-packages"


def test_a_git_url_installs_the_same_files_as_the_wheel(site, tmp_path):
    remote, target = tmp_path / "remote.git", tmp_path / "target"
    git(tmp_path, "init", "--bare", remote)
    for command in (["add", "--all"], ["commit", "--message=All"]):
        git(REPOSITORY, f"--git-dir={remote}", "--work-tree=.", *command)
    options = ("--no-cache", "--no-deps", "--python", sys.executable, "--target", target)
    uv("pip", "install", *options, f"git+{remote.as_uri()}")
    assert contents(target / "tfrepro") == contents(site / "tfrepro")


def test_the_wheel_works_outside_the_checkout_and_is_not_written_to(workspace, site):
    assert "tfrepro.pytest_plugin" in next(site.glob("*/entry_points.txt")).read_text()
    workspace.env |= {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    before = snapshot(site)

    (workspace.folder / "error.txt").write_text(TRACEBACK)
    assert workspace.json("match", "error.txt")[0]["case"] == "tensorflow-31852"
    assert workspace.json("upgrade", "2.0", "2.2")
    assert workspace.json("report")["summary"]["confirmed"]
    workspace.tfrepro("report")
    workspace.tfrepro("report", "--out", "site")
    assert (workspace.folder / "site" / "static" / "page.css").is_file()
    assert "--published" in workspace.tfrepro("run", "tensorflow-31852", status=2).stderr
    (workspace.folder / "script.py").write_text("import os, tensorflow\nprint(os.environ)\n1 / 0")
    (tried,) = workspace.json("try", "script.py", ONE_RELEASE)["cells"]
    assert tried["observed"]["type"] == "ZeroDivisionError"
    where = f"import sys\nassert sys.modules['_tfrepro_boot'].__file__.startswith({str(site)!r})"
    (workspace.folder / "src" / "mypackage").mkdir(parents=True)
    (workspace.folder / "src" / "mypackage" / "__init__.py").write_text(FIXED_IN_2_13)
    own = "include: ../../src/mypackage\n" + CHECK
    workspace.case("demo", own, main=f"{where}\nimport mypackage")
    assert workspace.json("run", TWO_RELEASES)["summary"]["bug"] == 1
    assert workspace.json("match", "error.txt") == []
    assert workspace.json("match", "error.txt", "--published")
    own_results = workspace.stored()
    # The stand-in cannot run it, so the cell is unexpected.
    done = workspace.tfrepro("run", "--published", "tensorflow-31852", ONE_RELEASE, status=1)
    assert "tfrepro accept" not in done.stdout
    assert list((workspace.folder / "published-results").rglob("2.12.0.json"))
    assert workspace.stored() == own_results
    assert snapshot(site) == before


def test_elsewhere_reading_works_and_running_says_what_to_use(workspace):
    def elsewhere(*arguments):
        command = [sys.executable, "-c", ELSEWHERE, *arguments]
        return subprocess.run(command, cwd=workspace.folder, capture_output=True, text=True)

    workspace.case("demo", CHECK, main=FIXED_IN_2_13)
    workspace.tfrepro("run", TWO_RELEASES)
    (workspace.folder / "error.txt").write_text(TRACEBACK)
    assert json.loads(elsewhere("report", "--json").stdout)["summary"]["bug"] == 1
    reading = ["report --out site", "upgrade 2.12.0 2.13.0", "match error.txt", "accept", "schema"]
    for command in reading:
        done = elsewhere(*command.split())
        assert done.returncode == 0, (command, done.stderr)
    for command in ("run", "try error.txt", "envs", "audit", "merge a --results b", "prune"):
        done = elsewhere(*command.split())
        assert (done.returncode, "WSL 2" in done.stderr) == (2, True)


def commands(parser, words=()):
    yield words, parser
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for name, inner in action.choices.items():
                yield from commands(inner, (*words, name))


@pytest.mark.parametrize(
    ("words", "parser"),
    list(commands(build_parser())),
    ids=lambda v: " ".join(v) if isinstance(v, tuple) else "",
)
def test_every_help_has_an_example(words, parser):
    assert " ".join(["tfrepro", *words]) in parser.format_help().partition("example")[2]


def test_version_and_help_load_nothing_slow(workspace):
    assert workspace.tfrepro("--version").stdout.startswith("tfrepro 0.")
    workspace.env["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = workspace.tfrepro("--help").stderr
    assert "argparse" in imported
    assert [name for name in ("pydantic", "yaml", "pytest", "rich") if name in imported] == []


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python, 3.11.2, matches those wrongly. An atomic group does the same."""
    possessive = re.compile(r"[^\\]\)(?:[*+?]|\{[0-9,]+\})\+")
    sources = (REPOSITORY / "harness").rglob("*.py")
    assert [path.name for path in sources if possessive.search(path.read_text())] == []
