"""`tfrepro run`, end to end, on the stand-in TensorFlow."""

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


def test_running_again_changes_no_byte(workspace):
    workspace.case("demo", CHECK, main=FIXED_IN_2_13)
    cells = workspace.cells("run", "--tf", "2.12.0,2.13.0")
    assert [cell["verdict"] for cell in cells.values()] == ["bug", "pass"]
    first = workspace.stored()
    workspace.tfrepro("run", "--tf", "2.12.0,2.13.0", "--fresh")
    assert workspace.stored() == first
