"""What collectors send takes the same way into a study as any upload."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from comparisons.collecting.prompts import task_versions
from comparisons.collecting.work import has_work_left, is_being_rated, outdated_in, sent_in
from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import REPLACE, Batch, Choices
from comparisons.engine.records import AnswerRecord, TaskRecord
from comparisons.engine.stats.tables import when
from comparisons.importing.storing import import_batch
from comparisons.models import Round, latest_round
from comparisons.studies.changes import note_change
from comparisons.studies.features import Progress
from comparisons.studies.jobs import latest_job, start_job
from comparisons.studies.log import A_COLLECTOR, Action, add_entry
from comparisons.vault.models import Job
from comparisons.vault.trials import CollectedAnswer, Collector


def waiting_in(round: Round) -> QuerySet[CollectedAnswer]:
    return sent_in(round).filter(times_imported__lt=F("times_sent"))


def job(job: Job, _progress: Progress) -> None:
    round = latest_round(job.study)
    if not import_collected(round):
        return
    note_change(round)
    if not any(map(has_work_left, Collector.objects.filter(round=round))):
        start_job(job.study, Job.Kind.BLINDNESS_CHECK)


def import_collected(round: Round) -> int:
    """One at a time, so that one that is refused holds up no other. Returns how many it tried."""
    rows = list(waiting_in(round).select_related("collector__system", "task").order_by("sent_at"))
    for row in rows:
        problem = ""
        try:
            _import(row, round)
        except Refusal as refusal:
            problem = " ".join(refusal.reasons)
        unchanged = CollectedAnswer.objects.filter(pk=row.pk, times_sent=row.times_sent)
        unchanged.update(times_imported=row.times_sent, problem=problem)
    return len(rows)


def _import(row: CollectedAnswer, round: Round) -> None:
    """It replaces their own earlier answer, but not the organiser's edits or anyone else's."""
    collector = row.collector
    if is_being_rated(collector, row.task_id, row.run):
        raise Refusal(_("Lawyers already have this answer, so it can no longer be changed."))
    stored = collector.system.originals.filter(task=row.task, run=row.run, condition="")
    own = stored.filter(source__by=A_COLLECTOR, author=collector.email)
    is_replacing = row.may_replace or own.exists()
    batch = _batch(row)
    if is_replacing:
        batch.choices = Choices(changed=REPLACE, drop_edits=row.may_replace)
    import_batch(round.study.slug, batch, by=A_COLLECTOR, into=round.study)
    if is_replacing:  # an import takes the same text with another status or time for a repeat
        unrated = stored.filter(is_paired=False)
        unrated.update(status=row.status, seconds=row.seconds, answered_at=when(row.sent_at) or "")


def held_up(round: Round) -> QuerySet[CollectedAnswer]:
    """Those that were refused, and those that a job which broke down has left behind."""
    job = latest_job(round.study, Job.Kind.COLLECTED)
    refused = sent_in(round).exclude(problem="")
    return refused if job and job.is_unfinished else refused | waiting_in(round)


@transaction.atomic
def import_anyway(round: Round, rows: QuerySet[CollectedAnswer]) -> None:
    rows.exclude(problem="").update(may_replace=True, times_imported=0, problem="")
    start_job(round.study, Job.Kind.COLLECTED)


def discard(rows: QuerySet[CollectedAnswer]) -> None:
    """Its text stays as the collector's draft."""
    rows.update(status="", problem="", times_imported=F("times_sent"))


@transaction.atomic
def accept_outdated(round: Round, by: str = "") -> None:
    versions = task_versions(round)
    for row in outdated_in(round).select_related("collector__system", "task"):
        sent_in(round).filter(pk=row.pk).update(task_version=versions[row.task_id])
        about = f"{row.collector.system.name} × {row.task.key}"
        add_entry(round.study, by, Action.OUTDATED_KEPT, about)


def _batch(row: CollectedAnswer) -> Batch:
    system = row.collector.system.name
    task = TaskRecord(system, row.task.key, "")
    answer = AnswerRecord(
        task,
        system,
        row.text,
        run=row.run,
        seconds=row.seconds,
        answered_at=when(row.sent_at) or "",
        author=row.collector.email,  # so they are never given it to rate
        status=row.status,
    )
    return Batch(tasks=[task], answers=[answer], files=[f"{system} × {row.task.key}"])
