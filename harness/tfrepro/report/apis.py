"""Which TensorFlow and Keras APIs a piece of Python uses. The code is parsed, never run."""

import ast
import contextlib
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from math import log

from tfrepro.cases.case import Case, Row

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

_TITLE_EMPHASIS = 3
_MAX_NAME = 200
_ROOTS = [
    (re.compile(rf"{pattern}(?=\.|$)"), name)
    for pattern, name in [
        (r"tensorflow(?:\.compat\.v[12]|\.python)?\.keras|tf_keras|keras(?:\.src)?", "keras"),
        (r"tensorflow(?:\.compat\.v2)?", "tf"),
        (r"horovod\.tensorflow(?:\.keras)?|horovod\.keras", "hvd"),
        (r"sonnet", "snt"),
        (r"(tensorflow_\w+)", r"\1"),
    ]
]
_ALIASES = {
    "keras.models.Model": "keras.Model",
    "keras.models.Sequential": "keras.Sequential",
    "keras.layers.Input": "keras.Input",
    "keras.Layer": "keras.layers.Layer",
    "keras.saving.load_model": "keras.models.load_model",
    "keras.saving.save_model": "keras.models.save_model",
}
# Nearly every script has these, so they say nothing unless a case's title names them.
_PLUMBING = re.compile(
    r"tf\.(?:constant|ones|zeros|range|cast|shape|reshape|convert_to_tensor|Variable|TensorSpec"
    r"|function|print|reduce_sum|reduce_mean|__version__|(?:u?int|b?float|complex)\d+|bool|string"
    r"|(?:random|errors)\.\w+|data\.Dataset\.(?:from_tensors|from_tensor_slices|range))"
    r"|keras\.(?:[a-z]+|Model|Sequential|Input|layers\.(?:Dense|Layer)|utils\.set_random_seed)"
    r"|\.(?:numpy|compile|fit|evaluate|predict|batch|astype|reshape|sum|mean|tolist|all|any|max"
    r"|min)\(\)"
)
_BUILTIN_METHODS = {name for kind in (str, list, dict, set) for name in dir(kind)}


def apis_used(source: str | bytes) -> dict[str, list[int]]:
    """Each API with its lines. A method is `.name()`, since its object's class is not known.

    Raises one of UNPARSABLE.

    >>> apis_used("from tensorflow.keras import layers as L\\nL.LSTM(1).build(2)")
    {'.build()': [2], 'keras.layers.LSTM': [2]}
    """
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    imported, starred = _imports(nodes)
    if not (starred or any(map(_canonical, imported.values()))):
        return {}
    imported |= _abbreviations(nodes, imported)
    inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    found: dict[str, set[int]] = {}
    for node in nodes:
        if not isinstance(node, ast.Attribute | ast.Name) or id(node) in inner:
            continue
        root, *path = _dotted(node)
        names = []
        if root in imported:
            names = [_canonical(".".join([imported[root], *path]))]
        elif id(node) in called and not path:
            names = [_canonical(f"{module}.{root}") for module in starred]
        elif id(node) in called and path[-1] not in _BUILTIN_METHODS:
            names = [f".{path[-1]}()"]
        for name in names:
            if "." in name:
                found.setdefault(name, set()).add(node.end_lineno or node.lineno)
    return {name: sorted(lines) for name, lines in found.items()}


def _imports(nodes: Iterable[ast.AST]) -> tuple[dict[str, str], list[str]]:
    """What each imported name stands for, and TensorFlow's modules that are imported with `*`."""
    imported, starred = {}, []
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                imported[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                if alias.name != "*":
                    imported[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                elif _canonical(node.module):
                    starred.append(node.module)
    return imported, starred


def _abbreviations(nodes: Iterable[ast.AST], imported: Mapping[str, str]) -> dict[str, str]:
    """What each name stands for that is given as in `layers = tf.keras.layers`."""
    found: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
            root, *path = _dotted(node.value)
            meaning = ".".join([imported.get(root) or found.get(root, ""), *path])
            if path and name.id not in imported and _canonical(meaning):
                found[name.id] = meaning[:_MAX_NAME]
    return found


def _dotted(node: ast.expr) -> list[str]:
    """The names of `a.b.c`. The first is empty where the chain starts from a value."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return [node.id if isinstance(node, ast.Name) else "", *reversed(names)]


def _canonical(name: str) -> str:
    """One spelling for an API, or nothing if it is not TensorFlow's."""
    for root, short in _ROOTS:
        if match := root.match(name):
            name = match.expand(short) + name[match.end() :]
            return _ALIASES.get(name, name)
    return ""


def last_name(api: str) -> str:
    return api.rpartition(".")[2].removesuffix("()")


@cache
def _apis_of_script(source: bytes) -> frozenset[str]:
    with contextlib.suppress(*UNPARSABLE):
        return frozenset(apis_used(source))
    return frozenset()


def apis_of(row: Row) -> set[str]:
    scripts = (data for name, data in row.files.items() if name.endswith(".py"))
    return {api for script in scripts for api in _apis_of_script(script)}


def telling_apis(row: Row) -> set[str]:
    return {api for api in apis_of(row) if not _PLUMBING.fullmatch(api)}


def named_in_title(row: Row) -> set[str]:
    """The row's APIs that its case is about."""
    words = set(re.findall(r"\w+", f"{row.case.file.title} {row.check.title}"))
    return {api for api in apis_of(row) if last_name(api) in words}


class Rarity:
    """How much it says that some code shares an API with a case."""

    def __init__(self, cases: Iterable[Case]) -> None:
        used = [
            {api for row in case.rows if not row.check.target for api in apis_of(row)}
            for case in cases
        ]
        self._cases = len(used)
        self._users = Counter(api for apis in used for api in apis)

    def weights(self, row: Row) -> dict[str, float]:
        """More for an API that few cases use. Plumbing counts only if the title names it."""
        named, telling = named_in_title(row), telling_apis(row)
        return {
            api: log(1 + self._cases / max(self._users[api], 1))
            * (_TITLE_EMPHASIS if api in named & telling else 1)
            for api in named | telling
        }
