"""Run as a script: write the bytecode of each source file that standard input names.

On a full disk, compileall puts a truncated file in place, and every later import of it fails.
"""

import contextlib
import importlib.util
import marshal
import os
import py_compile
import sys

_HEADER_BYTES = 16


def precompile(source: str) -> None:
    cached = importlib.util.cache_from_source(source)
    if os.path.exists(cached):
        return
    draft = f"{cached}.{os.getpid()}"
    try:
        py_compile.compile(source, draft, doraise=True)
        with open(draft, "rb") as file:
            marshal.loads(file.read()[_HEADER_BYTES:])
        os.replace(draft, cached)
    except (py_compile.PyCompileError, OSError, EOFError, ValueError):
        with contextlib.suppress(OSError):
            os.remove(draft)


if __name__ == "__main__":
    for line in sys.stdin.buffer.read().splitlines():
        precompile(os.fsdecode(line))
