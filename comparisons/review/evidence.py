"""Weighs a round's answers against each other and their tasks. See `blinding.evidence`."""

import hashlib
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from comparisons.database.turns import in_turns
from comparisons.engine.against_documents.quotations.searching import words_in
from comparisons.engine.blinding.evidence import StudyEvidence, TaskTexts
from comparisons.engine.blinding.policy import RULES_VERSION, Evidence, KnownSystem
from comparisons.engine.records import setting_of
from comparisons.models import Document, Round
from comparisons.models.tasks import IS_OPEN
from comparisons.studies import log
from comparisons.vault.models import Original

AT_ONCE = 100
# Whatever adds, changes or removes an answer, a task or a document is logged as one of these.
_CHANGES = (
    log.Action.IMPORTED,
    log.Action.IMPORT_UNDONE,
    log.Action.SYSTEM_REMOVED,
    log.Action.TASK,
)


def _state(round: Round, systems: tuple[KnownSystem, ...]) -> str:
    changes = log.entries(round.study).filter(action__in=_CHANGES).count()
    state = (RULES_VERSION, round.pk, round.has_drift_pairs, changes, systems)
    return hashlib.sha256(repr(state).encode()).hexdigest()


def is_evidence_due(round: Round, systems: tuple[KnownSystem, ...]) -> bool:
    stored = Round.objects.filter(pk=round.pk)
    return not stored.filter(evidence_state=_state(round, systems)).exists()


def weigh_evidence(
    round: Round, systems: tuple[KnownSystem, ...], originals: QuerySet[Original]
) -> None:
    """An answer whose evidence has changed becomes stale, whichever batch it came in."""
    state = _state(round, systems)
    names = {system.name for system in systems}
    weighed = StudyEvidence[UUID](systems)
    tasks = set()
    for task, texts in _tasks(round).items():
        weighed.add_task(task, texts)
        tasks.add(task)
    stored = {}
    rows = originals.values_list("pk", "task", "system__name", "text", "evidence")
    for pk, task, system, text, evidence in rows.iterator(AT_ONCE):
        if task in tasks and system in names:  # unless an import has just brought it
            weighed.add_answer(pk, task, system, text)
            stored[pk] = evidence
    changed = [
        Original(pk=pk, evidence=_as_data(evidence), blinded_under="")
        for pk, evidence in weighed.evidence()
        if evidence != evidence_from(stored[pk])
    ]
    for some in in_turns(changed, AT_ONCE):
        Original.with_last_round.bulk_update(some, ["evidence", "blinded_under"])
    Round.objects.filter(pk=round.pk).update(evidence_state=state)


def _tasks(round: Round) -> dict[int, TaskTexts]:
    documents: dict[int, dict[str, str]] = {}
    readable = Document.objects.filter(task__in=round.tasks.all())
    for task, name, html in readable.values_list("task", "name", "html").iterator():
        documents.setdefault(task, {})[name] = words_in(html)
    # The replies to a closed question are short, alike, and not compared.
    rows = round.tasks.filter(IS_OPEN).values_list("pk", "question", "reworded", "facts")
    return {
        pk: TaskTexts(setting_of(reworded or question, facts), documents.get(pk, {}))
        for pk, question, reworded, facts in rows
    }


def _as_data(evidence: Evidence) -> dict[str, Any]:
    return {name: value for name, value in asdict(evidence).items() if value}


def evidence_from(data: dict[str, Any]) -> Evidence:
    return Evidence(
        in_documents=tuple(data.get("in_documents", ())),
        in_others=tuple(data.get("in_others", ())),
        recurring=tuple(map(tuple, data.get("recurring", ()))),
        cited_documents=tuple(data.get("cited_documents", ())),
        copied=tuple(map(tuple, data.get("copied", ()))),
        is_revision=data.get("is_revision", False),
    )
