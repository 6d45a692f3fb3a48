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
        comparisons=round.comparisons.count(),
        automatic=votes.filter(kind="automatic").count(),
        waiting=waiting.filter(is_escalation=False).values("comparison").distinct().count(),
        disputed=waiting.filter(is_escalation=True).count(),
        stuck=stuck_disputes(round),
        votes=round.seats.filter(state=Seat.State.VOTED).count(),
    )


def stuck_disputes(round: Round) -> int:
    people = Rater.objects.filter(study_id=round.study_id, is_active=True).count()
    has_voted = Q(
        comparison__votes__rater__is_active=True,
        comparison__votes__kind__in=["independent", "late"],
    )
    disputes = round.seats.filter(state__in=WAITING, priority__lt=0)
    taken = Count("comparison__votes__rater", filter=has_voted, distinct=True)
    return disputes.annotate(taken=taken).filter(taken__gte=people).count()


def raters_with_votes(study: Study) -> QuerySet[Rater]:
    counted = Q(votes__kind__in=["independent", "escalation"])
    return study.raters.annotate(vote_count=Count("votes", filter=counted)).order_by("pk")
