"""The site in headless Chromium. Any console error or outside request fails the test."""

import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from support.pasted_errors import EXAMPLES, PLAIN
from support.recorded import HOSTILE_SLUG, example_project

from tfrepro.cli import main
from tfrepro.releases import one_release
from tfrepro.report.published import read_project
from tfrepro.report.standing import standings
from tfrepro.report.upgrade import impacts

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
SLUGS = "elements => elements.map(element => element.dataset.case)"
# Preloading fetches the style sheets, which a page from a file may not do.
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return example_project(tmp_path_factory.mktemp("example"), {})


@pytest.fixture(scope="module")
def site(example):
    folder = example.folder / "some prefix" / "site"
    assert main(["report", "--cases", str(example.cases), "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, site):
    problems, pages = [], []

    def open_page(path, base=None, **options):
        base = base or site.as_uri()
        page = browser.new_page(**{"viewport": DESKTOP, **options})
        pages.append(page)
        page.on("console", lambda entry: entry.type == "error" and problems.append(entry.text))
        for event in ("pageerror", "dialog"):
            page.on(event, problems.append)
        page.on("request", lambda sent: sent.url.startswith(base) or problems.append(sent.url))
        page.goto(f"{base}/{path}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


def shown(page):
    return set(page.locator("#table tbody tr:not([hidden])").evaluate_all(SLUGS))


def cell(page, slug, column):
    index = page.locator("thead th").all_text_contents().index(column)
    return page.locator(f'tr[data-case="{slug}"] > :nth-child({index + 1}) a').first


def test_filters_and_search_are_kept_in_the_url(visit):
    page = visit("index.html")
    everything = shown(page)
    for name, value, expected in [
        ("area", "saving", {"fixed"}),
        ("device", "simulated", {"regressed"}),
        ("device", "GPU", {"waiting"}),
        ("symptom", "wrong value", {"wrong"}),
        ("state", "regressed", {"regressed", "grid", HOSTILE_SLUG}),
    ]:
        page.select_option(f"[name={name}]", value)
        assert shown(page) == expected
        page.select_option(f"[name={name}]", "")
    page.select_option("[name=state]", "fixed")
    page.get_by_label("Search").fill("tf.keras.layers.gru SAVED")
    expect(page).to_have_url(re.compile(r"\?q=tf.+&state=fixed$"))
    page.reload()
    assert shown(page) == {"fixed"}
    page.get_by_role("button", name="Clear").click()
    expect(page).to_have_url(re.compile(r"index.html$"))
    assert shown(page) == everything


def test_the_search_agrees_with_match(visit):
    page = visit("index.html")
    found = page.evaluate(
        "texts => texts.map(text => matchError(text, searchData).slugs)",
        [text for text, _ in EXAMPLES.values()],
    )
    assert dict(zip(EXAMPLES, map(set, found), strict=True)) == {
        name: expected for name, (_, expected) in EXAMPLES.items()
    }
    page.get_by_label("Search").fill(EXAMPLES["an unrelated ValueError"][0])
    expect(page.get_by_role("status")).to_have_text("No known case fits this error.")
    page.get_by_label("Search").fill(PLAIN)
    expect(page).to_have_url(re.compile(r"index.html\?cases=fixed$"))
    page.reload()
    assert shown(page) == {"fixed"}


def test_a_cell_opens_from_the_keyboard_under_a_url_prefix(visit, example):
    handler = partial(SimpleHTTPRequestHandler, directory=example.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            base = f"http://127.0.0.1:{server.server_port}/some%20prefix/site"
            page = visit("index.html", base)
            page.get_by_role("link", name="A stateful GRU").focus()
            for key in ("ArrowRight", "ArrowRight", "Enter"):
                page.keyboard.press(key)
            dialog = page.get_by_role("dialog")
            expect(dialog).to_contain_text("The bug shows on TensorFlow 2.13.1")
            expect(dialog).to_contain_text("ValueError: Layer 'gru_3' cannot save a mask")
            expect(dialog).to_contain_text("tfrepro run fixed/save --tf 2.13.1 --fresh")
            dialog.get_by_role("link").click()
            expect(page.locator("#badge-markdown")).to_contain_text(f"({base}/badge/fixed.svg)")
            # The page must have all its files before the server goes.
            page.wait_for_load_state("networkidle")
            page.close()
        finally:
            server.shutdown()


def test_hostile_text_stays_text_in_an_opened_cell(visit):
    page = visit("index.html")
    cell(page, HOSTILE_SLUG, "2.18").click()
    expect(page.locator("dialog pre")).to_contain_text("<script>alert(1)</script><img src=x")
    page.locator("dialog a").click()
    expect(page.locator("h1")).to_contain_text("<script>alert(1)</script>")


def test_cells_differ_without_colour(visit):
    page = visit("index.html")
    cells = [("fixed", "2.14"), ("fixed", "2.12"), ("regressed", "2.12"), ("regressed", "2.16")]
    cells += [(slug, "2.18") for slug in ("hidden", "stale", "waiting", "new")]
    look = "e => e.textContent + getComputedStyle(e).borderRadius"
    assert len({cell(page, *each).evaluate(look) for each in cells}) == len(cells)


def test_the_upgrade_view_agrees_with_the_command(visit, example):
    cases = standings(read_project(example.cases, None)[1])
    page = visit("upgrade.html")
    for start, target in [("2.12", "2.18"), ("2.18", "2.13"), ("2.16", "nightly")]:
        page.select_option("[name=from]", start)
        page.select_option("[name=to]", target)
        page.reload()
        listed = page.locator("[data-effect] li").evaluate_all(
            "items => items.map(e => [e.dataset.case, e.closest('section').dataset.effect])"
        )
        found = impacts(cases, one_release(start), one_release(target))
        assert sorted(listed) == sorted([each.standing.case.slug, each.effect] for each in found)


def test_it_reads_without_javascript(visit):
    page = visit("index.html", java_script_enabled=False)
    expect(page.get_by_label("Search")).to_be_hidden()
    cell(page, "fixed", "2.12").click()
    expect(page.get_by_text("Proven on 2.13", exact=True)).to_be_visible()


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_pages_fit_the_screen_and_have_no_serious_axe_finding(visit, site, scheme, viewport):
    page = visit("index.html", color_scheme=scheme, viewport=viewport)

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        found = Axe().run(page, options=AXE_OPTIONS).response["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], page.url

    check()
    cell(page, "fixed", "2.12").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    check()
    for path in ("case/fixed.html", "release/2.16.html", "upgrade.html?from=2.12"):
        page.goto(f"{site.as_uri()}/{path}")
        check()
