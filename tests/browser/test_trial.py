"""A firm's trial, from an empty site to the memo, in the browser alone."""

import re

import docx
import pytest
from playwright.sync_api import expect

from benchmarks.rig.reading import glance
from tests.support.site import ScriptedRater

PRODUCTS = ("Quorvane", "Brieflark", "Juristrel")
MERIT = ["Sound", "Fair", "Thin", "Vague"]  # of the products in turn, and then of the chatbot
TOPICS = ["notice", "payments", "duty", "dismissal", "clawback", "data"]


def prefers_the_sounder(left, right):
    first, second = (MERIT.index(re.search("|".join(MERIT), each)[0]) for each in (left, right))
    return "left" if first < second else "right"


@pytest.mark.slow
def test_from_an_empty_site_to_the_memo(site, new_page, shot, accessible):
    page = new_page()
    clicks = []

    def press(name, role="button"):
        clicks.append(name)
        page.get_by_role(role, name=name, exact=True).first.click()

    page.goto(*site.serve())
    page.get_by_label("Email").fill("partner@example.org")
    page.get_by_label("Choose a password").fill("a long enough phrase")
    press("Continue")
    press("Start a trial", "link")
    page.get_by_label("Which products are on trial?").fill(", ".join(PRODUCTS))
    for kind in ("Drafting", "Redlining", "Extraction", "Summary"):
        page.get_by_label(kind, exact=True).uncheck()
    page.get_by_label("Hours that each can give").fill("0.5")
    shot(page, "trial-01-start")
    accessible(page)
    press("Set up the trial")
    shot(page, "trial-02-tasks")
    press("Choose the plan", "link")
    shot(page, "trial-03-plan")
    press("Use this plan")
    for number, product in enumerate((*PRODUCTS, "ChatGPT (free)")):
        page.get_by_role("textbox", name=product).fill(f"trainee{number % 2}@example.org")
    press("Make their links")
    shot(page, "trial-04-collectors")
    links = page.locator(".links code").all_inner_texts()

    collectors = [new_page(), new_page()]
    for number, link in enumerate(links):
        collector = collectors[number % 2]
        collector.goto(link)
        collector.locator("#continue button").click()
        if not number:
            try_the_clock_the_draft_and_a_file(collector, site.folder)
            shot(collector, "trial-05-collecting")
            accessible(collector)
        for task in range(1, 7):
            expect(collector.get_by_role("heading", level=1)).to_contain_text(f"Task {task} of 6")
            collector.get_by_label("Its answer").fill(f"{MERIT[number]} on {TOPICS[task - 1]}.")
            collector.get_by_role("button", name="Send, and go to the next").click()
        expect(collector.get_by_text("All the answers are sent")).to_be_visible()

    for _look in range(100):  # until the worker has imported the last of them
        page.goto(page.url)
        if "Follow the collecting" not in page.locator(".next").inner_text():
            break
        page.wait_for_timeout(200)
    shot(page, "trial-06-collected")
    press("Invite lawyers", "link")
    page.get_by_label("Email addresses").fill(" ".join(f"l{n}@example.org" for n in range(5)))
    press("Make their links")
    links = page.locator(".links code").all_inner_texts()
    press("Open the study", "link")
    shot(page, "trial-07-opening")
    press("Open the study")
    desk = new_page()
    for link in links:
        desk.goto(link)
        desk.get_by_role("checkbox").check()
        desk.get_by_role("button", name="Continue").click()
        desk.get_by_role("button", name="Start").click()
        glance(desk)
        side = prefers_the_sounder(*desk.locator(".answer").all_inner_texts())
        desk.get_by_role("button", name=f"Answer {1 + (side == 'right')} is better").click()
        expect(desk.locator("#desk").get_by_text("You have rated 1 pair")).to_be_visible()
    for link in links:
        ScriptedRater(link).rate_all(prefers_the_sounder)

    page.reload()
    press("Close the study", "link")
    press("Close the study")
    shot(page, "trial-08-summary")
    press("The decision memo", "link")
    press("Add prices, weights and your recommendation", "link")
    page.get_by_label("Your recommendation").fill("Try Quorvane for another month.")
    page.get_by_label("Quorvane").fill("£900 a lawyer a year")
    press("Save")
    shot(page, "trial-09-memo")
    with page.expect_download() as download:
        press("Download for Word", "link")
    memo = docx.Document(download.value.path())
    assert "Try Quorvane for another month." in [each.text for each in memo.paragraphs]
    assert [cell.text for cell in memo.tables[0].rows[1].cells][:2] == ["Quorvane", "100%"]
    assert len(clicks) == 16


def try_the_clock_the_draft_and_a_file(page, folder):
    page.get_by_role("button", name="Copy the prompt").click()
    with page.expect_download() as download:
        page.locator("#documents a").first.click()
    download.value.save_as(folder / "Returned.docx")
    page.get_by_label("Its answer").fill("Half an answer")
    expect(page.get_by_text("The draft is saved.")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Its answer")).to_have_value("Half an answer")
    page.locator("[type=file]").set_input_files(folder / "Returned.docx")
    expect(page.locator(".file")).to_contain_text("Returned.docx")
    expect(page.get_by_label("Time taken")).to_have_value(re.compile(r"\d+ s"))
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".file")).to_have_count(0)
