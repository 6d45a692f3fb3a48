"""Brings votes and seats into line with who, and what, is excluded."""

from collections import defaultdict

from django.db.models import QuerySet

from comparisons.models import Comparison, Rater, Round, Seat, Vote
from comparisons.rating.seating import needs_third_seat, new_seat

# Votes that were properly cast, whether or not they now count.
PROPER = ("independent", "escalation", "automatic", "excluded", "superseded")


def apply_exclusions(round: Round, comparisons: QuerySet[Comparison]) -> None:
    """Works the same for an exclusion and for its reversal. `wait_for_raters` first.

    Each position goes to its earliest vote that is not excluded, so a reversal restores what was
    there before, and a replacement's vote is kept as superseded. A position with no such vote is
    open, unless its task is excluded.
    """
    excluded = set(
        Rater.objects.filter(study_id=round.study_id, is_excluded=True).values_list("pk", flat=True)
    )
    seats: dict[int, list[Seat]] = defaultdict(list)
    votes: dict[int, list[Vote]] = defaultdict(list)
    for seat in Seat.objects.filter(comparison__in=comparisons):
        seats[seat.comparison_id].append(seat)
    for vote in Vote.objects.filter(comparison__in=comparisons, kind__in=PROPER).order_by("pk"):
        votes[vote.comparison_id].append(vote)
    states = {seat.pk: seat.state for some in seats.values() for seat in some}
    kinds = {vote.pk: vote.kind for some in votes.values() for vote in some}

    added = []
    for comparison in comparisons.select_related("task").defer("task__question", "task__html"):
        added += _settle(round, comparison, seats[comparison.pk], votes[comparison.pk], excluded)

    moved = [seat for some in seats.values() for seat in some if seat.state != states[seat.pk]]
    changed = [vote for some in votes.values() for vote in some if vote.kind != kinds[vote.pk]]
    # Cancelling comes first, because two seats may never hold one position.
    for is_cancelled in (True, False):
        batch = [seat for seat in moved if (seat.state == Seat.State.CANCELLED) == is_cancelled]
        Seat.objects.bulk_update(batch, ["state"], batch_size=300)
    Vote.objects.bulk_update(changed, ["kind"], batch_size=300)
    Seat.objects.bulk_create(added, batch_size=2000)


def _settle(
    round: Round, comparison: Comparison, seats: list[Seat], votes: list[Vote], excluded: set[int]
) -> list[Seat]:
    """Change one comparison's seats and votes in memory, and return the seats to add."""
    by_id, is_out = {seat.pk: seat for seat in seats}, comparison.task.is_excluded
    filled: dict[int, Seat] = {}
    for vote in votes:
        seat = by_id[vote.seat_id] if vote.seat_id else None
        if is_out or vote.rater_id in excluded:
            vote.kind = "excluded"
        elif seat is None:
            vote.kind = "automatic"
        elif filled.setdefault(seat.position, seat) is seat:
            vote.kind = "escalation" if seat.is_escalation else "independent"
        else:
            vote.kind = "superseded"

    has_third = needs_third_seat(round, [(vote.kind, vote.choice) for vote in votes])
    is_rated = not is_out and all(vote.seat_id for vote in votes)
    wanted = set(range(1, round.independent_seats + has_third + 1) if is_rated else ()) - set(
        filled
    )
    for seat in seats:
        if filled.get(seat.position) is seat:
            seat.state = Seat.State.VOTED
        elif seat.state in (Seat.State.OPEN, Seat.State.HELD) and seat.position in wanted:
            wanted.remove(seat.position)
        else:
            seat.state = Seat.State.CANCELLED
    return [new_seat(round, comparison, position) for position in wanted]
