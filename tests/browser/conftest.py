import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture
def new_page(program):
    """Makes pages in separate browser profiles, and fails the test on any script error."""
    chromium = program("chromium", "chromium-browser", "google-chrome")
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def new_page(width=1440, height=900, **options):
            page = browser.new_context(
                viewport={"width": width, "height": height}, **options
            ).new_page()
            page.on("pageerror", errors.append)
            page.on(
                "console", lambda line: "Content Security" in line.text and errors.append(line.text)
            )
            return page

        yield new_page
        browser.close()
    assert errors == []


@pytest.fixture
def shot():
    """Saves a screenshot when SCREENSHOTS names a folder."""
    folder = os.environ.get("SCREENSHOTS")

    def shot(page, name, whole=True):
        if folder:
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=whole)

    return shot
