"""A rater spots a leak and the organiser mends it, on the sample study."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.reading import glance


@pytest.mark.slow
def test_a_leak_is_reported_and_mended(site, new_page, shot):
    organiser_link, rater_link, _administrator = site.serve("demo", links=3)
    desk = new_page()
    desk.goto(rater_link)
    desk.get_by_role("checkbox").check()
    desk.get_by_role("button", name="Continue").click()
    desk.get_by_role("button", name="Start").click()
    desk.wait_for_selector("html.js")
    desk.locator("#right .prose :is(p, td):visible").last.click(click_count=3)
    marked = desk.evaluate("getSelection().toString().trim()")
    desk.get_by_text("I think I know who wrote this").click()
    expect(desk.locator("[name=right_words]")).to_have_value(marked)
    desk.locator("[name=right_guess]").press_sequentially("Vendor 1\n")
    shot(desk, "20-guess", whole=False)
    glance(desk)
    desk.get_by_role("button", name="Tie").click()
    expect(desk.locator("#desk").get_by_text("Finished so far: 1")).to_be_visible()

    page = new_page()
    page.goto(organiser_link)
    page.get_by_label("Choose a password").fill("a long enough phrase")
    page.locator("#continue button").click()
    page.locator(".stages li a").nth(1).click()
    page.get_by_role("button", name="Measure the blindness").click()
    expect(page.get_by_text("By chance")).to_be_visible()
    shot(page, "21-audit")
    page.get_by_role("row").filter(has_text="Vendor 1").get_by_role("link").click()
    page.get_by_text("Edit this answer by hand").click()
    box = page.get_by_label("Text", exact=True)
    box.fill(box.input_value() + "\n\nA corrected ending.")
    shot(page, "22-answer")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Deal with this").click()
    shot(page, "23-pending")
    page.get_by_role("button", name="Apply, and have those pairs rated again").click()
    expect(page.locator(".job")).to_have_count(0)

    votes = site.table("export", "demo", "votes")
    assert [vote["kind"] for vote in votes if vote["rater_id"].startswith("R")] == ["void"]
    assert site.table("export", "demo", "guesses")[0]["guess"] == "Vendor 1"
