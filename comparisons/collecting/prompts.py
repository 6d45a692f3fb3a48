"""All that a collector is shown of a task. It has no reference, rubric, tag or id."""

import hashlib
from dataclasses import dataclass
from uuid import UUID

from comparisons.engine.records import setting_of
from comparisons.engine.scoring.closed.gold import golds_of
from comparisons.judging.interview import facts_in, form_of_answer, phrase_for
from comparisons.models import Round, Task
from comparisons.studies.task_texts import task_records


@dataclass(frozen=True)
class Prompt:
    text: str
    documents: list[tuple[UUID, str]]
    facts: list[str]  # of the dossier
    not_known: str  # the reply to a question that no fact answers

    @property
    def digest(self) -> str:
        """By which a page shows that the task has not changed since."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


def prompt_of(round: Round, task: Task) -> Prompt:
    """The question as the first product had it, even if it has been reworded for the raters."""
    gold = golds_of(task_records(round))[0].get(task.key) if task.is_closed else None
    parts = [setting_of(task.question, task.facts), *form_of_answer(task, gold)]
    return Prompt(
        text="\n\n".join(filter(None, parts)),
        documents=list(task.documents.order_by("name").values_list("pk", "name")),
        facts=facts_in(task.dossier),
        not_known=phrase_for(task, "unknown"),
    )
