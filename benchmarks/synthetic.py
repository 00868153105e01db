"""Synthetic cases and results, at any size. Nothing in them was observed."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tfrepro.cases.case import Row
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.project import Project
from tfrepro.releases import Release, catalogue

_AREAS = ("distribute", "saving", "keras", "data", "autograph", "xla", "gradients", "ops", "lite")
_MODULES = ("math", "nn", "linalg", "image", "signal", "sparse", "ragged", "strings", "data")
_VERBS = ("reduce", "gather", "resize", "pad", "split", "sort", "scatter", "decode", "stack", "map")
_NOUNS = ("batch", "segment", "window", "kernel", "table", "patch", "index", "mask", "queue", "row")
_SETTINGS = ("inside tf.function", "under MirroredStrategy", "with XLA", "after a model is loaded")
_TYPES = ("ValueError", "TypeError", "InvalidArgumentError", "RuntimeError", "AssertionError")
_BASES = ("Exception", "BaseException")
_SCRIPT = '''\
"""{title}."""

import numpy as np
import tensorflow as tf

values = tf.constant(np.arange({size}, dtype="float32"))


@tf.function
def compute(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = tf.{api}(tf.reshape(x, [-1, 1]){argument})
    return tape.gradient(y, x)


result = compute(values)
assert result.shape == values.shape, f"the gradient has shape {{result.shape}}"
'''


def write_project(folder: Path, cases: int, releases: Sequence[Release] = ()) -> None:
    """`folder`/cases and `folder`/results, with two checks a case on average.

    The columns are the default ones unless `releases` names others, which need a committed lock
    or one in `folder`/results/locks. The same arguments give the same files.
    """
    columns = list(releases or catalogue().default)
    rng = random.Random(cases)
    failures = {}
    for number in range(cases):
        slug = f"synthetic-{number:05}"
        failures[slug] = _write_case(folder / "cases" / slug, number, columns, rng)
    project = Project(folder / "cases")
    records: dict[Release, dict[str, Record]] = defaultdict(dict)
    rows = project.rows()
    for row in rows:
        for release in columns:
            cell = Cell(row, release)
            if not cell.skip_reason:
                records[release][row.key] = Record(
                    cell.fingerprint(project.shelf),
                    "2025-01-01T00:00:00Z",
                    (_observation(cell, failures[row.case.slug]),),
                    tensorflow=release.name,
                    keras=release.name
                    if release.minor < (2, 16)
                    else f"3.{release.minor[1] - 12}.0",
                    simulated=cell.simulated,
                )
    for release, column in records.items():
        project.results.write(Cell(rows[0], release).column, column)


def _write_case(
    folder: Path, number: int, columns: Sequence[Release], rng: random.Random
) -> Observation:
    """Returns the failure that is its bug."""
    verb, noun, other = rng.choice(_VERBS), rng.choice(_NOUNS), rng.choice(_NOUNS)
    api = f"{rng.choice(_MODULES)}.{verb}_{noun}"
    title = f"tf.{api} fails on an empty {other} {rng.choice(_SETTINGS)}"
    wording = f"Cannot {verb} a {noun} whose {other} is empty"
    stack = "\n".join(
        f'  File "tensorflow/python/ops/{name}_ops.py", line {rng.randrange(4000)}, in {name}\n'
        f"    return gen_ops.{name}(*args, **kwargs)"
        for name in rng.sample(_VERBS, 6)
    )
    if rng.random() < 0.1:
        failure = Observation(Kind.SIGNAL, "SIGABRT", f"F shape.cc:45] {wording}", stack=stack)
        symptom = "{signal: SIGABRT}"
    else:
        message = f"{wording}: got shape ({number}, 0) for input 'x', and expected a rank of 2."
        failure = Observation(Kind.EXCEPTION, rng.choice(_TYPES), message, _BASES, stack=stack)
        symptom = f"{{raises: {failure.type}, message: {wording}}}"
    first = rng.choice([0, rng.randrange(len(columns))])
    last = rng.choice([len(columns) - 1, rng.randrange(first, len(columns))])
    expect = [f"bug: {columns[first].label}..{columns[last].label}"]
    if last + 1 < len(columns) and rng.random() < 0.3:
        expect.append(f"other: {{tf: {columns[last + 1].label}.., message: has no attribute}}")
    lines = [
        f"title: {title}",
        f"source: https://example.org/issues/{number}",
        f"tags: [{', '.join(rng.sample(_AREAS, 2))}]",
        f"devices: {rng.choice([1, 1, 1, 2])}",
        "checks:\n  bug:\n    script: bug.py",
        f"    symptom: {symptom}",
        *([f"    requires: {{tf: {columns[first].label}..}}"] if rng.random() < 0.1 else []),
        "    expect:",
        *(f"      {entry}" for entry in expect),
    ]
    helpers = [[], ["workaround"], ["workaround", "control"], ["workaround"]][number % 4]
    lines += [f"  {name}:\n    script: {name}.py\n    {name}_for: bug" for name in helpers]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "case.yaml").write_text("\n".join(lines) + "\n")
    for name in ["bug", *helpers]:
        argument = "" if name == "bug" else f", name='{name}'"
        script = _SCRIPT.format(title=title, size=number + 1, api=api, argument=argument)
        (folder / f"{name}.py").write_text(script)
    return failure


def _observation(cell: Cell, failure: Observation) -> Observation:
    if cell.expectation.verdict == "bug":
        return failure
    if cell.expectation.verdict == "other":
        return _removed(cell.row, failure.stack)
    deprecated = ("`experimental_relax_shapes` is deprecated.",) * (cell.release.minor >= (2, 9))
    return Observation(Kind.OK, warnings=deprecated)


def _removed(row: Row, stack: str) -> Observation:
    message = f"module 'tensorflow' has no attribute '{row.case.file.tags[0]}'"
    return Observation(Kind.EXCEPTION, "AttributeError", message, _BASES, stack=stack)
