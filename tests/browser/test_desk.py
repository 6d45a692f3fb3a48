import pytest
from playwright.sync_api import expect

from tests.support.studies import answer_rows, write_jsonl


@pytest.fixture
def enter(site, new_page):
    site.run("import", "trial", write_jsonl(site.folder / "a.jsonl", answer_rows(3)))
    site.run("open", "trial")
    site.serve()

    def enter(**options):
        page = new_page(**options)
        page.goto(*site.invite("trial", "a@example.org"))
        page.get_by_role("checkbox").check()
        page.locator("#continue button").click()
        page.wait_for_load_state()
        return page

    return enter


def votes(site):
    return [(row["outcome"], row["comment"]) for row in site.table("export", "trial", "votes")]


def rated(page, count):
    expect(page.get_by_text(f"You have rated {count} pair")).to_be_visible()


def test_keys_and_clicks_vote_once_each_without_a_new_page(site, enter):
    page = enter()
    page.evaluate("window.samePage = true")
    page.get_by_label("Comment").press_sequentially("see 1234")
    page.keyboard.press("Escape")
    page.keyboard.down("2")
    rated(page, 1)
    page.keyboard.down("2")  # still held
    page.keyboard.up("2")
    page.keyboard.press("4")
    rated(page, 2)
    page.get_by_role("button", name="Tie").dblclick(delay=150)
    rated(page, 3)
    assert page.evaluate("window.samePage")
    assert votes(site) == [("b", "see 1234"), ("both_bad", ""), ("tie", "")]


def test_a_vote_that_did_not_arrive_is_said_so_and_can_be_sent_again(site, enter):
    page = enter()
    page.get_by_label("Comment").fill("kept")
    page.context.set_offline(True)
    page.get_by_role("button", name="Tie").click()
    expect(page.get_by_text("has not reached the server")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Tie").click()
    rated(page, 1)
    assert votes(site) == [("tie", "kept")]


def test_the_desk_works_without_scripts_on_a_phone_in_russian(site, enter):
    page = enter(width=390, height=800, java_script_enabled=False, locale="ru-RU")
    page.get_by_role("button", name="Лучше ответ 1").click()
    expect(page.get_by_text("Вы оценили 1 пару")).to_be_visible()
    page.get_by_role("button", name="English").click()
    rated(page, 1)
    assert votes(site) == [("a", "")]
