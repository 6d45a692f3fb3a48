"""One task: its question, facts, reference answer and documents."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from comparisons.models import Document, Round, Study
from comparisons.organiser.access import organiser_view, refusals_shown
from comparisons.organiser.forms import TaskForm
from comparisons.organiser.stages import study_page
from comparisons.rating.views.documents import as_download
from comparisons.studies import review
from comparisons.studies.jobs import start_blinding
from comparisons.studies.task_texts import check_size, new_document


@organiser_view
def task(request: HttpRequest, study: Study, task_id: int) -> HttpResponse:
    task, by = get_object_or_404(study.tasks, pk=task_id), request.user.get_username()
    posted, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    initial = {"text": task.wording, "facts": task.facts, "reference": task.reference}
    form = TaskForm(posted, files, initial=initial)
    form.fields["text"].disabled = study.current_round.state != Round.State.DRAFT
    if form.is_valid():
        data = form.cleaned_data
        with refusals_shown(request):
            for file in data["documents"]:
                check_size(file.name, file.size)
            documents = [new_document(task, file.name, file.read()) for file in data["documents"]]
            with transaction.atomic():
                review.change_task(study, task, data["text"], data["facts"], data["reference"], by)
                review.attach(study, documents, by)
            start_blinding(study)
            messages.success(request, _("Saved."))
            return redirect("task", study.slug, task.pk)
    context = {
        "task": task,
        "form": form,
        "documents": task.documents.only("task", "name", "is_readable").order_by("name"),
    }
    return study_page(request, study, "answers", "task", context)


@organiser_view
def document(request: HttpRequest, study: Study, document_id: UUID) -> HttpResponse:
    document = get_object_or_404(Document, task__study=study, pk=document_id)
    if request.method != "POST":
        return as_download(document)
    with refusals_shown(request):
        review.detach(study, document, request.user.get_username())
    return redirect("task", study.slug, document.task_id)
