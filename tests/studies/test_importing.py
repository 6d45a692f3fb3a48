import pytest
from django_tasks_db.models import DBTaskResult

from comparisons.errors import Refusal
from comparisons.models import Answer, Study, Task
from comparisons.studies import jobs, rounds
from comparisons.vault.models import Flag, Job, Original, System
from tests.support.studies import answer_rows, draft_study, open_study

pytestmark = pytest.mark.django_db


def row(task_id="t1", question="In time?", system="Quorvane", answer="Yes.", **more):
    return {"task_id": task_id, "question": question, "system": system, "answer": answer, **more}


def test_the_original_and_its_edits_are_in_the_vault():
    given = "I'm Quorvane. The period is six years【1:0†source】."
    draft_study([row(answer=given)])
    original = Original.objects.get()
    assert (original.text, original.answer.text) == (given, "The period is six years [source].")
    assert {edit["rule"] for edit in original.edits} == {"self_reference", "marker"}


def test_the_same_batch_twice_adds_nothing_even_once_open():
    open_study()
    draft_study()
    assert (Answer.objects.count(), Task.objects.count(), System.objects.count()) == (6, 2, 3)


def test_batches_join_by_id_or_by_question():
    draft_study([row(task_id="")])
    draft_study(
        [
            row(task_id="7", system="Brieflark"),
            row(task_id="", question=" In  time? ", system="quorvane"),
        ]
    )
    draft_study([row("t2", "Owed?"), row("t2", "", "Brieflark")])
    assert [task.answers.count() for task in Task.objects.order_by("pk")] == [2, 2]
    assert System.objects.count() == 2


def test_a_new_systems_name_is_removed_from_earlier_answers():
    draft_study([row(answer="I am Brieflark, an AI assistant. Yes. Prepared by BriefLark Pro.")])
    draft_study([row(system="BriefLark", answer="No.")])
    assert sorted(Answer.objects.values_list("text", flat=True)) == ["No.", "Yes."]


def test_an_empty_answer_is_a_missing_one():
    draft_study([row(), row(system="Brieflark", answer="")])
    assert (System.objects.count(), Answer.objects.count()) == (2, 1)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (row(answer="No."), "already has a different answer"),
        (row(question="Owed?", system="Brieflark"), "already has a different question"),
        (row("t9", ""), "has no question"),
    ],
)
def test_a_conflict_stores_nothing_of_its_batch(bad, cause):
    with pytest.raises(Refusal, match=cause):
        draft_study([row(), bad])
    assert not Study.objects.exists()
    draft_study([row()])
    with pytest.raises(Refusal, match=cause):
        draft_study([row("t2", "Another?"), bad])
    assert (Task.objects.count(), Answer.objects.count()) == (1, 1)


def test_a_failure_while_storing_leaves_nothing(monkeypatch):
    def fail(*arguments, **options):
        raise OSError("disk full")

    monkeypatch.setattr(Flag.objects, "bulk_create", fail)
    with pytest.raises(OSError, match="disk full"):
        draft_study()
    assert not (Study.objects.exists() or Answer.objects.exists())


def test_new_answers_are_refused_once_the_study_is_closed():
    rounds.close_study(open_study())
    with pytest.raises(Refusal, match="is closed"):
        draft_study(answer_rows(3))


def test_a_job_cut_short_is_queued_again_and_finishes():
    job = jobs.start_job(draft_study(), Job.Kind.BLIND)
    Job.objects.update(state="running")
    DBTaskResult.objects.update(status="RUNNING")
    jobs.requeue_interrupted()
    DBTaskResult.objects.ready().get().task.call(job.pk)
    assert Job.objects.get().state == "done"


def test_a_job_that_keeps_killing_the_worker_is_given_up():
    job = jobs.start_job(draft_study(), Job.Kind.BLIND)
    Job.objects.update(state="running", attempts=jobs.MAX_ATTEMPTS)
    jobs.run_job.call(job.pk)
    assert Job.objects.get().state == "failed"


def test_overlapping_imports_may_spell_a_new_system_differently():
    def import_meanwhile(done, total):
        draft_study([row("t2", "Owed?", "quorvane")])

    draft_study([row()], progress=import_meanwhile)
    assert (System.objects.count(), Answer.objects.count()) == (1, 2)
