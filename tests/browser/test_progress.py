"""The progress bar of long work."""

import pytest
from playwright.sync_api import expect

from comparisons.studies.creating import create_study
from tests.support.answers import answer_rows, write_jsonl
from tests.support.studies import do_jobs, open_study


@pytest.mark.slow
def test_it_outlasts_a_lost_connection_and_loads_a_slow_page_once(signed_in, account, tmp_path):
    create_study("Trial", account)
    page = signed_in("/studies/trial/answers/")
    page.get_by_label("Files").set_input_files(write_jsonl(tmp_path / "a.jsonl", answer_rows()))
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    polled = "**" + page.locator(".job").get_attribute("hx-get")
    for fail in (lambda route: route.abort(), lambda route: route.fulfill(status=502)):
        page.route(polled, fail, times=1)
        with page.expect_response(lambda reply: reply.ok):
            pass

    loads = []
    page.route(page.url, lambda route: loads.append(route))  # held, as by a slow server
    with page.expect_request(page.url):
        do_jobs()
    page.wait_for_timeout(1500)
    (load,) = loads
    load.continue_()
    expect(page.get_by_text("Nothing is stored yet")).to_be_visible()


def test_a_slow_page_says_so_but_a_cancelled_one_does_not(signed_in, account):
    open_study(organiser=account)
    page = signed_in("/studies/trial/rating/close/")
    held = []
    shown = []
    page.route(page.url, lambda route: held.append(route))
    # Playwright cannot look at a page that is being left, so the page reports for itself.
    page.on("console", lambda line: shown.append(line.text))
    page.evaluate("""() => {
      const box = document.getElementById("working");
      const report = () => console.log(box.checkVisibility());
      new MutationObserver(report).observe(box, {attributes: true});
      document.querySelector("button.primary:not(a)").click();
      setTimeout(() => window.stop(), 1500);
    }""")
    with page.expect_console_message(lambda line: line.text == "false"):
        pass
    assert shown == ["true", "false"] and len(held) == 1
