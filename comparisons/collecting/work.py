"""What a collector has to do: each run of each task, unless somebody else has done it."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from comparisons.collecting.prompts import task_versions
from comparisons.models import Round, Task
from comparisons.vault.models import Original, System
from comparisons.vault.trials import CollectedAnswer, Collector

Place = tuple[int, int]  # a task's id, and a run


class Piece(NamedTuple):
    task: int
    run: int
    status: str  # of what they sent; empty until then, and again if the task has changed
    has_draft: bool


def tasks_to_put(round: Round) -> QuerySet[Task]:
    return round.tasks.filter(is_excluded=False).exclude(question="").order_by("pk")


def places_in(round: Round) -> list[Place]:
    """Every task once before any twice, so that an early stop leaves no task out."""
    tasks = list(tasks_to_put(round).values_list("pk", flat=True))
    return [(task, run) for run in range(1, round.runs + 1) for task in tasks]


def sent_in(round: Round) -> QuerySet[CollectedAnswer]:
    return CollectedAnswer.objects.filter(collector__round=round).exclude(status="")


def outdated_in(round: Round) -> QuerySet[CollectedAnswer]:
    """Sent before their task changed, so that other systems are being asked something else."""
    rated = Original.objects.filter(
        system=OuterRef("collector__system"), task=OuterRef("task"), run=OuterRef("run")
    ).filter(is_paired=True)
    waiting = sent_in(round).filter(~Exists(rated), task__is_excluded=False)
    rows = waiting.values_list("pk", "task", "task_version")
    versions = task_versions(round) if rows else {}
    return sent_in(round).filter(pk__in=[pk for pk, task, was in rows if was != versions[task]])


def places_done(system: System, outdated: QuerySet[CollectedAnswer]) -> dict[Place, str]:
    """By anyone and in any way, each with its status."""
    stored = system.originals.filter(condition="").exclude(status=Original.Status.NO_TEXT)
    sent = CollectedAnswer.objects.filter(collector__system=system, problem="").exclude(status="")
    rows = [row for each in (stored, sent) for row in each.values_list("task", "run", "status")]
    # A later try that worked takes the place of a failure.
    rows.sort(key=lambda row: row[2] != Original.Status.FAILED)
    again = set(outdated.filter(collector__system=system).values_list("task", "run"))
    return {(task, run): status for task, run, status in rows if (task, run) not in again}


def work_of(collector: Collector) -> list[Piece]:
    outdated = outdated_in(collector.round)
    rows = collector.answers.values_list("task", "run", "status")
    own = {(task, run): status for task, run, status in rows}
    own |= dict.fromkeys(outdated.filter(collector=collector).values_list("task", "run"), "")
    done = places_done(collector.system, outdated)
    return [
        Piece(*place, status=own.get(place, ""), has_draft=place in own)
        for place in places_in(collector.round)
        if own.get(place) or done.get(place, Original.Status.FAILED) == Original.Status.FAILED
    ]


def left_to_do(collector: Collector, work: list[Piece], after: Piece | None = None) -> list[Piece]:
    """Colleagues start at different places, and what one has begun comes last for the others."""
    colleagues = collector.system.collectors.filter(is_active=True)
    start = len(work) * colleagues.filter(pk__lt=collector.pk).count() // max(1, colleagues.count())
    start = work.index(after) + 1 if after else start
    drafts = CollectedAnswer.objects.filter(collector__in=colleagues.exclude(pk=collector.pk))
    begun = set(drafts.values_list("task", "run"))
    left = (each for each in (*work[start:], *work[:start]) if not each.status and each != after)
    return sorted(left, key=lambda piece: piece[:2] in begun)


def has_work_left(collector: Collector) -> bool:
    return collector.is_active and any(not piece.status for piece in work_of(collector))


def is_being_rated(collector: Collector, task: int, run: int) -> bool:
    """From then on, the answer cannot be changed from a collector's page."""
    stored = collector.system.originals.filter(task=task, run=run, condition="")
    return stored.filter(is_paired=True, status__in=Original.RATED).exists()
