"""From tasks alone to a judge's record, through the pages."""

import pytest
from playwright.sync_api import expect

from comparisons.judges.runs.driver import drive
from comparisons.vault.models import Run
from tests.support.answers import answer_rows
from tests.support.files import as_jsonl
from tests.support.judges import scripted
from tests.support.site import prefers_greater
from tests.support.studies import Desk, do_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.slow
def test_answers_are_collected_judged_and_measured(
    live_server, load, account, model, signed_in, shot, accessible
):
    server = model(scripted, key="zqxsecret", input_price=2.5, currency="USD")
    model(name="vectors", kind="embeddings")
    more = {"reference": "The period is 2 years.", "contexts": ["The period is 2 years.", "Rent."]}
    round = load({"a.jsonl": as_jsonl(row | more for row in answer_rows(5))})
    round.study.organisers.add(account)
    page = signed_in("/studies/trial/answers/")

    def click(name, role="link"):
        page.get_by_role(role, name=name, exact=True).first.click()

    def start(name):
        expect(page.locator("#estimate")).to_contain_text(server.endpoint.host)
        assert "zqxsecret" not in page.content()
        shot(page, f"{name}-estimate")
        accessible(page)
        click("Send, and start", "button")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        drive(Run.objects.latest("pk").pk)
        do_jobs()
        expect(page.get_by_role("link", name="calls.csv")).to_be_visible()
        shot(page, f"{name}-run")

    click("Ask a model")
    page.get_by_label("Name of the product").fill("Veridax")
    click("See what will be sent", "button")
    assert not server.seen
    start("70-collect")
    click("Rating")
    click("Model judges")
    click("Add the judge", "button")
    shot(page, "71-judges")
    click("Blinding")
    click("Accept all proposals", "button")  # it gave one answer to every task
    click("Rating")
    click("Open the study", "button")
    expect(page.get_by_role("link", name="Close the study")).to_be_visible()
    for name in "ab":
        Desk(round, name).rate_all(prefers_greater)
    click("Model judges")
    click("Run the judge")
    start("72-judge")
    click("Its record")
    expect(page.get_by_text("It needs at least ten tasks")).to_be_visible()
    shot(page, "73-record")
    accessible(page)
    click("Its verdicts")
    shot(page, "74-verdicts")
    click("Its results")
    expect(page.get_by_text("These verdicts are a model's")).to_be_visible()
    shot(page, "75-judged")
    accessible(page)
    click("RAG metrics")
    click("Measure RAG: judge")
    start("76-rag")
    click("RAG metrics")
    expect(page.get_by_text("Answers measured: 15, of 15")).to_be_visible()
    shot(page, "77-rag")
    accessible(page)
    click("Rating")
    click("Model judges")
    click("Its record")
    click("Prompts and settings")
    page.locator("[name=pair_en]").fill("Prefer the answer that cites the statute.")
    shot(page, "78-prompts")
    click("Save", "button")
    expect(page.get_by_text("This version has not been checked")).to_be_visible()
