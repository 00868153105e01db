"""GitHub's REST API. The token goes to the API's own origin and nowhere else."""

import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TypeVar
from urllib.parse import quote, urljoin, urlsplit

import requests
from pydantic import BaseModel, TypeAdapter, ValidationError

from tfrepro.errors import HarnessError, InputError
from tfrepro.files import MIB
from tfrepro.triage.reading.links import Gist, Issue, RepositoryFile

MAX_BYTES = 16 * MIB

_JSON = "application/vnd.github+json"
_MAX_REDIRECTS = 5
_MAX_PAGES = 20
_MAX_WAIT_SECONDS = 20
_TIMEOUT_SECONDS = 30

T = TypeVar("T")


class Post(BaseModel):
    """An issue, or a comment on one."""

    title: str = ""
    body: str | None = None
    html_url: str = ""


class _GistFile(BaseModel):
    content: str | None = None
    truncated: bool = False
    raw_url: str = ""
    size: int = 0


class _Gist(BaseModel):
    description: str | None = None
    files: dict[str, _GistFile]
    truncated: bool = False


class GitHub:
    def __init__(self, api: str, token: str) -> None:
        self._api = api.rstrip("/")
        self._token = token

    @classmethod
    def from_environment(cls) -> "GitHub":
        """Takes the tokens out of the environment, so that no child process inherits one."""
        tokens = [os.environ.pop(name, "").strip() for name in ("GITHUB_TOKEN", "GH_TOKEN")]
        api = os.environ.get("GITHUB_API_URL") or "https://api.github.com"
        return cls(api, next(filter(None, tokens), ""))

    @property
    def host(self) -> str:
        return urlsplit(self._api).hostname or ""

    def anonymous(self) -> "GitHub":
        return GitHub(self._api, "")

    def issue(self, link: Issue) -> Post:
        return self._json(Post, f"{self._issues(link)}/{link.number}", _name(link))[0]

    def comment(self, link: Issue) -> Post:
        url = f"{self._issues(link)}/comments/{link.comment}"
        return self._json(Post, url, f"comment {link.comment} on {_name(link)}")[0]

    def comments(self, link: Issue) -> Iterator[Post]:
        """Oldest first. A page is fetched only when it is needed."""
        url = f"{self._issues(link)}/{link.number}/comments?per_page=100"
        for _ in range(_MAX_PAGES):
            page, url = self._json(list[Post], url, f"the comments on {_name(link)}")
            yield from page
            if not url:
                return

    def gist(self, link: Gist) -> tuple[str, dict[str, str]]:
        """Its description, and its files that may hold code."""
        name = f"gist {link.id}"
        gist = self._json(_Gist, f"{self._api}/gists/{link.id}", name)[0]
        if gist.truncated or sum(file.size for file in gist.files.values()) > 10 * MIB:
            raise InputError(f"{name}: is too large for GitHub's API. Clone it, and name a file.")
        return gist.description or "", {
            path: _text(self._get(file.raw_url, f"{path} of {name}")[0], path)
            if file.truncated or file.content is None
            else file.content
            for path, file in gist.files.items()
            if path.endswith((".py", ".ipynb", ".md", ".txt", ".csv", ".json")) or "." not in path
        }

    def file(self, link: RepositoryFile) -> str:
        url = f"{self._api}/repos/{link.repository}/contents/{quote(link.path)}?ref={link.ref}"
        name = f"{link.path} in {link.repository}"
        return _text(self._get(url, name, "application/vnd.github.raw+json")[0], name)

    def _issues(self, link: Issue) -> str:
        return f"{self._api}/repos/{link.repository}/issues"

    def _json(self, shape: type[T], url: str, name: str) -> tuple[T, str]:
        data, next_page = self._get(url, name)
        try:
            return TypeAdapter(shape).validate_json(data), next_page
        except ValidationError:
            raise HarnessError(f"{name}: the answer of {self.host} is not GitHub's.") from None

    def _get(self, url: str, name: str, accept: str = _JSON) -> tuple[bytes, str]:
        """The body, and the URL of the next page."""
        if not (self._token.isascii() and self._token.isprintable()):
            raise InputError("The GitHub token holds a character that no token has.")
        may_wait = True
        for _ in range(_MAX_REDIRECTS + 2):
            try:
                with requests.get(
                    url,
                    headers={"Accept": accept, "User-Agent": "tfrepro"},
                    auth=self._authorise,
                    allow_redirects=False,
                    stream=True,
                    timeout=_TIMEOUT_SECONDS,
                ) as response:
                    if response.is_redirect:
                        url = urljoin(url, response.headers["location"])
                    elif response.ok:
                        return _body(response, name), response.links.get("next", {}).get("url", "")
                    elif (
                        (wait := _wait(response)) is None
                        or wait > _MAX_WAIT_SECONDS
                        or not may_wait
                    ):
                        raise self._refusal(response, name)
                    else:
                        time.sleep(wait)
                        may_wait = False
            except (requests.RequestException, ValueError) as error:
                raise HarnessError(
                    f"{name}: GitHub cannot be reached ({type(error).__name__}). Check the network"
                    " and GITHUB_API_URL, or save the report and name the file."
                ) from None
        raise HarnessError(f"{name}: GitHub redirects more than {_MAX_REDIRECTS} times.")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # Having this hook also keeps requests from sending what ~/.netrc holds.
        if self._token and urlsplit(request.url or "")[:2] == urlsplit(self._api.lower())[:2]:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _refusal(self, response: requests.Response, name: str) -> InputError | HarnessError:
        status = response.status_code
        if (wait := _wait(response)) is not None:
            until = datetime.fromtimestamp(time.time() + wait, UTC)
            remedy = "" if self._token else " A token in GITHUB_TOKEN raises the limit."
            return HarnessError(
                f"{name}: GitHub's rate limit lasts until {until:%H:%M} UTC.{remedy}"
            )
        causes = {
            401: "GitHub does not accept the token (401). Correct or unset GITHUB_TOKEN, GH_TOKEN.",
            403: "GitHub forbids reading it (403).",
            404: "not found on GitHub (404). It does not exist, or is private.",
            410: "has been deleted (410).",
        }
        if status in causes:
            return InputError(f"{name}: {causes[status]}")
        return HarnessError(f"{name}: GitHub answered with status {status}. Try again later.")


def _name(link: Issue) -> str:
    return f"{link.repository}#{link.number}"


def _wait(response: requests.Response) -> float | None:
    """For how many seconds a rate limit lasts, or None if this is none."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return int(seconds[:6])
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(0, int(reset[:10]) - time.time())
    return 60 if response.status_code == 429 else None


def _body(response: requests.Response, name: str) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(MIB):
        body += chunk
        if len(body) > MAX_BYTES:
            raise InputError(f"{name}: is larger than the limit of {MAX_BYTES // MIB} MiB.")
    return bytes(body)


def _text(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name}: is not UTF-8.") from None
