"""What an act holds off while it works."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from comparisons.engine.errors import Refusal
from comparisons.models import Round
from comparisons.rating.seating import wait_for_raters


@contextmanager
def one_long_change_at_a_time(slug: str, wait: bool = True) -> Iterator[None]:
    """Imports and plans write in turns. Undoing, repeating and deleting must not come between.

    Whatever is staged while nobody holds this lock was left by a process that died.
    """
    folder = settings.DATA_DIR / "locks"
    folder.mkdir(exist_ok=True)
    lock = FileLock(
        folder / hashlib.sha256(slug.encode()).hexdigest()[:32], timeout=-1 if wait else 0
    )
    try:
        lock.acquire()
    except Timeout:
        raise Refusal(_("An import, or the making of pairs, is still running.")) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def votes_held_off(round: Round) -> Iterator[None]:
    """A transaction in which no vote comes in, so that a count of votes holds to its end."""
    with transaction.atomic():
        round.lock()
        wait_for_raters(round)
        yield
