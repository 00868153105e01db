"""A run's news as Markdown, within the sizes that GitHub accepts."""

import re
from collections.abc import Mapping, Sequence

from tfrepro.judge.history import Change, ChangeKind
from tfrepro.judge.messages import plain
from tfrepro.matrix.table import Judged, Line, Table
from tfrepro.report.markdown import escape
from tfrepro.report.terminal import totals
from tfrepro.schedule.news import News

# Past 1 MiB a step's summary is dropped, and past 65,536 characters an issue is refused.
SUMMARY_BYTES = 1_000_000
ISSUE_BYTES = 60_000

_MAX_QUOTED = 200
_HEADINGS = {
    ChangeKind.REGRESSION: "Regressions",
    ChangeKind.FIX: "Fixes",
    ChangeKind.BROKE_DIFFERENTLY: "Broke differently",
}
_NO_BUGS = "Changes in controls, workarounds and intended behaviour"

Sections = Mapping[str, Sequence[str]]


def issue_text(news: News) -> str:
    return within(ISSUE_BYTES, _news_sections(news))


def summary_text(news: News, table: Table, troubles: Mapping[str, str]) -> str:
    unexpected = [
        f"{_row(line)} on {release}: expected {judged.cell.expectation.verdict}, is {_says(judged)}"
        for lines in table.lines.values()
        for line in lines
        for release, judged in sorted(line.cells.items())
        if judged.unexpected
    ]
    sections = {
        "Jobs in trouble": [_code(f"{name} {troubles[name]}") for name in sorted(troubles)],
        **_news_sections(news),
        "Unexpected cells": unexpected,
    }
    head = f"## Scheduled matrix\n\n{escape(totals(table.cells))}\n\n"
    quiet = "" if news else "No new regression, fix or drift.\n\n"
    return head + quiet + within(SUMMARY_BYTES, sections)


def within(limit: int, sections: Sections) -> str:
    """Lists under headings, in at most `limit` bytes. Each list has an equal share.

    >>> print(within(60, {"Fixes": ["a" * 9] * 5, "Drift": []}), end="")
    ### Fixes (5)
    <BLANKLINE>
    - aaaaaaaaa
    - aaaaaaaaa
    - and 3 more
    <BLANKLINE>
    """
    filled = {heading: items for heading, items in sections.items() if items}
    return "".join(_list(limit // len(filled), *each) for each in filled.items())


def _list(limit: int, heading: str, items: Sequence[str]) -> str:
    lines = [f"### {heading} ({len(items)})\n\n"]
    room = limit - len(f"{lines[0]}- and {len(items)} more\n\n".encode())
    for shown, item in enumerate(items):
        if (room := room - len(f"- {item}\n".encode())) < 0:
            lines.append(f"- and {len(items) - shown} more\n")
            break
        lines.append(f"- {item}\n")
    return "".join(lines) + "\n"


def _news_sections(news: News) -> Sections:
    changes: dict[str, list[str]] = {heading: [] for heading in (*_HEADINGS.values(), _NO_BUGS)}
    for line, change in news.changes:
        is_bug = not (line.row.check.target or line.row.case.file.intended)
        changes[_HEADINGS[change.kind] if is_bug else _NO_BUGS].append(_change(line, change))
    drift = [
        f"{_row(line)} on {now.cell.release}: was {_says(was)}; is {_says(now)}"
        for line, was, now in news.drift
    ]
    return {**changes, "Drift": drift}


def _change(line: Line, change: Change) -> str:
    before, after = line.cells[change.before], line.cells[change.after]
    return f"{_row(line)}: {before.verdict} on {change.before}; on {change.after}, {_says(after)}"


def _row(line: Line) -> str:
    return f"{_code(line.row.key)} ({line.device}{', simulated' if line.simulated else ''})"


def _says(judged: Judged) -> str:
    return f"{judged.verdict}, {_code(judged.judgement.summary)}"


def _code(text: str) -> str:
    """In an issue, only a code span keeps `#12`, `@name` and `:smile:` from becoming something."""
    line = " ".join(plain(text).split())[:_MAX_QUOTED]
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"
