"""For drift, a round has its own copy of each system's last answer, to blind and to compare."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from comparisons.database.turns import delete_in_turns, in_turns
from comparisons.models import Answer, Round, Task
from comparisons.models.tasks import OF_OPEN_TASK
from comparisons.vault.models import Import, Original, System

AT_ONCE = 100
PLACE = ("task__key", "system__name", "condition")

Place = tuple[str, str, str]


def last_answers(round: Round) -> QuerySet[Original]:
    return Original.with_last_round.filter(round=round, is_of_last_round=True)


def first_runs(originals: QuerySet[Original]) -> dict[Place, Any]:
    """The id of the first answer in each place that could be compared."""
    rated = originals.filter(OF_OPEN_TASK, status__in=Original.RATED, task__is_practice=False)
    return {row[:3]: row[3] for row in rated.order_by("-run").values_list(*PLACE, "pk")}


def copy_last_answers(round: Round) -> None:
    """After answers have come or gone. Only a place with a new answer needs the last one."""
    if not round.previous:
        return
    delete_in_turns(Answer.objects.all(), spare_last_answers(round), AT_ONCE)
    copy_for(round, set(Original.objects.filter(round=round).values_list(*PLACE)))


def spare_last_answers(round: Round) -> list[Any]:
    """The ids of those that have no new answer to meet, and have never met one."""
    wanted = set(Original.objects.filter(round=round).values_list(*PLACE))
    sides = round.comparisons.filter(is_drift=True).values_list("first", "second")
    compared = {answer for pair in sides for answer in pair}
    rows = last_answers(round).values_list(*PLACE, "pk")
    return [row[3] for row in rows if row[:3] not in wanted and row[3] not in compared]


def copy_for(round: Round, wanted: set[Place], staged_by: Import | None = None) -> None:
    if not (previous := round.previous):
        return
    copied = set(last_answers(round).values_list(*PLACE))
    earlier = first_runs(Original.objects.filter(round=previous, is_paired=True))
    missing = [earlier[place] for place in (wanted & earlier.keys()) - copied]
    tasks = dict(Task.with_staged.filter(round=round).values_list("key", "pk"))
    systems = dict(System.with_staged.filter(round=round).values_list("name", "pk"))
    missing.sort()  # their ids are random, so the copies' order says nothing
    for some in in_turns(missing, AT_ONCE):
        rows = Original.objects.filter(pk__in=some).order_by("pk")
        copies = list(rows.select_related("answer", "task", "system"))
        for copy in copies:
            copy.round = round
            copy.task_id = tasks[copy.task.key]
            copy.system_id = systems[copy.system.name]
            copy.source_id = staged_by.pk if staged_by else copy.source_id
            blind = copy.answer
            copy.answer = Answer(
                round=round, task_id=copy.task_id, text=blind.text, html=blind.html
            )
            copy.is_of_last_round = True
            copy.is_paired = False
            copy.blinded_under = ""
        with transaction.atomic():
            Answer.objects.bulk_create(copy.answer for copy in copies)
            Original.objects.bulk_create(copies)
