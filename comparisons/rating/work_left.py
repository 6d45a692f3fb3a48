"""What a rater has done, and how much is left at their own pace."""

import math
import statistics
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils import timezone

from comparisons.database.prepared import prepared
from comparisons.engine.figures.planner import Pace
from comparisons.models import Grade, Rater, Round, Seat, Vote
from comparisons.models.queue import IN_USE, WAITING
from comparisons.rating.eligibility import eligibility_of, quota_of, rated_count
from comparisons.rating.offers import count_if_few, is_free
from comparisons.rating.practice_and_repeats import repeats_by_state
from comparisons.rating.reading_time import expected_pace

PACE_FROM = 3
PACE_OVER = 20  # votes
# Counting a long queue for every pair would slow the desk, so a large count is kept for a while.
KEPT_ABOVE = 100
KEPT_VOTES = 50
KEPT_SECONDS = 3600
COUNTED_BEYOND = 1000  # their share


@dataclass(frozen=True)
class WorkLeft:
    rated: int
    left: int  # with the pair in hand
    is_past_share: bool
    seconds_a_vote: float

    @property
    def minutes(self) -> int:
        return math.ceil(self.left * self.seconds_a_vote / 60)

    @property
    def hours(self) -> int:
        """0 where minutes say it better."""
        return round(self.minutes / 60) if self.minutes > 90 else 0


def work_left_of(round: Round, rater: Rater) -> WorkLeft:
    """Left is the rest of their quota or, with none, of an even share. After that, all there is."""
    rated = rated_count(rater)
    quota = quota_of(round, rater)
    key = f"work_left:{rater.study.desk_key}:{round.number}:{rater.pk}:{rated // KEPT_VOTES}"
    even_share, most = cache.get(key) or (_share(round, rater), 0)
    share = even_share + even_share * round.repeat_percent // 100
    if most - rated <= KEPT_ABOVE:
        enough = max(0, (share if quota is None else quota) - rated) + COUNTED_BEYOND
        most = rated + 1 + _open_pairs(round, rater, enough)
        if round.repeat_percent:  # counted in advance, or the count would stand still on each
            repeats = repeats_by_state(rater)
            most -= repeats.get("held", 0) + repeats.get("voted", 0)
            most += most * round.repeat_percent // 100
        cache.set(key, (even_share, most), KEPT_SECONDS)
    is_past_share = quota is None and 0 < share <= rated
    goal = quota if quota is not None else most if is_past_share or not share else share
    return WorkLeft(rated, max(1, min(goal, most) - rated), is_past_share, _pace(round, rater))


def _share(round: Round, rater: Rater) -> int:
    if rater.is_arbiter:
        return 0
    people = rater.round.raters.filter(is_active=True, is_excluded=False, is_arbiter=False)
    if round.is_judged or round.has_single_votes:
        seats = round.seats.filter(IN_USE, kind=Seat.Kind.INDEPENDENT).count()
    else:
        pairs = round.comparisons.count() - round.practices.count()
        pairs += round.gradings.count() if round.seats_gradings else 0
        seats = pairs * round.independent_seats
    return math.ceil(seats / max(1, people.count()))


def _open_pairs(round: Round, rater: Rater, enough: int) -> int:
    """Counting stops at `enough`."""
    eligible = eligibility_of(round, rater)
    now = timezone.now()
    if (few := count_if_few(rater, eligible, now)) is not None:
        return few
    seats = eligible.seats().filter(is_free(now), state__in=WAITING)
    return seats.order_by().values("priority").distinct()[:enough].count()


def _pace(round: Round, rater: Rater) -> float:
    """Where there are both pairs and gradings, it is halfway between the two."""
    paces = []
    if round.method != Round.Method.GRADINGS:
        paces.append(_own_pace(_latest_times(rater.pk)) or _expected(round, rater).pair_seconds)
    if round.seats_gradings:
        own = _own_pace(_latest_grading_times(rater.pk))
        paces.append(own or _expected(round, rater).grading_seconds)
    return statistics.fmean(paces)


def _own_pace(rows: list[tuple[float]]) -> float | None:
    return statistics.median(value for (value,) in rows) if len(rows) >= PACE_FROM else None


def _expected(round: Round, rater: Rater) -> Pace:
    key = f"expected_pace:{rater.study.desk_key}:{round.number}"
    return cache.get_or_set(key, lambda: expected_pace(round), KEPT_SECONDS) or Pace()


@prepared
def _latest_grading_times(rater: int) -> QuerySet[Grade, Any]:
    timed = Grade.objects.filter(rater=rater, kind="independent").exclude(seconds=None)
    return timed.order_by("-pk").values_list("seconds")[:PACE_OVER]


@prepared
def _latest_times(rater: int) -> QuerySet[Vote, Any]:
    timed = Vote.objects.filter(rater=rater, is_replaced=False).exclude(seconds=None)
    return timed.order_by("-pk").values_list("seconds")[:PACE_OVER]
