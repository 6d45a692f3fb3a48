"""Brings votes and seats into line with exclusions, conflicts of interest and referrals."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from comparisons.database.bulk import update_rows
from comparisons.models import Comparison, Round, Seat, Skip, Vote
from comparisons.models.queue import COUNTED_SEATS, WAITING, seats_for
from comparisons.rating.seating import Pair, add_seats
from comparisons.rating.third_seats import needs_third_seat

# Votes that were properly cast, whether or not they now count.
PROPER = ("independent", "escalation", "automatic", "excluded", "superseded")


# Models would take five times as long to load, and meanwhile nobody can vote.
@dataclass(slots=True)
class _Seat:
    pk: str
    kind: str
    position: int
    state: str
    is_unused: bool


@dataclass(slots=True)
class _Vote:
    pk: int
    seat: str | None
    rater: int | None
    kind: str
    imported_kind: str
    choice: str


_IS_UNUSED = ExpressionWrapper(Q(voted_at=None), BooleanField())
_SEAT_FIELDS = (Cast("pk", TextField()), "kind", "position", "state", _IS_UNUSED)
_VOTE_FIELDS = ("pk", Cast("seat", TextField()), "rater", "kind", "imported_kind", "choice")


def apply_exclusions(round: Round, comparisons: QuerySet[Comparison]) -> None:
    """Works the same for an exclusion and for its reversal.

    Each position goes to its earliest vote that is not excluded, so a reversal restores what was
    there before, and a replacement's vote is kept as superseded. A position with no such vote is
    open, unless its task is excluded.
    """
    comparisons = comparisons.filter(task__is_practice=False)
    locking = comparisons.order_by("pk").select_for_update(no_key=True, of=["self"])
    locked = list(map(Pair._make, locking.values_list(*Pair._fields)))
    seats: dict[int, list[_Seat]] = defaultdict(list)
    votes: dict[int, list[_Vote]] = defaultdict(list)
    counted = Seat.objects.filter(comparison__in=comparisons, kind__in=COUNTED_SEATS)
    counted = counted.exclude(state=Seat.State.VOID).select_for_update(no_key=True)
    for comparison, *fields in counted.values_list("comparison", *_SEAT_FIELDS):
        seats[comparison].append(_Seat(*fields))
    cast = Vote.objects.filter(comparison__in=comparisons, kind__in=PROPER, is_replaced=False)
    cast = cast.order_by("seat__voted_at", "pk")
    for comparison, *fields in cast.values_list("comparison", *_VOTE_FIELDS):
        votes[comparison].append(_Vote(*fields))
    states = {seat.pk: seat.state for some in seats.values() for seat in some}
    kinds = {vote.pk: vote.kind for some in votes.values() for vote in some}

    added = []
    is_out = who_is_out(round)
    for pair in locked:
        positions = _settle(round, pair, seats[pair.pk], votes[pair.pk], is_out)
        added += [(pair, position) for position in positions]

    moved = [seat for some in seats.values() for seat in some if seat.state != states[seat.pk]]
    # Cancelling comes first, because two seats may never hold one position.
    for state in (Seat.State.CANCELLED, Seat.State.VOTED, Seat.State.OPEN):
        ids = [seat.pk for seat in moved if seat.state == state]
        afresh = {"rater": None, "returned_at": timezone.now()} if state == Seat.State.OPEN else {}
        update_rows(Seat.objects.all(), ids, state=state, **afresh)
    changed = [vote for some in votes.values() for vote in some if vote.kind != kinds[vote.pk]]
    for kind in {vote.kind for vote in changed}:
        update_rows(Vote.objects.all(), [v.pk for v in changed if v.kind == kind], kind=kind)
    add_seats(round, added, timezone.now())


IsOut = Callable[[int, int | None], bool]  # of a task, and a rater or nobody


def who_is_out(round: Round, but_for_task: int = 0, but_for_rater: int = 0) -> IsOut:
    """As things stand, or as they would if one exclusion were reversed."""
    tasks = set(round.tasks.filter(is_excluded=True).values_list("pk", flat=True))
    raters = set(round.raters.filter(is_excluded=True).values_list("pk", flat=True))
    tasks.discard(but_for_task)
    raters.discard(but_for_rater)
    declared = Skip.objects.filter(rater__round=round, why=Skip.Why.CONFLICT)
    end = round.closed_at or timezone.now()  # what raters say after closing changes nothing
    standing = declared.filter(created_at__lte=end).exclude(ended_at__lte=end)
    conflicts = set(standing.values_list("task", "rater"))
    return lambda task, rater: task in tasks or rater in raters or (task, rater) in conflicts


def _settle(
    round: Round, comparison: Pair, seats: list[_Seat], votes: list[_Vote], is_out: IsOut
) -> set[int]:
    """Change one comparison's seats and votes in memory. Returns the positions that need a seat."""
    if round.is_from_elsewhere:
        for vote in votes:
            vote.kind = "excluded" if is_out(comparison.task, vote.rater) else vote.imported_kind
        return set()
    by_id = {seat.pk: seat for seat in seats}
    filled: dict[int, _Seat] = {}
    for vote in votes:
        seat = by_id[vote.seat] if vote.seat else None
        if is_out(comparison.task, vote.rater):
            vote.kind = "excluded"
        elif seat is None:
            vote.kind = "automatic"
        elif filled.setdefault(seat.position, seat) is seat:
            vote.kind = seat.kind
        else:
            vote.kind = "superseded"

    wanted = set()
    if not is_out(comparison.task, None) and all(vote.seat for vote in votes):
        has_third = needs_third_seat(round, [(vote.kind, vote.choice) for vote in votes])
        wanted = set(range(1, seats_for(round, comparison.route) + has_third + 1)) - set(filled)
    for seat in seats:
        if filled.get(seat.position) is seat:
            seat.state = Seat.State.VOTED
        elif seat.state in WAITING and seat.position in wanted:
            wanted.remove(seat.position)
        else:
            seat.state = Seat.State.CANCELLED
    for seat in seats:  # someone may still have a cancelled seat on their screen
        if seat.position in wanted and seat.is_unused:
            wanted.remove(seat.position)
            seat.state = Seat.State.OPEN
    return wanted
