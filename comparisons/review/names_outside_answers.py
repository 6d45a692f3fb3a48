"""The study's systems, where they are named in all that raters read besides the answers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from comparisons.engine.against_documents.quotations.searching import words_in
from comparisons.engine.blinding.policy import KnownSystem
from comparisons.engine.blinding.scan import Leftover, leftover_names, names_in, names_in_path
from comparisons.engine.intake.documents.properties import unshown_words
from comparisons.models import Document, Round
from comparisons.review.blind_answers import policy_of
from comparisons.studies.rubric_versions import latest_rubrics, rubric_text, will_grade
from comparisons.vault.models import DocumentPath


class NameOutsideAnswer(NamedTuple):
    reason: str
    found: Leftover
    task_id: int | None = None
    where: str = ""
    document_id: UUID | None = None
    mention: int = 1  # which one of its task's, or of the guidelines'

    @property
    def key(self) -> str:
        """Of its decision. A mention that is added has a new one; a corrected typo has not."""
        place = self.document_id or self.task_id or ""
        return f"{self.reason}:{self.found.name}:{place}:{self.mention}"


def numbered(found: Iterable[NameOutsideAnswer]) -> Iterator[NameOutsideAnswer]:
    counts = Counter[str]()
    for name in found:
        counts[name.key] += 1
        yield name._replace(mention=counts[name.key])


def names_outside_answers(round: Round) -> list[NameOutsideAnswer]:
    policy = policy_of(round)
    in_texts = (
        NameOutsideAnswer(reason, found, task_id, where)
        for reason, task_id, where, text in _texts(round)
        for found in (leftover_names(text, policy.systems) if text else ())
    )

    def is_protected(found: Leftover) -> bool:
        terms = map(str.lower, policy.protected)
        return any(found.text.lower() in term and term in found.context.lower() for term in terms)

    name = numbered((*in_texts, *_in_documents(round, policy.systems)))
    return [each for each in name if not is_protected(each.found)]


def _texts(round: Round) -> Iterator[tuple[str, int | None, str, str]]:
    """Each with its flag's reason, and its task's id and key."""
    round = Round.objects.select_related("study").get(pk=round.pk)  # as it now stands
    is_graded = will_grade(round)
    shows_reference = round.shows_reference or is_graded
    keys = {}
    tasks = round.tasks.order_by("pk")
    for pk, key, question, reworded, facts, reference in tasks.values_list(
        "pk", "key", "question", "reworded", "facts", "reference"
    ):
        keys[pk] = key
        for text in (reworded or question, facts, reference if shows_reference else ""):
            yield "in_task", pk, key, text
    for rubric in latest_rubrics(round).order_by("task") if is_graded else ():
        yield "in_rubric", rubric.task_id, keys.get(rubric.task_id, ""), rubric_text(rubric)
    needs = round.audiences.values_list("needs", flat=True)
    for text in (
        round.study.public_title,
        round.guidelines,
        round.study.consent_text,
        *round.reasons,
        *(text for scale in round.scales if is_graded for text in (scale.name, *scale.levels)),
        *round.practices.values_list("explanation", flat=True),
        *{value for some in needs for values in some.values() for value in values},
    ):
        yield "in_guidelines", None, "", text


def _in_documents(round: Round, systems: tuple[KnownSystem, ...]) -> Iterator[NameOutsideAnswer]:
    documents = Document.objects.filter(task__in=round.tasks.all()).order_by("task", "name")
    paths = dict(
        DocumentPath.objects.filter(document__in=documents).values_list("document", "path")
    )
    for pk, task, key, name in documents.values_list("pk", "task", "task__key", "name"):
        where = f"{key}: {name}"
        for found in leftover_names(re.sub(r"[_.]", " ", name), systems):
            yield NameOutsideAnswer("in_document", found, task, where)
        for found in names_in_path(paths.get(pk, ""), systems):
            yield NameOutsideAnswer("in_document_folder", found, task, where, pk)
        for reason, found in _inside(pk, systems):
            yield NameOutsideAnswer(reason, found, task, where, pk)


@lru_cache(maxsize=20_000)  # a document is never changed, only replaced
def _inside(pk: UUID, systems: tuple[KnownSystem, ...]) -> list[tuple[str, Leftover]]:
    first: dict[str, tuple[str, Leftover]] = {}
    for html, data in Document.objects.filter(pk=pk).values_list("html", "data"):
        texts = {
            "in_document_text": words_in(html),
            "in_document_file": unshown_words(bytes(data)),
        }
        for reason, text in texts.items():
            for found in names_in(text, systems):
                first.setdefault(found.name, (reason, found))
    return list(first.values())
