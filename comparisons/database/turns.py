"""Long work writes in turns, since SQLite has one lock for every study's votes."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

from comparisons.database.checkpoints import checkpoint_if_due

Item = TypeVar("Item")

TURN_SECONDS = 0.15
PAUSE_SECONDS = 0.11  # whoever waits for SQLite's lock tries again within 0.1 s


def in_turns(items: Sequence[Item], at_once: int) -> Iterator[Sequence[Item]]:
    """The caller writes each piece in a transaction of its own."""
    since = time.monotonic()
    for start in range(0, len(items), at_once):
        is_blocking = connection.vendor == "sqlite" and not connection.in_atomic_block
        if is_blocking and time.monotonic() - since > TURN_SECONDS:
            checkpoint_if_due()  # or it would be done during the pause, which is for the votes
            time.sleep(PAUSE_SECONDS)
            since = time.monotonic()
        yield items[start : start + at_once]


def delete_in_turns(rows: QuerySet[Any], ids: Sequence[Any], at_once: int) -> None:
    """Those of the rows that have these ids, with all that depends on them."""
    for some in in_turns(ids, at_once):
        rows.filter(pk__in=some).only("pk").delete()
