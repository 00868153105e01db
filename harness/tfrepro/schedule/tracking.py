"""The one issue that tells a repository's watchers what is new."""

import os
from typing import Any

import requests

from tfrepro.errors import HarnessError, InputError
from tfrepro.files import digest

# Only maintainers can set a label, so nobody else's issue is mistaken for ours.
LABEL = "matrix-news"

_TITLE = "Regressions, fixes and drift found by the scheduled matrix"
_INTRODUCTION = (
    "The scheduled matrix keeps this issue. Its latest news is below, and later news also comes as"
    " a comment. Close it when you have dealt with that: the next news opens it again."
)
_TIMEOUT_SECONDS = 30


def tell(news: str, run_url: str) -> str:
    """Post `news`, unless it is what was posted last. Returns the issue's address."""
    mark = f"<!-- news {digest(news)} -->"
    text = news + (f"From [this run]({run_url}).\n" if run_url else "")
    body = f"{_INTRODUCTION}\n\n{text}\n{mark}\n"
    found = _call("GET", "", params={"labels": LABEL, "state": "all", "direction": "asc"})
    issue = next((each for each in found if "pull_request" not in each), None)
    if issue is None:
        issue = _call("POST", "", json={"title": _TITLE, "body": body, "labels": [LABEL]})
    elif mark not in (issue["body"] or ""):
        # An edit notifies nobody. The mark comes last, so that a failure here is tried again.
        _call("POST", f"/{issue['number']}/comments", json={"body": text})
        _call("PATCH", f"/{issue['number']}", json={"body": body, "state": "open"})
    return str(issue["html_url"])


def _call(method: str, path: str, **options: Any) -> Any:
    api, repository, token = map(_setting, ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN"))
    headers = {"Accept": "application/vnd.github+json", "Authorization": f"Bearer {token}"}
    url = f"{api}/repos/{repository}/issues{path}"
    try:
        reply = requests.request(method, url, headers=headers, timeout=_TIMEOUT_SECONDS, **options)
        reply.raise_for_status()
        return reply.json()
    except requests.RequestException as error:
        raise HarnessError(
            f"The tracking issue was not updated: {error}."
            " The repository must have issues turned on, and the job `issues: write`."
        ) from error


def _setting(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise InputError(f"{name} is not set, and the tracking issue needs it.")
    return value
