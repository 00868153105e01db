"""What can be told of Python source without running it."""

import ast
import builtins
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

EXPECTED = "expected "

_ALWAYS_DEFINED = {*vars(builtins), "__file__", "__builtins__", "__annotations__", "__class__"}


def syntax_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "script", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply")
    except ValueError as error:
        return SyntaxError(str(error))
    return None


def parse(code: str) -> ast.Module | None:
    """None unless Python would accept it."""
    if syntax_error(code):
        return None
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def global_names(code: str) -> tuple[set[str], set[str]]:
    """The global names that valid code binds, and those that it reads without binding them.

    >>> global_names("def f(x): return tf.abs(x)")
    ({'f'}, {'tf'})
    """
    with warnings.catch_warnings(action="ignore"):
        top = symtable.symtable(code, "script", "exec")
    bound, read = set(), set()
    tables = [top]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
                if symbol.is_referenced():
                    read.add(symbol.get_name())
    return bound, read - bound - _ALWAYS_DEFINED


def imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each imported thing's dotted path, and the name that it gets."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.name, alias.asname or alias.name.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield f"{node.module}.{alias.name}", alias.asname or alias.name


def names_read(tree: ast.AST) -> set[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in nodes if not isinstance(node.ctx, ast.Store)}


def defined_names(tree: ast.AST) -> set[str]:
    """Its variables, functions and classes, in any scope, but not its imports."""
    nodes = list(ast.walk(tree))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}


def with_assert_messages(code: str) -> str:
    """Each bare assertion gets its condition as its message, so that it can be told from others.

    >>> with_assert_messages("assert (x == 1)  # why")
    "assert (x == 1), 'expected x == 1'  # why"
    """
    lines = code.encode().split(b"\n")
    messages: dict[int, dict[int, bytes]] = defaultdict(dict)
    for node in ast.walk(parse(code) or ast.Pass()):
        if isinstance(node, ast.Assert) and node.msg is None:
            test = node.test
            stop = test.end_col_offset if test.end_lineno == test.lineno else None
            condition = lines[test.lineno - 1][test.col_offset : stop].decode()
            at, end = (node.end_lineno or 0) - 1, node.end_col_offset or 0
            messages[at][end] = f", {EXPECTED + condition!r}".encode()
    for at, own in messages.items():
        line, spans = lines[at], pairwise([0, *sorted(own)])
        lines[at] = b"".join(line[start:end] + own[end] for start, end in spans) + line[max(own) :]
    return b"\n".join(lines).decode()
