"""Which seats a comparison has: the independent ones, and a third on a dispute."""

import secrets
from collections.abc import Collection, Iterable

from comparisons.models import Comparison, Rater, Round, Seat, Vote
from comparisons.models.queue import WAITING
from comparisons.models.votes import outcome_of
from comparisons.records import OUTCOME_SCORES
from comparisons.stats.verdicts import is_disputed

# Third seats have negative priorities, which puts them ahead of all other work.
ESCALATION_LEAD = 1_000_000_000


def seat_comparisons(
    round: Round, comparisons: Iterable[Comparison], identical: Collection[int]
) -> None:
    """Open the independent seats. The `identical` comparisons are ties, and need nobody."""
    seats, ties = [], []
    for comparison in comparisons:
        if comparison.pk in identical:
            ties.append(Vote(comparison_id=comparison.pk, kind="automatic", choice=Vote.Choice.TIE))
            continue
        seats += [new_seat(round, comparison, n) for n in range(1, round.independent_seats + 1)]
    Seat.objects.bulk_create(seats, batch_size=2000)
    Vote.objects.bulk_create(ties, batch_size=2000)


def seat_again(round: Round, comparisons: list[Comparison], identical: Collection[int]) -> None:
    """Start these comparisons afresh, keeping their votes as void. `wait_for_raters` first."""
    for start in range(0, len(comparisons), 500):
        some = comparisons[start : start + 500]
        Vote.objects.filter(comparison__in=some).update(kind="void")
        Seat.objects.filter(comparison__in=some).update(state=Seat.State.VOID)
    seat_comparisons(round, comparisons, identical)


def settle_dispute(round: Round, comparison: Comparison) -> None:
    """Open the third seat, or cancel it. The caller holds the comparison's lock."""
    votes = list(comparison.votes.values_list("kind", "choice"))
    independent = sum(kind == "independent" for kind, _choice in votes)
    # After an exclusion, the third vote can be there before a replacement's vote is.
    if independent < round.independent_seats or any(kind == "escalation" for kind, _ in votes):
        return
    third = comparison.seats.filter(kind=Seat.Kind.ESCALATION, state__in=WAITING)
    if not needs_third_seat(round, votes):
        third.update(state=Seat.State.CANCELLED)
    elif not third.exists():
        # The one that was cancelled, if there is one: someone may still have it on their screen.
        unused = comparison.seats.filter(kind="escalation", state="cancelled", voted_at=None)
        seat = unused.first() or new_seat(round, comparison, round.independent_seats + 1)
        seat.state, seat.rater = Seat.State.OPEN, None
        seat.save()


def needs_third_seat(round: Round, votes: Iterable[tuple[str, str]]) -> bool:
    """From each vote's kind and choice."""
    scores = [OUTCOME_SCORES[outcome_of(choice)] for kind, choice in votes if kind == "independent"]
    if round.escalation == Round.Escalation.OPPOSITE and not {0, 1} <= set(scores):
        return False
    return len(scores) == round.independent_seats and is_disputed(scores)


def new_seat(round: Round, comparison: Comparison, position: int) -> Seat:
    is_third = position > round.independent_seats
    return Seat(
        round_id=round.pk,
        comparison_id=comparison.pk,
        task_id=comparison.task_id,
        kind=Seat.Kind.ESCALATION if is_third else Seat.Kind.INDEPENDENT,
        position=position,
        swapped=bool(secrets.randbits(1)) if is_third else position % 2 == 0,
        priority=comparison.priority - ESCALATION_LEAD * is_third,
        sitting=comparison.sitting,
    )


def wait_for_raters(round: Round) -> None:
    """Let the votes now in flight finish, and hold off new ones until the transaction ends."""
    list(
        Rater.objects.filter(study_id=round.study_id).order_by("pk").select_for_update(no_key=True)
    )


def locked_round(rater: Rater) -> Round:
    """Take the rater's lock, which makes two tabs take turns, and read the round as it now is."""
    rater.refresh_from_db(
        fields=["is_active", "is_excluded", "is_arbiter", "quota", "sitting"],
        from_queryset=Rater.objects.select_for_update(no_key=True),
    )
    return Round.objects.filter(study_id=rater.study_id).latest("number")


def may_work(round: Round, rater: Rater) -> bool:
    return round.state == Round.State.OPEN and rater.is_active and not rater.is_excluded
