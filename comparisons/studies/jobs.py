"""Long work, run by the worker. Every job is safe to run again after being cut short."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from comparisons.database.outages import Outage, despite_outages, outage_of
from comparisons.engine.errors import Refusal
from comparisons.models import Study
from comparisons.studies.features import Progress, features
from comparisons.vault.models import Job, Upload

MAX_ATTEMPTS = 25
REPORT_EVERY_SECONDS = 0.3

logger = logging.getLogger(__name__)


class StillWorking(Exception):
    """A page cannot be shown until this job is done."""

    def __init__(self, job: Job) -> None:
        self.job = job


def start_job(study: Study, kind: Job.Kind, upload: Upload | None = None, **details: Any) -> Job:
    language = translation.get_language() or "en"
    return Job.objects.create(study=study, kind=kind, upload=upload, language=language, **details)


def latest_job(study: Study, *kinds: Job.Kind) -> Job | None:
    return Job.objects.filter(study=study, kind__in=kinds).order_by("pk").last()


def unfinished_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state__in=Job.UNFINISHED).order_by("pk")


def job_changing_the_stage(study: Study) -> Job | None:
    return unfinished_jobs().filter(study=study, kind__in=Job.CHANGING_STAGE).first()


def run_jobs_of(study_id: int, *kinds: Job.Kind, wait: bool = True) -> None:
    """In their order. One that is "running" while nobody holds this lock was cut short."""
    jobs = unfinished_jobs().filter(study=study_id, kind__in=kinds or Job.Kind.values)
    lock = _lock_of(study_id, wait)
    if not jobs.exists():
        return
    with suppress(Timeout), lock:
        while job_id := despite_outages(lambda: jobs.values_list("pk", flat=True).first()):
            run_job(job_id)


def _lock_of(study_id: int, wait: bool) -> FileLock:
    path = settings.DATA_DIR / "locks" / f"jobs-{study_id}.lock"
    return FileLock(path, timeout=-1 if wait else 0)


@contextmanager
def jobs_held_off() -> Iterator[None]:
    """Waits for those that are running, which would write on into whatever data came next."""
    with ExitStack() as stack:
        for study_id in Study.objects.order_by("pk").values_list("pk", flat=True):
            stack.enter_context(_lock_of(study_id, wait=True))
        yield


def run_job(job_id: int) -> None:
    """While the database is away, it waits, and then starts again."""
    despite_outages(lambda: _attempt(job_id))


def work_for(job: Job) -> Callable[[Job, Progress], Any]:
    return next(each.jobs[job.kind] for each in features() if job.kind in each.jobs)


def _attempt(job_id: int) -> None:
    row = Job.objects.filter(pk=job_id, state__in=Job.UNFINISHED)
    if not row.update(state=Job.State.RUNNING, attempts=F("attempts") + 1):
        return
    job = Job.objects.get(pk=job_id)
    with translation.override(job.language):
        try:
            if job.attempts > MAX_ATTEMPTS and not is_stored(job):
                raise Refusal(_("The server stopped each time it tried this. Try smaller files."))
            row.update(result=work_for(job)(job, _reporter(job)) or {}, state=Job.State.DONE)
            return
        except Refusal as refusal:
            problems = refusal.reasons
        except Exception as error:
            logger.exception("Job %d was cut short", job_id)
            outage = outage_of(error)
            if outage is Outage.DATABASE:
                raise
            if outage and _must_be_finished(job):
                row.update(attempts=job.attempts - 1)  # the disk may stay full for hours
                raise
            # With the disk full it gives up: trying again would take the room that votes need.
            fault = _("Something went wrong on the server. Please tell the administrator.")
            problems = [outage.message if outage else fault]
    row.update(state=Job.State.FAILED, problems=problems)


def is_stored(job: Job) -> bool:
    """An import that has gone in must be neither given up nor made again."""
    return Job.objects.filter(pk=job.pk, result__has_key="new", kind=Job.Kind.IMPORT).exists()


def _must_be_finished(job: Job) -> bool:
    """Lawyers wait for a plan, and a collector has been told that their answer is in."""
    return job.kind in (Job.Kind.PLAN, Job.Kind.COLLECTED) or is_stored(job)


def _reporter(job: Job) -> Progress:
    last = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last
        if done == total or time.monotonic() - last > REPORT_EVERY_SECONDS:
            Job.objects.filter(pk=job.pk).update(done=done, total=total)
            last = time.monotonic()

    return report
