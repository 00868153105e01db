"""Adding the imports that a script lacks, and dropping those it has no use for."""

import ast
from dataclasses import dataclass

from tfrepro.triage.reading.known_names import IMPORTS, NEED_A_PACKAGE, PLOTTING, package_of
from tfrepro.triage.syntax import global_names, imports, names_read, parse


@dataclass(frozen=True)
class Repaired:
    code: str
    packages: tuple[str, ...]
    notes: tuple[str, ...]


def repair(code: str, tree: ast.Module) -> Repaired:
    lines = code.split("\n")
    notes = []
    if unused := {node.lineno for node in _unused_plotting(tree, lines)}:
        shown = ", ".join(f"`{lines[number - 1].strip()[:80]}`" for number in sorted(unused)[:5])
        notes.append(f"Dropped the unused {shown}.")
        lines = [line for number, line in enumerate(lines, 1) if number not in unused]
    missing = global_names(code)[1]
    has_star = any(name == "*" for _, name in imports(tree))
    # What `import *` brings cannot be known, so only modules are added beside it.
    known = [n for n in IMPORTS if n in missing and not (has_star and n[0].isupper())]
    known += _imported_too_late(tree)
    if added := [IMPORTS[name] for name in known]:
        if any(path == "keras" for path, _ in imports(tree)):
            added = [line.replace("from tensorflow.keras", "from keras") for line in added]
        at = _place_for_imports(tree, set(known))
        lines[at:at] = added
        notes.append(f"Added what the script lacks: {'; '.join(added)}.")
    if not has_star and (undefined := sorted(missing - IMPORTS.keys())):
        notes.append(f"The script never defines {', '.join(undefined[:20])}.")
    packages = (package_of(IMPORTS[name].split()[1]) for name in known if name in NEED_A_PACKAGE)
    repaired = "\n".join(lines)
    if parse(repaired) is None:
        return Repaired(code, (), ())
    return Repaired(repaired, tuple(packages), tuple(notes))


def _unused_plotting(tree: ast.Module, lines: list[str]) -> list[ast.stmt]:
    read = names_read(tree)
    return [
        node
        for node in tree.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        and node.lineno == node.end_lineno
        and ";" not in lines[node.lineno - 1]
        and all(
            path.partition(".")[0] in PLOTTING and name not in read and name != "*"
            for path, name in imports(node)
        )
    ]


def _imported_too_late(tree: ast.Module) -> list[str]:
    """A definition that was moved ahead of its use has moved ahead of the imports too."""
    read: set[str] = set()
    bound: set[str] = set()
    late = []
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            own = {name for _, name in imports(node)}
            late += sorted((own - bound) & read & IMPORTS.keys())
            bound |= own
        else:
            read |= names_read(node)
    return late


def _place_for_imports(tree: ast.Module, names: set[str]) -> int:
    """After the docstring, `__future__` and settings that must precede TensorFlow's import."""
    at = 0
    for node in tree.body:
        is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_setting = isinstance(node, ast.Assign) and names_read(node) == {"os"}
        is_os = [path for path, _ in imports(node)] == ["os"] and isinstance(node, ast.Import)
        if not (is_future or is_docstring or is_os or (is_setting and "os" not in names)):
            break
        at = node.end_lineno or 0
    return at
