"""The pairs whose lawyers disagree, and on which no third lawyer has voted."""

from comparisons.engine.stats.verdicts import tally
from comparisons.models import Round
from comparisons.models.queue import THIRD_SEATS, WAITING
from comparisons.studies.votes import load_votes


def open_disputes(round: Round) -> set[int]:
    """The comparisons' ids. Closing leaves a third seat as it was, so it still tells."""
    if round.is_from_elsewhere:  # which has no seats
        tallies = tally(load_votes(round).votes)
        return set(tallies.comparison[tallies.disputed & ~tallies.escalation.any(axis=1)].tolist())
    thirds = round.seats.filter(THIRD_SEATS, state__in=WAITING, grading=None)
    return set(thirds.values_list("comparison", flat=True))


def dispute_status(round: Round) -> str:
    """As files spell it."""
    return "never_settled" if round.state == Round.State.CLOSED else "awaiting_third_lawyer"
