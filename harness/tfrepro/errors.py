"""Errors that end a command or a cell, each with its exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class TfreproError(Exception):
    exit_status: int


class InputError(TfreproError):
    """The user's command or files are wrong. The message names the place and the remedy."""

    exit_status = 2


class HarnessError(TfreproError):
    """The harness, an environment or the index failed. Says nothing about TensorFlow."""

    exit_status = 3


class UnavailableError(HarnessError):
    """What a cell needs does not exist for its release, so the cell is `skipped`."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid value nearest to `word`.

    >>> suggest("symptoms", ["script", "symptom"])
    "Did you mean 'symptom'?"
    """
    nearest = get_close_matches(word[:200], list(valid), n=1, cutoff=0)
    return f"Did you mean {nearest[0]!r}?" if nearest else ""
