"""Making a script smaller while it stays interesting. Pure: the test is handed in."""

import operator
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import reduce

from tfrepro.errors import InputError
from tfrepro.triage.cuts import Cut, Source, removing
from tfrepro.triage.rewrites import (
    Rewrite,
    dropped_keywords,
    folded_lines,
    inlined_values,
    rewritten,
)

Test = Callable[[Sequence[str]], Sequence[bool]]
"""Whether each script is still interesting. They may be tried at once."""


def shrink(
    code: str,
    test: Test,
    confirm: Callable[[str], bool] = lambda _: True,
    *,
    needed_line: int | None = None,
    at_once: int = 1,
) -> str:
    """A script from which no single statement can go. `code` itself must be interesting.

    `confirm` is a costly second test, for which steps are gathered. A script without `needed_line`
    is not even tried.

    >>> code = "a = 1\\nb = 2\\nfor _ in 'xy':\\n    print(b)\\n"
    >>> shrink(code, lambda scripts: ["print" in each for each in scripts])
    'print(2)\\n'
    """
    try:
        return _smallest(_Shrinker(code, test, confirm, needed_line, at_once))
    except RecursionError:
        raise InputError("The script has an expression that is nested too deeply to cut.") from None


def _smallest(shrinker: "_Shrinker") -> str:
    shrinker.guess()
    shrinker.rewrite(dropped_keywords)
    shrinker.cut(tidy=True)
    while True:
        before = shrinker.best
        shrinker.rewrite(folded_lines)
        while shrinker.rewrite(inlined_values):
            pass
        shrinker.cut(tidy=False)
        if shrinker.best == before:
            return before


class _Shrinker:
    def __init__(
        self,
        code: str,
        test: Test,
        confirm: Callable[[str], bool],
        needed_line: int | None,
        at_once: int,
    ) -> None:
        self.best = code
        self._test = test
        self._confirm = confirm
        self._at_once = at_once
        self._needed = code.split("\n")[needed_line - 1 : needed_line] if needed_line else []
        self._needed_number = needed_line
        self._known: dict[str, bool] = {}
        self._start()

    def guess(self) -> None:
        """No comments, nothing after the failure, and no preamble, which needs a fresh process."""
        source, needed = self._source, self._needed_number
        after = [part for part in source.top if needed and part.lines[0] > needed]
        steps = [Cut(), removing(after), removing(source.preamble)]
        self._try([reduce(operator.or_, steps)], tidy=True)
        self._try(steps, tidy=True)

    def cut(self, *, tidy: bool) -> None:
        """With `tidy`, what a step leaves unused goes with it."""
        self._start()
        source = self._source
        self._try([source.unused(Cut())], tidy=False)
        # From the end, so that a use goes before its definition is tried.
        parts = sorted(source.parts, key=lambda part: (-part.lines[-1], part.lines[0]))
        self._try([removing([part]) for part in parts], tidy=tidy)
        self._try([Cut(unwrapped=frozenset([part])) for part in source.wrappers], tidy=False)

    def rewrite(self, find: Callable[[str], Iterable[Rewrite]]) -> bool:
        """All at once, else those that work alone. Returns whether the script has changed."""
        code, rewrites = self.best, list(find(self.best))
        if not self._take(rewritten(code, rewrites)):
            singles = [rewritten(code, [each]) for each in rewrites]
            self._ask(text for text in singles if text != code)
            pairs = zip(rewrites, singles, strict=True)
            good = [each for each, text in pairs if text != code and self._known[text]]
            if not self._take(rewritten(code, good)):
                taken: list[Rewrite] = []
                for each in good:
                    taken += [each] * self._take(rewritten(code, [*taken, each]))
        return self.best != code

    def _start(self) -> None:
        self._source, self._cut = Source(self.best), Cut()
        if self._needed and self._known:
            lines = self.best.split("\n")
            self._needed = get_close_matches(self._needed[0], lines, n=1)
            self._needed_number = (
                len(lines) - lines[::-1].index(self._needed[0]) if self._needed else None
            )

    def _take(self, text: str) -> bool:
        if text == self.best or not text.strip():
            return False
        self._ask([text])
        self._known[text] = self._known[text] and self._confirm(text)
        self.best = text if self._known[text] else self.best
        return self._known[text]

    def _ask(self, texts: Iterable[str]) -> None:
        if unknown := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(unknown, self._test(unknown), strict=True))

    def _try(self, steps: list[Cut], *, tidy: bool) -> None:
        waiting = steps[::-1]
        while waiting:
            batch: dict[str, Cut] = {}
            while waiting and len(batch) < self._at_once:
                cut = self._after(waiting.pop(), tidy)
                if cut and self._needed_number not in self._source.gone(cut):
                    text = self._source.text(cut)
                    if text != self.best and text.strip() and self._known.get(text, True):
                        batch.setdefault(text, cut)
            self._ask(batch)
            good = sorted((text for text in batch if self._known[text]), key=len)
            cuts = [batch[text] for text in good]
            # Steps that each work mostly work together. Those that are left are tried again.
            for count in (len(cuts), len(cuts) // 2):
                if count > 1 and self._take_cut(reduce(operator.or_, cuts[:count])):
                    break
            else:
                any(map(self._take_cut, cuts))
            waiting += cuts

    def _take_cut(self, step: Cut) -> bool:
        cut = self._after(step, tidy=False)
        if cut is None or not self._take(self._source.text(cut)):
            return False
        self._cut = cut
        return True

    def _after(self, step: Cut, tidy: bool) -> Cut | None:
        source = self._source
        cut = source.closed(self._cut | step)
        if cut and tidy and cut != self._cut:
            # What is unused and still there has been needed for its effect.
            newly = source.unused(cut).removed - source.unused(self._cut).removed
            cut = source.closed(cut | Cut(newly))
        return cut
