"""Small cases for the stand-in TensorFlow."""

from textwrap import dedent

TWO_RELEASES = "--tf=2.12.0,2.13.0"
ONE_RELEASE = "--tf=2.12.0"

FIXED_IN_2_13 = """
import tensorflow as tf
if tf.__version__.startswith("2.12"):
    raise ValueError("the old bug")
"""
CHECK = """
checks:
  main:
    script: main.py
    symptom: {raises: ValueError, message: old bug}
    expect: {bug: 2.12}
"""


def checks(workspace, slug="demo", settings="symptom: {raises: ZeroDivisionError}", **scripts):
    """One check for each script, which starts by importing TensorFlow.

    A script is its code, or a pair of its own settings and its code.
    """
    pairs = {
        name: each if isinstance(each, tuple) else (settings, each)
        for name, each in scripts.items()
    }
    lines = [f"  {name}: {{script: {name}.py, {own}}}" for name, (own, _) in pairs.items()]
    code = {name: f"import tensorflow as tf\n{dedent(text)}" for name, (_, text) in pairs.items()}
    return workspace.case(slug, "\n".join(["checks:", *lines, ""]), **code)


def by_check(cells):
    return {check: cell for (check, _), cell in cells.items()}


def verdicts(cells):
    return {check: cell["verdict"] for (check, _), cell in cells.items()}
