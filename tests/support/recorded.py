"""A project with made-up results, one case for each state, for the commands that only read."""

import json
from collections import defaultdict

from support.pasted_errors import CHECKS, LOADS, NOT_ITERABLE, TRIPS, WRONG_SHAPE, frames
from support.workspace import Workspace
from tfrepro.devices import Device
from tfrepro.envs.lock import Request
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.project import Project
from tfrepro.releases import Spec, catalogue

OK = Observation(Kind.OK)
STALE = object()
HOSTILE = (
    '=HYPERLINK("x");@SUM(1) <script>alert(1)</script><img src=x onerror=alert(2)>'
    " [link](javascript:alert(3)) \x1b[31m\x1b]0;title\x07\u202e HREF {{ 7 * 7 }}"
)
HOSTILE_SLUG = "naïve #1 %41 <b>"


def raised(name, message, **details):
    return Observation(Kind.EXCEPTION, name, message, ("Exception",), **details)


def script(*lines):
    return "\n".join(["import tensorflow as tf", *lines, ""])


def record(workspace, slug, text, rows, device="cpu", keras=None, **scripts):
    """`rows` maps CHECK or CHECK/VARIANT to what happened on each SPEC, and `keras` a minor
    to the Keras that it brings."""
    workspace.case(slug, text, **scripts)
    project = Project(workspace.cases, workspace.results)
    by_key = {row.key: row for row in project.rows([slug])}
    any_lock = project.shelf.find(Request(catalogue().latest))
    columns = defaultdict(dict)
    for key, outcomes in rows.items():
        for spec, seen in outcomes.items():
            for release in Spec.parse(spec).select():
                cell = Cell(by_key[f"{slug}/{key}"], release, Device(device))
                for runtime in cell.runtimes:
                    for request in (runtime.request.base, runtime.request):
                        if project.shelf.find(request) is None:
                            project.results.keep_lock(request.lock_path, any_lock)
                            project.shelf.forget()
                columns[cell.column][cell.row.key] = Record(
                    "outdated" if seen is STALE else cell.fingerprint(project.shelf),
                    "2025-01-02T00:00:00Z",
                    (OK if seen is STALE else seen,),
                    simulated=cell.simulated,
                    keras=(keras or {}).get(release.label, ""),
                )
    for column, records in columns.items():
        project.results.update(column, records)


def example_project(folder, env):
    workspace = Workspace(folder, env)
    for add in (_fixed_and_regressed, _without_a_fix, _variants, _crashes, _everyday, _hostile):
        add(workspace)
    return workspace


def _fixed_and_regressed(workspace):
    bug = raised(
        "ValueError",
        "Layer 'gru_3' cannot save a mask of shape (None, 4) while its cell is stateful.",
    )
    record(
        workspace,
        "fixed",
        """
        title: A stateful GRU cannot be saved
        source: https://example.org/1
        tags: saving
        checks:
          save:
            script: save.py
            symptom: {raises: ValueError, message: "cannot save a mask of shape (None, 4) while"}
          stateless: {script: stateless.py, workaround_for: save}
        """,
        {
            "save": {"2.12..2.13": bug, "2.14..2.18": OK},
            "stateless": {"2.12": bug, "2.13..2.16": OK, "2.17..2.18": bug},
        },
        save=script("layer = tf.keras.layers.GRU(2, stateful=True)"),
        stateless=script("layer = tf.keras.layers.GRU(2, stateful=False)"),
    )
    bug = raised(
        "TypeError",
        "in user code:\n\n    TypeError: Replica values must be dense, not ragged.",
        warnings=("old", "ragged reductions are deprecated"),
    )
    before = Observation(Kind.OK, warnings=("old",))
    record(
        workspace,
        "regressed",
        """
        title: MirroredStrategy cannot reduce ragged values
        source: https://example.org/2
        tags: distribute
        devices: 2
        checks:
          reduce:
            script: reduce.py
            symptom: {raises: TypeError, message: Replica values must be dense}
        """,
        {"reduce": {"2.12..2.15": before, "2.16..2.18,today": bug, "nightly": OK}},
        reduce=script("tf.distribute.MirroredStrategy().reduce('sum', tf.ragged.stack([]))"),
    )


def _without_a_fix(workspace):
    def one(slug, outcomes, symptom="{raises: KeyError, message: lost}", case="", check=""):
        text = f"{case}\nchecks:\n  bug: {{script: bug.py, symptom: {symptom}, {check}}}"
        record(workspace, slug, text, {"bug": outcomes}, bug=script("tf.nn.embedding_lookup"))

    lost, gone = raised("KeyError", "lost"), raised("AttributeError", "the API is gone")
    one("hidden", {"2.12..2.15": lost, "2.16..2.18": gone})
    one("gap", {"2.12": lost, "2.15..2.18": OK})
    one("stale", {"2.12..2.18": STALE})
    one("intended", {"2.12": OK, "2.13..2.18": lost}, case="intended: It is documented.")
    one("new", {})
    placement = "{raises: InvalidArgumentError, message: Cannot assign a device for operation}"
    one("waiting", {}, placement, check="requires: {device: gpu}")
    wrong = raised("AssertionError", "the sum is 3", stack='File "bug.py", line 2, in <module>')
    one("wrong", {"2.12..2.18": wrong}, "{raises: AssertionError, message: the sum is}")


def _variants(workspace):
    bug = raised("OSError", "The archive holds no weights for this version.")
    symptom = "symptom: {raises: OSError, message: archive holds no weights}"
    record(
        workspace,
        "grid",
        f"""
        checks:
          load:
            steps: [{{script: write.py, tf: "2.15,2.16"}}, read.py]
            {symptom}
        """,
        {
            "load/from-2.15.1": {"2.15": OK, "2.16..2.18": bug},
            "load/from-2.16.2": {"2.15": bug, "2.16..2.18": OK},
        },
        write=script(),
        read=script(),
    )
    bug, check = raised("KeyError", "lost"), "script: a.py, symptom: {raises: KeyError}"
    record(
        workspace,
        "pinned",
        f"checks:\n  fit: {{{check}, keras: [default, 3.7.0, 3.8.0]}}",
        {
            "fit": {"2.12..2.18": OK},
            "fit/keras-3.7.0": {"2.17..2.18": bug},
            "fit/keras-3.8.0": {"2.17..2.18": OK},
        },
        a=script(),
    )
    record(
        workspace,
        "legacy",
        f"checks:\n  fit: {{{check}, keras: [default, legacy]}}",
        {"fit": {"2.12..2.15": bug, "2.16..2.18": OK}, "fit/legacy-keras": {"2.16..2.18": bug}},
        a=script(),
    )


def _crashes(workspace):
    failed_check = "F shape.cc:45] Check failed: num_segments > 0 (0 vs. 0)"
    record(
        workspace,
        "crash",
        """
        title: tf.math.bincount crashes
        checks:
          segfault: {script: a.py, symptom: {signal: SIGSEGV}}
          abort: {script: a.py, symptom: {signal: SIGABRT}}
          logged: {script: a.py, symptom: {log: The bins were not freed}}
        """,
        {
            "segfault": {"2.18": Observation(Kind.SIGNAL, "SIGSEGV")},
            "abort": {"2.18": Observation(Kind.SIGNAL, "SIGABRT", failed_check)},
            "logged": {"2.18": Observation(Kind.OK, logged="W a.cc:1] The bins were not freed")},
        },
        a=script("tf.math.bincount([])"),
    )


def _everyday(workspace):
    rows = {
        "trips": {"2.18": raised("TypeError", NOT_ITERABLE, stack=frames(*TRIPS))},
        "loads": {"2.18": raised("ValueError", WRONG_SHAPE, stack=frames(*LOADS))},
        "checks": {"2.18": raised("ValueError", WRONG_SHAPE, stack=frames(*CHECKS))},
    }
    types = {"trips": "TypeError", "loads": "ValueError", "checks": "ValueError"}
    checks = (f"  {n}: {{script: a.py, symptom: {{raises: {t}}}}}" for n, t in types.items())
    record(workspace, "everyday", "\n".join(["checks:", *checks]), rows, a=script())


def _hostile(workspace):
    quoted = json.dumps(HOSTILE)
    message = f"{HOSTILE} is not a harmless name"
    bug = raised("RuntimeError", message, stack=HOSTILE, warnings=(HOSTILE,))
    record(
        workspace,
        HOSTILE_SLUG,
        f"""
        title: {quoted}
        source: https://example.org/'onclick='alert(4)
        checks:
          bug:
            title: {quoted}
            script: a.py
            symptom: {{raises: RuntimeError, message: is not a harmless name}}
          around: {{title: {quoted}, script: b.py, workaround_for: bug}}
        """,
        {"bug": {"2.12": OK, "2.13..2.18": bug}, "around": {"2.18": OK}},
        a=script(),
        b=script(f"# {HOSTILE}"),
    )
