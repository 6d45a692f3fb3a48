"""Redlines, tabs, wide tables and the document beside the answers."""

from playwright.sync_api import expect

from benchmarks.rig.contracts import contract, redlined
from benchmarks.rig.reading import glance
from comparisons.running import opening
from tests.support.desk import votes
from tests.support.files import as_xlsx
from tests.support.work_product import LEASE


def opened(load, source, **answers):
    files = {"7/question.txt": "Mark up the draft.", "7/documents/Draft.md": source}
    round = load(files | {f"7/{name}": content for name, content in answers.items()})
    opening.open_study(round)
    return round


def test_two_long_redlines_are_compared_in_three_screens(load, enter, accessible, shot):
    paragraphs = contract(40)
    tracked = redlined(paragraphs, 4, seed=1).replace("\n\n9.2 The", "\n\n9.2 Only the")
    answers = {"Alpha.md": tracked, "Beta.md": redlined(paragraphs, 5, seed=2, is_tracked=False)}
    round = opened(load, "\n\n".join(paragraphs), **answers)
    page = enter(round)
    assert page.evaluate("document.documentElement.scrollHeight") <= 3 * 900
    expect(page.get_by_text("untracked", exact=True)).to_have_count(1)
    shot(page, "redlines")
    for key in "nnnnp":
        page.keyboard.press(key)
    expect(page.locator(".change-count")).to_have_text("3 of 10")
    expect(page.locator(".reached")).to_be_in_viewport()
    folded = page.locator(".reached .folded").first
    expect(folded).to_be_hidden()
    page.locator(".reached .unfold").first.click()
    expect(folded).to_be_visible()
    page.locator(".unchanged > summary").first.click()
    expect(page.locator(".redline").get_by_text(paragraphs[1])).to_be_visible()
    accessible(page)

    phone = enter(round, "b", width=390, height=760, locale="ru-RU", has_touch=True)
    phone.get_by_role("button", name="Следующая правка").tap()
    phone.get_by_role("tab", name="Ответ 2").tap()
    expect(phone.locator(".change-count")).to_have_text("1 из 10")
    expect(phone.locator(".reached")).to_be_in_viewport()
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    shot(phone, "redlines-phone", whole=False)


def test_tabs_a_wide_table_and_the_document_beside_them(load, enter, accessible, shot):
    rows = [[f"Heading {n}" for n in range(14)], *([f"Lease-{r}"] * 14 for r in range(50))]
    answers = {
        "Alpha/note.txt": 'The landlord must "insure the building against fire".',
        "Alpha/terms.xlsx": as_xlsx(Terms=rows),
        "Beta/note.txt": 'Clause 2.3 says "insure the building against war".',
    }
    page = enter(opened(load, LEASE, **answers))
    page.locator("a.quotation").click()
    beside = page.locator("#beside")
    expect(beside.locator("mark")).to_have_text("insure the building against fire")
    page.keyboard.press("f")
    page.keyboard.type("tenant 1")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(beside.get_by_role("status")).to_have_text("1 of 3")
    page.keyboard.press("Enter")
    expect(beside.get_by_role("status")).to_have_text("2 of 3")

    page.get_by_role("button", name="Table", exact=True).click()
    glance(page)
    table = page.locator(".answer table")
    table.evaluate("table => table.scrollTo(400, 400)")
    expect(table.get_by_text("Heading 0")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("This table has more")).to_be_visible()
    accessible(page)
    shot(page, "table-and-document", whole=False)
    page.get_by_role("button", name="Open across the screen").click()
    assert page.locator(".whole-screen").bounding_box()["width"] == 1440
    shot(page, "table-across-the-screen", whole=False)
    page.keyboard.press("1")
    glance(page)
    page.keyboard.press("Escape")
    expect(page.locator(".whole-screen")).to_be_hidden()
    assert votes() == []
