"""Planning, registering, amending and sealing, through the organiser's pages."""

import json
import re

import pytest
from django.db import transaction
from django.db.models import Case, F, Value, When
from django.test import Client

from comparisons.engine.figures.bundle.files import unzipped
from comparisons.engine.figures.protocol import commitment, digest_of
from comparisons.models import Grade, Vote
from comparisons.publishing.protocol import amendments_of, registration_of
from comparisons.results.exports.declaring import all_exports
from comparisons.review import corrections
from comparisons.review.systems import set_classes
from comparisons.running import opening
from comparisons.running.closing import close_study
from comparisons.studies.changes import note_change
from comparisons.vault.models import System
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.files import as_jsonl
from tests.support.forms import post_and_agree
from tests.support.published import MARKER, bundle_table, marked_rows, rated
from tests.support.routes import every_url
from tests.support.site import compact
from tests.support.studies import draft_study, latest, new_link, open_study, save_settings

pytestmark = pytest.mark.django_db

PLAN = "/studies/trial/plan/"
PROTOCOL = "/studies/trial/protocol/"


def text_of(client, url):
    return client.get(url).getvalue().decode()


def protocol_of(organiser):
    return json.loads(organiser.get("/studies/trial/files/protocol/").getvalue())


@pytest.fixture
def registered(load, account, organiser):
    """With tasks and participants, and no answer."""
    names = ("task_id", "question", "reference")
    tasks = [{name: row[name] for name in names} for row in marked_rows(2)[::3]]
    load({"tasks.jsonl": as_jsonl(tasks)}).study.organisers.add(account)
    for name in SYSTEMS:
        organiser.post(PROTOCOL, {"action": "add", "name": name, "prompt": f"Ask {name} twice"})
    rules = {"runs": 1, "rationale": "The three largest", "withdrawal_rule": "Until rating starts"}
    organiser.post(PROTOCOL, {"action": "rules", **rules})
    post_and_agree(organiser, PROTOCOL, {"action": "register"})
    return latest()


def test_the_planner_gives_hours_cost_and_the_smallest_gap(account, organiser):
    draft_study(organiser=account)
    design = {
        "systems": 4,
        "tasks": 30,
        "lawyers": 5,
        "runs": 1,
        "method": "pairs",
        "decider": "lawyers",
    }
    page = organiser.post(PLAN, design | {"rate": 100})
    # 180 pairs of short answers take 35.25 s a vote, and 2¼ to 2½ votes each.
    assert page.context["cost"] == pytest.approx([396.5625, 440.625])
    assert "It can prove a lead if" in page.text
    assert organiser.get(PLAN).context["cost"] == page.context["cost"]
    assert "greater than or equal to 2" in organiser.post(PLAN, design | {"tasks": 0}).text


def test_the_planner_uses_the_studys_own_pace_once_it_has_one(account, organiser):
    rated(draft_study(answer_rows(8)), account)
    Vote.objects.update(seconds=30)
    assert organiser.get(PLAN).context["pace"] == (30, 183.25, (3 / 24, 3 / 24))


def test_a_preset_fills_in_the_settings_but_not_those_of_an_open_study(account, organiser):
    round = draft_study(organiser=account)
    organiser.post(PLAN, {"preset": "public"})
    round = latest()
    assert (round.runs, round.is_sealed, round.arbiters_only) == (3, True, True)
    opening.open_study(latest())
    organiser.post(PLAN, {"preset": "quick"})
    assert round.study.rounds.get().is_sealed


def test_the_checklist_follows_the_study(registered, organiser):
    met = [str(label) for label, _page, is_met in organiser.get(PLAN).context["trust"] if is_met]
    assert met == [
        "The choice of participants has a stated reason",
        "The protocol is registered before any answer is in",
        "Rating is blind: no organiser rates",
        "Some tasks are kept private",
        "There is a rule on withdrawal",
    ]


def test_a_protocol_can_be_public_before_any_answer_and_gives_no_task_away(registered, organiser):
    organiser.post(PROTOCOL, {"action": "show"})
    url = f"/reports/{registered.publications.get().key}/"
    page = text_of(Client(), url)
    file = Client().get(url + "download/").getvalue().decode()
    for words in ("before any answer", "The three largest", "Ask Quorvane twice"):
        assert words in page
    assert digest_of(json.loads(file)["protocol"]) in page
    assert MARKER not in page + file and str(registered.seed) not in page + file
    organiser.post(PROTOCOL, {"action": "hide"})
    assert Client().get(url).status_code == 404


def test_each_private_text_has_a_salted_commitment(registered, organiser):
    made = protocol_of(organiser)["protocol"]["commitments"]
    openings = json.loads(organiser.get("/studies/trial/files/private/").getvalue())["openings"]
    assert len({each["salt"] for each in openings}) == 4
    for each in openings:
        assert made[each["commitment"]][each["part"]] == commitment(each["salt"], each["content"])


def test_importing_answers_and_opening_amend_nothing(registered, load):
    names = ("task_id", "system", "answer")
    rated(load({"a.jsonl": as_jsonl([{n: row[n] for n in names} for row in marked_rows(2)])}))
    close_study(latest())
    assert [each.changes for each in amendments_of(registered)] == []


def test_a_later_change_is_a_dated_amendment_that_asks_for_its_reason(registered, organiser):
    before = protocol_of(organiser)["protocol"]
    assert (
        "This amends the protocol"
        in organiser.get(save_settings(organiser, independent_seats=3).url).text
    )
    amendment = amendments_of(registered).get()
    assert amendment.changes == [["rules", "independent_seats", 2, 3]]
    for reason in ("A third firm joined", "A second thought"):
        organiser.post(PROTOCOL, {"action": "reason", "amendment": amendment.pk, "reason": reason})
    now = protocol_of(organiser)
    assert now["protocol"] == before and now["amendments"][0]["reason"] == "A third firm joined"
    assert "2 → 3" in text_of(organiser, PROTOCOL)


def test_a_changed_reference_is_an_amendment_that_does_not_quote_it(registered, organiser):
    task = registered.tasks.first()
    texts = {"text": task.wording, "reference": f"Five years, {MARKER}."}
    organiser.post(f"/studies/trial/tasks/{task.pk}/", texts)
    assert "References added, changed or removed: 1." in text_of(organiser, PROTOCOL)
    assert MARKER not in json.dumps(protocol_of(organiser))


def test_once_answers_are_in_it_is_opening_that_registers(account, organiser):
    round = draft_study(organiser=account)
    assert "registered on opening" in organiser.post(PROTOCOL, {"action": "register"}).text
    assert registration_of(round) is None
    opening.open_study(round)
    assert "after the answers were in, and before rating" in text_of(organiser, PROTOCOL)


def test_a_plain_study_is_never_asked_for_reasons(account, organiser):
    open_study(organiser=account)
    reply = save_settings(organiser, guidelines="Mind the dates")
    assert "amends the protocol" not in organiser.get(reply.url).text
    assert "Amendments to the protocol: 1." in text_of(organiser, "/studies/trial/results/")


@pytest.mark.parametrize("drops_results", [False, True])
def test_a_withdrawal_is_shown_with_the_results(account, organiser, drops_results):
    round = rated(draft_study(answer_rows(3)), account)
    system = organiser.get(PROTOCOL).context["systems"].get(name="Juristrel")
    told = {"system": system.pk, "reason": "They asked", "drops_results": "on" * drops_results}
    post_and_agree(organiser, PROTOCOL, {"action": "withdraw", **told})
    close_study(round)
    assert "Juristrel withdrew" in text_of(organiser, "/studies/trial/results/")
    report = organiser.get("/studies/trial/files/report/").getvalue().decode()
    assert "Juristrel withdrew" in report and "They asked" in report
    ranked = {row["system"] for row in bundle_table("results/rankings")}
    assert ("Juristrel" not in ranked) == drops_results


def without_what_varies(data):
    """A form's token, and the time at which a workbook was made."""
    if data.startswith(b"PK"):
        return {name: part for name, part in unzipped(data).items() if "docProps" not in name}
    return re.sub(rb'\w{64}|name="form_ticket" value="[^"]*"', b"", data)


@pytest.mark.slow
def test_under_seal_no_page_or_file_depends_on_who_won(load, account, organiser):
    round = load({"a.jsonl": as_jsonl(marked_rows(3))})
    round = rated(round, account, is_graded=True, is_sealed=True)
    urls = every_url(round, new_link(round, "d"))
    own = [url for url in urls.values() if url.startswith("/studies/trial/") and "/log/" not in url]
    own += [f"/studies/trial/results/{kind}.csv" for kind in all_exports() if kind != "audit_log"]
    own += [f"/studies/trial/files/{name}/" for name in ("bundle", "report", "private")]
    own += [f"/studies/trial/results/?round={number}" for number in (0, 1, 2)]

    def seen():
        with transaction.atomic():
            replies = {url: organiser.get(url, follow=True).getvalue() for url in own}
            transaction.set_rollback(True)
        return {url: without_what_varies(data) for url, data in replies.items()}

    note_change(round)
    before = seen()
    # The same clicks, but with the sides the other way round: every pair has the other winner.
    other = Case(When(choice="first", then=Value("second")), default=Value("first"))
    Vote.objects.update(choice=other, swapped=~F("swapped"))
    for grade in Grade.objects.all():
        grade.marks = {item: [1 - mark[0], *mark[1:]] for item, mark in grade.marks.items()}
        grade.save()
    after = seen()
    assert [url for url in own if before[url] != after[url]] == []
    assert b"does not bind someone who holds the database" in after["/studies/trial/results/"]
    organiser.post(PROTOCOL, {"action": "rules", "runs": 1})
    assert latest().is_sealed
    close_study(latest())
    assert "Quorvane" in text_of(organiser, "/studies/trial/results/votes.csv")


def test_under_seal_replies_can_be_ruled_on_but_not_listed(load, account, organiser):
    task = {"task_id": "t", "question": "In time?", "gold": "yes"}
    rows = [
        task | {"system": s, "answer": a} for s, a in zip(SYSTEMS, ("yes", "no", "Hm"), strict=True)
    ]
    rated(load({"a.jsonl": as_jsonl(rows)}), account, is_sealed=True)
    url = "/studies/trial/results/closed/replies/?only="
    for only in ("", "wrong", "differ", "unreadable"):
        assert "are sealed" in text_of(organiser, url + only)
    page = text_of(organiser, "/studies/trial/results/rulings/")
    assert "Hm" in page and not any(system in page for system in SYSTEMS)


def test_an_extra_run_a_new_class_and_late_blinding_are_amendments(account, organiser):
    round = open_study(organiser=account)
    draft_study([answer_rows()[0] | {"run": 2, "answer": "Another try."}])
    corrections.add_rule(round, "phrase", "The period")
    set_classes(round, {System.objects.get(name="Quorvane"): "chatbot"})
    note_change(round)
    page = text_of(organiser, PROTOCOL)
    for line in ("any product had: — → 2", "after rating began: — → 1", "→ General chatbot"):
        assert line in compact(page)


def test_trying_the_planner_amends_nothing(registered, organiser):
    design = {
        "systems": 4,
        "tasks": 30,
        "lawyers": 5,
        "runs": 7,
        "method": "pairs",
        "decider": "lawyers",
    }
    assert organiser.post(PLAN, design).context["design"].runs == 7
    assert not amendments_of(registered).exists()


def test_code_names_hide_a_participant_that_was_removed(registered, organiser):
    system = System.objects.get(name="Juristrel")
    organiser.post(PROTOCOL, {"action": "rules", "runs": 1, "uses_code_names": "on"})
    post_and_agree(
        organiser, PROTOCOL, {"action": "withdraw", "system": system.pk, "reason": "Juristrel left"}
    )
    post_and_agree(organiser, f"/studies/trial/blinding/systems/{system.pk}/", {"remove": ""})
    text = json.dumps(protocol_of(organiser))
    assert " left" in text and "Juristrel" not in text and System.objects.count() == 2
