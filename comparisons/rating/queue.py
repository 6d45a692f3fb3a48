"""Gives each rater their next seat, on a lease."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from comparisons.models import Rater, Round, Seat, Vote
from comparisons.rating.seating import locked_round

LEASE = timedelta(minutes=30)


@transaction.atomic
def take_seat(rater: Rater) -> Seat | None:
    """The seat that the rater already holds, or else the first in the queue that they may have."""
    round, now = locked_round(rater), timezone.now()
    if round.state != Round.State.OPEN or rater.is_excluded:
        return None
    own = Seat.objects.filter(rater=rater, state=Seat.State.HELD).select_for_update(no_key=True)
    seat = next((seat for seat in own if seat.round_id == round.pk), None)
    if seat is None or not seat.held_until or seat.held_until <= now:
        seat = seat or _next_seat(round, rater, now)
        if seat is None:
            return None
        seat.shown_at = now
    seat.state, seat.rater, seat.held_until = Seat.State.HELD, rater, now + LEASE
    seat.save(update_fields=["state", "rater", "shown_at", "held_until"])
    return seat


def _next_seat(round: Round, rater: Rater, now: datetime) -> Seat | None:
    seats = _open_to(round, rater).select_for_update(skip_locked=True, no_key=True)
    fresh = seats.filter(state=Seat.State.OPEN).first()
    abandoned = seats.filter(state=Seat.State.HELD, held_until__lte=now)
    if fresh:
        # An untouched seat on the same comparison comes first: the other's holder may be back.
        abandoned = abandoned.filter(priority__lt=fresh.priority)
    return abandoned.first() or fresh


def _open_to(round: Round, rater: Rater) -> QuerySet[Seat]:
    same = {"comparison": OuterRef("comparison"), "rater": rater}
    seats = Seat.objects.filter(
        ~Exists(Seat.objects.filter(**same).exclude(state=Seat.State.CANCELLED)),
        ~Exists(Vote.objects.filter(**same).exclude(kind="void")),
        round=round,
    ).order_by("priority")
    # An arbiter sits out the independent seats, so as to be free for any dispute.
    return seats.filter(priority__lt=0) if rater.is_arbiter else seats


def release_seats(rater: Rater) -> None:
    rater.seats.filter(state=Seat.State.HELD).update(
        state=Seat.State.OPEN, rater=None, shown_at=None, held_until=None
    )
