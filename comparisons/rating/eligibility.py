"""Which seats a rater may have."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count, Exists, Func, IntegerField, OuterRef, Q, QuerySet
from django.utils import timezone

from annotators.profiles import suits
from comparisons.database.prepared import prepared
from comparisons.models import Audience, Bar, Comparison, Grade, Rater, Round, Seat, Skip, Vote
from comparisons.models.queue import COUNTED_SEATS, IN_USE, THIRD_SEATS

PUT_OFF_FOR = timedelta(hours=12)
RATED_KINDS = (*COUNTED_SEATS, "repeat")

Row = TypeVar("Row", Seat, Comparison)


class Eligibility(NamedTuple):
    """What holds for one rater, read once, so that each search of the queue stays small."""

    round: int
    rater: int
    kinds: frozenset[str]
    is_arbiter: bool
    is_an_author: bool
    skipped_tasks: frozenset[int]
    has_gradings: bool
    put_off: frozenset[int]  # comparisons
    gradings_put_off: frozenset[int]
    unsuited: frozenset[int]  # audiences

    def may_see(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        """Without the tasks and the answers that are not for this rater."""
        if self.skipped_tasks:
            rows = rows.exclude(task__in=self.skipped_tasks)
        if self.unsuited:
            rows = rows.exclude(task__audience__in=self.unsuited)
        if self.is_an_author:
            own = Bar.objects.filter(rater=self.rater).values("answer")
            to = "comparison__" * (rows.model is Seat)
            rows = rows.exclude(Q(**{f"{to}first__in": own}) | Q(**{f"{to}second__in": own}))
            if self.has_gradings and rows.model is Seat:
                rows = rows.exclude(Q(grading__answer__in=own))
        return rows

    def seats(self, with_put_off: bool = False) -> QuerySet[Seat]:
        """In any state, in the order of the queue."""
        same = {"comparison": OuterRef("comparison"), "rater": self.rater}
        seats = Seat.objects.filter(
            ~Exists(Seat.objects.filter(IN_USE, **same)),
            ~Exists(Vote.objects.filter(**same).exclude(kind="void")),
            round=self.round,
            kind__in=self.kinds,
        )
        if self.has_gradings:
            same = {"grading": OuterRef("grading"), "rater": self.rater}
            seats = seats.filter(
                ~Exists(Seat.objects.filter(state=Seat.State.HELD, **same)),
                ~Exists(Grade.objects.filter(bars_its_rater=True, **same)),
            )
        if self.is_arbiter:
            seats = seats.filter(THIRD_SEATS)
        if self.put_off and not with_put_off:
            seats = seats.exclude(comparison__in=self.put_off)
        if self.gradings_put_off and not with_put_off:
            seats = seats.exclude(grading__in=self.gradings_put_off)
        return self.may_see(seats).order_by("priority")


def eligibility_of(round: Round, rater: Rater) -> Eligibility:
    skips = _skips(rater.pk, timezone.now() - PUT_OFF_FOR)
    later = [work for why, _task, *work in skips if why == Skip.Why.LATER]
    audiences = _audiences(round.pk) if round.matching else []
    return Eligibility(
        round.pk,
        rater.pk,
        frozenset(kinds_for(round, rater)),
        rater.is_arbiter,
        bool(_any_bar(rater.pk)),
        frozenset(task for why, task, *_work in skips if why != Skip.Why.LATER),
        round.seats_gradings,
        frozenset(pair for pair, _grading in later if pair),
        frozenset(grading for _pair, grading in later if grading),
        frozenset(audience.pk for audience in audiences if not suits(rater, audience.needs)),
    )


@prepared
def _skips(rater: int, lapsed_before: datetime) -> QuerySet[Skip, Any]:
    skips = skips_in_force(lapsed_before).filter(rater=rater)
    return skips.values_list("why", "task", "comparison", "grading")


@prepared
def _audiences(round: int) -> QuerySet[Audience]:
    return Audience.objects.filter(round=round)


@prepared
def _any_bar(rater: int) -> QuerySet[Bar, Any]:
    return Bar.objects.filter(rater=rater).values_list("pk")[:1]


def kinds_for(round: Round, rater: Rater) -> list[str]:
    """An arbiter sits out the independent seats, so as to be free for any dispute."""
    if rater.is_arbiter:
        return ["escalation"]
    return ["independent"] + ([] if round.arbiters_only else ["escalation"])


def skips_in_force(lapsed_before: datetime | None = None) -> QuerySet[Skip]:
    lapsed = Q(why=Skip.Why.LATER, created_at__lt=lapsed_before or timezone.now() - PUT_OFF_FOR)
    return Skip.objects.filter(~lapsed, ended_at=None)


def quota_of(round: Round, rater: Rater) -> int | None:
    return round.quota if rater.quota is None else rater.quota


def has_room(round: Round, rater: Rater) -> bool:
    quota = quota_of(round, rater)
    return quota is None or rated_count(rater) < quota


def seats_of(rater: int, round: int) -> QuerySet[Seat]:
    return Seat.objects.filter(rater=rater, round=round)


def rated_seats(rater: int, round: int) -> QuerySet[Seat]:
    """What a rater is told that they have done. Repeats are among it, or they would show."""
    return seats_of(rater, round).filter(state=Seat.State.VOTED, kind__in=RATED_KINDS)


def rated_count(rater: Rater) -> int:
    return int(_rated_count(rater.pk, rater.round_id)[0][0])


@prepared
def _rated_count(rater: int, round: int) -> QuerySet[Seat, Any]:
    return rated_seats(rater, round).values_list(
        Func(template="COUNT(*)", output_field=IntegerField())
    )


def room_left(round: Round) -> dict[int, int | None]:
    """How many more pairs each working rater may rate, or None where there is no limit."""
    people = round.raters.filter(is_active=True, is_excluded=False)
    quotas = {rater.pk: quota_of(round, rater) for rater in people}
    limited = [pk for pk, quota in quotas.items() if quota is not None]
    seats = Seat.objects.filter(rater__in=limited, state=Seat.State.VOTED, kind__in=RATED_KINDS)
    rated = dict(seats.filter(round=round).values_list("rater").annotate(count=Count("*")))
    return {
        pk: None if quota is None else max(0, quota - rated.get(pk, 0))
        for pk, quota in quotas.items()
    }
