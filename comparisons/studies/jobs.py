"""Long work, run by the worker. Every job is safe to run again after being cut short."""

import logging
import time
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _
from django_tasks import TaskResultStatus, task
from django_tasks_db.models import DBTaskResult

from annotators.letters import send_letters
from comparisons.errors import Refusal
from comparisons.intake.batch import Choices
from comparisons.intake.reading import read_batch
from comparisons.models import Study
from comparisons.studies.audit import audit_study
from comparisons.studies.blinding import Progress, blind_stale, no_progress, stale_originals
from comparisons.studies.import_plan import Undecided, known_to, plan_import
from comparisons.studies.import_summary import summarise
from comparisons.studies.importing import import_batch
from comparisons.vault.models import Job, Upload

MAX_ATTEMPTS = 5
REPORT_EVERY_SECONDS = 0.3

logger = logging.getLogger(__name__)


@transaction.atomic
def start_job(study: Study, kind: Job.Kind, upload: Upload | None = None) -> Job:
    language = translation.get_language() or "en"
    job = Job.objects.create(study=study, kind=kind, upload=upload, language=language)
    run_job.enqueue(job.pk)
    return job


def start_blinding(study: Study) -> None:
    if stale_originals(study).exists():
        start_job(study, Job.Kind.BLIND)


def latest_job(study: Study, *kinds: Job.Kind) -> Job | None:
    return Job.objects.filter(study=study, kind__in=kinds).order_by("pk").last()


def requeue_interrupted() -> None:
    """A killed worker leaves its task marked as running, and nothing else would pick it up."""
    DBTaskResult.objects.running().update(status=TaskResultStatus.READY)


@task()
def run_job(job_id: int) -> None:
    row = Job.objects.filter(pk=job_id, state__in=[Job.State.WAITING, Job.State.RUNNING])
    if not row.update(state=Job.State.RUNNING, attempts=F("attempts") + 1):
        return
    job = Job.objects.get(pk=job_id)
    with translation.override(job.language):
        try:
            if job.attempts > MAX_ATTEMPTS:  # or it would hold up every other study for ever
                raise Refusal(_("The server stopped each time it tried this. Try smaller files."))
            row.update(result=_work(job, _reporter(job)), state=Job.State.DONE)
            return
        except Refusal as refusal:
            problems = refusal.reasons
        except Exception:
            logger.exception("Job %d failed", job_id)
            problems = [_("Something went wrong on the server. Please tell the administrator.")]
    row.update(state=Job.State.FAILED, problems=problems)


def _work(job: Job, progress: Progress) -> Any:
    if job.kind == Job.Kind.AUDIT:
        return audit_study(job.study, progress)
    if job.kind == Job.Kind.MAIL:
        send_letters(job.study, progress)
        return {}
    if job.upload is None:
        blind_stale(job.study, progress, void_votes=job.kind == Job.Kind.RATE_AGAIN)
        return {}
    is_preview = job.kind == Job.Kind.PREVIEW
    reading = progress if is_preview else no_progress
    batch = read_batch(
        job.upload.files, Choices(**job.upload.choices), known_to(job.study), reading
    )
    if is_preview:
        return summarise(plan_import(job.study, batch))
    try:
        added = import_batch(job.study.slug, batch, progress, job.upload.by)["new"]
    except Undecided:  # a pasted answer has had no preview, and its question is asked in one
        start_job(job.study, Job.Kind.PREVIEW, job.upload)
        raise
    start_job(job.study, Job.Kind.AUDIT)
    return {"new": added}


def _reporter(job: Job) -> Progress:
    last = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last
        if done == total or time.monotonic() - last > REPORT_EVERY_SECONDS:
            Job.objects.filter(pk=job.pk).update(done=done, total=total)
            last = time.monotonic()

    return report
