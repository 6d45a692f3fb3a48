"""A second round, and drift."""

import pytest

from comparisons.engine.errors import Refusal
from comparisons.engine.figures.bundle.files import unzipped
from comparisons.engine.figures.bundle.verifying import faults_in
from comparisons.gradings.rubrics import save_rubric
from comparisons.models import Study
from comparisons.publishing.protocol import record_withdrawal
from comparisons.repeating.drift import StudyDrift
from comparisons.repeating.next_round import start_round
from comparisons.results.exclusions import exclude
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.review import corrections, decisions
from comparisons.review.systems import add_system, remove_system
from comparisons.running import opening
from comparisons.running.closing import close_study
from comparisons.studies.archiving import delete_study, purge_deleted
from comparisons.studies.votes import participants
from comparisons.study_settings.changing import change_settings
from comparisons.tasks.editing import change_task, set_scoring
from comparisons.vault.models import System
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.files import as_jsonl
from tests.support.grading import RUBRIC, Grader, graded_study
from tests.support.judges import decided_study, greater, run
from tests.support.published import bundle_table, current_bundle, work
from tests.support.site import prefers_greater, read_csv
from tests.support.studies import Desk, draft_study, latest, open_study, table

pytestmark = pytest.mark.django_db


def export(kind):
    return table(all_exports()[kind].rows(Results(latest())))


def repeated(rows, prepare=None):
    close_study(latest())
    start_round(latest())
    if prepare:
        prepare(latest())
    decisions.accept_proposals(draft_study(rows))
    opening.open_study(latest())
    return latest()


def improved(tasks):
    return [
        row | {"answer": row["answer"].replace("is 1 years", "is 7 years")}
        for row in answer_rows(tasks)
    ]


def test_lawyers_keep_their_desks_and_drift_pairs_stay_out_of_the_ranking(account, organiser):
    round = open_study(answer_rows(7), account, independent_seats=1)
    desk = Desk(round, "a", quota=28)
    assert desk.rate_all(prefers_greater) == 21
    first = organiser.get("/studies/trial/results/votes.csv").getvalue()

    round = repeated(improved(7))
    assert round.independent_seats == 1
    assert desk.rate_all(prefers_greater) == 21 + 7  # an unchanged answer is a tie at no cost
    assert {row["system"]: row["comparisons"] for row in export("rankings")} == dict.fromkeys(
        SYSTEMS, 14
    )
    assert {row["round"] for row in export("votes")} == {"2"} and len(export("votes")) == 21
    changes = {row["system"]: (row["change"], row["real"]) for row in export("drift")}
    assert changes == {"Quorvane": (0.5, "yes"), "Brieflark": (0, "no"), "Juristrel": (0, "no")}
    assert organiser.get("/studies/trial/results/votes.csv?round=1").getvalue() == first

    close_study(round)
    assert faults_in(unzipped(current_bundle(latest()))) == []
    assert [row["real"] for row in bundle_table("results/drift")] == ["no", "no", "yes"]
    assert "Better than in the last round" in organiser.get("/studies/trial/files/report/").text


def test_a_reworded_task_leaves_the_core():
    open_study(answer_rows(3))

    def reword(round):
        change_task(round, round.tasks.get(key="t2"), "Is it too late?", "", "")

    rows = [r | {"question": "Is it too late?"} if r["task_id"] == "t2" else r for r in improved(3)]
    round = repeated(rows, reword)
    assert StudyDrift(Results(round)).core == {"t1", "t3"}
    assert round.comparisons.filter(is_drift=True).count() == 2 * 3


def test_scores_drift_on_the_same_rubrics_and_a_changed_one_is_a_break(account, organiser):
    rows = answer_rows(4, SYSTEMS[:1])
    round = graded_study(rows, account)
    desks = [Grader(round, name) for name in "ab"]
    for desk in desks:
        work(desk, None, cite=0)
    round = repeated(
        rows, lambda round: save_rubric(round, round.tasks.get(key="t1"), RUBRIC[:2], "New law")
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
    round = open_study(answer_rows(3), account, independent_seats=1)
    Desk(round, "a").rate_all(lambda left, right: "both_bad" if "claim 2" in left else "left")
    with pytest.raises(Refusal, match="Close this round"):
        start_round(round)
    close_study(round)
    url = "/studies/trial/rounds/new/"
    assert [task.key for task in organiser.get(url).context["failed_by_all"]] == ["t2"]
    organiser.post(url)
    organiser.post(url)
    assert round.study.rounds.count() == 2
    assert "every product failed: 1" in organiser.get("/studies/trial/tasks/").text


def test_a_vote_from_a_page_of_the_last_round_is_kept_and_changes_nothing():
    desk = Desk(open_study(), "a")
    desk.look()
    round = repeated(improved(2))
    first = round.study.rounds.get(number=1)
    desk.vote("left")
    assert list(desk.rater.votes.values_list("kind", "comparison__round")) == [("late", first.pk)]


def test_the_word_round_appears_only_when_there_is_a_second(account, organiser):
    open_study(organiser=account)
    assert "Round" not in organiser.get("/studies/trial/results/").text
    repeated(improved(2))
    assert "Round 1" in organiser.get("/studies/trial/results/").text


def test_an_old_answer_is_as_blind_as_the_new_and_its_own_round_keeps_its_text(account, organiser):
    rows = [row | {"answer": f"{row['answer']} Ask Zorblax."} for row in answer_rows()]
    open_study(rows, account)
    round = repeated(rows, lambda round: corrections.add_rule(round, "phrase", "Ask Zorblax."))
    drifts = round.comparisons.filter(is_drift=True)
    assert {vote.kind for pair in drifts for vote in pair.votes.all()} == {"automatic"}
    assert not [pair for pair in drifts if "Zorblax" in pair.first.html + pair.second.html]
    old = round.study.rounds.get(number=1).comparisons.first()
    assert "Zorblax" in organiser.get(f"/studies/trial/results/pairs/{old.pk}/").text
    file = organiser.get("/studies/trial/results/answers.csv?round=1").getvalue().decode()
    assert all("Zorblax" in row["blind_text"] for row in read_csv(file))


def test_an_earlier_round_in_the_address_does_not_open_a_seal(account, organiser):
    graded_study(answer_rows(), account, method="both")
    round = repeated(improved(2), lambda s: change_settings(s, is_sealed=True))
    for page in (f"pairs/{round.comparisons.first().pk}", f"gradings/{round.gradings.first().pk}"):
        text = organiser.get(f"/studies/trial/results/{page}/?round=1").text
        assert "The results are sealed" in text and "The period is" not in text


def test_a_study_with_drift_pairs_can_be_deleted():
    open_study()
    delete_study(repeated(improved(2)).study)
    assert purge_deleted() and not Study.objects.exists()


def test_a_later_rounds_changes_leave_an_earlier_ones_scores_alone(load, account, organiser):
    rows = [
        {
            "task_id": f"t{n}",
            "question": f"Is {n} even?",
            "gold": "yes",
            "system": s,
            "answer": "yes",
        }
        for n in range(3)
        for s in SYSTEMS
    ]
    (round := load({"a.jsonl": as_jsonl(rows)})).study.organisers.add(account)
    opening.open_study(round)
    system = System.objects.get(name="Juristrel")
    record_withdrawal(latest(), system, "They asked", drops_results=True)
    close_study(latest())
    url = "/studies/trial/results/closed_scores.csv?round=1"
    before = organiser.get(url).getvalue()

    round = start_round(latest())
    set_scoring(round, round.tasks.get(key="t1"), gold="no")
    exclude(round, round.tasks.get(key="t2"), "Unclear", "")
    add_system(round, "Veridax")
    remove_system(round, System.objects.get(round=round, name="Brieflark"))
    assert sorted(s.name for s in participants(round)) == ["Quorvane", "Veridax"]
    assert organiser.get(url).getvalue() == before and b"Brieflark" in before
    opening.open_study(load({"b.jsonl": as_jsonl([row | {"gold": ""} for row in rows[::3]])}))
    assert {row["system"] for row in bundle_table("earlier_scores")} == {"Quorvane"}


def test_a_later_judge_leaves_an_earlier_rounds_verdicts_alone(model, account, organiser):
    model(greater)
    round, (judge,) = decided_study("sample", percent=10, rows=answer_rows(3))
    round.study.organisers.add(account)
    run(round, judge)
    url = "/studies/trial/results/judge_rankings.csv?round=1"
    before = organiser.get(url).getvalue()
    round = repeated(improved(3))
    round.judges.get().versions.create(number=2, model="another")
    exclude(round, round.tasks.first(), "Unclear", "")
    assert organiser.get(url).getvalue() == before and b"Juristrel" in before
    assert StudyDrift(Results(latest())).breaks == {"judges": True}
