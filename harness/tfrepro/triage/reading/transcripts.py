"""Interactive sessions: the prompts go, and what they printed becomes comments."""

import ast
import re
from collections.abc import Sequence

from tfrepro.triage.reading.lines import Kind, classify
from tfrepro.triage.syntax import parse

_PROMPT = re.compile(r"\s*+(?:>>>(?: |$|(?=\w))|In \[[\d ]*+\]: ?)")
_CONTINUATION = re.compile(r"\s*+\.\.\.(?:: ?| |$)")
_OUT = re.compile(r"\s*+Out ?\[\d*+\]: ?")


def without_prompts(lines: Sequence[str]) -> list[str]:
    """The lines as they are, unless they are a transcript.

    >>> without_prompts([">>> 1 + x", "3"])
    ['print(1 + x)', '# 3']
    """
    if not any(map(_PROMPT.match, lines)):
        return list(lines)
    kinds = list(classify(lines, fenced=False))
    # One that is part of the code stands in a docstring.
    prompts = {n for n, line in enumerate(lines) if kinds[n] != Kind.CODE and _PROMPT.match(line)}
    first = min(prompts, default=len(lines))
    typed = [_PROMPT.sub("", lines[n], count=1) for n in prompts]
    if Kind.CODE in kinds[:first] and not any(map(_is_a_call, typed)):
        # Code came with no prompt, so these mark what it printed.
        return [
            _PROMPT.sub("# ", line, count=1) if n in prompts else line
            for n, line in enumerate(lines)
        ]
    code = list(lines[:first])
    state = "code"
    for line in lines[first:]:
        prompt = _PROMPT.match(line) or (_CONTINUATION.match(line) if state == "code" else None)
        if prompt:
            code.append(line[prompt.end() :])
            # A notebook's prompt stands above its cell, whose lines have none.
            state = "cell" if "In" in prompt[0] and not code[-1].strip() else "code"
        elif state == "cell" and not _OUT.match(line):
            code.append(line)
        elif not line.strip():
            state = "text"
        elif state == "text" and not _OUT.match(line):
            code.append(f"# {line}")
        else:
            if state != "output" and not line.startswith(("Traceback", "---")):
                code[-1] = _printing(code[-1])
            code.append(f"# {_OUT.sub('', line, count=1)}".rstrip())
            state = "output"
    return code


def _is_a_call(line: str) -> bool:
    return "(" in line and next(classify([line], fenced=False)) is Kind.CODE


def _printing(line: str) -> str:
    """A session shows the value of an expression, where a script has to print it."""
    match parse(line):
        case ast.Module(body=[ast.Expr() as value]) if not line.startswith(("print", "tf.print")):
            return f"print({ast.get_source_segment(line, value)})"
    return line
