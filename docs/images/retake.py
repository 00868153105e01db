"""Retakes report.png from the recorded results: `python docs/images/retake.py`.

Further arguments go to `tfrepro report`. It needs chromium on PATH.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tfrepro.cli import main

if not (chromium := shutil.which("chromium")):
    sys.exit("This needs chromium on PATH.")
with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
    if status := main(["report", "--out", site, *sys.argv[1:]]):
        sys.exit(status)
    browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-lcd-text"])
    page = browser.new_page(viewport={"width": 1280, "height": 820}, color_scheme="light")
    page.goto(Path(site, "index.html").as_uri())
    page.screenshot(path=Path(__file__).with_name("report.png"))
