"""Gives each rater their next seat, on a lease."""

from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from comparisons.models import Rater, Round, Seat
from comparisons.models.queue import COUNTED_SEATS
from comparisons.rating import extras
from comparisons.rating.eligibility import Eligibility, has_room
from comparisons.rating.seating import locked_round, may_work

LEASE = timedelta(minutes=30)
LOOK_AHEAD = 40  # seats, among which a new sitting is chosen


class _Offer(NamedTuple):
    """A free seat. Whole rows for the head of the queue would take longer than the search."""

    pk: UUID
    kind: str
    state: str
    priority: int
    position: int
    sitting: int
    task_id: int


@transaction.atomic
def take_seat(rater: Rater) -> Seat | None:
    """The seat that the rater already holds, or else their next piece of work."""
    round, now = locked_round(rater), timezone.now()
    if not may_work(round, rater):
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
    if seat.kind == Seat.Kind.INDEPENDENT and seat.sitting != rater.sitting:
        rater.sitting = seat.sitting
        rater.save(update_fields=["sitting"])
    return seat


def _next_seat(round: Round, rater: Rater, now: datetime) -> Seat | None:
    """Practice, a dispute, the rest of the sitting, a repeat if one is due, or a new sitting."""
    eligible = Eligibility(round, rater)
    if rater.sitting is None and (practice := extras.practice_seat(eligible)):
        return practice
    if not has_room(round, rater):
        return None
    lost: list[UUID] = []  # to someone else, a moment ago
    while True:
        seats = eligible.seats().exclude(pk__in=lost)
        ahead = _free(seats, now)
        if not ahead:
            return extras.repeat_seat(eligible)
        choices = [seat for seat in ahead if seat.kind == Seat.Kind.ESCALATION]
        choices = choices or _rest_of_sitting(round, rater, seats, ahead, now)
        if not choices and (repeat := extras.repeat_seat(eligible)):
            return repeat
        for choice in choices or _new_sittings(round, rater, seats, ahead, now):
            # It never waits for a lock, so two raters cannot deadlock over two seats.
            still_free = Seat.objects.filter(_is_free(now), pk=choice.pk)
            if seat := still_free.select_for_update(skip_locked=True, no_key=True).first():
                return seat
            lost.append(choice.pk)


def _is_free(now: datetime) -> Q:
    return Q(state=Seat.State.OPEN) | Q(state=Seat.State.HELD, held_until__lte=now)


def _free(seats: QuerySet[Seat], now: datetime) -> list[_Offer]:
    """The head of the queue. It takes two queries, because each can then follow the index."""
    rows = seats.values_list(*_Offer._fields)
    fresh = rows.filter(state=Seat.State.OPEN)[:LOOK_AHEAD]
    abandoned = rows.filter(state=Seat.State.HELD, held_until__lte=now)[:LOOK_AHEAD]
    both = map(_Offer._make, [*fresh, *abandoned])
    # An untouched seat on the same comparison comes first: the other's holder may be back.
    return sorted(both, key=lambda s: (s.priority, s.state == Seat.State.HELD, s.position))[
        :LOOK_AHEAD
    ]


def _rest_of_sitting(
    round: Round, rater: Rater, seats: QuerySet[Seat], ahead: list[_Offer], now: datetime
) -> list[_Offer]:
    if rater.sitting is None:
        return []
    if len(ahead) == LOOK_AHEAD and ahead[-1].sitting <= rater.sitting:
        ahead = _free(seats.filter(priority__gte=rater.sitting), now)
    rest = [seat for seat in ahead if seat.sitting == rater.sitting]
    taken = _places_taken(round, now) if rest else set()
    return sorted(rest, key=lambda seat: (seat.sitting, seat.position) in taken)


def _new_sittings(
    round: Round, rater: Rater, seats: QuerySet[Seat], ahead: list[_Offer], now: datetime
) -> list[_Offer]:
    """First those that nobody is part-way through, and then the tasks that the rater knows least.

    So each person gets whole sittings, and no task comes to rest on one person.
    """
    taken = _places_taken(round, now)
    if len(ahead) == LOOK_AHEAD and all((s.sitting, s.position) in taken for s in ahead):
        last = max(taken)[0]
        ahead = _free(seats.filter(priority__gt=last, sitting__gt=last), now) or ahead
    known = rater.seats.filter(task__in={seat.task_id for seat in ahead}, state=Seat.State.VOTED)
    times = Counter(known.values_list("task", flat=True))
    return sorted(ahead, key=lambda s: ((s.sitting, s.position) in taken, times[s.task_id]))


def _places_taken(round: Round, now: datetime) -> set[tuple[int, int]]:
    """Whoever holds a position in a sitting is left that position in the rest of it."""
    held = round.seats.filter(state=Seat.State.HELD, held_until__gt=now, kind=Seat.Kind.INDEPENDENT)
    return set(held.values_list("sitting", "position"))


def keep_seat(rater: Rater, seat_id: UUID) -> None:
    """The rater is still reading."""
    held = rater.seats.filter(pk=seat_id, state=Seat.State.HELD)
    held.update(held_until=timezone.now() + LEASE)


def release_seats(rater: Rater, which: Q | None = None) -> None:
    held = rater.seats.filter(which or Q(), state=Seat.State.HELD)
    held.filter(kind__in=COUNTED_SEATS).update(state=Seat.State.OPEN, rater=None, held_until=None)
    held.update(state=Seat.State.CANCELLED)
