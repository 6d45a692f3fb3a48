"""Which seats a rater may have."""

from datetime import timedelta
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotators.profiles import suits
from comparisons.models import Comparison, Rater, Round, Seat, Skip, Vote
from comparisons.models.queue import IN_USE

PUT_OFF_FOR = timedelta(hours=12)

Row = TypeVar("Row", Seat, Comparison)


class Eligibility:
    """Reads once what holds for the rater, so that each search of the queue stays small."""

    def __init__(self, round: Round, rater: Rater) -> None:
        self.round, self.rater = round, rater
        self.skipped_tasks: set[int] = set()
        self.put_off: set[int] = set()
        for why, task, comparison in (
            skips_in_force().filter(rater=rater).values_list("why", "task", "comparison")
        ):
            if why == Skip.Why.LATER:
                self.put_off.add(comparison)
            else:
                self.skipped_tasks.add(task)
        audiences = rater.study.audiences.all() if rater.study.matching else []
        self.unsuited = [audience.pk for audience in audiences if not suits(rater, audience.needs)]
        self.is_an_author = rater.bars.exists()

    def may_see(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        """Without the tasks and the answers that are not for this rater."""
        if self.skipped_tasks:
            rows = rows.exclude(task__in=self.skipped_tasks)
        if self.unsuited:
            rows = rows.exclude(task__audience__in=self.unsuited)
        if self.is_an_author:
            own, to = self.rater.bars.values("answer"), "comparison__" * (rows.model is Seat)
            rows = rows.exclude(Q(**{f"{to}first__in": own}) | Q(**{f"{to}second__in": own}))
        return rows

    def seats(self, with_put_off: bool = False) -> QuerySet[Seat]:
        """In any state, in the order of the queue."""
        same = {"comparison": OuterRef("comparison"), "rater": self.rater}
        seats = Seat.objects.filter(
            ~Exists(Seat.objects.filter(IN_USE, **same)),
            ~Exists(Vote.objects.filter(**same).exclude(kind="void")),
            round=self.round,
            kind__in=kinds_for(self.round, self.rater),
        )
        if self.rater.is_arbiter:
            seats = seats.filter(priority__lt=0)  # the same seats, but the index can find them
        if self.put_off and not with_put_off:
            seats = seats.exclude(comparison__in=self.put_off)
        return self.may_see(seats).order_by("priority")


def kinds_for(round: Round, rater: Rater) -> list[Seat.Kind]:
    """An arbiter sits out the independent seats, so as to be free for any dispute."""
    if rater.is_arbiter:
        return [Seat.Kind.ESCALATION]
    return [Seat.Kind.INDEPENDENT] + ([] if round.arbiters_only else [Seat.Kind.ESCALATION])


def skips_in_force() -> QuerySet[Skip]:
    lapsed = Q(why=Skip.Why.LATER, created_at__lt=timezone.now() - PUT_OFF_FOR)
    return Skip.objects.filter(~lapsed, ended_at=None)


def quota_of(round: Round, rater: Rater) -> int | None:
    return round.quota if rater.quota is None else rater.quota


def has_room(round: Round, rater: Rater) -> bool:
    quota = quota_of(round, rater)
    return quota is None or rated_seats(rater).count() < quota


def rated_seats(rater: Rater) -> QuerySet[Seat]:
    """What a rater is told that they have done. Repeats are among it, or they would show."""
    return rater.seats.filter(state=Seat.State.VOTED).exclude(kind=Seat.Kind.PRACTICE)
