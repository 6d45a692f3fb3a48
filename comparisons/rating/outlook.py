"""What a rater has done, and how much is left at their own pace."""

import math
import statistics
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Q
from django.utils import timezone

from comparisons.models import Rater, Round, Seat
from comparisons.models.queue import WAITING
from comparisons.rating.eligibility import Eligibility, quota_of, rated_seats

USUAL_SECONDS = 120  # for a vote, until there is a pace to go by
PACE_FROM, PACE_OVER = 3, 20  # votes
# Counting a long queue for every pair would slow the desk, so a large count is kept for a while.
KEPT_ABOVE, KEPT_SECONDS = 100, 300


@dataclass(frozen=True)
class Outlook:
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


def outlook_of(round: Round, rater: Rater) -> Outlook:
    """Left is the rest of their quota or, with none, of an even share. After that, all there is."""
    rated, key = rated_seats(rater).count(), f"outlook:{rater.study.desk_key}:{rater.pk}"
    share, most = cache.get(key) or (0, 0)
    if most - rated <= KEPT_ABOVE:
        share, most = _share(round, rater), rated + 1 + _open_pairs(round, rater)
        if round.repeat_percent:  # counted in advance, or the count would stand still on each
            repeats = rater.seats.filter(kind=Seat.Kind.REPEAT, state__in=["held", "voted"]).count()
            share, most = (n + n * round.repeat_percent // 100 for n in (share, most - repeats))
        cache.set(key, (share, most), KEPT_SECONDS)
    quota = quota_of(round, rater)
    is_past_share = quota is None and 0 < share <= rated
    goal = quota if quota is not None else most if is_past_share or not share else share
    return Outlook(rated, max(1, min(goal, most) - rated), is_past_share, _pace(rater))


def _share(round: Round, rater: Rater) -> int:
    if rater.is_arbiter:
        return 0
    people = rater.study.raters.filter(is_active=True, is_excluded=False, is_arbiter=False)
    pairs = round.comparisons.count() - round.practices.count()
    return math.ceil(pairs * round.independent_seats / max(1, people.count()))


def _open_pairs(round: Round, rater: Rater) -> int:
    free = Q(state=Seat.State.OPEN) | Q(held_until__lte=timezone.now())
    seats = Eligibility(round, rater).seats().filter(free, state__in=WAITING)
    return seats.order_by().values("comparison").distinct().count()


def _pace(rater: Rater) -> float:
    timed = rater.votes.filter(is_replaced=False).exclude(seconds=None).order_by("-pk")
    seconds = [value or 0 for value in timed.values_list("seconds", flat=True)[:PACE_OVER]]
    return statistics.median(seconds) if len(seconds) >= PACE_FROM else USUAL_SECONDS
