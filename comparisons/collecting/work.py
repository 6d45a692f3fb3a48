"""What a collector has to do: each run of each task, unless somebody else has done it."""

from typing import NamedTuple

from django.db.models import QuerySet

from comparisons.models import Round, Task
from comparisons.vault.models import Original, System
from comparisons.vault.trials import CollectedAnswer, Collector

Place = tuple[int, int]  # a task's id, and a run


class Piece(NamedTuple):
    task: int
    run: int
    status: str  # of what they sent; empty until then
    has_draft: bool


def tasks_to_put(round: Round) -> QuerySet[Task]:
    return round.tasks.filter(is_excluded=False).exclude(question="").order_by("pk")


def places_in(round: Round) -> list[Place]:
    """Every task once before any twice, so that an early stop leaves no task out."""
    tasks = list(tasks_to_put(round).values_list("pk", flat=True))
    return [(task, run) for run in range(1, round.runs + 1) for task in tasks]


def places_done(system: System) -> dict[Place, str]:
    """By anyone and in any way, each with its status."""
    stored = system.originals.filter(condition="").exclude(status=Original.Status.NO_TEXT)
    sent = CollectedAnswer.objects.filter(collector__system=system).exclude(status="")
    rows = [row for each in (stored, sent) for row in each.values_list("task", "run", "status")]
    # A later try that worked takes the place of a failure.
    rows.sort(key=lambda row: row[2] != Original.Status.FAILED)
    return {(task, run): status for task, run, status in rows}


def work_of(collector: Collector) -> list[Piece]:
    rows = collector.answers.values_list("task", "run", "status")
    own = {(task, run): status for task, run, status in rows}
    done = places_done(collector.system)
    return [
        Piece(*place, status=own.get(place, ""), has_draft=place in own)
        for place in places_in(collector.round)
        if own.get(place) or done.get(place, Original.Status.FAILED) == Original.Status.FAILED
    ]


def has_work_left(collector: Collector) -> bool:
    return collector.is_active and any(not piece.status for piece in work_of(collector))


def is_being_rated(collector: Collector, task: int, run: int) -> bool:
    """From then on, the answer cannot be changed from a collector's page."""
    stored = collector.system.originals.filter(task=task, run=run, condition="")
    return stored.filter(is_paired=True, status__in=Original.RATED).exists()
