"""A standing benchmark, from an empty site to a stranger's phone, in the browser."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.rig.reading import glance
from tests.support.answers import SYSTEMS, write_jsonl
from tests.support.site import ScriptedRater, answers_on, hidden_fields, prefers_greater

LAWYERS = ("Anna", "Boris", "Clara", "Dmitri", "Elena")
MATTERS = (
    "the limitation period for a debt",
    "a guarantee given by email",
    "forfeiture of a commercial lease",
    "dismissal during probation",
    "notifying a data breach",
    "directors approving their own loan",
    "service of a claim abroad",
    "penalties for late delivery",
    "copyright in commissioned software",
    "revoking a will by marriage",
)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def enter(page, link):
    page.goto(link)
    for box in page.get_by_role("checkbox").all():
        box.check()
    press(page, "Continue")
    return page


def go_to(page, tab):
    press(page, "Benchmark", "link")
    page.get_by_role("navigation", name="Benchmark").get_by_role("link", name=tab).click()


def link_shown(page):
    return page.locator(".links code").first.inner_text()


def apply(page, address, name):
    page.goto(address)
    page.get_by_label("Your name").fill(f"{name} Example")
    page.get_by_label("Email").fill(f"{name.lower()}@example.org")
    for work in ("Rate answers", "Write tasks", "Review other"):
        page.get_by_label(work).check()
    page.get_by_label("Your practice").fill("A made-up firm")
    page.get_by_label("Yes" if name == "Elena" else "No", exact=True).check()
    page.get_by_label("If so, name").fill("I advise Brieflark." * (name == "Elena"))
    page.get_by_label("Thank me").set_checked(name == "Anna")


def write(page, matter):
    page.get_by_label("Instruction").fill(f"Advise on {matter}.")
    page.get_by_label("Reference answer").fill(f"The rule on {matter}.")
    page.get_by_label("Date on which").fill("2026-01-15")
    page.get_by_label("Rubric").fill("States the period in years (critical)")
    page.get_by_label("Kind of work").select_option("Research")
    page.get_by_label("Law over time").check()
    page.get_by_label("This task is my own").check()
    page.get_by_label("Neither it nor").check()


def upload_answers(page, study, folder, number):
    rows = [
        {
            "task_id": f"bank-{task}",
            "system": system,
            "answer": f"It is {(merit + task * number // 9) % 3 + 1} years, in round {number}.",
            "cost": 0.2 * (merit + 1),
            "seconds": 20 + task,
            "answered_at": f"2026-0{number}-02T09:{task:02}:00Z",
        }
        for task in range(1, 11)
        for merit, system in enumerate(SYSTEMS)
    ]
    page.goto(f"{study}answers/")
    page.get_by_label("Files").set_input_files(write_jsonl(folder / f"{number}.jsonl", rows))
    press(page, "Upload and preview")
    press(page, "Import 30 answers")
    expect(page.get_by_text("30 answers were imported")).to_be_visible()


@pytest.mark.slow
@pytest.mark.beyond_ci  # each step has a test without a browser, and the walk of every form
def test_from_an_empty_site_to_a_products_history(site, new_page, shot, accessible):
    def look(page, name):
        shot(page, f"benchmark-{name}")
        accessible(page)

    page = new_page()
    page.goto(*site.serve())
    page.get_by_label("Email").fill("organiser@example.org")
    page.get_by_label("Choose a password").fill("a long enough phrase")
    press(page, "Continue")
    press(page, "Start a public benchmark", "link")
    page.get_by_label("Name of the benchmark").fill("Open Law Review")
    page.get_by_label("Short name").fill("open-law")
    press(page, "Set up the benchmark")
    study = page.url.removesuffix("benchmark/")
    press(page, "Find lawyers", "link")
    page.get_by_label("Let anyone apply").check()
    press(page, "Save")
    address = page.locator("#call a").inner_text()

    lawyer = new_page()
    links = []
    for name in LAWYERS:
        apply(lawyer, address, name)
        if name == "Elena":
            look(lawyer, "01-apply")
        press(lawyer, "Apply to join")
        page.goto(f"{study}community/")
        press(page, f"{name} Example", "link")
        press(page, "Approve, and make their link")
        if name == "Elena":
            expect(page.get_by_text("as a reviewer will read private tasks")).to_be_visible()
            press(page, "Save")
        links.append(link_shown(page))
    look(page, "02-community")

    for number, matter in enumerate(MATTERS):
        enter(lawyer, links[number % 5])
        if number >= 5:
            press(lawyer, "Write a task", "link")
        if not number:
            lawyer.get_by_label("Rubric").fill("Is well written")
            expect(lawyer.locator("#advice")).to_contain_text("may be vague")
            lawyer.reload()
            expect(lawyer.get_by_label("Rubric")).to_have_value("Is well written")
            look(lawyer, "03-write")
        write(lawyer, matter)
        press(lawyer, "Send for review")
        expect(lawyer.get_by_text("Another lawyer will review your task")).to_be_visible()
    for number in range(len(MATTERS)):
        enter(lawyer, links[(number + 1) % 5])
        press(lawyer, "Peer review", "link")
        press(lawyer, "Review the next task")
        if not number:
            look(lawyer, "04-review")
            lawyer.get_by_label("Comments for its author").press_sequentially("Fair.")
            with lawyer.expect_event("dialog") as asking:
                lawyer.evaluate("setTimeout(() => location.reload())")
            asking.value.dismiss()
            expect(lawyer.get_by_label("Comments for its author")).to_have_value("Fair.")
        press(lawyer, "Accept")

    go_to(page, "Task bank")
    look(page, "05-bank")
    for split, count in (("demo", 1), ("validation", 1), ("private", 8)):
        for box in page.locator("[name=chosen]").all()[:count]:
            box.check()
        page.get_by_label("Take them in as").select_option(split)
        press(page, "Take the ticked tasks into the round")

    vendors = []
    for system in SYSTEMS[:2]:
        go_to(page, "Vendors")
        page.get_by_label("Product", exact=True).fill(system)
        page.locator("#invite").get_by_label("Email").fill(f"{system}@vendor.example")
        press(page, "Make their link")
        vendors.append(link_shown(page))
    vendor = new_page()

    for number in (1, 2):
        page.goto(f"{study}protocol/")
        press(page, "Register the protocol")
        page.locator("#agree button").first.click()
        for link in vendors:
            enter(vendor, link).get_by_label("Your name and position").fill("Ivan, counsel")
            vendor.get_by_label("We accept this protocol").check()
            press(vendor, "Accept the protocol")
        upload_answers(page, study, site.folder, number)
        if number == 1:
            look(vendor, "06-vendor")
            page.goto(f"{study}community/")
            press(page, "elena@example.org", "link")
            expect(page.get_by_label("Brieflark")).to_be_checked()
            look(page, "07-tie")
            press(page, "Save")
            page.locator("#agree button").first.click()
        rate(page, study, lawyer, links)

        go_to(page, "Vendors")
        for choice in page.locator("#collected select").all():
            choice.select_option("False")
        press(page, "Save")
        press(page, "Show them their results")
        page.locator("#agree button").first.click()
        for link in vendors:
            press(enter(vendor, link), "Your results", "link")
            if link == vendors[0]:
                vendor.get_by_label("Your reply").fill(f"We have improved since round {number}.")
                look(vendor, "08-results")
            vendor.get_by_label("We have finished").check()
            press(vendor, "Send")
        go_to(page, "Vendors")
        look(page, "09-vendors")
        go_to(page, "Leaderboard")
        press(page, "Make it public")
        expect(page.locator(".job")).to_have_count(0)
        board = page.locator("#public-address").inner_text()
        if number == 1:
            look(page, "10-published")
            press(page, "Repeat the study", "link")
            press(page, "Start the next round")

    phone = new_page(375, 740, java_script_enabled=False)
    phone.goto(board)
    expect(phone.get_by_text("We have improved since round 2.")).to_be_visible()
    shot(phone, "benchmark-11-phone")
    press(phone, SYSTEMS[0], "link")
    expect(phone.locator(".round h2")).to_contain_text(["Round 2", "Round 1"])
    expect(phone.locator(".round").last).to_contain_text("Measured: 2026-01-02 09:00 UTC")
    shot(phone, "benchmark-12-history")
    press(phone, "Русский", "link")
    expect(phone.locator(".round").last).to_contain_text("Время замера")

    with page.expect_download() as download:
        press(page, "Download it as a static site", "link")
    zipfile.ZipFile(download.value.path()).extractall(site.folder / "copy")
    site.stop()
    lawyer.goto((site.folder / "copy" / "index.html").as_uri())
    look(lawyer, "13-board")
    lawyer.set_viewport_size({"width": 375, "height": 740})
    for name, words in (
        ("Method", "Anna Example"),
        ("Leaderboard", "Round 2"),
        (SYSTEMS[0], "Round 1"),
    ):
        press(lawyer, name, "link")
        expect(lawyer.locator("main")).to_contain_text(words)
        assert lawyer.evaluate("document.documentElement.scrollWidth") <= 375
    site.run("verify", site.folder / "copy" / "bundle-2.zip")


def rate(page, study, lawyer, links):
    """One pair is rated in the browser, and a script does the rest."""
    page.goto(f"{study}rating/")
    press(page, "Open the study")
    press(enter(lawyer, links[0]), "Rate answers", "link")
    desk = lawyer.url.removesuffix("introduction/")
    if desk != lawyer.url:
        press(lawyer, "Start")
    glance(lawyer)
    lawyer.get_by_role("button", name="Answer 1 is better").click()
    expect(lawyer.locator("#desk").get_by_text("Finished so far: 1")).to_be_visible()
    for link in links * 2:
        rater = ScriptedRater(link)
        rater.open(desk)
        do_all_the_work(rater)
    page.reload()
    press(page, "Close the study", "link")
    press(page, "Close the study")


def do_all_the_work(rater):
    while True:
        if hidden_fields(rater.page, "continue"):
            rater.submit("continue")
        elif hidden_fields(rater.page, "vote"):
            rater.submit("vote", choice=prefers_greater(*answers_on(rater.page)))
        elif item := re.search(r'name="mark\.([^"]+)"', rater.page):
            is_met = "It is 1 years" not in rater.page
            rater.submit("grade", **{f"mark.{item[1]}": int(is_met), f"severity.{item[1]}": 1})
        else:
            return
