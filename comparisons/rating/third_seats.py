"""A dispute opens a third seat, and its end closes that seat again."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from comparisons.database.prepared import prepared, write
from comparisons.engine.records import OUTCOME_SCORES
from comparisons.engine.stats.verdicts import is_disputed
from comparisons.models import Comparison, Round, Seat, Vote
from comparisons.models.queue import WAITING
from comparisons.models.votes import outcome_of
from comparisons.rating.seating import add_seats, pair_of, reopened


def settle_dispute(round: Round, comparison: Comparison) -> None:
    """Open the third seat, or cancel it. The caller holds the comparison's lock."""
    votes = _votes_on(comparison.pk)
    independent = sum(kind == "independent" for kind, _choice in votes)
    # After an exclusion, the third vote can be there before a replacement's vote is.
    if independent < round.independent_seats or any(kind == "escalation" for kind, _ in votes):
        return
    thirds = _third_seats(comparison.pk)
    waiting = [seat for seat in thirds if seat.state in WAITING]
    if not needs_third_seat(round, votes):
        for seat in waiting:
            seat.state = Seat.State.CANCELLED
            write(seat, "state")
    elif not waiting:
        # The one that was cancelled, if there is one: someone may still have it on their screen.
        for seat in thirds:
            if seat.state == Seat.State.CANCELLED and not seat.voted_at:
                return write(reopened(seat), "state", "rater", "returned_at")
        third = (pair_of(comparison), round.independent_seats + 1)
        add_seats(round, [third], timezone.now())


@prepared
def _votes_on(comparison: int) -> QuerySet[Vote, tuple[str, str]]:
    return Vote.objects.filter(comparison=comparison).values_list("kind", "choice")


@prepared
def _third_seats(comparison: int) -> QuerySet[Seat]:
    return Seat.objects.filter(comparison=comparison, kind=Seat.Kind.ESCALATION)


def needs_third_seat(round: Round, votes: Iterable[tuple[str, str]]) -> bool:
    """From each vote's kind and choice."""
    scores = [OUTCOME_SCORES[outcome_of(choice)] for kind, choice in votes if kind == "independent"]
    if round.escalation == Round.Escalation.OPPOSITE and not {0, 1} <= set(scores):
        return False
    return len(scores) == round.independent_seats and is_disputed(scores)
