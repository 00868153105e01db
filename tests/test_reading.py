"""`report --out`, `upgrade` and `match`, without a browser."""

import csv
import io
import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.pasted_errors import ANY_STACK, AUTOGRAPH, EVERYDAY, EXAMPLES, MASK, PLAIN
from support.recorded import HOSTILE, HOSTILE_SLUG, OK, example_project, raised, record, script
from support.workspace import REPOSITORY, Workspace

from tfrepro.cli import main
from tfrepro.errors import InputError
from tfrepro.judge.messages import plain
from tfrepro.releases import catalogue, one_release
from tfrepro.report.apis import apis_used
from tfrepro.report.clues import known_errors
from tfrepro.report.match import find_matches
from tfrepro.report.published import published_cases, read_project
from tfrepro.report.site.folder import MANIFEST, write_site
from tfrepro.report.site.pages import site_files
from tfrepro.report.site.release_view import release_views
from tfrepro.report.standing import standings
from tfrepro.report.upgrade import impacts
from tfrepro.report.upgrade_answer import upgrade_text


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return example_project(tmp_path_factory.mktemp("example"), dict(os.environ))


@pytest.fixture(scope="module")
def loaded(example):
    return read_project(example.cases, None)


@pytest.fixture(scope="module")
def cases(loaded):
    return standings(loaded[1])


@pytest.fixture(scope="module")
def known(cases):
    return list(known_errors(cases))


@pytest.fixture(scope="module")
def published():
    return list(known_errors(standings(read_project(published_cases(), None)[1])))


@pytest.fixture(scope="module")
def files(loaded):
    project, table = loaded
    return site_files(table, project.shelf)


@pytest.fixture
def run(example, capsys, monkeypatch, tmp_path):
    """Runs a command on the example project, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        assert main([*arguments, "--cases", str(example.cases)]) == status
        return capsys.readouterr()

    return command


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self._texts = [], []
        self.feed(html)
        self.text = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._texts.append(data)


class TestStanding:
    def test_each_state_and_sentence(self, cases):
        found = {each.case.slug: f"{each.state} | {each.sentence}" for each in cases}
        assert found == {
            "crash": "still broken | broken on 2.18",
            "everyday": "still broken | broken on 2.18",
            "fixed": "fixed | broken on 2.12–2.13, fixed in 2.14",
            "gap": "fixed | broken on 2.12, fixed somewhere in 2.13–2.15",
            "grid": "still broken | written by 2.15: fine on 2.15, broken on 2.16–2.18",
            "hidden": "fix unknown | broken on 2.12–2.15, fails otherwise on 2.16–2.18",
            "intended": "intended | fine on 2.12, broken on 2.13–2.18",
            "legacy": "fixed | broken on 2.12–2.15, fixed in 2.16",
            HOSTILE_SLUG: "still broken | fine on 2.12, broken on 2.13–2.18",
            "new": "not run | not run",
            "pinned": "fixed | with Keras 3.7.0: broken on 2.17–2.18, fixed in Keras 3.8.0",
            "regressed": "still broken | fine on 2.12–2.15, broken on 2.16–2.18 and today,"
            " fixed in nightly",
            "stale": "stale | stale: its script or settings have changed since it ran",
            "waiting": "waiting for a runner | waiting for a runner with a GPU",
            "wrong": "still broken | broken on 2.12–2.18",
        }

    def test_a_runner_ends_the_wait(self, tmp_path):
        workspace = Workspace(tmp_path, {})
        text = "checks: {a: {script: a.py, symptom: {raises: E}, requires: {device: gpu}}}"
        outcomes = {"a": {"2.17": raised("E", ""), "2.18": OK}}
        record(workspace, "gpu", text, outcomes, device="gpu", a=script())
        (standing,) = standings(read_project(workspace.cases, None)[1])
        assert standing.sentence == "on a GPU: broken on 2.17, fixed in 2.18"

    @pytest.mark.parametrize(
        ("broken_on_2_18", "expected"),
        [(False, "fixed | fixed by Keras 3.9.0"), (True, "still broken | ")],
    )
    def test_the_keras_of_a_release_can_fix_a_named_one(self, tmp_path, broken_on_2_18, expected):
        workspace, bug = Workspace(tmp_path, {}), raised("E", "")
        text = "checks: {a: {script: a.py, symptom: {raises: E}, keras: [3.7.0, default]}}"
        default = {"2.16..2.17": OK, "2.18": bug if broken_on_2_18 else OK}
        brought = {"2.16": "3.4.1", "2.17": "3.9.0", "2.18": "3.10.0"}
        rows = {"a": default, "a/keras-3.7.0": {"2.16..2.18": bug}}
        record(workspace, "pinned", text, rows, keras=brought, a=script())
        (standing,) = standings(read_project(workspace.cases, None)[1])
        (line,) = (line for line in standing.lines if line.row.variant)
        assert f"{standing.state_of(line)} | {standing.fix_phrase(line)}" == expected

    def test_only_exact_changes_of_reported_bugs_count(self, loaded, cases):
        counted = {
            (view.release.label, kind, standing.case.slug)
            for view in release_views(loaded[1], cases, loaded[0].shelf)
            for kind in ("broke", "fixed")
            for standing in getattr(view, kind).counted
        }
        assert counted == {
            ("2.13", "broke", HOSTILE_SLUG),
            ("2.14", "fixed", "fixed"),
            ("2.16", "broke", "grid"),
            ("2.16", "broke", "regressed"),
            ("2.16", "fixed", "legacy"),
            ("nightly", "fixed", "regressed"),
        }


class TestSite:
    def test_every_link_is_relative_and_leads_somewhere(self, files):
        pages = {name: Page(text) for name, text in files.items() if name.endswith(".html")}
        for name, page in pages.items():
            links = {each[key] for _, each in page.tags for key in ("href", "src") if key in each}
            for link in (each for each in links if not each.startswith("https://example.org/")):
                url = urlsplit(link)
                target = Path(name).parent / unquote(url.path) if url.path else name
                target = Path(os.path.normpath(target)).as_posix()
                assert target in files, f"{name}: {link}"
                if url.fragment:
                    assert url.fragment in {each.get("id") for _, each in pages[target].tags}

    @pytest.mark.parametrize(
        ("name", "expected"),
        [
            ("case/fixed.html", "Broken on 2.12–2.13, fixed in 2.14."),
            ("case/fixed.html", "Proven on 2.13:"),
            ("case/fixed.html", "tfrepro run fixed/save --tf 2.13.1 --fresh"),
            ("case/regressed.html", "Keras2.15.0 → 3.4.1"),
            ("case/regressed.html", "New warning: ragged reductions are deprecatedOther packages"),
            ("case/legacy.html", "Bug on 2.12–2.15; 2.16–2.18 (with legacy Keras)"),
            ("case/legacy.html", "Also with legacy Keras: broken on 2.16–2.18."),
            ("badge/pinned.svg", "fixed in Keras 3.8.0 (with Keras 3.7.0)"),
            ("case/grid.html", "written by 2.16 broken on 2.15, fixed in 2.16"),
            ("case/waiting.html", "--fresh --device gpu"),
            ("case/intended.html", "not a TensorFlow bug: It is documented."),
            ("release/2.14.html", "What it fixed 1 A stateful GRU cannot be saved"),
            ("release/2.15.html", "numpy==1.26.4"),
            ("release/nightly.html", "in no release yet"),
            ("badge/fixed.svg", "TensorFlow fixed in 2.14"),
            ("badge/gap.svg", "TensorFlow fixed by 2.15"),
            ("badge/regressed.svg", "broken on 2.16–2.18 and today (simulated)"),
        ],
    )
    def test_what_a_page_says(self, files, name, expected):
        assert expected in Page(files[name]).text

    def test_json_and_csv_hold_the_same_cells(self, files, run):
        document = json.loads(files["data/results.json"])
        assert document == json.loads(run("report", "--json").out)
        rows = csv.DictReader(io.StringIO(files["data/results.csv"].removeprefix("\ufeff")))
        fields = ("case", "check", "variant", "tensorflow", "verdict")
        assert [[row[f] for f in fields] for row in rows] == [
            [cell[f] for f in fields] for cell in document["cells"]
        ]

    def test_cases_that_have_never_run_give_a_site(self, tmp_path):
        workspace = Workspace(tmp_path, {})
        workspace.case("new", "checks: {a: {script: a.py, symptom: {hang: true}}}", a="")
        project, table = read_project(workspace.cases, None)
        assert "not run" in Page(site_files(table, project.shelf)["index.html"]).text


class TestHostileText:
    def test_stays_text_in_pages_and_badges(self, files):
        shown = " ".join(plain(HOSTILE).split())
        for name in ("index.html", f"case/{HOSTILE_SLUG}.html", "release/2.13.html"):
            assert shown in Page(files[name]).text
        for name, text in files.items():
            if name.endswith((".html", ".svg")):
                assert plain(text) == text
                for tag, attributes in Page(text).tags:
                    assert not any(key.startswith("on") for key in attributes), name
                    assert tag != "script" or attributes.keys() & {"src", "type"}, name
        badge = ElementTree.fromstring(files[f"badge/{HOSTILE_SLUG}.svg"])
        assert badge[0].text.startswith(plain(HOSTILE))

    @pytest.mark.parametrize("separator", ",;")
    def test_stays_text_in_a_spreadsheet(self, files, separator):
        rows = csv.reader(io.StringIO(files["data/results.csv"]), delimiter=separator)
        values = [value for row in rows for value in row]
        assert any("HYPERLINK" in value for value in values)
        assert not any(value.lstrip().startswith(tuple("=+-@")) for value in values)

    def test_stays_text_in_a_terminal_and_in_markdown(self, run, example):
        Path("log").write_text(f"RuntimeError: {HOSTILE} is not a harmless name", encoding="utf-8")
        for command in (["match", "log"], ["upgrade", "2.12", "2.18"], ["report"]):
            out = run(*command).out
            assert "HYPERLINK" in out
            assert plain(out) == out
        markdown = (example.results / "COMPATIBILITY.md").read_text(encoding="utf-8")
        html = MarkdownIt().enable("table").render(markdown)
        assert "<script>alert(1)</script>" in Page(html).text
        assert not {"script", "img", "b"} & {tag for tag, _ in Page(html).tags}


class TestOut:
    FIRST = (("index.html", "1"), ("case/a.html", "a"), ("case/b.html", "b"), ("case/c.html", "c"))

    def contents(self, folder):
        paths = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
        return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}

    def test_a_rebuild_changes_only_its_own_files(self, tmp_path):
        (tmp_path / "CNAME").write_text("mine")
        write_site(tmp_path, dict(self.FIRST))
        (tmp_path / "case/c.html").write_text("edited")
        write_site(tmp_path, {"index.html": "2", "case/a.html": "a"})
        kept = {"CNAME": "mine", "case/c.html": "edited"}
        assert self.contents(tmp_path) == {"index.html": "2", "case/a.html": "a", **kept}

    @pytest.mark.parametrize("name", ["index.html", "case", "index.html/inner", MANIFEST])
    def test_a_file_in_the_way_stops_it_before_any_change(self, tmp_path, name):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("mine")
        before = sorted(tmp_path.rglob("*"))
        with pytest.raises(InputError, match="is in the way"):
            write_site(tmp_path, dict(self.FIRST))
        assert sorted(tmp_path.rglob("*")) == before
        assert (tmp_path / name).read_text() == "mine"

    def test_nothing_outside_the_folder_is_touched(self, tmp_path):
        out = tmp_path / "out"
        write_site(out, {"index.html": "1"})
        (tmp_path / "index.html").write_text("1")
        (out / MANIFEST).write_text((out / MANIFEST).read_text().replace("index", "../index"))
        write_site(out, {"other.html": "2"})
        (out / "case").symlink_to(tmp_path)
        with pytest.raises(InputError, match="is in the way"):
            write_site(out, {"case/new.html": "3"})
        assert sorted(path.name for path in tmp_path.iterdir()) == ["index.html", "out"]

    def test_the_cases_folder_is_refused(self, run, example):
        assert "Give --out" in run("report", "--out", str(example.cases / "site"), status=2).err


def effects(cases, start, target):
    found = impacts(cases, one_release(start), one_release(target))
    return {(move.line.row.key, str(impact.effect)) for impact in found for move in impact.moves}


class TestUpgrade:
    def test_each_effect(self, cases):
        found = effects(cases, "2.12", "2.18")
        assert {each for each in found if each[1] != "unknown"} == {
            ("regressed/reduce", "breaks"),
            ("intended/bug", "breaks"),
            (f"{HOSTILE_SLUG}/bug", "breaks"),
            ("hidden/bug", "fails otherwise"),
            ("fixed/save", "fixed"),
            ("gap/bug", "fixed"),
            ("legacy/fit", "fixed"),
            ("legacy/fit/legacy-keras", "still broken"),
            ("wrong/bug", "still broken"),
        }
        unknown = {key.partition("/")[0] for key, effect in found if effect == "unknown"}
        assert unknown == {"crash", "everyday", "grid", "new", "pinned", "stale", "waiting"}

    @given(st.lists(st.sampled_from(catalogue().all), min_size=2, max_size=2))
    def test_going_back_breaks_what_going_forward_fixes(self, cases, releases):
        there, back = (effects(cases, *map(str, pair)) for pair in (releases, releases[::-1]))
        fixed = {key for key, effect in there if effect == "fixed"}
        assert fixed == {key for key, effect in back if effect == "breaks"}

    def test_a_patch_that_never_ran_is_named_as_its_minor(self, run):
        result = run("upgrade", "2.12.0", "2.18", "--json")
        (fixed,) = (each for each in json.loads(result.out) if each["case"] == "fixed")
        assert fixed["rows"][0]["before"] == {"tensorflow": "2.12.1", "verdict": "bug"}
        assert "2.12.0 has no result" in result.err

    def test_a_release_without_results_is_not_called_safe(self, run):
        assert "2.20 has no results" in run("upgrade", "2.18", "2.20").err
        assert run("upgrade", "2.18", "nightly").err == ""

    def test_a_patch_is_not_compared_with_itself(self, cases):
        assert {effect for _, effect in effects(cases, "2.12.0", "2.12.1")} == {"unknown"}

    def test_an_old_fix_is_not_offered_for_a_bug_that_is_back_in_nightly(self, tmp_path):
        workspace, bug = Workspace(tmp_path, {}), raised("E", "")
        text = "checks: {a: {script: a.py, symptom: {raises: E}}}"
        record(workspace, "back", text, {"a": {"2.17,nightly": bug, "2.18": OK}}, a=script())
        releases = one_release("2.18"), one_release("nightly")
        found = impacts(standings(read_project(workspace.cases, None)[1]), *releases)
        assert "a: pass on 2.18, bug on nightly\n" in upgrade_text(found, *releases, 80)

    def test_the_users_apis_come_first_with_file_and_line(self, run):
        Path("my code/.venv").mkdir(parents=True)
        Path("my code/.venv/x.py").write_text(script("tf.math.bincount"))
        Path("my code/old.py").write_text("print 'python 2'")
        Path("my code/nét.py").write_bytes(
            b"\xef\xbb\xbffrom keras import layers\r\n\r\nlayers.GRU"
        )
        result = run("upgrade", "2.12", "2.18", "--json", "my code")
        first, *rest = json.loads(result.out)
        file = str(Path("my code/nét.py"))
        assert (first["case"], first["source"]) == ("fixed", "https://example.org/1")
        assert first["uses"] == [{"api": "keras.layers.GRU", "file": file, "line": 3, "cell": None}]
        assert not any(each["uses"] for each in rest)
        assert "old.py:1: cannot be read as Python" in result.err

    def test_a_notebook(self, run):
        sources = [
            "%matplotlib inline\r\n! pip install x\nimport tensorflow as tf\ntf.ragged?",
            "%%bash\nls |",
            "a cell that was left (",
            "%%time\ntf.ragged.stack, '\u2028'",
        ]
        cells = [{"cell_type": "markdown", "source": "# A title"}]
        cells += [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
        name = "a  long name " * 10 + "A.IPYNB"
        Path(name).write_text(json.dumps({"cells": cells}))
        for path in (name, "."):
            result = run("upgrade", "2.12", "2.18", path)
            assert f"{name}:cell 5:2: tf.ragged.stack" in result.out
            assert f"left out {name}:cell 4:1: cannot be read as Python" in result.err

    def test_code_without_tensorflow_is_not_called_unaffected(self, run):
        Path("a.py").write_text("import torch")
        assert "uses no API of TensorFlow" in run("upgrade", "2.12", "2.18", "a.py").err

    @pytest.mark.parametrize(
        ("name", "text", "cause"),
        [
            ("a.py", "x = 1\ndef (", "a.py:2: cannot be read as Python"),
            ("a.py", "x = " + "-" * 100_000 + "1", "cannot be read as Python"),
            ("a.py", "#" * 5_000_000, "larger than the limit"),
            ("a.ipynb", "[]", "is not a Jupyter notebook"),
            ("a.ipynb", '{"cells": [\n],}', "trailing comma at line 2"),
        ],
        ids=["syntax", "nesting", "size", "notebook", "json"],
    )
    def test_a_named_file_must_be_readable(self, run, name, text, cause):
        Path(name).write_text(text)
        assert cause in run("upgrade", "2.12", "2.18", name, status=2).err

    @pytest.mark.parametrize(
        "code",
        [
            "import tensorflow as tf; tf.keras.layers.GRU()",
            "import tensorflow.compat.v2 as t; t.keras.layers.GRU()",
            "import tensorflow.keras.layers; tensorflow.keras.layers.GRU()",
            "from tensorflow.python.keras.layers import GRU as G; G()",
            "from keras.layers import *; GRU()",
            "import tf_keras as K; K.layers.GRU  # K.layers.LSTM",
        ],
    )
    def test_an_api_has_one_name(self, code):
        assert apis_used(code) == {"keras.layers.GRU": [1]}

    def test_an_abbreviation_is_followed(self):
        code = "import tensorflow as tf\nK = tf.keras\nL = K.layers\nL.GRU()"
        assert apis_used(code)["keras.layers.GRU"] == [4]

    def test_other_libraries_have_no_apis(self):
        assert apis_used("import torch as tf; tf.nn.GRU().save()") == {}


class TestMatch:
    @pytest.mark.parametrize("name", EXAMPLES)
    def test_the_shared_examples(self, known, name):
        text, expected = EXAMPLES[name]
        assert {match.standing.case.slug for match in find_matches(known, text)} == expected

    @given(st.from_regex(r"[a-z_]{1,12}", fullmatch=True), st.lists(st.integers(-1), min_size=1))
    def test_any_name_and_shape_fit(self, known, name, shape):
        message = MASK.replace("encoder", name).replace("(32, 128, 7)", str(tuple(shape)))
        (match,) = find_matches(known, f"ValueError: {message}")
        assert match.standing.case.slug == "fixed"

    def test_it_gives_the_fix_and_the_workaround(self, example, run):
        (match,) = example.json("match", stdin=PLAIN)
        assert (match["source"], match["fixed_in"]) == ("https://example.org/1", "2.14")
        assert match["workarounds"] == [
            {"check": "stateless", "script": "stateless.py", "proven": "2.13"}
        ]
        Path("log").write_text(PLAIN, encoding="utf-8-sig")
        assert "2 layer = tf.keras.layers.GRU(2, stateful=False)" in run("match", "log").out

    def test_a_notebook_is_read_by_its_outputs(self, run):
        cell = {"cell_type": "code", "source": f"raise ValueError({MASK!r})"}
        Path("a.ipynb").write_text(json.dumps({"cells": [cell]}))
        assert "has no output" in run("match", "a.ipynb", status=2).err
        output = {"ename": "TypeError", "traceback": AUTOGRAPH.split("\n")}
        Path("a.ipynb").write_text(json.dumps({"cells": [cell | {"outputs": [output]}]}))
        found = json.loads(run("match", "a.ipynb", "--json").out)
        assert [each["case"] for each in found] == ["regressed"]

    def test_it_says_when_none_fits(self, run):
        Path("log").write_text("ValueError: something else")
        assert "No known case fits" in run("match", "log").out
        assert json.loads(run("match", "log", "--json").out) == []

    def test_an_everyday_message_gets_a_hint_and_no_match(self, run):
        Path("log").write_text(EXAMPLES["an everyday error elsewhere"][0])
        result = run("match", "log")
        assert "waiting" not in result.out
        assert "may still be that case: waiting:" in " ".join(result.err.split())

    def test_a_line_of_output_is_not_given_as_the_cause(self, run):
        Path("log").write_text(f"W a.cc:7] The bins were not freed by bincount\n{PLAIN}")
        found = json.loads(run("match", "log", "--json").out)
        assert [(each["case"], each["only_output"]) for each in found] == [
            ("fixed", False),
            ("crash", True),
        ]
        assert (found[1]["check"], found[1]["reported_bug"]["check"]) == ("logged", "segfault")
        assert "need not be why" in run("match", "log").out

    @pytest.mark.parametrize("error", EVERYDAY)
    def test_an_everyday_error_fits_no_published_case(self, published, error):
        assert find_matches(published, ANY_STACK + error) == []

    def test_a_wrong_axis_is_a_bug_only_in_a_saved_model(self, published):
        error = "\nValueError: Invalid axis: 4"
        assert find_matches(published, "layers.BatchNormalization(axis=4)" + error) == []
        (match,) = find_matches(published, "models.load_model(path)" + error)
        assert match.standing.case.slug == "tensorflow-56556"

    @pytest.mark.parametrize(
        ("data", "cause"),
        [(b" \n", "is empty"), (PLAIN.encode("utf-16"), "not UTF-8"), (b"x" * 5_000_000, "limit")],
        ids=["empty", "utf-16", "size"],
    )
    def test_bad_input(self, run, data, cause):
        Path("log").write_bytes(data)
        assert cause in run("match", "log", status=2).err


def test_a_bare_assertion_within_a_package_matches_by_its_statement(published):
    text = """Traceback (most recent call last):
  File "train.py", line 24, in <module>
    train(batch)
  File "/env/tensorflow/python/distribute/distribute_lib.py", line 3052, in merge_call
    return self._merge_call(merge_fn, args, kwargs)
  File "/env/tensorflow/python/distribute/distribute_utils.py", line 62, in regroup
    assert len(v) == len(v0)
AssertionError
"""
    assert [m.line.row.case.slug for m in find_matches(published, text)] == ["tensorflow-52986"]
    assert find_matches(published, text.replace("len(v0)", "size")) == []


def test_the_published_cases_can_be_asked_for_beside_ones_own(example, capsys, monkeypatch):
    monkeypatch.chdir(example.folder)
    assert main(["upgrade", "2.12", "2.18", "--json"]) == 0
    own = capsys.readouterr()
    assert "Add --published" in own.err
    assert main(["upgrade", "2.12", "2.18", "--json", "--published"]) == 0
    shipped = capsys.readouterr()
    assert ("addons-2865" in own.out, "addons-2865" in shipped.out) == (False, True)
    assert shipped.err == ""


@pytest.mark.parametrize("command", ["report", "upgrade 2.12 2.18", "match log"])
def test_named_results_must_exist(run, command):
    Path("log").write_text(PLAIN, encoding="utf-8")
    assert "typo: no such folder" in run(*command.split(), "--results=typo", status=2).err


def test_the_published_data_answers_anywhere_without_linux_or_tensorflow(tmp_path):
    program = """if True:
        import sys
        from tfrepro.cli import main
        sys.modules.update(dict.fromkeys(["fcntl", "tfrepro.execute", "tfrepro.envs.store"]))
        sys.exit(main(["match"]) or main(["upgrade", "2.3", "2.4"]) or main(["report", "--out=a"]))
    """
    (tmp_path / "cases" / "of-law").mkdir(parents=True)
    table = REPOSITORY / "results" / "COMPATIBILITY.md"
    before = table.stat().st_mtime_ns
    error = "ValueError: A non-DistributedValues value 16 cannot be reduced with the given reduce"
    result = subprocess.run(
        [sys.executable, "-c", program], input=error, cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("tensorflow-31852")
    assert (tmp_path / "a/case/sonnet-215.html").is_file()
    assert table.stat().st_mtime_ns == before
