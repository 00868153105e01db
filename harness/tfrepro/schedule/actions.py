"""What a step hands to the GitHub Actions runner. Elsewhere it is only printed."""

import json
import os

from tfrepro.errors import HarnessError


def set_output(name: str, value: object) -> None:
    """JSON has no line break, so a value cannot set another output."""
    _append("GITHUB_OUTPUT", f"{name}={json.dumps(value)}\n")


def set_variable(name: str, value: str) -> None:
    """For the job's later steps."""
    _append("GITHUB_ENV", f"{name}={value}\n")


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def run_url() -> str:
    """The page of this workflow run, or nothing."""
    try:
        return "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}".format_map(
            os.environ
        )
    except KeyError:
        return ""


def _append(variable: str, text: str) -> None:
    if not (path := os.environ.get(variable)):
        print(text, end="")
        return
    try:
        with open(path, "a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise HarnessError(f"{variable}: {path} cannot be written: {error.strerror}.") from error
