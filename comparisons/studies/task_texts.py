"""A task's texts and documents, as raters get them."""

from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from comparisons.blinding.render import render_unblinded
from comparisons.errors import Refusal
from comparisons.intake.decoding import decode
from comparisons.intake.limits import MAX_DOCUMENT_BYTES, MAX_NAME_CHARACTERS, MAX_TEXT_CHARACTERS
from comparisons.models import Document, Task

TEXT_FIELDS = ("reworded", "html", "facts", "facts_html", "reference", "reference_html")


def set_texts(task: Task, wording: str, facts: str, reference: str) -> Task:
    """Unsaved. The question as it was imported is kept."""
    task.reworded = "" if wording == task.question else wording
    task.facts, task.reference = facts, reference
    task.html, task.facts_html, task.reference_html = (
        text and render_unblinded(text) for text in (wording, facts, reference)
    )
    return task


def check_size(name: str, size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        cause = _("a document may be at most %d MB.") % (MAX_DOCUMENT_BYTES // 2**20)
        raise Refusal(f"{name}: {cause}")


def new_document(task: Task, name: str, data: bytes) -> Document:
    """Unsaved. One whose text cannot be read can still be downloaded."""
    check_size(name, len(data))
    name = " ".join(name.split())[-MAX_NAME_CHARACTERS:]
    try:
        is_text = PurePosixPath(name).suffix.lower() in (".txt", ".md")
        text = decode(data, name).strip() if is_text else ""
    except Refusal:
        text = ""
    text = text if len(text) <= MAX_TEXT_CHARACTERS else ""
    html = render_unblinded(text)
    return Document(task=task, name=name, data=data, text=text, html=html, is_readable=bool(text))
