"""Every file of the site, by its path. The same table gives the same bytes."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tfrepro.envs.shelf import LockShelf
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line, Table
from tfrepro.releases import FIRST_DEFAULT_MINOR, Release
from tfrepro.report.document import FORMAT, as_json, table_document
from tfrepro.report.site.case_view import cell_details, check_views, full_text, grids
from tfrepro.report.site.exports import badge_text, cells_csv, role_of, search_data, upgrade_data
from tfrepro.report.site.facets import facet_counts, facets_of
from tfrepro.report.site.release_view import release_views
from tfrepro.report.standing import (
    NEVER_RUN,
    Standing,
    State,
    line_name,
    manner,
    scripts_of,
    standings,
)

_HERE = Path(__file__).parent
_MARKS = {
    "pass": "✓",
    "bug": "✕",
    "other": "!",
    "skipped": "–",
    "error": "E",
    "stale": "?",
    NEVER_RUN: "",
}
_MAX_HIGHLIGHTED = 50_000
_LEXER = PythonLexer(stripnl=False)
_FORMATTER = HtmlFormatter(nowrap=True)


def site_files(table: Table, shelf: LockShelf) -> dict[str, str]:
    cases = sorted(standings(table), key=_newsworthiness, reverse=True)
    releases = release_views(table, cases, shelf)
    columns = [view.release for view in releases]
    dates = [judged.record.date[:10] for judged in table.cells if judged.record]
    templates = _templates(
        releases=releases,
        columns=columns,
        newest=max((release for release in columns if not release.moves), default=None),
        updated=max(dates, default=""),
    )

    def render(template: str, **values: Any) -> str:
        return templates.get_template(template).render(values)

    facets = [facets_of(standing) for standing in cases]
    pages = {standing: _case_page(standing) for standing in cases}
    files = {
        "index.html": render(
            "index.html",
            root="",
            rows=list(zip(cases, facets, strict=True)),
            counts=facet_counts(facets),
            cells=sum(len(line.history.verdicts) for each in cases for line in each.lines),
        ),
        "upgrade.html": render("upgrade.html", root="", data=upgrade_data(cases, columns, pages)),
        "data/results.json": as_json(table_document(table)),
        "data/results.csv": cells_csv(table),
        "data/search.js": f"const searchData = {as_json(search_data(cases))};\n",
        **{
            f"static/{path.name}": path.read_text(encoding="utf-8")
            for path in sorted((_HERE / "static").iterdir())
        },
    }
    for view in releases:
        files[f"release/{view.release.label}.html"] = render("release.html", root="../", view=view)
    for standing in cases:
        slug = standing.case.slug
        files[f"case/{slug}.html"] = render(
            "case.html",
            root="../",
            standing=standing,
            checks=list(check_views(standing, shelf)),
            columns=_case_columns(standing, columns),
        )
        files[f"badge/{slug}.svg"] = render("badge.svg", standing=standing)
        files[f"cells/{slug}.js"] = f"receiveCells({as_json(cell_details(standing, shelf))});\n"
    return files


def _newsworthiness(standing: Standing) -> tuple[object, ...]:
    """Reproduced bugs lead, by the last release that has them and then by the first."""
    broken = sorted(r.number for r in standing.lead.releases_with(Verdict.BUG) if not r.moves)
    is_bug = bool(broken) and not standing.case.file.intended
    return is_bug, standing.state is State.BROKEN, broken[-1:], broken[:1]


def _templates(**shared: Any) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        auto_reload=False,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    @cache
    def head(corner: str, root: str, *shown: Release) -> Markup:
        """Most tables have the same one."""
        return Markup(
            templates.get_template("head.html").render(corner=corner, root=root, shown=shown)
        )

    templates.globals.update(
        shared,
        badge_text=badge_text,
        case_page=_case_page,
        cell_marks=_cell_marks,
        format=FORMAT,
        full_text=full_text,
        grids=grids,
        head=head,
        highlighted=_highlighted,
        line_name=line_name,
        manner=manner,
        mark=_mark,
        role_of=role_of,
        scripts_of=scripts_of,
    )
    templates.filters.update(segment=_segment, whole_ranges=_whole_ranges)
    return templates


def _as_text(value: object) -> object:
    """Escaping leaves control characters, which would break an SVG or turn text around."""
    return plain(value) if type(value) is str else value


def _segment(name: str) -> str:
    return quote(name, safe="")


def _whole_ranges(sentence: str) -> Markup:
    """A browser would break "2.18–2.22" at its dash."""
    text = str(Markup.escape(plain(sentence)))
    return Markup(re.sub(r"\d[\d.]{0,9}–[\d.]{0,9}\d", r'<span class="whole">\g<0></span>', text))


def _case_page(standing: Standing) -> str:
    return f"case/{_segment(standing.case.slug)}.html"


def _case_columns(standing: Standing, columns: Sequence[Release]) -> list[Release]:
    usual = [release for release in columns if release.minor >= FIRST_DEFAULT_MINOR]
    return sorted({*usual, *(release for line in standing.lines for release in line.cells)})


@cache
def _mark(word: str, simulated: bool = False) -> Markup:
    """A verdict as the legend shows it."""
    return Markup('<span class="{}" aria-hidden="true">{}</span>').format(
        _mark_classes(word, simulated), _MARKS[word]
    )


def _mark_classes(word: str, simulated: bool) -> str:
    return f"mark {word.replace(' ', '-')}{' simulated' * simulated}"


def _cell_marks(line: Line, columns: Sequence[Release], href: str) -> Markup:
    """A row's cells. They are most of the site, so they do not go through a template."""
    link = str(Markup.escape(href))
    return Markup("".join(_cells(line, columns)).replace("HREF", link))


def _cells(line: Line, columns: Sequence[Release]) -> Iterator[str]:
    for release in columns:
        judged = line.cells.get(release)
        word = judged.word if judged else NEVER_RUN
        yield _cell(word, bool(judged and judged.record and judged.record.simulated))


@cache
def _cell(word: str, simulated: bool) -> str:
    label = word + ", simulated" * simulated
    return (
        f'<td><a class="{_mark_classes(word, simulated)}" href="HREF" aria-label="{label}"'
        f' tabindex="-1">{_MARKS[word]}</a></td>'
    )


def _highlighted(source: str, marked: Sequence[int] = ()) -> Markup:
    source = plain(source).rstrip("\n")
    if len(source) > _MAX_HIGHLIGHTED:
        return Markup.escape(source)
    lines = highlight(source, _LEXER, _FORMATTER).rstrip("\n").split("\n")
    for number in marked:
        if number <= len(lines) and lines[number - 1]:
            lines[number - 1] = f"<mark>{lines[number - 1]}</mark>"
    return Markup("\n".join(lines))
