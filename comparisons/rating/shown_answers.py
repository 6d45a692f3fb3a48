"""Stored answers → what a page shows of them: redlines, quotations and links to look things up."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from comparisons.database.prepared import prepared
from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.quotations.marking import quotations_in, with_quotations
from comparisons.engine.against_documents.quotations.searching import Span
from comparisons.engine.against_documents.redlines.revisions import Revised, revisions_in
from comparisons.models import Answer, Document, Study
from comparisons.models.task_documents import task_documents
from comparisons.rating.lookups import with_lookups
from comparisons.rating.redlines import redline_html, second_copy_html, summary_html

Documents = tuple[TaskDocument, ...]


class ShownAnswers(NamedTuple):
    answers: list[str]  # the HTML of each, without the documents that it revises
    redlines: str = ""  # those, clause beside clause


@prepared
def documents_of(task: int) -> QuerySet[Document, Any]:
    documents = Document.objects.filter(task=task).order_by("name")
    return documents.values_list("id", "name", "is_readable")


def on_the_desk(
    answers: Sequence[str], document_ids: Sequence[UUID], setting: str, study: Study
) -> ShownAnswers:
    """`setting` is the HTML of the task."""
    shown = ShownAnswers(list(answers))
    if document_ids:
        shown = _shown(tuple(answers), tuple(document_ids), setting, study.desk_key, get_language())
    return shown._replace(answers=[with_lookups(answer, study) for answer in shown.answers])


def for_an_organiser(*answers: Answer) -> ShownAnswers:
    """As lawyers see these answers to one task, but with no links into the desk."""
    task = answers[0].task
    ids = tuple(pk for pk, _name, _is_readable in documents_of(task.pk))
    texts = tuple(answer.html for answer in answers)
    if not ids:
        return ShownAnswers(list(texts))
    return _shown(texts, ids, task.html + task.facts_html, "", get_language())


@lru_cache(maxsize=32)  # a reload, and the same pair for the second lawyer
def _shown(
    answers: tuple[str, ...], ids: tuple[UUID, ...], setting: str, desk_key: str, _language: str
) -> ShownAnswers:
    documents = task_documents(ids)
    revised = [_revised(answer, documents) for answer in answers]
    sources = [each for each in documents if any(each in answer.redlines for answer in revised)]

    def address(document: TaskDocument, span: Span) -> str:
        if not desk_key:
            return ""
        return f"{reverse('document', args=[desk_key, document.key])}?at={span[0]}-{span[1]}#found"

    texts = []
    for answer in revised:
        quotations = quotations_in(answer.rest, documents, setting)
        text = with_quotations(answer.rest, quotations, address, _("not found in the documents"))
        text += "".join(summary_html(source, answer.redlines.get(source)) for source in sources)
        texts.append(text + "".join(second_copy_html(*each) for each in answer.second_copies))
    redlines = (redline_html(s, [answer.redlines.get(s) for answer in revised]) for s in sources)
    return ShownAnswers(texts, "".join(redlines))


@lru_cache(maxsize=32)  # each answer is in several pairs
def _revised(answer: str, documents: Documents) -> Revised:
    return revisions_in(answer, documents)
