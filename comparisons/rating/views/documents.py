"""A task's documents, for the raters who have been given that task."""

import re
from itertools import islice
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from comparisons.engine.against_documents.quotations.searching import Span, squeezed
from comparisons.engine.intake.documents.properties import without_authors
from comparisons.models import Document, Rater, Skip
from comparisons.models.task_documents import task_document
from comparisons.rating.sign_offs import waiting_for
from comparisons.rating.views.access import rater_view
from comparisons.rating.views.pages import is_htmx

LONGEST_SEARCH = 300
MOST_HITS = 5000


def _document(rater: Rater, document_id: UUID, *fields: str) -> Document:
    conflicts = rater.skips.filter(why=Skip.Why.CONFLICT, ended_at=None).values("task")
    seated = Q(task__in=rater.seats.values("task")) | Q(task__in=waiting_for(rater).values("task"))
    given = Document.objects.filter(seated).exclude(task__in=conflicts)
    return get_object_or_404(given.only("name", *fields), pk=document_id)


@require_safe
@rater_view
def read(request: HttpRequest, rater: Rater, document_id: UUID) -> HttpResponse:
    """With `q` the words searched for are marked, and with `at` the place of a quotation."""
    document = task_document(_document(rater, document_id).pk)
    query = request.GET.get("q", "")[:LONGEST_SEARCH].strip()
    hits: list[Span] = []
    if query:
        hits = list(islice(document.haystack.find(squeezed(query), whole_words=False), MOST_HITS))
    elif place := re.fullmatch(r"([0-9]{1,8})-([0-9]{1,8})", request.GET.get("at", "")):
        hits = [(int(place[1]), int(place[2]))]
    text = document.haystack.marked(hits) if hits else document.html
    if is_htmx(request):
        return HttpResponse(text)
    context = {"name": document.name, "text": text, "query": query, "hits": hits}
    return render(request, "rating/document.html", {"study": rater.study, **context})


@require_safe
@rater_view
def download(request: HttpRequest, rater: Rater, document_id: UUID) -> HttpResponse:
    document = _document(rater, document_id, "data")
    document.data = without_authors(bytes(document.data))
    return as_download(document)


def as_download(document: Document) -> HttpResponse:
    """Never under its own type, so that no browser runs what is in it."""
    response = HttpResponse(bytes(document.data), content_type="application/octet-stream")
    response["Content-Disposition"] = content_disposition_header(True, document.name) or ""
    return response
