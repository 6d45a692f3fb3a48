"""A task's texts and documents, as raters get them."""

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from comparisons.engine.blinding.parts import render_unblinded
from comparisons.engine.records import TASK_DETAILS, DocumentRecord, TaskRecord
from comparisons.models import Document, Round, Task

TEXT_FIELDS = ("reworded", "html", "facts", "facts_html", "reference", "reference_html")


def set_texts(task: Task, wording: str, facts: str, reference: str) -> Task:
    """Unsaved. The question as it was imported is kept."""
    task.reworded = "" if wording == task.question else wording
    task.facts = facts
    task.reference = reference
    task.html, task.facts_html, task.reference_html = (
        text and render_unblinded(text) for text in (wording, facts, reference)
    )
    return task


def new_document(task: Task, record: DocumentRecord) -> Document:
    """Unsaved."""
    markup = record.text and render_unblinded(record.text)
    return Document(
        task=task,
        name=record.name,
        data=record.data,
        html=markup,
        is_readable=bool(markup),
        is_whole=record.is_whole,
        margins=record.margins,
    )


def task_records(round: Round) -> list[TaskRecord]:
    """Without their documents."""
    rows = round.tasks.order_by("pk").values("question", "tags", *TASK_DETAILS, task_id=F("key"))
    return [TaskRecord(_("already in the study"), **row) for row in rows]


def in_the_rating(round: Round, tasks: QuerySet[Task], keys: set[str]) -> bool:
    kinds = (round.comparisons.all(), round.gradings.all())
    rated = (tasks.filter(Exists(rows.filter(task=OuterRef("pk")))) for rows in kinds)
    return any(not keys.isdisjoint(some.values_list("key", flat=True)) for some in rated)
