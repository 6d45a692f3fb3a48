"""The progress bar of long work."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from comparisons.models import Round
from comparisons.studies.access import author, organiser_view
from comparisons.studies.frame import study_page
from comparisons.studies.long_acts import download_path, lead_on
from comparisons.vault.models import Job


@organiser_view
def progress(request: HttpRequest, round: Round, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.defer("result"), study=round.study, pk=job_id)
    if not job.is_unfinished:
        return HttpResponseClientRefresh()
    return render(request, "studies/_job.html", {"study": round.study, "job": job})


@organiser_view
@require_safe
def long_act(request: HttpRequest, round: Round, job_id: int) -> HttpResponseBase:
    """Its progress, and then its file, or the page that it leads to."""
    job = get_object_or_404(Job, study=round.study, by=author(request), pk=job_id)
    context: dict[str, object] = {"job": job}
    if job.state == Job.State.DONE and job.kind == Job.Kind.FILE and not job.result:
        if not (path := download_path(job)).exists():
            messages.info(request, _("That file is no longer kept. Please ask for it again."))
            return lead_on(request, job)
        name = job.arguments["name"]
        if "file" in request.GET:
            return FileResponse(path.open("rb"), as_attachment=True, filename=name)
        context["file_name"] = name
    elif not job.is_unfinished:
        return lead_on(request, job)
    return study_page(request, round, "", "studies/long_act.html", context)
