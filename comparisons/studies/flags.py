"""What the organiser must rule on before opening, grouped so one decision settles all alike."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Min
from django.utils.translation import gettext as _

from comparisons.blinding.scan import Leftover, leftover_names
from comparisons.errors import Refusal
from comparisons.models import Document, Round, Study
from comparisons.studies.blinding import policy_of
from comparisons.studies.grading.versions import latest_rubrics, rubric_text, will_grade
from comparisons.vault.models import Decision, Flag


@dataclass(frozen=True)
class FlagGroup:
    key: str
    reason: str
    count: int
    text: str
    context: str  # of the first
    proposal: str  # "remove", "keep", or empty where only a person can say
    removed: bool | None  # none until it is decided
    answer_id: UUID | None = None
    task_id: int | None = None

    @property
    def is_removable(self) -> bool:
        """Otherwise the organiser has to edit the text, or keep the name."""
        return self.answer_id is not None and self.reason != "restored"


def flag_groups(study: Study) -> list[FlagGroup]:
    decided = dict(Decision.objects.filter(study=study).values_list("key", "remove"))
    groups = [*_in_answers(study, decided), *_in_other_texts(study, decided)]
    return sorted(groups, key=lambda group: group.removed is not None)


def _in_answers(study: Study, decided: dict[str, bool]) -> Iterator[FlagGroup]:
    flags = Flag.objects.filter(
        original__round=study.current_round, original__source__is_whole=True
    )
    groups = list(flags.values("key").annotate(count=Count("pk"), first=Min("pk")).order_by("key"))
    examples = Flag.objects.in_bulk([group["first"] for group in groups])
    for group in groups:
        if flag := examples.get(group["first"]):  # unless the worker has just replaced it
            yield FlagGroup(
                *(flag.key, flag.reason, group["count"], flag.text, flag.context, flag.proposal),
                removed=decided.get(flag.key),
                answer_id=flag.original_id,
            )


@contextmanager
def nothing_named_while_open(study: Study) -> Iterator[None]:
    """Refuses a change that names a system, once raters would read it with no review in between."""

    def names() -> dict[str, str]:
        if study.current_round.state != Round.State.OPEN:
            return {}
        decided = dict(Decision.objects.filter(study=study).values_list("key", "remove"))
        return {g.key: g.text for g in _in_other_texts(study, decided) if g.removed is None}

    before = names()
    yield
    for key, text in names().items():
        if key not in before:
            raise Refusal(_("This names “%s”, and rating has started. Nothing was saved.") % text)


def _other_texts(study: Study) -> Iterator[tuple[str, int | None, str]]:
    """All that raters read besides the answers, each with its flag's reason and its task."""
    round = study.rounds.latest("number")
    tasks = study.tasks.order_by("pk").values_list(
        "pk", "question", "reworded", "facts", "reference"
    )
    is_graded = will_grade(study, round)
    for pk, question, reworded, facts, reference in tasks:
        for text in (reworded or question, facts, reference * (round.shows_reference or is_graded)):
            yield "in_task", pk, text
    for rubric in latest_rubrics(study).order_by("task") if is_graded else ():
        yield "in_rubric", rubric.task_id, rubric_text(rubric)
    for pk, name in Document.objects.filter(task__in=study.tasks.all()).values_list("task", "name"):
        yield "in_document", pk, re.sub(r"[_.]", " ", name)
    needs = study.audiences.values_list("needs", flat=True)
    for text in (
        *Study.objects.values_list("public_title", "guidelines", "consent_text").get(pk=study.pk),
        *round.reasons,
        *(text for scale in round.scales if is_graded for text in (scale.name, *scale.levels)),
        *round.practices.values_list("explanation", flat=True),
        *{value for some in needs for values in some.values() for value in values},
    ):
        yield "in_guidelines", None, text


def _in_other_texts(study: Study, decided: dict[str, bool]) -> Iterator[FlagGroup]:
    """The last scan. A task may well be about a product."""
    policy = policy_of(study)
    found: dict[str, list[tuple[int | None, Leftover]]] = {}
    for reason, task_id, text in _other_texts(study):
        for leftover in leftover_names(text, policy.systems) if text else ():
            if not any(
                leftover.text.lower() in term.lower() and term.lower() in text.lower()
                for term in policy.protected
            ):
                found.setdefault(f"{reason}:{leftover.name}", []).append((task_id, leftover))
    for key, places in found.items():
        task_id, first = places[0]
        yield FlagGroup(
            *(key, key.partition(":")[0], len(places), first.text, first.context),
            proposal="keep" if key.startswith(("in_task", "in_rubric")) else "",
            removed=decided.get(key),
            task_id=task_id,
        )
