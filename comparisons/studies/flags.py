"""What the organiser must rule on before opening, grouped so one decision settles all alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Min

from comparisons.blinding.scan import Leftover, leftover_names
from comparisons.models import Study
from comparisons.studies.blinding import policy_of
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
    flags = Flag.objects.filter(original__round=study.current_round)
    groups = list(flags.values("key").annotate(count=Count("pk"), first=Min("pk")).order_by("key"))
    examples = Flag.objects.in_bulk([group["first"] for group in groups])
    for group in groups:
        if flag := examples.get(group["first"]):  # unless the worker has just replaced it
            yield FlagGroup(
                *(flag.key, flag.reason, group["count"], flag.text, flag.context, flag.proposal),
                removed=decided.get(flag.key),
                answer_id=flag.original_id,
            )


def _in_other_texts(study: Study, decided: dict[str, bool]) -> Iterator[FlagGroup]:
    """The last scan: everything else that raters read. A task may well be about a product."""
    policy = policy_of(study)
    tasks = study.tasks.order_by("pk").values_list("pk", "question", "reworded")
    told = Study.objects.values_list("public_title", "guidelines").get(pk=study.pk)
    texts = [("in_task", pk, reworded or question) for pk, question, reworded in tasks]
    found: dict[str, list[tuple[int | None, Leftover]]] = {}
    for reason, task_id, text in [*texts, *(("in_guidelines", None, text) for text in told)]:
        for leftover in leftover_names(text, policy.systems):
            if not any(
                leftover.text.lower() in term.lower() and term.lower() in text.lower()
                for term in policy.protected
            ):
                found.setdefault(f"{reason}:{leftover.name}", []).append((task_id, leftover))
    for key, places in found.items():
        task_id, first = places[0]
        yield FlagGroup(
            *(key, key.partition(":")[0], len(places), first.text, first.context),
            proposal="keep" if task_id else "",
            removed=decided.get(key),
            task_id=task_id,
        )
