"""A task's texts and documents, as raters get them."""

from comparisons.blinding.render import render_unblinded
from comparisons.models import Document, Task
from comparisons.records import DocumentRecord

TEXT_FIELDS = ("reworded", "html", "facts", "facts_html", "reference", "reference_html")


def set_texts(task: Task, wording: str, facts: str, reference: str) -> Task:
    """Unsaved. The question as it was imported is kept."""
    task.reworded = "" if wording == task.question else wording
    task.facts, task.reference = facts, reference
    task.html, task.facts_html, task.reference_html = (
        text and render_unblinded(text) for text in (wording, facts, reference)
    )
    return task


def new_document(task: Task, record: DocumentRecord) -> Document:
    """Unsaved."""
    html = record.text and render_unblinded(record.text)
    return Document(
        task=task, name=record.name, data=record.data, html=html, is_readable=bool(html)
    )
