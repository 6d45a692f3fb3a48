import errno
import io
import re

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotators.models import Letter
from comparisons.collecting import collectors, importing
from comparisons.database import outages
from comparisons.engine.errors import Refusal
from comparisons.engine.records import Criterion, DocumentRecord
from comparisons.gradings.rubrics import save_rubric
from comparisons.people.erasing import erase_rater
from comparisons.progress.counts import not_blind
from comparisons.repeating.next_round import start_round
from comparisons.review.corrections import edit_by_hand
from comparisons.review.decisions import accept_proposals
from comparisons.running.closing import close_study
from comparisons.running.opening import open_study
from comparisons.studies.frame import next_step
from comparisons.studies.jobs import MAX_ATTEMPTS
from comparisons.studies.task_texts import new_document
from comparisons.tasks.editing import add_task, attach, change_task, describe_task
from comparisons.vault.models import Original
from comparisons.vault.trials import Collector
from tests.support.collecting import CollectorsBrowser
from tests.support.forms import form_at
from tests.support.routes import every_url
from tests.support.studies import Desk, do_jobs, latest, new_study

pytestmark = pytest.mark.django_db

PAGE = "/studies/trial/collectors/"
LONG = "The claim is in time, because the period of six years runs from the breach of the contract."


@pytest.fixture
def round(account):
    round = new_study("Zqxwv title", account, "trial")
    for number in (1, 2):
        task = add_task(round, wished_key=f"zqxwv-{number}")
        change_task(round, task, f"Is claim {number} in time?", "It arose in 2020.", "Zqxwv answer")
        describe_task(
            round, task, dossier="It was a deed.\nNothing was paid.", tags={"zqxwv": ["a"]}
        )
        save_rubric(round, task, [Criterion("", "Zqxwv criterion")])
        attach(round, [new_document(task, DocumentRecord("deed.txt", b"A lease."))])
    return round


def word_file(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(data := io.BytesIO())
    return SimpleUploadedFile("Advice.docx", data.getvalue())


def stored(system="Quorvane"):
    return list(Original.objects.filter(system__name=system).order_by("task", "run"))


def test_answers_come_in_one_task_at_a_time_with_their_hour_and_time(round):
    browser = CollectorsBrowser(round, "Quorvane")
    assert "It arose in 2020.\n\nIs claim 1 in time?" in browser.look()
    assert next_step(round).label == "Follow the collecting"
    browser.answer("Yes.", time_taken="90 s")
    browser.answer("", status="failed")
    assert "All the answers are sent" in browser.look()
    first, second = stored()
    assert (first.text, first.seconds, first.author) == ("Yes.", 90, "collector@example.org")
    assert re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d", first.answered_at)
    assert second.status == "failed" and second.seconds < 60


def test_a_draft_keeps_its_text_and_files_and_enters_nothing(round):
    browser = CollectorsBrowser(round, "Quorvane")
    browser.look()
    browser.press("Save a draft", answer="Half of it", document=word_file("In the file"))
    do_jobs()
    assert "Half of it" in browser.look() and not stored()
    broken = SimpleUploadedFile("More.docx", b"not a document")
    assert "is damaged" in browser.press("Send", answer="All of it", document=broken).text
    assert "All of it" in browser.look()
    browser.press("Send")
    do_jobs()
    assert stored()[0].text == "All of it\n\n[[document: Advice.docx]]\nIn the file"


def test_a_product_that_asks_back_is_told_only_facts_of_the_dossier(round):
    browser = CollectorsBrowser(round, "Quorvane")
    assert browser.answer("Yes.", asked="A deed?", told="I made this up").status_code == 200
    browser.answer("Yes.", asked="A deed?", told="It was a deed.")
    assert "Tick what you replied" in browser.answer("No.", asked="Who sued?").text
    browser.answer("No.", asked="Who sued?", told="I don't know.")
    assert [each.text for each in stored()] == [
        "A deed?\n\n[[user]]\nIt was a deed.\n\n[[assistant]]\nYes.",
        "Who sued?\n\n[[user]]\nI don't know.\n\n[[assistant]]\nNo.",
    ]


def test_the_prompt_or_the_last_answer_is_not_taken_for_an_answer(round):
    browser = CollectorsBrowser(round, "Quorvane")
    assert "That is the prompt" in browser.answer("It arose in 2020.\nIs claim 1 in time?").text
    assert "your email address" in browser.answer("Yes. Collector@example.org").text
    assert "with its unit" in browser.answer(LONG, time_taken="1:30").text
    browser.answer(LONG, time_taken="")
    assert "this very text for another task" in browser.answer(LONG).text
    assert len(stored()) == 1
    browser.answer(LONG, is_meant="on")
    assert len(stored()) == 2


def test_an_answer_to_a_task_that_has_changed_is_kept_but_not_sent(round):
    browser = CollectorsBrowser(round, "Quorvane")
    browser.look()
    change_task(round, round.tasks.earliest("pk"), "Is it late?", "", "")
    reply = browser.press("Send", answer="Yes.")
    do_jobs()
    assert "has changed this task" in reply.text and "Yes." in browser.look() and not stored()


@pytest.mark.postgres
def test_an_answer_can_be_corrected_until_it_is_rated(round):
    browser = CollectorsBrowser(round, "Quorvane")
    CollectorsBrowser(round, "Brieflark", "other@example.org").answer("No.")
    browser.answer("I cannot help.")
    browser.press("Send", answer="I cannot help.")  # a double click
    assert "Send again to replace it" in browser.press("Send", answer="From another tab").text
    assert browser.collector.answers.get().times_sent == 1
    browser.look(browser.address)
    browser.press("Send", answer="I cannot help.", status="refused")
    with pytest.raises(Refusal, match="still being imported"):
        open_study(round)
    do_jobs()
    assert [each.status for each in stored()] == ["refused"]
    browser.look(browser.address)
    open_study(round)
    assert "can no longer be changed" in browser.press("Send", answer="Yes.").text
    browser.answer("A late answer")
    assert [(each.text, each.is_paired) for each in stored()] == [
        ("I cannot help.", True),
        ("A late answer", False),
    ]


def test_an_answer_that_was_uploaded_meanwhile_is_not_overwritten(round, load, organiser):
    browser = CollectorsBrowser(round, "Quorvane")
    browser.look()
    browser.press("Send", answer="By hand")
    load({"a.csv": "task_id,system,answer\nzqxwv-1,Quorvane,Uploaded"})
    do_jobs()
    assert [each.text for each in stored()] == ["Uploaded"]
    assert "By hand" in organiser.get(PAGE).text
    assert "must look at it" in browser.look(browser.address)
    with pytest.raises(Refusal, match="could not be imported"):
        open_study(round)
    form_at(organiser, PAGE, "Use it").send(organiser)
    do_jobs()
    assert [each.text for each in stored()] == ["By hand"]


def test_sending_again_keeps_the_organisers_own_blinding(round, organiser):
    browser = CollectorsBrowser(round, "Quorvane")
    browser.answer("Yes. Ask our team.")
    edit_by_hand(round, stored()[0], "Yes.")
    for fields in ({"time_taken": "2 min"}, {"answer": "Yes, it is. Ask our team."}):
        browser.look(browser.address)
        browser.press("Send", **fields)
        do_jobs()
    (original,) = stored()
    assert (original.answer.text, original.seconds) == ("Yes.", 120)
    assert "would drop your own edits" in organiser.get(PAGE).text


def test_a_job_that_breaks_down_loses_nothing_and_can_be_tried_again(round, organiser, monkeypatch):
    browser = CollectorsBrowser(round, "Quorvane")
    with monkeypatch.context() as patch:
        patch.setattr(importing, "import_batch", None)
        browser.answer("Yes.")
    form_at(organiser, PAGE, "Try again").send(organiser)
    do_jobs()
    assert [each.text for each in stored()] == ["Yes."]


@pytest.mark.django_db(transaction=True)
def test_an_answer_that_meets_a_full_disk_comes_in_once_there_is_room(round, monkeypatch):
    real = importing.import_batch
    errors = [errno.ENOSPC] * (MAX_ATTEMPTS + 1)

    def full_for_long(*arguments, **options):
        if errors:
            raise OSError(errors.pop(), "No space left on device")
        return real(*arguments, **options)

    monkeypatch.setattr(importing, "import_batch", full_for_long)
    monkeypatch.setattr(outages, "RETRY_SECONDS", 0)
    CollectorsBrowser(round, "Quorvane").answer("Yes.")
    assert [each.text for each in stored()] == ["Yes."]


def test_a_task_that_changes_after_an_answer_goes_back_to_its_collector(round, organiser):
    browser = CollectorsBrowser(round, "Quorvane")
    browser.answer("Yes.")
    task = round.tasks.earliest("pk")
    change_task(round, task, task.question, "It arose in 2010.", "")
    CollectorsBrowser(round, "Brieflark").answer("No.")
    assert "has changed this task since you answered it" in browser.look()
    with pytest.raises(Refusal, match="before their task changed: 1"):
        open_study(round)
    form_at(organiser, PAGE, "Keep them").send(organiser)
    assert "Is claim 2 in time?" in browser.look()
    open_study(round)


def test_two_collectors_of_one_product_share_its_tasks(round):
    first, second = (CollectorsBrowser(round, "Quorvane", f"{n}@example.org") for n in "ab")
    assert "claim 1" in first.look() and "claim 2" in second.look()
    first.answer("Yes.")
    second.answer("No.")
    assert "All the answers are sent" in first.look() and len(stored()) == 2


def test_a_collector_rates_blind_and_never_their_own_answers(round, load):
    for system in ("Quorvane", "Brieflark", "Juristrel"):
        email = "a@example.org" if system == "Quorvane" else "b@example.org"
        CollectorsBrowser(round, system, email).answer(
            f"It is {len(system) + len(email)}{system[0]}."
        )
    load({"a.csv": "task_id,system,answer\nzqxwv-1,Quorvane,It is 9Q."}, changed="replace")
    round.study.rounds.update(method="pairs")
    open_study(round)
    desk = Desk(round, "a")
    seen = []
    assert desk.rate_all(lambda *answers: seen.extend(answers) or "tie") == 1
    assert not any("Q." in answer for answer in seen) and not not_blind(round).exists()
    erase_rater(desk.rater, with_comments=False)
    assert not Collector.objects.filter(email="a@example.org").exists()


def test_a_collector_reaches_no_reference_rubric_rival_or_result(round):
    browser = CollectorsBrowser(round, "Quorvane")
    rival = CollectorsBrowser(round, "Zqxwv rival", "other@example.org")
    colleague = CollectorsBrowser(round, "Quorvane", "colleague@example.org")
    rival.answer("Zqxwv says yes.")
    rival.answer("Zqxwv says so too.")
    colleague.answer("Zqxwv says no.")  # to the second task
    accept_proposals(round)
    open_study(round)
    pages = [browser.client.get(browser.link).text, browser.look(), browser.look(rival.address)]
    pages.append(browser.look(colleague.address.replace(colleague.url, browser.url)))
    for url in every_url(round, browser.link).values():
        if "sign-out" not in url:
            pages += [method(url).text for method in (browser.client.get, browser.client.post)]
    assert "Is claim 1 in time?" in pages[1]
    assert not any("zqxwv" in page.lower() for page in pages)


def test_two_runs_and_a_lawyers_baseline(round):
    round.study.rounds.update(runs=2)
    browser = CollectorsBrowser(latest(), "Lawyer", kind="lawyer")
    assert "answer it without AI" in browser.look()
    for number in range(4):
        browser.answer(f"Answer {number}")
    assert [(each.run, each.text[-1]) for each in stored("Lawyer")] == [
        (1, "0"),
        (2, "2"),
        (1, "1"),
        (2, "3"),
    ]


def test_a_link_ends_with_its_access_or_its_round(round):
    browser = CollectorsBrowser(round, "Quorvane")
    rival = CollectorsBrowser(round, "Brieflark")
    for each in (browser, rival):
        each.answer(f"Yes, {each.collector.pk}.")
    open_study(round)
    close_study(round)
    assert "Collecting has ended" in browser.look()
    collectors.withdraw(rival.collector)
    assert rival.client.get(rival.url).status_code == 403
    assert rival.client.get(rival.link).status_code == 404
    start_round(latest())
    assert browser.client.get(browser.url).status_code == 403


def test_the_organiser_invites_and_reminds_by_email(round, organiser, settings, mailoutbox):
    settings.EMAIL_HOST = "127.0.0.1"
    invited = {"new_system": "Quorvane", "new_emails": "Trainee <t@example.org>"}
    form_at(organiser, PAGE, "Send invitations").send(organiser, **invited)
    do_jobs()
    form_at(organiser, PAGE, "Remind everyone").send(organiser)
    assert "t@example.org" not in organiser.get("/studies/trial/people/").text
    do_jobs()
    first, second = mailoutbox
    assert "collect the answers of: Quorvane" in first.body and "still waiting" in second.body
    assert "zqxwv" not in f"{first.subject}{first.body}".lower()
    assert not Letter.objects.filter(sent_at=None).exists()
    link = re.search(r"/join/\w+/", second.body)[0]
    assert "Is claim 1 in time?" in organiser.post(link, follow=True).text
