"""A lawyer's report, its three cures, and why pairs are stuck."""

import pytest

from comparisons.models import Grade, Seat, Vote
from comparisons.pairing.practice import add_practice
from comparisons.people import inviting
from comparisons.progress.counts import progress_of
from comparisons.progress.wording import stuck_lines
from comparisons.publishing.protocol import amendments_of
from comparisons.repeating.next_round import start_round
from comparisons.results import exclusions
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.running import opening
from comparisons.running.closing import close_study
from comparisons.running.reported_tasks import correct_task
from comparisons.studies import log
from comparisons.studies.frame import next_step
from comparisons.study_settings.changing import change_settings
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.forms import asked, form_at
from tests.support.grading import Grader, graded_study
from tests.support.site import always_tie, prefers_greater, prefers_lesser
from tests.support.studies import Desk, do_jobs, draft_study, latest, open_study, stuck, table

pytestmark = pytest.mark.django_db

PAGE = "/studies/trial/"


def reported(account):
    """One task of three pairs. A has rated them all; B rated one, and then reported the task."""
    round = open_study(answer_rows(1), account)
    a = Desk(round, "a")
    b = Desk(round, "b")
    a.rate_all(always_tie)
    b.look()
    b.vote("tie")
    b.look()
    b.skip("problem", comment="Which claim?")
    return round, a, b, f"{PAGE}rating/reports/{round.tasks.get().pk}/"


def test_a_corrected_task_is_rated_again_by_everyone(organiser, account):
    round, a, b, url = reported(account)
    page = organiser.get(url).text
    for words in ("Which claim?", "stop counting: 4.", "The products answered the old wording"):
        assert words in page
    form = form_at(organiser, url, "Correct it")
    assert "You have not changed the task" in form.send(organiser).text
    refused = form.send(organiser, text="Is Quorvane right?").text
    assert "This names “Quorvane”" in refused and "Is Quorvane right?</textarea>" in refused
    assert not Vote.objects.filter(kind="void").exists()

    assert form.send(organiser, text="Is the rent claim in time?").status_code == 302
    do_jobs()
    assert [vote.kind for vote in Vote.objects.all()] == ["void"] * 4
    b.look()
    assert "Is the rent claim in time?" in b.page
    assert (a.rate_all(always_tie), b.rate_all(always_tie)) == (3, 3)
    assert log.entries(round.study).get(action="task_corrected").detail == "t1 ×4"
    assert amendments_of(round).count() == 1
    pair = organiser.get(f"{PAGE}results/pairs/{Vote.objects.first().comparison_id}/").text
    assert "Is claim 1 in time?" in pair and "answered its earlier wording" in pair


def test_a_correction_asks_again_if_a_vote_has_come_in(organiser, account):
    round, _a, _b, url = reported(account)
    form = form_at(organiser, url, "Correct it")
    Desk(round, "c").rate_all(always_tie)
    reply = form.send(organiser, facts="It is for rent.")
    assert "stop counting: 6." in reply.text and round.tasks.get().facts == ""
    asked(reply).send(organiser)
    assert round.tasks.get().facts == "It is for rent."


def test_a_corrected_reference_is_graded_against_afresh():
    round = graded_study()
    grader = Grader(round, "a")
    grader.grade()
    task = round.tasks.get()
    correct_task(round, task, task.wording, "", "Six years.")
    assert Grade.objects.get().kind == "void"
    assert round.gradings.get().rubric.reference == "Six years."
    assert grader.grade() == ["time", "cite", "made"]


def test_a_later_rounds_correction_leaves_the_earlier_text(organiser, account):
    round = open_study(answer_rows(1), account)
    Desk(round, "a").rate_all(always_tie)
    pair = f"{PAGE}results/pairs/{Vote.objects.first().comparison_id}/"
    close_study(round)
    start_round(round)
    opening.open_study(round := draft_study(answer_rows(1)))
    correct_task(round, round.tasks.get(), "Is the rent claim in time?", "It is for rent.", "")
    assert Vote.objects.filter(comparison__round__number=1, kind="independent").count() == 3
    close_study(round)
    round = start_round(round)
    assert round.tasks.get().question == "Is the rent claim in time?"  # for the products, next time
    for url in (pair, f"{PAGE}results/pairs/?round=1"):
        page = organiser.get(url).text
        assert "Is claim 1 in time?" in page and "rent claim" not in page
    for number, facts in ((1, ""), (2, "It is for rent.")):
        round = round.study.rounds.get(number=number)
        row = table(all_exports()["answers"].rows(Results(round)))[0]
        assert (row["question"], row["facts"]) == ("Is claim 1 in time?", facts)


def test_a_report_is_named_as_the_cause_and_dismissing_it_is_the_cure(organiser, account):
    round, _a, b, url = reported(account)
    assert stuck(round) == {("reported", False): 2}
    assert f'href="{url}"' in organiser.get(f"{PAGE}people/").text
    form_at(organiser, url, "Dismiss").send(organiser)
    assert (stuck(round), b.rate_all(always_tie)) == ({}, 2)
    assert log.entries(round.study).filter(action="dismissed").exists()


def test_an_excluded_tasks_pairs_are_neither_stuck_nor_waiting(organiser, account):
    round, _a, _b, url = reported(account)
    form_at(organiser, url, "Exclude").send(organiser, reason="Unclear")
    progress = progress_of(round)
    assert (stuck(round), progress.unfinished, progress.comparisons) == ({}, 0, 0)
    assert not Seat.objects.filter(state__in=["open", "held"]).exists()
    assert "Which claim?" not in organiser.get(f"{PAGE}rating/").text


def test_an_excluded_tasks_practice_pair_leaves_the_lawyers_desk():
    round = draft_study(answer_rows(2, SYSTEMS[:2]))
    task = round.tasks.get(key="t1")
    add_practice(round, *task.answers.all(), "tie", "They are alike.")
    opening.open_study(round)
    desk = Desk(round, "a")
    assert "claim 1" in desk.look()[0]
    exclusions.exclude(round, task, "Unclear", "")
    assert "claim 2" in desk.look()[0]


def test_a_task_that_nobody_reported_says_so(organiser, account):
    task = open_study(organiser=account).tasks.first()
    page = organiser.get(f"{PAGE}rating/reports/{task.pk}/").text
    assert "No lawyer has reported this task" in page and "Dismiss" not in page


@pytest.mark.parametrize(
    ("hinder", "cause", "cure"),
    [
        (lambda c: c.round.raters.update(quota=0), "quota", "Raise the lawyers' limits"),
        (inviting.withdraw, "no_access", "Give access back, or invite a lawyer"),
        (lambda c: exclusions.exclude(c.round, c, "Slow", ""), "excluded", "Invite another lawyer"),
        (
            lambda c: change_settings(c.round, arbiters_only=True),
            "no_arbiter",
            "Invite an arbiter",
        ),
        (
            lambda c: c.skips.create(task=c.round.tasks.get(), why="field"),
            "recused",
            "Invite another lawyer",
        ),
        (
            lambda c: c.skips.create(task=c.round.tasks.get(), why="problem"),
            "reported",
            "Read the lawyers' reports",
        ),
    ],
)
def test_with_three_lawyers_in_the_cure_is_never_a_third(hinder, cause, cure):
    round = open_study(answer_rows(1, SYSTEMS[:2]))
    Desk(round, "a").rate_all(prefers_greater)
    Desk(round, "b").rate_all(prefers_lesser)
    assert next_step(round).label == "Invite a third lawyer"
    hinder(Desk(round, "c").rater)
    round = latest()
    assert stuck(round) == {(cause, True): 1}
    assert next_step(round).label == stuck_lines(round)[0].cure.label == cure
