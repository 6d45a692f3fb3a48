"""A second round, and drift."""

import pytest

from comparisons.errors import Refusal
from comparisons.figures.bundle.files import unzipped
from comparisons.figures.bundle.verifying import faults_in
from comparisons.studies import exports, review, rounds
from comparisons.studies.grading.rubrics import save_rubric
from comparisons.studies.record.snapshots import current_bundle
from comparisons.studies.repeating.drift import StudyDrift
from comparisons.studies.repeating.starting import start_round
from comparisons.studies.results import Results
from comparisons.studies.sample import IMPROVED, make_sample
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.grading import RUBRIC, Grader, graded_study
from tests.support.published import afresh, bundle_table, work
from tests.support.site import prefers_greater
from tests.support.studies import Desk, draft_study, open_study, table

pytestmark = pytest.mark.django_db


def export(kind):
    return table(exports.TABLES[kind](Results(afresh())))


def repeated(rows, prepare=None):
    rounds.close_study(afresh())
    start_round(afresh())
    if prepare:
        prepare(afresh())
    review.accept_proposals(draft_study(rows))
    rounds.open_study(afresh())
    return afresh()


def improved(tasks):
    return [
        row | {"answer": row["answer"].replace("is 1 years", "is 7 years")}
        for row in answer_rows(tasks)
    ]


def test_the_demo_finds_the_planted_change_and_no_other(account, organiser):
    study = make_sample()
    study.organisers.add(account)
    (means,) = StudyDrift(Results(study)).figures.values()
    assert len(means) > 3 and all(mean.low is not None for mean in means.values())
    assert [system for system, mean in means.items() if mean.is_real] == [IMPROVED]
    page = organiser.get("/studies/demo/results/drift/").text
    assert f"Better than in the last round: {IMPROVED}. No change is shown for" in page
    assert faults_in(unzipped(current_bundle(study))) == []


def test_lawyers_keep_their_desks_and_drift_pairs_stay_out_of_the_ranking(account, organiser):
    study = open_study(answer_rows(7), account, independent_seats=1)
    desk = Desk(study, "a", quota=28)
    assert desk.rate_all(prefers_greater) == 21
    first = organiser.get("/studies/trial/results/votes.csv").getvalue()

    study = repeated(improved(7))
    assert study.current_round.independent_seats == 1
    assert desk.rate_all(prefers_greater) == 21 + 7  # an unchanged answer is a tie at no cost
    assert {row["system"]: row["comparisons"] for row in export("rankings")} == dict.fromkeys(
        SYSTEMS, 14
    )
    assert {row["round"] for row in export("votes")} == {"2"} and len(export("votes")) == 21
    changes = {row["system"]: (row["change"], row["real"]) for row in export("drift")}
    assert changes == {"Quorvane": (0.5, "yes"), "Brieflark": (0, "no"), "Juristrel": (0, "no")}
    assert organiser.get("/studies/trial/results/votes.csv?round=1").getvalue() == first

    rounds.close_study(study)
    assert faults_in(unzipped(current_bundle(afresh()))) == []
    assert [row["real"] for row in bundle_table("results/drift")] == ["no", "no", "yes"]
    assert "Better than in the last round" in organiser.get("/studies/trial/files/report/").text


def test_a_reworded_task_leaves_the_core():
    open_study(answer_rows(3))

    def reword(study):
        review.change_task(study, study.tasks.get(key="t2"), "Is it too late?", "", "")

    study = repeated(improved(3), reword)
    assert StudyDrift(Results(study)).core == {"t1", "t3"}
    assert study.current_round.comparisons.filter(is_drift=True).count() == 2 * 3


def test_scores_drift_on_the_same_rubrics_and_a_changed_one_is_a_break(account, organiser):
    rows = answer_rows(4, SYSTEMS[:1])
    study = graded_study(rows, account)
    desks = [Grader(study, name) for name in "ab"]
    for desk in desks:
        work(desk, None, cite=0)
    study = repeated(
        rows, lambda study: save_rubric(study, study.tasks.get(key="t1"), RUBRIC[:2], "New law")
    )
    for desk in desks:
        work(desk, None)
    drift = {row["measure"]: row for row in export("drift")}
    assert (drift["criteria_passed"]["change"], drift["criteria_passed"]["tasks"]) == (
        pytest.approx(1 / 3),
        3,
    )
    page = organiser.get("/studies/trial/results/drift/").text
    assert "A break" in page and "whose scores are not compared: 1." in page


def test_tasks_that_every_system_failed_are_listed_for_the_next_round(account, organiser):
    study = open_study(answer_rows(3), account, independent_seats=1)
    Desk(study, "a").rate_all(lambda left, right: "both_bad" if "claim 2" in left else "left")
    with pytest.raises(Refusal, match="Close this round"):
        start_round(study)
    rounds.close_study(study)
    url = "/studies/trial/rounds/new/"
    assert [task.key for task in organiser.get(url).context["failed_by_all"]] == ["t2"]
    organiser.post(url), organiser.post(url)
    assert study.rounds.count() == 2
    assert "every system failed: 1" in organiser.get("/studies/trial/tasks/").text


def test_a_vote_from_a_page_of_the_last_round_is_kept_and_changes_nothing():
    desk = Desk(open_study(), "a")
    desk.look()
    study = repeated(improved(2))
    first = study.rounds.get(number=1)
    desk.vote("left")
    assert list(desk.rater.votes.values_list("kind", "comparison__round")) == [("late", first.pk)]


def test_the_word_round_appears_only_when_there_is_a_second(account, organiser):
    open_study(organiser=account)
    assert "Round" not in organiser.get("/studies/trial/results/").text
    repeated(improved(2))
    assert "Round 1" in organiser.get("/studies/trial/results/").text
