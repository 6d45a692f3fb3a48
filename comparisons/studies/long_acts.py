"""What takes a while in a large study, and is then a job with progress."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from comparisons.engine.errors import Refusal
from comparisons.models import Round, Vote
from comparisons.studies import log
from comparisons.studies.features import Progress, features
from comparisons.studies.jobs import start_job, work_for
from comparisons.vault.models import Job
from comparisons.web.attachments import as_attachment

# Up to both of these, any of it takes about a second.
FEW_ANSWERS = 120
FEW_VOTES = 1000
FILE_LIFE = timedelta(hours=1)


class Outcome(NamedTuple):
    """As a job's result holds it."""

    then: str = ""  # the page to go on to, if not the usual one
    said: str = ""
    is_warning: bool = False


def is_small(round: Round) -> bool:
    votes = Vote.objects.filter(comparison__round=round)
    return not (round.answers.all()[FEW_ANSWERS:].exists() or votes[FEW_VOTES:].exists())


def act(
    request: HttpRequest, round: Round, kind: Job.Kind, then: str, **arguments: Any
) -> HttpResponse:
    """At once in a small study, where a refusal is raised."""
    by = request.user.get_username()
    arguments |= {"round": round.number, "then": then}
    if not is_small(round):
        job = _same_job(round, kind, by, arguments) or start_job(
            round.study, kind, by=by, arguments=arguments
        )
        return redirect("long-act", round.study.slug, job.pk)
    job = Job(study=round.study, kind=kind, by=by, arguments=arguments)
    job.result = work_for(job)(job, lambda _done, _total: None) or {}
    return lead_on(request, job)


def _same_job(round: Round, kind: Job.Kind, by: str, arguments: dict[str, Any]) -> Job | None:
    """A second click joins the first."""
    jobs = Job.objects.filter(study=round.study, kind=kind, by=by, state__in=Job.UNFINISHED)
    return next((job for job in jobs if job.arguments == arguments), None)


def lead_on(request: HttpRequest, job: Job) -> HttpResponse:
    for problem in job.problems:
        messages.error(request, problem)
    outcome = Outcome(**job.result)
    if outcome.said:
        (messages.warning if outcome.is_warning else messages.success)(request, outcome.said)
    return redirect(outcome.then or job.arguments["then"])


def round_of(job: Job) -> Round:
    return job.study.rounds.get(number=job.arguments["round"])


class Detour(Refusal):
    """The organiser has something to decide first."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.said)
        self.outcome = outcome


def download(request: HttpRequest, round: Round, what: str, name: str, then: str) -> HttpResponse:
    """`what` is one of the features' `files`, which gets the address's query."""
    query = {key: value.replace("\x00", "") for key, value in request.GET.dict().items()}
    if not is_small(round):
        return act(request, round, Job.Kind.FILE, then, what=what, name=name, query=query)
    try:
        return as_attachment(_made(round, request.user.get_username(), what, name, query), name)
    except Detour as detour:
        return lead_on(request, Job(result=detour.outcome._asdict()))


def _made(round: Round, by: str, what: str, name: str, query: Mapping[str, str]) -> bytes:
    make = next(each.files[what] for each in features() if what in each.files)
    with log.download(round.study, by, name):
        return make(round, query)


def make_file(job: Job, _progress: Progress) -> dict[str, Any] | None:
    asked = job.arguments
    try:
        data = _made(round_of(job), job.by, asked["what"], asked["name"], asked["query"])
    except Detour as detour:
        return detour.outcome._asdict()
    path = download_path(job)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)  # nobody is offered it until the job is done
    return None


def download_path(job: Job) -> Path:
    """A restore can give the same number to another job, but not the same moment."""
    return _folder() / f"{job.pk}-{job.created_at:%Y%m%d%H%M%S%f}"


def remove_old_files() -> None:
    """They hold what may since have been erased."""
    oldest = (timezone.now() - FILE_LIFE).timestamp()
    for path in _folder().glob("*"):
        with suppress(OSError):  # Windows removes none that is being sent
            if path.stat().st_mtime < oldest:
                path.unlink()


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "downloads"
