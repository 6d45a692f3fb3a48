"""How far rating has come."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from comparisons.models import Rater, Round, Seat, Study, Vote

WAITING = (Seat.State.OPEN, Seat.State.HELD)


@dataclass(frozen=True)
class RatingProgress:
    comparisons: int
    automatic: int  # identical texts, tied without a rater
    waiting: int  # for an independent vote
    disputed: int  # waiting for their third seat
    stuck: int  # disputes that nobody in the study may take
    stranded: int  # the same, for an independent seat
    votes: int

    @property
    def unfinished(self) -> int:
        return self.waiting + self.disputed

    @property
    def settled(self) -> int:
        return self.comparisons - self.unfinished


def progress_of(round: Round) -> RatingProgress:
    waiting = round.seats.filter(state__in=WAITING)
    votes = Vote.objects.filter(comparison__round=round)
    return RatingProgress(
        comparisons=round.comparisons.filter(task__is_excluded=False).count(),
        automatic=votes.filter(kind="automatic").count(),
        waiting=waiting.filter(is_escalation=False).values("comparison").distinct().count(),
        disputed=waiting.filter(is_escalation=True).count(),
        stuck=stuck_seats(round),
        stranded=stuck_seats(round, is_escalation=False),
        votes=round.seats.filter(state=Seat.State.VOTED).count(),
    )


def stuck_seats(round: Round, is_escalation: bool = True) -> int:
    """How many comparisons wait for a seat that everyone who might take it has already voted on."""
    able = Q(is_active=True, is_excluded=False) & (Q() if is_escalation else Q(is_arbiter=False))
    people = Rater.objects.filter(able, study_id=round.study_id)
    seats = round.seats.filter(state__in=WAITING, is_escalation=is_escalation)
    votes = Vote.objects.filter(comparison__in=seats.values("comparison"), rater__in=people)
    voters = (
        votes.exclude(kind="void")
        .values("comparison")
        .annotate(count=Count("rater", distinct=True))
    )
    return voters.filter(count__gte=people.count()).count()


def raters_with_votes(study: Study) -> QuerySet[Rater]:
    counted = Q(votes__kind__in=["independent", "escalation"])
    return study.raters.annotate(vote_count=Count("votes", filter=counted)).order_by("pk")
