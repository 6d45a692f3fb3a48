"""An organiser runs a study from the first link to rankings.csv, in the browser alone."""

import pytest
from playwright.sync_api import expect

from benchmarks.rig.reading import glance
from tests.support.answers import answer_rows, write_jsonl
from tests.support.site import ScriptedRater, read_csv


def prefers_longer(left, right):
    return "left" if (len(left), left) > (len(right), right) else "right"


def prefers_more_sections(left, right):
    return "left" if left.count("§") > right.count("§") else prefers_longer(right[:900], left[:900])


@pytest.mark.slow
@pytest.mark.beyond_ci  # the walk through a trial takes the same steps
@pytest.mark.parametrize("data", ["made up", "real"])
def test_from_upload_to_rankings(request, site, new_page, shot, data):
    if data == "real":
        answers = request.getfixturevalue("real_data") / "answers/us_legal.jsonl"
        count = 697
        systems = 7
    else:
        answers = write_jsonl(site.folder / "a.jsonl", answer_rows(6))
        count = 18
        systems = 3
    page = new_page()
    clicks = []

    def press(name, role="button"):
        clicks.append(name)
        page.get_by_role(role, name=name, exact=True).first.click()

    page.goto(*site.serve())
    shot(page, "01-first-link")
    page.get_by_label("Email").fill("partner@example.org")
    page.get_by_label("Choose a password").fill("a long enough phrase")
    press("Continue")
    page.get_by_label("Name of the study").fill("Research tools, spring trial")
    shot(page, "02-studies")
    press("Create the study")
    shot(page, "03-upload")

    (site.folder / "broken.csv").write_text("question,system,answer\nIn time?,,Yes\n")
    page.get_by_label("Files").set_input_files(site.folder / "broken.csv")
    press("Upload and preview")
    expect(page.get_by_role("alert")).to_contain_text(
        "broken.csv, row 2, column “system”: “system” is empty."
    )
    shot(page, "04-refused")
    press("Choose files again")
    page.get_by_label("Files").set_input_files(answers)
    clicks.clear()
    press("Upload and preview")
    expect(page.get_by_text("Nothing is stored yet")).to_be_visible()
    shot(page, "05-preview")
    press(f"Import {count} answers")
    shot(page, "06-importing")
    expect(page.get_by_text(f"{count} answers were imported and blinded.")).to_be_visible()
    shot(page, "07-answers")

    clicks.append("Blinding")
    page.locator(".stages li a").nth(1).click()
    expect(page.get_by_text("Measuring…")).to_have_count(0)
    expect(page.get_by_text("Waiting for its turn")).to_have_count(0)
    shot(page, "08-blinding")
    if page.get_by_role("button", name="Accept all proposals").count():
        press("Accept all proposals")
    press("Invite lawyers", "link")
    page.get_by_label("Email addresses").fill(
        "ann@example.org\nboris@example.org\nchen@example.org"
    )
    press("Make their links")
    links = page.locator(".links code").all_inner_texts()
    shot(page, "09-people")
    press("Open the study", "link")
    assert len(clicks) + 1 <= 10  # the next press would open it, and the first vote could be cast
    press("Compare fewer pairs", "link")
    page.get_by_label("Pairs for each task").fill("2")
    shot(page, "10-settings")
    press("Save")
    press("Open the study", "link")
    shot(page, "11-opening")
    press("Open the study")

    desk = new_page()
    desk.goto(links[0])
    shot(desk, "12-welcome")
    desk.get_by_role("checkbox").check()
    desk.get_by_role("button", name="Continue").click()
    desk.get_by_role("button", name="Start").click()
    shot(desk, "13-desk", whole=False)
    glance(desk)
    desk.get_by_role("button", name="Answer 1 is better").click()
    expect(desk.locator("#desk").get_by_text("You have rated 1 pair")).to_be_visible()
    ScriptedRater(links[0]).rate_all(prefers_longer)
    ScriptedRater(links[1]).rate_all(prefers_more_sections)
    page.reload()
    shot(page, "14-progress")
    assert ScriptedRater(links[2]).rate_all(prefers_longer) > 0
    desk.reload()
    shot(desk, "15-done")

    press("Close the study", "link")
    shot(page, "16-closing")
    press("Close the study")
    expect(page.locator("svg.plot circle")).to_have_count(systems)
    shot(page, "17-results")
    page.get_by_text("Ratings and their intervals").click()
    with page.expect_download() as download:
        press("rankings.csv", "link")
    rows = read_csv(download.value.path().read_text(encoding="utf-8"))
    assert len(rows) == systems
    assert rows == site.table("export", "research-tools-spring-trial", "rankings")

    press("Say which is a legal product, a chatbot or a lawyer", "link")
    for index, kind in enumerate(["product", "chatbot", "lawyer"]):
        page.locator("select").nth(index).select_option(kind)
    press("Save")
    expect(page.locator(".answers-to strong")).to_have_count(2)
    shot(page, "18-buyer")
    press("Products", "link")
    page.locator("svg.plot a").first.click()
    shot(page, "19-pairs")
    page.locator("td a").first.click()
    expect(page.locator(".answer")).to_have_count(2)
    shot(page, "19-pair", whole=False)
    for tab in (
        "Export",
        "Downloads",
        "Reliability",
        "Other explanations",
        "Lawyers and exclusions",
    ):
        press(tab, "link")
        shot(page, f"19-{tab.split()[0].lower()}")
    press("Exclude", "link")
    page.get_by_label("Reason").fill("Acts for one of the vendors")
    press("Exclude")
    expect(page.get_by_text("so this changes its final results")).to_be_visible()
    press("Exclude")
    assert site.table("export", "research-tools-spring-trial", "rankings") != rows
    press("Reverse")
    press("Reverse the exclusion")
    assert site.table("export", "research-tools-spring-trial", "rankings") == rows
