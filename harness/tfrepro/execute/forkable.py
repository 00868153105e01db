"""Whether a fork of the warm server would do what a fresh process does. In doubt, no."""

import ast
import sys
import warnings
from functools import cache

from tfrepro.cases.case import Row

_HARMLESS_FIRST = {*sys.stdlib_module_names, "numpy", "keras", "tf_keras"}
# These look at the process itself, start others, or act at its end.
_REVEALING_MODULES = {
    *("atexit", "ctypes", "faulthandler", "gc", "importlib", "multiprocessing", "psutil"),
    *("resource", "signal", "subprocess", "tracemalloc", "weakref"),
}
_REVEALING_NAMES = {
    *("__del__", "__import__", "eval", "exec", "fork", "getpid", "getppid", "hash", "modules"),
    *("active_count", "meta_path", "getrefcount", "process_time", "times"),
}
# Local modules with these names would hide ones that the server has loaded already.
_PRELOADED = {*_HARMLESS_FIRST, "tensorflow", "absl", "google", "h5py", "six", "wrapt"}


def needs_precedent(row: Row) -> bool:
    """Its symptom can come at import or exit, so a fork can only repeat what is on record."""
    return bool(row.symptom.signal or row.symptom.log or row.symptom.hang)


@cache
def is_forkable(row: Row, step_number: int) -> bool:
    step = row.steps[step_number]
    # Growth depends on how the process began.
    if row.symptom.memory:
        return False
    # Forks share their hash seed and address layout; attempts and workers must not.
    if row.check.repeat > 1 or step.workers or step.launcher:
        return False
    if any(name.partition("/")[0].removesuffix(".py") in _PRELOADED for name in row.files):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            trees = {n: ast.parse(data) for n, data in row.files.items() if n.endswith(".py")}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return (
        step.script in trees
        and _starts_with_tensorflow(trees[step.script])
        and not any(_reveals_process(node) for tree in trees.values() for node in ast.walk(tree))
    )


def _starts_with_tensorflow(tree: ast.Module) -> bool:
    """Nothing but a docstring and harmless imports comes before TensorFlow's."""
    for statement in tree.body[ast.get_docstring(tree) is not None :]:
        for name in _imported(statement) or [""]:
            if name == "tensorflow":
                return True
            if name not in _HARMLESS_FIRST:
                return False
    return False


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(node.module or "").partition(".")[0]]
    return []


def _reveals_process(node: ast.AST) -> bool:
    match node:
        case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.alias(name=name):
            return name in _REVEALING_NAMES
        case ast.Attribute(attr=name):
            # Tensors have an eval() of their own.
            return name in _REVEALING_NAMES - {"eval", "exec", "hash"}
        case ast.Constant(value=str(text)):
            return text.startswith("/proc")
    return not _REVEALING_MODULES.isdisjoint(_imported(node))
