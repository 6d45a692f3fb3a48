"""Uploading answers: choose files, see the preview, import."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import ngettext

from comparisons.models import Study
from comparisons.organiser.access import organiser_view, refusals_shown
from comparisons.organiser.forms import UploadForm
from comparisons.organiser.stages import study_page
from comparisons.studies import uploads
from comparisons.studies.grid import Grid, study_grid
from comparisons.vault.models import Job, Upload

TASKS_A_PAGE = 25


@organiser_view
def answers(request: HttpRequest, study: Study) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown(request):
            received = uploads.receive(
                study, form.cleaned_data["files"], form.cleaned_data["system"]
            )
            return redirect("upload", study.slug, received.pk)
    jobs = Job.objects.filter(study=study).exclude(upload=None).defer("result").order_by("pk")
    latest = {job.upload_id: job for job in jobs.select_related("upload")}
    context = {
        "form": form,
        "uploads": list(latest.values()),
        **_paged(request, study, study_grid(study)),
    }
    return study_page(request, study, "answers", "answers", context)


@organiser_view
def upload(request: HttpRequest, study: Study, upload_id: UUID) -> HttpResponse:
    upload = get_object_or_404(Upload, study=study, pk=upload_id)
    if request.method == "POST":
        with refusals_shown(request):
            if request.POST.get("action") == "discard":
                uploads.discard(upload)
                return redirect("answers", study.slug)
            uploads.confirm(upload)
        return redirect("upload", study.slug, upload.pk)
    job = uploads.last_step(upload)
    if (job.kind, job.state) == (Job.Kind.IMPORT, Job.State.DONE):
        count = job.result["new"]["answers"]
        done = ngettext(
            "%d answer was imported and blinded.", "%d answers were imported and blinded.", count
        )
        messages.success(request, done % count)
        return redirect("answers", study.slug)
    context: dict[str, object] = {"upload": upload, "job": job}
    if uploads.is_previewed(job):
        context |= {"preview": job.result, **_paged(request, study, job.result["grid"])}
    return study_page(request, study, "answers", "upload", context)


def _paged(request: HttpRequest, study: Study, grid: Grid) -> dict[str, object]:
    page = Paginator(grid["rows"], TASKS_A_PAGE).get_page(request.GET.get("page"))
    ids = dict(study.tasks.filter(key__in=[row["task"] for row in page]).values_list("key", "pk"))
    rows = [{**row, "id": ids.get(row["task"])} for row in page]
    return {"grid": grid, "page": page, "rows": rows}
