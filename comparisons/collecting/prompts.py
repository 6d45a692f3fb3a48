"""All that a collector is shown of a task. It has no reference, rubric, tag or id."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from comparisons.engine.records import setting_of
from comparisons.engine.scoring.closed.gold import golds_of
from comparisons.judging.interview import facts_in, form_of_answer, phrase_for
from comparisons.models import Document, Round, Task
from comparisons.studies.task_texts import task_records


@dataclass(frozen=True)
class Prompt:
    version: str
    text: str
    documents: list[tuple[UUID, str]]
    facts: list[str]  # of the dossier
    not_known: str  # the reply to a question that no fact answers


def task_versions(round: Round) -> dict[int, str]:
    """A digest of all that each task puts to a system. Another file is another document."""
    documents = defaultdict(list)
    for task, pk in Document.objects.filter(task__round=round).values_list("task", "pk"):
        documents[task].append(pk.hex)
    return {
        pk: hashlib.sha256(repr([texts, sorted(documents[pk])]).encode()).hexdigest()[:16]
        for pk, *texts in round.tasks.values_list("pk", "question", "facts", "choices")
    }


def prompt_of(round: Round, task: Task) -> Prompt:
    """The question as the first product had it, even if it has been reworded for the raters."""
    gold = golds_of(task_records(round))[0].get(task.key) if task.is_closed else None
    parts = [setting_of(task.question, task.facts), *form_of_answer(task, gold)]
    return Prompt(
        version=task_versions(round)[task.pk],
        text="\n\n".join(filter(None, parts)),
        documents=list(task.documents.order_by("name").values_list("pk", "name")),
        facts=facts_in(task.dossier),
        not_known=phrase_for(task, "unknown"),
    )
