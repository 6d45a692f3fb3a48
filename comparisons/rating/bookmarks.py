"""Where a rater's part of the queue begins.

The queue's head may hold thousands of seats that one rater cannot take, such as the other seats of
pairs that they have voted on. A bookmark saves looking at those for each vote. It says: whatever
lies before `priority` is not for them, unless it came back to the queue after `since`.

It is only a hint, kept by each process. The whole queue is searched if it leads to nothing.
"""

import time
from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.cache import cache

from comparisons.models import Rater
from comparisons.rating.eligibility import Eligibility
from comparisons.rating.seating import ESCALATION_LEAD

KEPT_SECONDS = 3600
# A seat may be stamped as returned a moment before that is committed.
IN_FLIGHT = timedelta(seconds=2)


class Bookmark(NamedTuple):
    priority: int = -ESCALATION_LEAD
    since: datetime | None = None


def bookmark_of(rater: Rater, eligible: Eligibility) -> Bookmark:
    made_for, bookmark = cache.get(_key(rater), (None, None))
    return Bookmark(*bookmark) if made_for == eligible else Bookmark()


def move_bookmark(rater: Rater, eligible: Eligibility, bookmark: Bookmark) -> None:
    cache.set(_key(rater), (eligible, bookmark), KEPT_SECONDS)


def _key(rater: Rater) -> str:
    """It changes now and then, so that a seat that was overlooked does not wait long."""
    return f"bookmark:{rater.study.desk_key}:{rater.pk}:{time.time() // KEPT_SECONDS}"
