"""The tasks: their list and coverage, and writing or changing one."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from comparisons.models import Document, Round, Task
from comparisons.rating.views.documents import as_download
from comparisons.review.jobs import start_blinding
from comparisons.studies.access import author, log_export, organiser_view, refusals_shown
from comparisons.studies.changes import with_change_noted
from comparisons.studies.frame import study_page
from comparisons.studies.task_texts import new_document
from comparisons.studies.votes import originals_of
from comparisons.tasks.blank_sheet import blank_sheet
from comparisons.tasks.consequences import removing_a_task
from comparisons.tasks.coverage import coverage_of
from comparisons.tasks.editing import (
    add_task,
    attach,
    change_task,
    describe_task,
    detach,
    remove_task,
    set_scoring,
)
from comparisons.tasks.forms import NormsForm, ScoringForm, TagsForm, TaskForm
from comparisons.tasks.review_dates import due_for_review
from comparisons.web import listing
from comparisons.web.attachments import as_attachment


@organiser_view
def tasks(request: HttpRequest, round: Round) -> HttpResponse:
    found = round.tasks.order_by("pk").only(
        "round", "key", "question", "reworded", "tags", "split", "starter"
    )
    rows = listing.matching(request, found, lambda task: f"{task.key} {task.wording} {task.tags}")
    context = {
        "page": listing.page_of(request, rows),
        "overdue": due_for_review(round),
        "coverage": coverage_of(task.tags for task in found) if found else [],
    }
    return study_page(request, round, "answers", "tasks/tasks.html", context)


@organiser_view
def sheet(request: HttpRequest, round: Round) -> HttpResponse:
    log_export(request, round, "tasks.xlsx")
    return as_attachment(blank_sheet(round), "tasks.xlsx")


@organiser_view
def task(request: HttpRequest, round: Round, task_id: int | None = None) -> HttpResponse:
    task = Task(round=round) if task_id is None else get_object_or_404(round.tasks, pk=task_id)
    by = author(request)
    is_deletion = "delete" in request.POST
    is_edit = request.method == "POST" and not is_deletion
    posted, files = (request.POST, request.FILES) if is_edit else (None, None)
    form = TaskForm(posted, files, task)
    tags = TagsForm(posted, task)
    texts = NormsForm(posted, task)
    scoring = ScoringForm(posted, task)
    if task.pk and is_deletion:
        with refusals_shown(request):
            consequences = removing_a_task(round, task)
            with transaction.atomic():
                remove_task(round, task, by)
                consequences.require_agreement(request)
            return with_change_noted(request, round, redirect("tasks", round.study.slug))
        return redirect("task", round.study.slug, task.pk)
    if form.is_valid() and tags.is_valid() and texts.is_valid() and scoring.is_valid():
        data = form.cleaned_data
        details = {name: data[name] for name in ("good_law_on", "review_by", "split", "author")}
        details |= texts.values() | {"dossier": data["dossier"]}
        with refusals_shown(request):
            with transaction.atomic():
                saved = task if task.pk else add_task(round, by)
                change_task(round, saved, data["text"], data["facts"], data["reference"], by)
                describe_task(round, saved, by, tags=tags.tags(), **details)
                set_scoring(round, saved, by, **scoring.values())
                attach(round, [new_document(saved, each) for each in data["documents"]], by)
            start_blinding(round)
            messages.success(request, _("Saved."))
            return with_change_noted(request, round, redirect("task", round.study.slug, saved.pk))
    context: dict[str, object] = {"task": task, "form": form, "tags": tags, "scoring": scoring}
    if settings.ENDPOINTS or any(texts.initial.values()):
        context["texts"] = texts
    if task.pk:
        context["documents"] = task.documents.only("task", "name", "is_readable").order_by("name")
        originals = originals_of(round).filter(task=task).order_by("system__name", "run")
        context["originals"] = originals.values("pk", "system__name", "run", "condition", "status")
    return study_page(request, round, "answers", "tasks/task.html", context)


@organiser_view
def document(request: HttpRequest, round: Round, document_id: UUID) -> HttpResponse:
    document = get_object_or_404(Document, task__round=round, pk=document_id)
    if request.method != "POST":
        log_export(request, round, f"{document.task.key}: {document.name}")
        return as_download(document)
    with refusals_shown(request):
        detach(round, document, author(request))
    return with_change_noted(request, round, redirect("task", round.study.slug, document.task_id))
