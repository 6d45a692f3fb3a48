"""Moves SQLite's write-ahead log into the database file, while nobody writes.

SQLite would do this by itself, beside a writer. Before 3.51.3, that could now and then corrupt the
file (its "WAL-reset bug"), and most Pythons come with such a version.
"""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.backends.signals import connection_created

LOG_BYTES = 4 * 2**20  # as in SQLite's own rule
LOOK_EVERY_SECONDS = 0.5


def take_over_checkpoints() -> None:
    """Once in each process, before it connects."""
    if connection.vendor == "sqlite":
        connection_created.connect(_leave_them_to_us)
        threading.Thread(target=_watch, daemon=True).start()


def _leave_them_to_us(connection: Any, **_signal: object) -> None:
    # The log shrinks to this when it starts again, so a larger one has something to move.
    connection.connection.executescript(
        f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={LOG_BYTES}"
    )


def _watch() -> None:
    last_stamp = None
    while True:
        time.sleep(LOOK_EVERY_SECONDS)
        last_stamp = checkpoint_if_due(last_stamp)


def checkpoint_if_due(last_stamp: int | None = None) -> int | None:
    """Takes and returns the log's time stamp at the last move, so that an idle log is let be."""
    with suppress(OSError, sqlite3.Error):  # it is busy, or the disk is full
        now = Path(f"{_database()}-wal").stat()
        if now.st_size > LOG_BYTES and now.st_mtime_ns != last_stamp:
            checkpoint()
            return now.st_mtime_ns
    return last_stamp


def checkpoint(and_empty: bool = False) -> None:
    """Until it is emptied, the log still holds what was deleted or erased."""
    with closing(_connect()) as holder, closing(_connect()) as mover:
        holder.execute("BEGIN IMMEDIATE")
        mover.execute("PRAGMA wal_checkpoint(PASSIVE)")
        holder.rollback()
        if and_empty:  # the next write starts the log again
            holder.executescript("PRAGMA journal_size_limit=0; PRAGMA user_version=0")


def _connect() -> sqlite3.Connection:
    opened = sqlite3.connect(_database(), timeout=5, isolation_level=None)
    opened.executescript("PRAGMA wal_autocheckpoint=0; PRAGMA fullfsync=ON")
    return opened


def _database() -> str:
    return str(settings.DATABASES["default"]["NAME"])
