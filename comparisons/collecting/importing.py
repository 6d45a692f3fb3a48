"""What collectors send takes the same way into a study as any upload."""

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import Batch
from comparisons.engine.records import AnswerRecord, TaskRecord
from comparisons.engine.stats.tables import when
from comparisons.importing.storing import import_batch
from comparisons.models import Round, latest_round
from comparisons.studies.changes import note_change
from comparisons.studies.features import Progress
from comparisons.studies.jobs import start_job
from comparisons.studies.log import A_COLLECTOR
from comparisons.vault.models import Job, Original
from comparisons.vault.trials import CollectedAnswer


def sent_in(round: Round) -> QuerySet[CollectedAnswer]:
    return CollectedAnswer.objects.filter(collector__round=round).exclude(status="")


def waiting_in(round: Round) -> QuerySet[CollectedAnswer]:
    return sent_in(round).filter(times_imported__lt=F("times_sent"))


def job(job: Job, _progress: Progress) -> None:
    round = latest_round(job.study)
    if not import_collected(round):
        return
    note_change(round)
    queued = Job.objects.filter(study=job.study, state=Job.State.WAITING)
    if not queued.filter(kind=Job.Kind.BLINDNESS_CHECK).exists():
        start_job(job.study, Job.Kind.BLINDNESS_CHECK)


def import_collected(round: Round) -> int:
    """One at a time, so that one that is refused holds up no other. Returns how many it tried."""
    rows = list(waiting_in(round).select_related("collector__system", "task").order_by("sent_at"))
    for row in rows:
        problem = ""
        try:
            _make_way_for(row, round)
            import_batch(round.study.slug, _batch(row), by=A_COLLECTOR, into=round.study)
        except Refusal as refusal:
            problem = " ".join(refusal.reasons)
        unchanged = CollectedAnswer.objects.filter(pk=row.pk, times_sent=row.times_sent)
        unchanged.update(times_imported=row.times_sent, problem=problem)
    return len(rows)


@transaction.atomic
def _make_way_for(row: CollectedAnswer, round: Round) -> None:
    """Their own earlier answer goes. An import would take a new status or time for a repeat."""
    round.lock()
    collector = row.collector
    earlier = collector.system.originals.filter(
        task=row.task, run=row.run, condition="", source__by=A_COLLECTOR, author=collector.email
    )
    if round.is_final or not (original := earlier.first()):
        return
    is_paired = Q(first=original.pk) | Q(second=original.pk)
    is_rated = original.is_paired and original.status in Original.RATED
    if is_rated or round.comparisons.filter(is_paired).exists():
        raise Refusal(_("Lawyers already have this answer, so it can no longer be changed."))
    round.answers.filter(pk=original.pk).delete()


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
