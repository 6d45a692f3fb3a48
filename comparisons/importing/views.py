"""Getting answers in: choose files or paste, see the preview, import, undo."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from comparisons.engine.intake.batch import Choices
from comparisons.importing import uploads
from comparisons.importing.clipboard import clipboard_as_text
from comparisons.importing.consequences import importing, undoing_an_import, votes_lost_to_import
from comparisons.importing.grid import Grid, study_grid
from comparisons.importing.preview_form import ReadingForm
from comparisons.importing.undoing import can_undo, refuse_unless_undoable, undo_import
from comparisons.importing.upload_forms import PasteForm, UploadForm
from comparisons.models import Round
from comparisons.review.jobs import start_blinding
from comparisons.studies.access import author, log_look, organiser_view, refusals_shown
from comparisons.studies.changes import with_change_noted
from comparisons.studies.frame import study_page
from comparisons.studies.log import A_COLLECTOR
from comparisons.vault.models import Import, Job, Upload
from comparisons.web import listing

IMPORTS_SHOWN = 30


@organiser_view
def answers(request: HttpRequest, round: Round) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown(request):
            choices = Choices(form.cleaned_data["system"])
            by = author(request)
            received = uploads.receive(round.study, form.cleaned_data["named"], choices, by)
            return redirect("upload", round.study.slug, received.pk)
    jobs = Job.objects.filter(study=round.study).exclude(upload=None).defer("result").order_by("pk")
    latest = {job.upload_id: job for job in jobs.select_related("upload")}
    imports = Import.objects.filter(round=round, is_whole=True).exclude(by=A_COLLECTOR)
    imports = imports.defer("undo").order_by("-pk")
    context = {
        "form": form,
        "uploads": [job for job in latest.values() if not _is_imported(job)],
        "imports": imports[:IMPORTS_SHOWN],
        "can_undo": can_undo(round),
        **_paged(request, round, study_grid(round)),
    }
    return study_page(request, round, "answers", "importing/answers.html", context)


def _is_imported(job: Job) -> bool:
    return (job.kind, job.state) == (Job.Kind.IMPORT, Job.State.DONE)


@organiser_view
def upload(request: HttpRequest, round: Round, upload_id: UUID) -> HttpResponse:
    upload = get_object_or_404(Upload, study=round.study, pk=upload_id)
    job = uploads.last_step(upload)
    choices = Choices(**upload.choices)
    is_post = request.method == "POST"
    form = None
    if uploads.is_previewed(job):
        form = ReadingForm(request.POST if is_post else None, job.result, choices)
    if is_post and (form is None or form.is_valid()):
        with refusals_shown(request):
            if request.POST.get("action") == "discard":
                uploads.discard(upload)
                return redirect("answers", round.study.slug)
            # Whatever was changed is shown before it is imported.
            is_unsettled = form is None or form.changes_anything() or form.has_open_questions
            if is_unsettled or request.POST.get("action") == "read":
                uploads.read_again(upload, form.chosen() if form else choices)
            else:
                if consequences := importing(job.result, choices):
                    consequences.require_agreement(request)
                uploads.confirm(upload, sum(votes_lost_to_import(job.result, choices)))
        return redirect("upload", round.study.slug, upload.pk)
    if _is_imported(job):
        new = job.result["new"]
        messages.success(request, _imported(new))
        for warning in request.session.pop(f"pasted:{upload.pk}", []):
            messages.warning(request, warning)
        if new["votes"] or new["grades"]:
            return redirect("results", round.study.slug)
        return redirect(
            "rubrics" if new["rubrics"] and not new["answers"] else "answers", round.study.slug
        )
    context: dict[str, object] = {"upload": upload, "job": job, "form": form}
    if form is not None:
        log_look(request, round, ", ".join(upload.names[:20]))
        context |= {"preview": job.result, **_paged(request, round, job.result["grid"])}
        context["answers_to_import"] = _answers_stored(job.result["new"])
        context["consequences"] = importing(job.result, choices)
        lost = sum(votes_lost_to_import(job.result, choices))
        context["costs_more"] = choices.votes_agreed is not None and lost > choices.votes_agreed
    return study_page(request, round, "answers", "importing/preview.html", context)


def _answers_stored(counts: dict[str, int]) -> int:
    return counts["answers"] + counts["replaced"]


def _imported(counts: dict[str, int]) -> str:
    if votes := counts["votes"]:
        return ngettext("%d vote was imported.", "%d votes were imported.", votes) % votes
    if counts["grades"]:
        return _("Grades imported: %d.") % counts["grades"]
    if counts["rubrics"] and not counts["answers"]:
        return _("Rubrics imported: %d.") % counts["rubrics"]
    if count := _answers_stored(counts):
        done = ngettext(
            "%d answer was imported and blinded.", "%d answers were imported and blinded.", count
        )
        if not (counts["replaced"] or counts.get("repeated")):
            return done % count
        apart = _("New: %(answers)s. Replaced: %(replaced)s. Already there: %(repeated)s.")
        return f"{done % count} {apart % ({'repeated': 0} | counts)}"
    return _("The import is done. It had no new answers.")


@organiser_view
@require_POST
def undo(request: HttpRequest, round: Round, import_id: int) -> HttpResponse:
    an_import = get_object_or_404(Import, round=round, is_whole=True, pk=import_id)
    if an_import.undone_at:
        messages.info(request, _("That import had already been undone."))
        return redirect("answers", round.study.slug)
    with refusals_shown(request):
        refuse_unless_undoable(round, an_import)
        undoing_an_import(round, an_import).require_agreement(request)
        undo_import(round, an_import, author(request))
        start_blinding(round)
        messages.success(request, _("The import is undone."))
    return with_change_noted(request, round, redirect("answers", round.study.slug))


@organiser_view
def paste(request: HttpRequest, round: Round, task_id: int) -> HttpResponse:
    task = get_object_or_404(round.tasks, pk=task_id)
    posted, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = PasteForm(posted, files, initial={"system": request.GET.get("system", "")})
    if form.is_valid():
        choices = Choices(votes_agreed=0)
        received = uploads.receive(
            round.study, [form.as_file(task)], choices, author(request), Job.Kind.IMPORT
        )
        # Shown now, they would vanish with the progress bar.
        request.session[f"pasted:{received.pk}"] = form.warnings
        return redirect("upload", round.study.slug, received.pk)
    return study_page(
        request, round, "answers", "importing/paste.html", {"task": task, "form": form}
    )


@organiser_view
@require_POST
def rich_text(request: HttpRequest, round: Round) -> HttpResponse:
    return clipboard_as_text(request)


def _paged(request: HttpRequest, round: Round, grid: Grid) -> dict[str, object]:
    found = listing.matching(request, grid["rows"], lambda row: f"{row['task']} {row['question']}")
    page = listing.page_of(request, found)
    ids = dict(round.tasks.filter(key__in=[row["task"] for row in page]).values_list("key", "pk"))
    rows = [
        {
            **row,
            "id": ids.get(row["task"]),
            "cells": list(zip(grid["systems"], row["counts"], row["statuses"], strict=True)),
        }
        for row in page
    ]
    return {"grid": grid, "page": page, "rows": rows}
