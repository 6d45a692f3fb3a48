"""A task's documents, ready to hold answers against. Lawyers and model judges get the same."""

from collections.abc import Iterable
from functools import lru_cache
from uuid import UUID

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.models.tasks import Document


def task_documents(ids: Iterable[UUID]) -> tuple[TaskDocument, ...]:
    return tuple(map(task_document, ids))


# A document never changes: another file in its place is another row.
@lru_cache(maxsize=128)
def task_document(pk: UUID) -> TaskDocument:
    row = Document.objects.values_list("name", "html", "is_whole", "margins").get(pk=pk)
    return TaskDocument(str(pk), *row)
