"""Which comparisons and gradings wait for a seat that nobody in the study may take, and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, QuerySet

from annotators.profiles import suits
from comparisons.models import Bar, Grade, Round, Seat, Skip, Vote
from comparisons.models.queue import COUNTED_SEATS, THIRD_SEATS, WAITING
from comparisons.rating.eligibility import kinds_for, room_left, skips_in_force


@dataclass
class Stuck:
    """The comparisons that share a cause."""

    cause: str  # see `_Obstacles._to`
    is_dispute: bool
    is_grading: bool
    tasks: Counter[int] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.tasks.total()


class _Need(NamedTuple):
    """The waiting seats of one kind on one comparison or grading."""

    comparison: int | None
    grading: int | None
    task: int
    audience: int | None
    kind: str
    seats: int
    answers: tuple[UUID | None, ...] = ()  # only if anyone is barred from some answer


def find_stuck(round: Round, kinds: tuple[str, ...] = COUNTED_SEATS) -> list[Stuck]:
    """The cause is the first obstacle to leave too few people."""
    waiting = round.seats.filter(state__in=WAITING, kind__in=kinds, task__is_excluded=False)
    if kinds == (Seat.Kind.ESCALATION,):
        waiting = waiting.filter(THIRD_SEATS)
    if round.state != Round.State.OPEN or not waiting.exists():
        return []
    obstacles = _Obstacles(round)
    found: dict[tuple[str, bool, bool], Stuck] = {}
    for need in _needs_in_doubt(round, kinds, obstacles):
        if cause := obstacles.cause_against(need):
            key = cause, need.kind == Seat.Kind.ESCALATION, bool(need.grading)
            found.setdefault(key, Stuck(*key)).tasks[need.task] += 1
    return sorted(found.values(), key=lambda stuck: -stuck.count)


def _needs_in_doubt(round: Round, kinds: tuple[str, ...], obstacles: "_Obstacles") -> list[_Need]:
    """Most are pairs that nobody has seen, on a task that has people enough. Those are not read."""
    waiting = Seat.objects.filter(state__in=WAITING, task__is_excluded=False)
    parts = []
    if Seat.Kind.ESCALATION in kinds:
        parts.append(waiting.filter(THIRD_SEATS, round=round))
    if Seat.Kind.INDEPENDENT in kinds:
        waiting = waiting.filter(kind=Seat.Kind.INDEPENDENT)
        short = [
            task
            for task, audience in round.tasks.values_list("pk", "audience")
            if task in obstacles.tasks_with_authors
            or obstacles.cause_against(
                _Need(None, None, task, audience, Seat.Kind.INDEPENDENT, round.independent_seats)
            )
        ]
        seen = Vote.objects.filter(comparison__round=round).values("comparison")
        parts += [
            waiting.filter(task__in=short),
            waiting.filter(comparison__in=seen).exclude(task__in=short),
            waiting.filter(grading__in=round.gradings.all()).exclude(task__in=short),
        ]
    fields: tuple[str, ...] = ("comparison", "grading", "task", "task__audience", "kind")
    sides = ("comparison__first", "comparison__second", "grading__answer")
    fields += sides if obstacles.bars else ()
    return [
        _Need(comparison, grading, task, audience, kind, seats, tuple(answers))
        for part in parts
        for comparison, grading, task, audience, kind, *answers, seats in part.values_list(
            *fields
        ).annotate(Count("pk"))
    ]


class _Obstacles:
    """The rules that `Eligibility` applies to one rater, for all of them at once."""

    def __init__(self, round: Round) -> None:
        self.round = round
        people = list(round.raters.filter(is_erased=False))
        self.everyone = {rater.pk for rater in people}
        self.other_role = {
            kind: {rater.pk for rater in people if kind not in kinds_for(round, rater)}
            for kind in COUNTED_SEATS
        }
        self.excluded = {rater.pk for rater in people if rater.is_excluded}
        self.no_access = {rater.pk for rater in people if not rater.is_active}
        self.full = {rater for rater, room in room_left(round).items() if room == 0}
        self.unsuited = {
            # Someone who has not yet come to give their details may suit anything.
            audience.pk: {r.pk for r in people if r.introduced_at and not suits(r, audience.needs)}
            for audience in round.audiences.all()
        }
        skips = skips_in_force().filter(rater__round=round)
        self.recused = self._grouped(
            skips.filter(why__in=[Skip.Why.FIELD, Skip.Why.CONFLICT]), "task"
        )
        self.reported = self._grouped(skips.filter(why=Skip.Why.PROBLEM), "task")
        votes = Vote.objects.filter(comparison__round=round)
        self.voted = self._grouped(votes.exclude(kind="void"), "comparison")
        grades = Grade.objects.filter(grading__round=round, bars_its_rater=True)
        self.graded = self._grouped(grades, "grading") if round.seats_gradings else {}
        bars = Bar.objects.filter(rater__round=round)
        self.bars = self._grouped(bars, "answer")
        self.tasks_with_authors = set(bars.values_list("answer__task", flat=True))

    def cause_against(self, need: _Need) -> str:
        left = self.everyone
        for cause, barred in self._to(need):
            left = left - barred if barred else left
            if len(left) < need.seats:
                return cause
        return ""

    def _to(self, need: _Need) -> list[tuple[str, set[int] | None]]:
        """Each cause, with whom it keeps away.

        What the organiser can lift comes last, so it is named only if lifting it would help.
        """
        is_for_arbiters = need.kind == Seat.Kind.ESCALATION and self.round.arbiters_only
        seen = self.graded.get(need.grading) if need.grading else self.voted.get(need.comparison)
        return [
            ("no_arbiter" if is_for_arbiters else "too_few", self.other_role[need.kind]),
            ("seen", seen),
            ("unsuited", self.unsuited.get(need.audience or 0)),
            ("recused", self.recused.get(need.task)),
            ("author", {rater for each in need.answers for rater in self.bars.get(each, ())}),
            ("excluded", self.excluded),
            ("no_access", self.no_access),
            ("quota", self.full),
            ("reported", self.reported.get(need.task)),
        ]

    def _grouped(self, rows: QuerySet[Any], by: str) -> dict[Any, set[int]]:
        groups = defaultdict(set)
        for key, rater in rows.values_list(by, "rater"):
            groups[key].add(rater)
        return groups
