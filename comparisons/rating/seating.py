"""Which seats a comparison has: the independent ones, and a third on a dispute."""

import secrets
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import starmap
from typing import Any, NamedTuple
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone

from comparisons.database.bulk import insert_rows
from comparisons.database.prepared import prepared
from comparisons.models import Comparison, Rater, Round, Seat, Vote
from comparisons.models.queue import seats_for

# Third seats have negative priorities, which puts them ahead of all other work.
ESCALATION_LEAD = 1_000_000_000


class Pair(NamedTuple):
    """What seating needs of a comparison."""

    pk: int
    task: int
    priority: int
    sitting: int
    route: str


def pair_of(comparison: Comparison) -> Pair:
    return Pair(
        comparison.pk,
        comparison.task_id,
        comparison.priority,
        comparison.sitting,
        comparison.route,
    )


def seat_comparisons(
    round: Round,
    pairs: Iterable[Pair],
    identical: Collection[int],
    returned_at: datetime | None = None,
) -> None:
    """Open the independent seats. Two identical answers are a tie, and need nobody."""
    seats = []
    ties = []
    for pair in pairs:
        if pair.pk in identical:
            ties.append(Vote(comparison_id=pair.pk, kind="automatic", choice=Vote.Choice.TIE))
            continue
        seats += [(pair, position + 1) for position in range(seats_for(round, pair.route))]
    add_seats(round, seats, returned_at)
    Vote.objects.bulk_create(ties, batch_size=2000)


def add_seats(
    round: Round, seats: Iterable[tuple[Pair, int]], returned_at: datetime | None
) -> None:
    """Each is a position on a comparison."""

    def row(pair: Pair, position: int) -> tuple[object, ...]:
        is_third = position > round.independent_seats
        kind = Seat.Kind.ESCALATION if is_third else Seat.Kind.INDEPENDENT
        swapped = bool(secrets.randbits(1)) if is_third else position % 2 == 0
        place = (round.pk, pair.pk, pair.task, pair.priority - ESCALATION_LEAD * is_third)
        return (uuid4(), *place, pair.sitting, kind.value, "open", returned_at, position, swapped)

    names = ("id", "round", "comparison", "task", "priority", "sitting", "kind", "state")
    insert_rows(Seat, (*names, "returned_at", "position", "swapped"), starmap(row, seats))


def seat_again(round: Round, comparisons: list[Comparison], identical: Collection[int]) -> None:
    """Start these comparisons afresh, keeping their votes as void. `wait_for_raters` first."""
    for start in range(0, len(comparisons), 500):
        some = comparisons[start : start + 500]
        Vote.objects.filter(comparison__in=some).update(kind="void")
        Seat.objects.filter(comparison__in=some).update(state=Seat.State.VOID)
    seat_comparisons(round, map(pair_of, comparisons), identical, timezone.now())


def reopened(seat: Seat) -> Seat:
    seat.state = Seat.State.OPEN
    seat.rater = None
    seat.returned_at = timezone.now()
    return seat


def wait_for_raters(round: Round) -> None:
    """Let the votes now in flight finish, and hold off new ones until the transaction ends."""
    list(round.raters.order_by("pk").select_for_update(no_key=True))


def locked_round(rater: Rater) -> Round:
    """Take the rater's lock, which makes two tabs take turns, and read the round as it now is."""
    (standing,) = _standing(rater.pk)
    vars(rater).update(zip(_STANDING, standing, strict=True))
    return read_round(rater)


def read_round(rater: Rater) -> Round:
    study = rater.study
    (rater.round,) = _round(rater.round_id)
    rater.round.study = study
    return rater.round


@prepared
def _round(round: int) -> QuerySet[Round]:
    return Round.objects.filter(pk=round)


_STANDING = ("is_active", "is_excluded", "is_arbiter", "quota", "sitting")


@prepared
def _standing(rater: int) -> QuerySet[Rater, Any]:
    return Rater.objects.filter(pk=rater).select_for_update(no_key=True).values_list(*_STANDING)


def may_work(round: Round, rater: Rater) -> bool:
    return round.state == Round.State.OPEN and rater.is_active and not rater.is_excluded
