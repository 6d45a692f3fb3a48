"""What a model is told of a task and an answer: the same as a lawyer sees."""

from functools import lru_cache

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.redlines.as_text import redline_text, second_copy_text
from comparisons.engine.against_documents.redlines.revisions import revisions_in
from comparisons.engine.intake.documents.html import html_text
from comparisons.models import Answer, Task
from comparisons.models.task_documents import task_documents


def documents_of(task: Task) -> dict[str, str]:
    """Those that can be read as text, by name."""
    readable = task.documents.filter(is_readable=True).order_by("name")
    return {name: _as_text(html) for name, html in readable.values_list("name", "html")}


def documents_left_out(task: Task) -> list[str]:
    unreadable = task.documents.filter(is_readable=False).order_by("name")
    return list(unreadable.values_list("name", flat=True))


@lru_cache(maxsize=8)  # a task's work comes in a row
def _as_text(html: str) -> str:
    return html_text(html, keep_links=False).markdown


def answer_for(answer: Answer) -> str:
    """Its text, or where it revises a document, the rest of it and its changes."""
    ids = answer.task.documents.order_by("name").values_list("pk", flat=True)
    documents = task_documents(ids)
    return (_as_redline(answer.html, documents) if documents else "") or answer.text


@lru_cache(maxsize=8)  # an answer is asked about once for each criterion
def _as_redline(html: str, documents: tuple[TaskDocument, ...]) -> str:
    revised = revisions_in(html, documents)
    redlines = [redline_text(*each) for each in revised.redlines.items()]
    redlines += [second_copy_text(*each) for each in revised.second_copies]
    return "\n\n".join([_as_text(revised.rest), *redlines]).strip() if redlines else ""


def setting_for(task: Task, with_reference: bool) -> dict[str, str]:
    documents = (f"{name}\n\n{text}" for name, text in documents_of(task).items())
    return {
        "FACTS": task.facts,
        **{f"DOCUMENT_{number}": text for number, text in enumerate(documents, start=1)},
        "QUESTION": task.wording,
        "REFERENCE": task.reference if with_reference else "",
    }


def numbered(lines: list[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))
