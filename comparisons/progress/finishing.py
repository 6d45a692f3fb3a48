"""Whether a round's planned work is done. Until it is, each look at the results is an early one."""

from django.db.models import Q

from comparisons.models import Round, Seat
from comparisons.models.queue import THIRD_SEATS, WAITING
from comparisons.pairing.plan import waiting_originals
from comparisons.progress.stuck import find_stuck
from comparisons.studies import log
from comparisons.studies.features import features

# The parts of the work, as conditions on a seat.
PAIRS = Q(comparison__is_drift=False)
DRIFT_PAIRS = Q(comparison__is_drift=True)
GRADINGS = Q(grading__isnull=False)


def is_unfinished(round: Round, part: Q) -> bool:
    """For the figures that rest on this part of the work."""
    if round.state != Round.State.OPEN:
        return round.ended_early and (round.is_from_elsewhere or has_work_left(round, part))
    # A study that grows by batches would otherwise have a last look after each of them.
    batches = log.entries(round.study).filter(
        action=log.Action.BROUGHT_IN, created_at__gte=round.opened_at
    )
    return has_work_left(round, part) or waiting_originals(round).exists() or batches.exists()


def has_work_left(round: Round, part: Q = PAIRS | DRIFT_PAIRS | GRADINGS) -> bool:
    if round.is_being_planned:
        return True
    waiting = round.seats.filter(state__in=WAITING, task__is_excluded=False)
    if waiting.filter(part, kind=Seat.Kind.INDEPENDENT).exists():
        return True
    if any(feature.work_left(round) for feature in features()):
        return True
    disputes = waiting.filter(THIRD_SEATS)
    # Two lawyers with no third have done all that they can.
    stuck = sum(each.count for each in find_stuck(round, (Seat.Kind.ESCALATION,)))
    return disputes.filter(part).exists() and disputes.count() > stuck
