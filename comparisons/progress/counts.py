"""How far rating has come, and how much is left."""

import math
import statistics
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any, TypedDict

from django.db.models import Aggregate, Count, Exists, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from comparisons.models import Grade, Rater, Round, Route, Seat, Skip, Vote
from comparisons.models.queue import COUNTED_SEATS, IN_USE, THIRD_SEATS, WAITING
from comparisons.pairing.design import design_of
from comparisons.rating.eligibility import RATED_KINDS, room_left
from comparisons.rating.reading_time import expected_pace
from comparisons.studies import log

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations

USUAL_DISPUTES = 1 / 3  # the share of pairs, until the study has a rate of its own
ENOUGH = 10  # votes or pairs, to go by the study's own figures
LATELY = timedelta(days=7)
_FOR_LAWYERS = Q(task__is_excluded=False) & ~Q(route=Route.JUDGES)


@dataclass(frozen=True)
class RatingProgress:
    comparisons: int
    automatic: int  # identical texts, tied without a rater
    waiting: int  # for an independent vote
    disputed: int  # waiting for their third seat
    votes: int

    @property
    def unfinished(self) -> int:
        return self.waiting + self.disputed

    @property
    def settled(self) -> int:
        return self.comparisons - self.unfinished


def progress_of(round: Round) -> RatingProgress:
    waiting = round.seats.filter(state__in=WAITING, grading=None)
    independent = waiting.filter(kind=Seat.Kind.INDEPENDENT)
    cast = Vote.objects.filter(comparison__round=round).aggregate(
        automatic=Count("pk", filter=Q(kind="automatic") & ~Q(comparison__route=Route.JUDGES)),
        counted=Count("pk", filter=Q(kind__in=COUNTED_SEATS)),
    )
    return RatingProgress(
        comparisons=round.comparisons.filter(_FOR_LAWYERS, practice=None).count(),
        automatic=cast["automatic"],
        waiting=independent.values("comparison").distinct().count(),
        disputed=waiting.filter(THIRD_SEATS).count(),
        votes=cast["counted"],
    )


def grading_progress(round: Round) -> RatingProgress:
    """The same figures, with gradings for comparisons and grades for votes."""
    waiting = round.seats.filter(state__in=WAITING, comparison=None)
    return RatingProgress(
        comparisons=round.gradings.filter(_FOR_LAWYERS).count(),
        automatic=0,
        waiting=waiting.filter(kind=Seat.Kind.INDEPENDENT).values("grading").distinct().count(),
        disputed=waiting.filter(THIRD_SEATS).count(),
        votes=Grade.objects.filter(grading__round=round, kind__in=COUNTED_SEATS).count(),
    )


@dataclass(frozen=True)
class Forecast:
    votes: int  # still needed, with the disputes and repeats to come
    seconds_a_vote: float
    is_own_pace: bool
    finish: date | None  # at the last week's rate, if there was one
    allowed: int | None  # by the lawyers' limits, if all have one

    @property
    def is_beyond_limits(self) -> bool:
        return self.allowed is not None and self.allowed < self.votes

    @property
    def hours(self) -> float:
        return self.votes * self.seconds_a_vote / 3600


def forecast_of(round: Round, progress: RatingProgress, of_gradings: bool = False) -> Forecast:
    seats = round.seats.filter(IN_USE, grading__isnull=not of_gradings)
    decided = progress.comparisons - progress.automatic - progress.waiting
    rate = USUAL_DISPUTES * design_of(round).second_opinions
    if decided >= ENOUGH:
        rate = min(1, seats.filter(THIRD_SEATS).count() / decided)
    needed = seats.filter(state__in=WAITING).count() + rate * progress.waiting
    needed *= 1 if of_gradings else 1 + round.repeat_percent / 100

    votes: QuerySet[Any] = Vote.objects.filter(comparison__round=round, kind__in=RATED_KINDS)
    if of_gradings:
        votes = Grade.objects.filter(grading__round=round, kind__in=COUNTED_SEATS)
    latest = votes.exclude(seconds=None).order_by("-pk").values_list("seconds", flat=True)[:500]
    timed = [seconds or 0 for seconds in latest]
    now = timezone.now()
    lately = votes.filter(created_at__gt=now - LATELY).count()
    finish = None
    if lately >= ENOUGH and round.opened_at:
        # At least a day, or one busy hour would be taken for a rate kept up round the clock.
        over = min(LATELY, max(timedelta(days=1), now - round.opened_at))
        days = needed / lately * over.total_seconds() / 86400
        finish = (now + timedelta(days=days)).date() if days < 3650 else None
    is_own = len(timed) >= ENOUGH
    if is_own:
        pace = statistics.fmean(timed)  # the mean, since a few long pairs take their hours too
    else:
        expected = expected_pace(round)
        pace = expected.grading_seconds if of_gradings else expected.pair_seconds
    return Forecast(math.ceil(needed), pace, is_own, finish, _votes_allowed(round))


def _votes_allowed(round: Round) -> int | None:
    rooms = room_left(round)
    arbiters = set(round.raters.filter(is_arbiter=True).values_list("pk", flat=True))
    if any(room is None and rater not in arbiters for rater, room in rooms.items()):
        return None
    limited = [room for room in rooms.values() if room is not None]
    return sum(limited) if limited else None


class Work(TypedDict):
    vote_count: int
    hours: float
    last_vote: datetime | None
    grade_count: int
    last_grade: datetime | None


def raters_and_their_counts(round: Round) -> "QuerySet[WithAnnotations[Rater, Work]]":
    """A changed vote carries the time of the one that it replaced."""
    votes = Vote.objects.filter(comparison__round=round)
    grades = Grade.objects.filter(grading__round=round).exclude(kind__in=["draft", "superseded"])
    counted = Count("pk", filter=Q(kind__in=COUNTED_SEATS))
    voting = _of_each_rater(votes, Sum("seconds", filter=Q(is_replaced=False)))
    grading = _of_each_rater(grades, Sum("seconds"))
    return round.raters.annotate(
        vote_count=Coalesce(_of_each_rater(votes, counted), 0),
        grade_count=Coalesce(_of_each_rater(grades, counted), 0),
        hours=(Coalesce(voting, 0.0) + Coalesce(grading, 0.0)) / 3600.0,
        last_grade=_of_each_rater(grades, Max("created_at")),
        last_vote=_of_each_rater(votes, Max("created_at")),
    ).order_by("pk")


def _of_each_rater(rows: QuerySet[Any], total: Aggregate) -> Subquery:
    own = rows.filter(rater=OuterRef("pk"))
    return Subquery(own.values("rater").annotate(total=total).values("total"))


def tasks_resting_on_one(round: Round) -> int:
    """Finished tasks on which only one person has voted."""
    seats = Seat.objects.filter(kind__in=COUNTED_SEATS)
    waiting = seats.filter(task=OuterRef("pk"), state__in=WAITING)
    finished = round.tasks.filter(~Exists(waiting))
    voted = seats.filter(task__in=finished, state=Seat.State.VOTED).values("task")
    return voted.annotate(people=Count("rater", distinct=True)).filter(people=1).count()


def open_reports(round: Round) -> QuerySet[Skip]:
    """What raters have said is wrong with a task, and the organiser has not dealt with."""
    reports = Skip.objects.filter(rater__round=round, why=Skip.Why.PROBLEM, ended_at=None)
    return reports.filter(task__is_excluded=False)


def not_blind(round: Round) -> QuerySet[Rater]:
    """Raters who organise the study, or once did anything as its organiser."""
    if not round.is_latest:
        return round.raters.filter(was_organiser=True)
    return round.raters.filter(
        Q(was_organiser=True)
        | Q(email__in=round.study.organisers.values("email"))
        | Q(email__in=log.entries(round.study).exclude(by="").values("by"))
    )


def is_all_rated(round: Round) -> bool:
    return not round.seats.filter(state__in=WAITING, kind__in=COUNTED_SEATS).exists()
