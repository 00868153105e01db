"""Reports on GitHub, against a mock of its API."""

import json
import os
import time

import pytest
from support.github import CONTENT_LIMIT, GitHubMock

from tfrepro.errors import HarnessError, InputError
from tfrepro.triage.reading.github import GitHub
from tfrepro.triage.reading.report import read_report

CODE = "import tensorflow as tf\ntf.ones(2)\n"
BODY = f"### TensorFlow version\r\n\r\n2.15\r\n\r\n```\r\n{CODE}```"
ISSUE = "/repos/a/b/issues/1"
URL = "https://github.com/a/b/issues/1"


@pytest.fixture
def github(monkeypatch):
    mock = GitHubMock()
    monkeypatch.setenv("GITHUB_API_URL", mock.url)
    monkeypatch.setenv("GH_TOKEN", "secret")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    yield mock
    mock.close()


def read(url):
    return read_report(url, GitHub.from_environment())


def notebook(code, output=""):
    cell = {"cell_type": "code", "source": code, "outputs": [{"data": {"image/png": output}}]}
    return json.dumps({"cells": [cell]})


def test_an_issue_with_its_code_takes_one_request(github):
    report = read(github.add_issue("a/b", 1, BODY, ["```\nprint(1)\n```"]))
    assert (report.script.code, report.slug, report.title, report.url) == (
        CODE,
        "b-1",
        "A title",
        URL,
    )
    assert github.requests == [(ISSUE, "Bearer secret")]
    assert "GH_TOKEN" not in os.environ


def test_code_on_the_third_page_of_comments(github):
    report = read(github.add_issue("a/b", 1, None, [*["Any news?"] * 230, BODY]))
    assert (report.script.code, report.name) == (CODE, f"{URL}#issuecomment-231")
    assert len(github.requests) == 4


def test_a_comment_has_its_own_code_and_the_issues_version(github):
    github.add_issue("a/b", 1, BODY, ["No.", "```\nprint(2)\n```"])
    report = read(f"{URL}#issuecomment-2")
    assert (report.script.code, report.reported.text) == ("print(2)\n", "2.15")


def test_a_transferred_issue_is_named_after_its_new_home(github):
    moved = github.add_issue("a/c", 9, None, [BODY])
    github.routes[ISSUE] = [(301, {"Location": f"{github.url}/repos/a/c/issues/9"}, {})]
    report = read(URL)
    assert (report.script.code, report.slug, report.url) == (CODE, "c-9", moved)


def test_a_redirect_to_another_origin_carries_no_credentials(github, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password other-secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    github.routes[ISSUE] = [(302, {"Location": f"{github.raw.url}/elsewhere"}, {})]
    github.raw.routes["/elsewhere"] = {"body": BODY}
    assert read(URL).script.code == CODE
    assert github.raw.requests == [("/elsewhere", None)]


def test_a_truncated_notebook_in_a_comments_gist_is_fetched_without_the_token(github):
    github.add_gist("abc123", {"x.ipynb": notebook(CODE, "A" * CONTENT_LIMIT)})
    link = "https://colab.research.google.com/gist/someone/abc123/x.ipynb#scrollTo=1"
    dead = "https://gist.github.com/someone/dead00"
    report = read(github.add_issue("a/b", 1, f"See {dead}.", [f"Here is a [gist]({link})."]))
    assert report.script.code == CODE
    assert github.raw.requests == [("/abc123/x.ipynb", None)]
    assert any("gist dead00: not found" in note for note in report.notes)


def test_a_gist_repairs_a_body_that_has_lost_its_indentation(github):
    gist = github.add_gist("abc123", {"x.py": CODE})
    body = f"import tensorflow as tf\nif tf:\ntf.ones(2)\n\nAlso at {gist}"
    assert read(github.add_issue("a/b", 1, body)).script.code == CODE


def test_a_gist_of_several_files(github):
    files = {"a_helper.py": "X = 1\n", "main.py": "import a_helper\n", "README.md": "Hello"}
    script = read(github.add_gist("abc123", files)).script
    assert (script.code, script.files) == ("import a_helper\n", {"a_helper.py": "X = 1\n"})


def test_a_gist_that_needs_a_clone(github):
    url = github.add_gist("abc123", {"x.py": CODE})
    github.routes["/gists/abc123"]["truncated"] = True
    with pytest.raises(InputError, match="Clone it"):
        read(url)


def test_a_strangers_link_cannot_open_a_private_file(github):
    github.routes["/repos/me/private/contents/x.ipynb"] = notebook(CODE)
    link = "https://colab.research.google.com/github/me/private/blob/main/x.ipynb"
    assert read(github.add_issue("a/b", 1, link)).script.code == CODE
    assert github.requests[-1] == ("/repos/me/private/contents/x.ipynb?ref=main", None)


def test_a_short_rate_limit_is_waited_for(github):
    github.routes[ISSUE] = [(429, {"retry-after": 0}, {}), (200, {}, {"body": BODY})]
    assert read(URL).script.code == CODE


@pytest.mark.parametrize(
    ("status", "headers", "body", "error", "cause"),
    [
        (404, {}, {}, InputError, "a/b#1: not found"),
        (410, {}, {}, InputError, "has been deleted"),
        (401, {}, {}, InputError, "does not accept the token"),
        (403, {"x-ratelimit-remaining": 7}, {}, InputError, "forbids"),
        (
            403,
            {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000},
            {},
            HarnessError,
            r"rate limit lasts until \d\d:\d\d UTC",
        ),
        (429, {"retry-after": 0}, {}, HarnessError, "rate limit"),
        (502, {}, {}, HarnessError, "status 502"),
        (200, {}, "<html>", HarnessError, "is not GitHub's"),
        (301, {"Location": ISSUE}, {}, HarnessError, "redirects more than"),
        (301, {"Location": "file:///nothing"}, {}, HarnessError, "cannot be reached"),
    ],
)
def test_a_refusal_names_its_cause(github, status, headers, body, error, cause):
    github.routes[ISSUE] = [(status, headers, body)]
    with pytest.raises(error, match=cause) as raised:
        read(URL)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("https://example.org/a/b/issues/1", "is not a GitHub issue"),
        ("https://colab.research.google.com/drive/1AbC", "Google Drive"),
    ],
)
def test_other_addresses_are_not_fetched(github, url, cause):
    with pytest.raises(InputError, match=cause):
        read(url)
    assert not github.requests


def test_a_linked_tutorial_does_not_replace_the_reporters_own_code(github):
    github.routes["/repos/a/docs/contents/x.ipynb"] = notebook(CODE)
    link = "https://github.com/a/docs/blob/main/x.ipynb"
    report = read(github.add_issue("a/b", 1, f"As in {link}\n```\ntf.abs(data)\n```"))
    assert "tf.abs(data)" in report.script.code and not report.is_borrowed
    assert "Passed over a link to x.ipynb in a/docs." in report.notes
    assert read(github.add_issue("a/b", 2, link)).is_borrowed


def test_a_link_that_cannot_be_fetched_does_not_hide_the_reports_own_code(github):
    github.routes["/gists/abc123"] = "no JSON"
    link = "https://gist.github.com/someone/abc123"
    report = read(github.add_issue("a/b", 1, f"{link}\n```\ntf.abs(data)\n```"))
    assert any("is not GitHub's" in note for note in report.notes)
    with pytest.raises(HarnessError):
        read(github.add_issue("a/b", 2, link))
