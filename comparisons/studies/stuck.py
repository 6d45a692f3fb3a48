"""Which comparisons and gradings wait for a seat that nobody in the study may take, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count

from annotators.profiles import suits
from comparisons.models import Bar, Grade, Round, Seat, Skip, Vote
from comparisons.models.queue import COUNTED_SEATS, WAITING
from comparisons.rating.eligibility import kinds_for, room_left, skips_in_force


@dataclass
class Stuck:
    """The comparisons that share a cause."""

    cause: str  # "too_few", "no_arbiter", "seen", "unsuited", "recused", "author" or "quota"
    is_dispute: bool
    is_grading: bool
    tasks: Counter[int] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.tasks.total()


def find_stuck(round: Round, kinds: tuple[str, ...] = COUNTED_SEATS) -> list[Stuck]:
    """The cause is the first rule, of those that `Eligibility` applies, to leave too few people."""
    waiting = round.seats.filter(state__in=WAITING, kind__in=kinds)
    if kinds == (Seat.Kind.ESCALATION,):
        waiting = waiting.filter(priority__lt=0)  # the same seats, but the index can find them
    needs = waiting.values_list("comparison", "grading", "task", "task__audience", "kind").annotate(
        Count("pk")
    )
    if round.state != Round.State.OPEN or not waiting.exists():
        return []

    people = list(round.study.raters.filter(is_active=True, is_excluded=False))
    able = {kind: {r.pk for r in people if kind in kinds_for(round, r)} for kind in kinds}
    full = {rater for rater, room in room_left(round).items() if room == 0}
    unsuited = {
        # Someone who has not yet come to give their details may suit anything.
        audience.pk: {r.pk for r in people if r.introduced_at and not suits(r, audience.needs)}
        for audience in round.study.audiences.all()
    }
    skips = skips_in_force().filter(rater__study=round.study_id).exclude(why=Skip.Why.LATER)
    recused = _grouped(skips.values_list("task", "rater"))
    votes = Vote.objects.filter(comparison__in=waiting.values("comparison")).exclude(kind="void")
    seen = _grouped(votes.values_list("comparison", "rater"))
    bars = _grouped(Bar.objects.filter(rater__study=round.study_id).values_list("answer", "rater"))
    grades = Grade.objects.filter(grading__round=round, bars_its_rater=True)
    graded = _grouped(grades.values_list("grading", "rater")) if round.seats_gradings else {}
    sides = waiting.values_list(
        "comparison", "grading", "comparison__first", "comparison__second", "grading__answer"
    )
    authors = {row[:2]: bars[row[2]] | bars[row[3]] | bars[row[4]] for row in sides} if bars else {}

    found: dict[tuple[str, bool, bool], Stuck] = {}
    nobody: set[int] = set()
    for comparison, grading, task, audience, kind, seats in needs:
        is_dispute, left = kind == Seat.Kind.ESCALATION, able[kind]
        for cause, barred in (
            ("no_arbiter" if is_dispute and round.arbiters_only else "too_few", nobody),
            ("seen", (graded.get(grading) if grading else seen.get(comparison)) or nobody),
            ("unsuited", unsuited.get(audience, nobody)),
            ("recused", recused.get(task, nobody)),
            ("author", authors.get((comparison, grading), nobody)),
            ("quota", full),
        ):
            left = left - barred if barred else left
            if len(left) < seats:
                key = cause, is_dispute, bool(grading)
                found.setdefault(key, Stuck(*key)).tasks[task] += 1
                break
    return sorted(found.values(), key=lambda stuck: -stuck.count)


def _grouped(rows: Iterable[tuple[Any, Any]]) -> dict[Any, set[int]]:
    groups = defaultdict(set)
    for key, rater in rows:
        groups[key].add(rater)
    return groups
