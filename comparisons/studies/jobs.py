"""Long work, run by the worker. Every job is safe to run again after being cut short."""

import logging
import shutil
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
from comparisons.intake.answers import read_answers
from comparisons.models import Study
from comparisons.studies.audit import audit_study
from comparisons.studies.blinding import Progress, blind_stale, stale_originals
from comparisons.studies.import_plan import plan_import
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
    if job.upload:
        shutil.rmtree(job.upload.folder, ignore_errors=True)


def _work(job: Job, progress: Progress) -> Any:
    if job.kind == Job.Kind.AUDIT:
        return audit_study(job.study, progress)
    if job.kind == Job.Kind.MAIL:
        send_letters(job.study, progress)
        return {}
    if job.upload is None:
        blind_stale(job.study, progress, void_votes=job.kind == Job.Kind.RATE_AGAIN)
        return {}
    batch = read_answers(job.upload.files, job.upload.system)
    if job.kind == Job.Kind.PREVIEW:
        return plan_import(job.study, batch).summary()
    added = import_batch(job.study.slug, batch, progress)["new"]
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
