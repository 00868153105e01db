"""The site at 250 and 2,500 synthetic cases on 22 releases: its build, first page and filters.

The build is the whole command in a new process, into an empty folder. The first page is all that
Chromium loads for index.html, each file gzipped. A filter's time runs from its input event to the
end of the next frame.
"""

import gzip
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, sync_playwright

from benchmarks.synthetic import write_project
from tfrepro.releases import catalogue

_LOCKS = Path(__file__).parents[1] / "results" / "locks"
_ERROR = "Traceback (most recent call last):\nValueError: Cannot pad a row whose mask is empty"
_FILTERS = [("state", "fixed"), ("area", "xla"), ("q", "gather"), ("q", _ERROR)]
_TIME_FILTER = """async ([name, value]) => {
    const field = document.getElementById("filters").elements[name];
    const start = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("This benchmark needs chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for cases in (250, 2500):
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                shutil.copytree(_LOCKS, folder / "results" / "locks")
                write_project(folder, cases, list(catalogue().newest.values())[-22:])
                seconds = _build(folder)
                size, times = _browse(browser, folder / "site" / "index.html")
            print(
                f"{cases:5} cases: build {seconds:.1f} s, first page {size / 1000:.0f} kB,"
                f" filter {statistics.median(times):.0f} ms (median of {len(times)},"
                f" slowest {max(times):.0f} ms)",
                flush=True,
            )


def _build(folder: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "tfrepro", "report", "--out", "site"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _browse(browser: Browser, index: Path) -> tuple[int, list[float]]:
    """The bytes that the page needs, and the time to set and to clear each filter."""
    page = browser.new_page()
    urls: set[str] = set()
    page.on("request", lambda request: urls.add(request.url))
    page.goto(f"{index.as_uri()}#cases", wait_until="networkidle")
    changes = [[name, text] for name, value in _FILTERS for text in (value, "")] * 2
    times = [page.evaluate(_TIME_FILTER, change) for change in changes]
    page.close()
    files = (Path(unquote(urlsplit(url).path)) for url in urls)
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files), times
