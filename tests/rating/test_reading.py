"""What the desk shows beside the answers, and what it says of the work left."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.models import Document, Seat, Vote
from comparisons.rating.differences import mark_differences
from comparisons.results.exports.declaring import all_exports
from comparisons.results.exports.people import raters
from comparisons.results.figures import Results
from comparisons.running import opening
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.site import compact, hidden_fields
from tests.support.studies import Desk, draft_study, open_study, save_settings, table

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("is_shown", [True, False])
def test_facts_are_shown_and_the_reference_only_if_the_study_says_so(is_shown):
    rows = [{**row, "facts": "Signed in **May**.", "reference": "Barred."} for row in answer_rows()]
    desk = Desk(open_study(rows, shows_reference=is_shown), "a")
    desk.look()
    assert "Signed in <strong>May</strong>." in desk.page
    assert ("Barred." in desk.page) == is_shown


def attach(organiser, task, *files):
    documents = [SimpleUploadedFile(*file) for file in files]
    form = {"text": task.question, "documents": documents}
    return organiser.post(f"/studies/trial/tasks/{task.pk}/", form, follow=True)


def test_documents_open_in_the_page_or_download_for_those_given_the_task(organiser, account):
    round = open_study(answer_rows(1), account)
    lease = "Пункт 7 <script>x</script>".encode("cp1251")
    attach(organiser, round.tasks.get(), ("Договор.txt", lease), ("plan.svg", b"<svg/>"))
    desk = Desk(round, "a")
    text = Document.objects.get(is_readable=True)
    url = f"{desk.url}documents/{text.pk}/"
    assert desk.client.get(url).status_code == 404
    desk.look()
    assert "Договор.txt" in desk.page
    assert "Пункт 7 &lt;script&gt;" in desk.client.get(url).text
    reply = desk.client.get(f"{url}download/")
    assert (reply.content, reply["Content-Type"]) == (lease, "application/octet-stream")
    assert reply["Content-Disposition"].startswith("attachment; filename*=utf-8")


def test_a_documents_name_that_names_a_system_blocks_opening_or_is_refused(organiser, account):
    round = draft_study(answer_rows(1), account)
    attach(organiser, round.tasks.get(), ("for_Quorvane.pdf", b"%PDF"))
    assert [blocker.page for blocker in opening.blockers(round)] == ["blinding"]
    organiser.post(f"/studies/trial/documents/{Document.objects.get().pk}/")
    opening.open_study(round)
    assert "Nothing was saved" in attach(organiser, round.tasks.get(), ("Brieflark.txt", b"x")).text
    assert not Document.objects.exists()


def test_marked_faults_are_totalled_by_system_whichever_side_it_was_on(organiser, account):
    round = draft_study(answer_rows(2, SYSTEMS[:2]), account)
    save_settings(organiser, reasons=["wrong_law"], own_reasons="Too long")
    opening.open_study(round)
    for name in "ab":
        desk = Desk(round, name)
        while answers := desk.look():
            side = "left" if "1 years" in answers[0] else "right"
            marks = ["wrong_law", "unclear"] + ["Too long"] * (name == "a")
            desk.vote("tie", **{f"{side}_reasons": marks})
    assert {
        row[:2]: row[2:] for row in list(all_exports()["reasons"].rows(Results(round)))[1:]
    } == {
        ("Quorvane", "wrong_law"): (4, 4, 1),
        ("Quorvane", "Too long"): (2, 4, 0.5),
        ("Brieflark", "wrong_law"): (0, 4, 0),
        ("Brieflark", "Too long"): (0, 4, 0),
    }
    assert '50% <span class="hint">(2)' in compact(
        organiser.get("/studies/trial/results/products/").text
    )


def test_time_left_follows_the_raters_own_pace_and_share():
    round = open_study(answer_rows(6))
    desk, _b, _c = (Desk(round, name) for name in "abc")

    def outlook():
        desk.look()
        return " ".join(re.search(r'class="work-left">(.*?)</p>', desk.page, re.S)[1].split())

    assert outlook() == "You have rated 0 pairs · about 12 to go (8 min)"
    for _ in range(4):
        desk.vote("tie", seconds=30)
        desk.look()
    assert outlook() == "You have rated 4 pairs · about 8 to go (4 min)"
    for _ in range(8):
        desk.vote("tie", seconds=30)
        desk.look()
    assert outlook().endswith("your share is done; 6 more if you can (3 min)")


def test_the_organiser_sees_hours_and_a_forecast(organiser, account):
    round = open_study(answer_rows(6), account)
    for name in "ab":
        desk = Desk(round, name)
        for _ in range(12):
            desk.look()
            desk.vote("tie", seconds=300)
    page = organiser.get("/studies/trial/rating/").text
    assert "About 12 more votes are needed" in page
    assert "That is 1.0 h of lawyers' time, at this study's 300 s a vote" in page
    assert "would finish around" in page
    assert [row["hours"] for row in table(raters(Results(round)))] == [1, 1]


@pytest.mark.parametrize("sent", ["nan", "-1", "1e99", "soon"])
def test_a_broken_clock_costs_no_vote(sent):
    desk = Desk(open_study(), "a")
    desk.look()
    desk.vote("tie", seconds=sent)
    assert 0 <= Vote.objects.get(kind="independent").seconds < 3600


def test_reading_on_renews_the_lease():
    desk = Desk(open_study(), "a")
    desk.look()
    before = Seat.objects.get(state="held").held_until
    desk.client.post(f"{desk.url}hold/", hidden_fields(desk.page, "vote")[1])
    assert Seat.objects.get(state="held").held_until > before


def test_differences_are_marked_word_by_word_and_markup_is_left_alone():
    clause = "<p>The Tenant {} pay A &amp; B within {} days.</p><ol><li>Time matters.</li></ol>"
    left, right = mark_differences(clause.format("shall", 30), clause.format("need not", 60))
    assert left == clause.format("<mark>shall</mark>", "<mark>30</mark>")
    assert right == clause.format("<mark>need not</mark>", "<mark>60</mark>")
    assert mark_differences("<p>The claim is barred.</p>", "<p>You may still sue!</p>") is None


def test_differences_come_in_the_order_shown():
    round = open_study(answer_rows(1, SYSTEMS[:2]))
    for desk in (Desk(round, "a"), Desk(round, "b")):
        answers = desk.look()
        reply = desk.client.get(f"{desk.url}differences/", hidden_fields(desk.page, "vote")[1])
        assert [re.sub("<.*?>", "", html) for html in json.loads(reply.text)["answers"]] == answers


def test_the_count_falls_on_a_hidden_repeat_as_on_any_pair():
    desk = Desk(open_study(answer_rows(8), repeat_percent=25, independent_seats=1), "a")
    left = []
    while desk.look():
        left.append(int(re.search(r"about (\d+) to go", desk.page)[1]))
        desk.vote("tie")
    assert left == list(range(30, 0, -1))


def test_no_date_is_forecast_that_the_limits_rule_out(organiser, account):
    round = open_study(answer_rows(6), account, quota=6)
    for name in "ab":
        Desk(round, name).rate_all(lambda left, right: "tie")
    Desk(round, "c")
    Desk(round, "d")
    assert "limits allow only 12 more votes" in organiser.get("/studies/trial/rating/").text
