"""A benchmark from its plan to its second round."""

import pytest
from playwright.sync_api import expect

from comparisons.studies.changes import note_change
from tests.support.files import as_jsonl
from tests.support.published import marked_rows, rated

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.slow
def test_a_study_is_planned_registered_sealed_published_and_repeated(
    load, account, signed_in, new_page, shot, accessible, tmp_path
):
    rows = marked_rows(5)
    of_answers = ("system", "answer", "answered_at")
    tasks = [{k: v for k, v in row.items() if k not in of_answers} for row in rows[::3]]
    load({"tasks.jsonl": as_jsonl(tasks)}).study.organisers.add(account)
    page = signed_in("/studies/trial/answers/")
    page.get_by_role("link", name="Planner").click()
    page.get_by_text("Ready settings", exact=True).click()
    page.get_by_role("button", name="Public benchmark").click()
    page.get_by_text("Work out a design of your own").click()
    page.get_by_label("A lawyer's hourly rate").fill("200")
    page.get_by_role("button", name="Work it out").click()
    expect(page.get_by_text("Cost", exact=True)).to_be_visible()
    shot(page, "90-planner")
    accessible(page)

    page.get_by_role("link", name="Protocol", exact=True).click()
    for row in rows[:3]:
        page.get_by_label("Name of the product").fill(row["system"])
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_role("link", name=row["system"])).to_be_visible()
    page.get_by_text("Your rules", exact=True).click()
    shot(page, "91-protocol")
    accessible(page)
    page.get_by_role("button", name="Register the protocol").click()
    page.locator("#agree button").click()
    expect(page.get_by_text("before any answer had been imported")).to_be_visible()

    answers = [{name: row[name] for name in ("task_id", *of_answers)} for row in rows]
    round = load({"answers.jsonl": as_jsonl(answers)})
    note_change(rated(round, arbiters_only=False, repeat_percent=0))
    page.reload()
    page.get_by_placeholder("Reason, as it will be published").fill("The arbiter fell ill")
    page.locator(".amendment button").click()
    expect(page.locator(".amendment .said")).to_have_text("The arbiter fell ill")
    page.locator(".stages").get_by_role("link", name="Results").click()
    expect(page.get_by_role("heading", name="The results are sealed")).to_be_visible()
    shot(page, "92-sealed")
    page.goto(page.url.replace("results/", "rating/close/"))
    page.get_by_role("button", name="Close the study").click()
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_role("link", name="Report", exact=True).click()
    page.get_by_role("button", name="Make it public").click()
    link = page.locator("a[href^='/reports/']")
    expect(link).to_be_visible()
    shot(page, "93-publishing")
    accessible(page)

    outsider = new_page(locale="ru")
    outsider.goto(link.evaluate("link => link.href"))
    expect(outsider.get_by_role("heading", name="Ограничения")).to_be_visible()
    shot(outsider, "94-report")
    accessible(outsider)
    with outsider.expect_download() as download:
        outsider.get_by_role("link", name="report.html").click()
    download.value.save_as(file := tmp_path / "report.html")
    paper = new_page(width=660)
    fetched = []  # A4, less its margins
    paper.on("request", lambda request: fetched.append(request.url))
    paper.emulate_media(media="print")
    paper.goto(file.as_uri())
    expect(paper.get_by_text("The arbiter fell ill")).to_be_visible()
    assert fetched == [file.as_uri()]
    assert paper.evaluate("document.documentElement.scrollWidth") <= 660

    page.get_by_role("link", name="Repeat the study").click()
    page.get_by_role("button", name="Start the next round").click()
    expect(page.get_by_text("Round 2 · Draft")).to_be_visible()
    shot(page, "95-round")
