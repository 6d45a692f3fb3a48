"""Nothing that an organiser does in a later round changes an earlier one."""

import io
import re
from urllib.parse import urldefrag, urljoin, urlsplit

import docx
import lxml.html
import pytest
from django.urls import reverse

from comparisons.closed.organisers_rulings import rule
from comparisons.closed.scores import ClosedScores
from comparisons.engine.records import DocumentRecord, PersonRecord
from comparisons.engine.scoring.scales import PRESETS
from comparisons.gradings.rubrics import Correction, save_rubric, save_scales
from comparisons.judges.deciding import choose_decider
from comparisons.judges.versions import add_judge, describe_judge, revise_judge
from comparisons.models import Objection, Rater
from comparisons.pairing.practice import add_practice, remove_practice
from comparisons.people import inviting
from comparisons.people.erasing import erase_rater
from comparisons.publishing.protocol import record_withdrawal
from comparisons.publishing.snapshots import snapshots_of
from comparisons.repeating.next_round import start_round
from comparisons.results import exclusions
from comparisons.results.figures import Results
from comparisons.review import corrections, decisions
from comparisons.review.systems import add_system, remove_system, set_classes, set_names
from comparisons.running import opening
from comparisons.running.closing import close_study
from comparisons.running.reported_tasks import correct_task, dismiss_reports
from comparisons.studies.task_texts import new_document
from comparisons.study_settings.changing import change_settings
from comparisons.tasks.editing import (
    add_task,
    attach,
    change_task,
    describe_task,
    detach,
    remove_task,
    set_scoring,
)
from comparisons.vault.models import Original, System
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.grading import RUBRIC, Grader
from tests.support.judges import run, scripted
from tests.support.published import work
from tests.support.site import prefers_greater, prefers_lesser
from tests.support.studies import Desk, correct_all, draft_study, latest, open_study

pytestmark = pytest.mark.django_db

STUDY = "/studies/trial/"
CLOSED = "task_id,question,gold,system,answer\nc,How long?,1 month,Quorvane,30 days"
ROWS = [row | {"tags": {"area": ["tort"]}, "reference": "Six years."} for row in answer_rows(5)]
# These show one object of the round, so their addresses need not name it.
OF_ONE_OBJECT = re.compile(r"/(pairs|gradings|judges|judgments)/\d+/")


def first_round(account, load):
    round = draft_study(ROWS, account)
    load({"closed.csv": CLOSED})
    first, second, *_rest = round.tasks.order_by("pk")
    attach(round, [new_document(first, DocumentRecord("lease.txt", b"A lease."))])
    save_rubric(round, first, RUBRIC)
    judge = add_judge(round, "judge")
    decisions.accept_proposals(round)
    opening.open_study(round)
    desks = [Grader(round, name) for name in "abc"]
    for desk, choose in zip(desks, (prefers_greater, prefers_lesser, prefers_greater), strict=True):
        work(desk, choose)
    grade = desks[0].rater.grades.first()
    Objection.objects.create(grade=grade, rubric=grade.grading.rubric)
    desks[0].rater.skips.create(task=second, why="problem", comment="The date is missing")
    exclusions.exclude(round, desks[2].rater, "Too quick", "")
    run(round, judge)
    close_study(round)
    return desks


def everything_of_round_1(organiser):
    """Each page and file that can be reached from its results, without what is new each time."""
    found = {}
    waiting = [f"{STUDY}results/?round=1", f"{STUDY}protocol/?round=1"]
    while waiting:
        url = waiting.pop()
        kind = re.sub(r"/\d+/", "/N/", urlsplit(url).path)
        if kind in found:
            continue
        reply = organiser.get(url, follow=True)
        assert reply.status_code == 200, url
        found[kind] = reply.getvalue()
        if kind.endswith(".xlsx"):
            del found[kind]  # its tables are the CSV files, and its bytes hold the time
        elif kind.endswith(".docx"):  # its bytes hold the time too
            found[kind] = docx.Document(io.BytesIO(found[kind])).element.xml
        elif reply["Content-Type"].startswith("text/html") and "/files/" not in url:
            (page,) = lxml.html.fromstring(reply.text).xpath("//main")
            found[kind] = " ".join(page.text_content().split())
            links = (urldefrag(urljoin(url, link)).url for link in page.xpath(".//a/@href"))
            waiting += sorted(
                link for link in links if "round=1" in link or OF_ONE_OBJECT.search(link)
            )
    return found


def do_everything(round, load, desks):
    tasks = list(round.tasks.order_by("pk"))
    systems = {system.name: system for system in System.objects.filter(round=round)}
    raters = list(round.raters.order_by("pk"))

    change_task(round, tasks[1], "Is it too late?", "It is for rent.", "Three years.")
    describe_task(round, tasks[2], tags={"area": ["tax"]}, split="validation", author="Ann")
    set_scoring(round, round.tasks.get(key="c"), gold="30 days")
    detach(round, tasks[0].documents.get())
    change_task(round, add_task(round), "Is it void?", "", "")
    remove_task(round, tasks[4])
    save_rubric(round, tasks[0], RUBRIC[:2], "New law")
    save_scales(round, PRESETS["usefulness"])
    dismiss_reports(round, tasks[1])

    set_names(round, systems["Quorvane"], ["Quor"], [], model="q-2", prompt="Be brief")
    set_classes(round, {systems["Quorvane"]: "chatbot"})
    remove_system(round, systems["Brieflark"])
    add_system(round, "Period")  # a word of the earlier answers
    corrections.add_rule(round, "phrase", "years")
    settings = {"uses_code_names": True, "private_tags": ["area"], "guidelines": "Be strict."}
    change_settings(round, **settings, reasons=["unclear"])

    judge = round.judges.get()
    describe_judge(judge, "renamed", "Quorvane")
    revise_judge(judge, temperature=0.5)
    choose_decider(round, "sample", 100, [judge])
    add_judge(round, "judge", "second")

    exclusions.lift(round, round.exclusions.get(), "")
    exclusions.exclude(round, raters[1], "A conflict", "")
    exclusions.exclude(round, tasks[3], "Unclear", "")
    inviting.invite(round, [PersonRecord("a@example.org", "arbiter", {"years": 30})])
    inviting.invite(round, [PersonRecord("a@example.org", "rater"), PersonRecord("d@example.org")])
    inviting.withdraw(raters[1])
    round.study.organisers.create(email="a@example.org")

    kept = [row for row in answer_rows(4) if row["task_id"] in ("t1", "t3", "t4")]
    draft_study([row for row in kept if row["system"] != "Brieflark"])
    load({"closed.csv": "task_id,system,answer,canary\nc,Quorvane,A month,A canary"})
    answers = [original.answer for original in Original.objects.filter(task=tasks[3])]
    remove_practice(round, add_practice(round, *answers, "tie", "They are alike."))
    decisions.accept_proposals(round := latest())
    opening.open_study(round)
    desks[0].look()
    desks[0].skip("conflict")
    work(desks[2], prefers_lesser, s0=2, s1=2, s2=2)
    run(round, round.judges.get(name="renamed"))
    corrections.edit_by_hand(
        round, Original.objects.filter(task=tasks[2]).first(), "It is too late."
    )
    correct_all(round)
    correct_task(round, tasks[2], "Is the tax claim in time?", "", "")
    save_rubric(round, tasks[0], RUBRIC, correction=Correction("A slip"))
    for case in ClosedScores(Results(round)).cases.values():
        rule(round, case, 1, "")
    change_settings(round, matching={"languages": "*"})
    record_withdrawal(round, systems["Juristrel"], "They asked", drops_results=True)
    close_study(round)
    exclusions.exclude(round, tasks[0], "Outdated", "")


@pytest.mark.slow
def test_every_page_and_export_of_an_earlier_round_stays_the_same(organiser, account, load, model):
    model(scripted)
    desks = first_round(account, load)
    round = start_round(latest())
    before = everything_of_round_1(organiser)
    assert len(before) > 60 and f"{STUDY}judges/N/" in before and f"{STUDY}files/bundle/" in before
    do_everything(round, load, desks)
    after = everything_of_round_1(organiser)
    assert after.keys() == before.keys()
    for kind, content in before.items():
        assert after[kind] == content, kind


def test_an_earlier_round_refuses_a_form_that_names_it(organiser, account):
    round = open_study(organiser=account)
    rater = Desk(round, "a").rater
    close_study(round)
    start_round(round)
    sent = {"subject": f"rater-{rater.pk}", "reason": "Too quick"}
    reply = organiser.post(f"{STUDY}results/raters/?round=1", sent, follow=True)
    assert "can no longer be corrected" in reply.text and not round.exclusions.exists()


def test_a_dropped_product_is_not_missing_and_has_its_names_when_it_returns(organiser, account):
    round = open_study(organiser=account)
    set_names(round, System.objects.get(name=SYSTEMS[1]), ["Lark"], [])
    close_study(round)
    round = start_round(round)
    remove_system(round, System.objects.get(round=round, name=SYSTEMS[1]))
    draft_study([row for row in answer_rows() if row["system"] != SYSTEMS[1]])
    grid = organiser.get(f"{STUDY}answers/").context["grid"]
    assert grid["missing"] == 0 and SYSTEMS[1] not in grid["systems"]
    draft_study()
    assert System.objects.get(round=round, name=SYSTEMS[1]).aliases == ["Lark"]


def test_a_conflict_holds_in_the_next_round_even_if_it_arrives_late():
    round = open_study(answer_rows(2))
    early, late = (Desk(round, name) for name in "ab")
    early.look()
    early.skip("conflict")
    late.look()
    close_study(round)
    round = start_round(round)
    late.skip("conflict")
    assert [rater.skips.get().task.round for rater in round.raters.all()] == [round, round]


def test_erasing_reaches_every_round():
    round = open_study()
    Desk(round, "a", years=12).rate_all(prefers_greater)
    close_study(round)
    erase_rater(start_round(round).raters.get(), with_comments=False)
    assert list(Rater.objects.values_list("email", "years", "pseudonym")) == [("", None, "R1")] * 2


def test_an_answer_of_an_earlier_round_is_shown_as_part_of_that_round(organiser, account):
    first = open_study(organiser=account)
    close_study(first)
    start_round(first)
    answer = Original.objects.filter(round=first).first()
    page = organiser.get(reverse("answer", args=["trial", answer.pk]))
    assert page.context["round"] == first and 'name="text"' not in page.text


def test_a_round_of_imported_votes_is_put_on_record_before_the_next_starts(load):
    first = load({"v.csv": "task_id,system_a,system_b,outcome\n1,P,Q,a\n2,P,Q,b\n"})
    start_round(first)
    assert snapshots_of(first).count() == 1


def test_erasing_reaches_an_author_in_a_round_before_they_were_invited(account):
    first = open_study(organiser=account)
    Original.objects.filter(round=first).update(author="anna@example.org")
    close_study(first)
    second = start_round(first)
    anna = second.raters.create(email="anna@example.org", pseudonym="R99")
    erase_rater(anna, with_comments=False)
    assert set(Original.objects.filter(round=first).values_list("author", flat=True)) == {"R99"}
