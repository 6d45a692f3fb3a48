"""The worker: long jobs, calls to models, and upkeep. One runs for each data folder."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import TypeVar

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections, connection
from filelock import FileLock, Timeout

from annotators.account_mail import forget_sent_mail, send_waiting_mail
from annotators.letters import can_send
from comparisons.database.checkpoints import checkpoint
from comparisons.database.outages import RETRY_SECONDS, despite_outages
from comparisons.importing.undoing import discard_all_abandoned
from comparisons.importing.uploads import remove_strays
from comparisons.pairing.plan import steer_open_rounds
from comparisons.review.jobs import blind_after_an_upgrade
from comparisons.studies.archiving import purge_deleted
from comparisons.studies.features import features
from comparisons.studies.forms.tickets import forget_old_tickets
from comparisons.studies.jobs import run_jobs_of, unfinished_jobs
from comparisons.studies.long_acts import remove_old_files
from evalsite.backups.scratch import clear_abandoned_scratch

LOOK_EVERY_SECONDS = 0.2
STUDIES_AT_ONCE = 16
SUSPECT_ATTEMPTS = 5
CHORES_EVERY_SECONDS = 5
TIDY_EVERY_TURNS = 60

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


def work() -> None:
    """A second worker waits here as a spare."""
    with _lock():
        chores = (_keep_up, _send_account_mail)
        for chore in (*chores, *(each for f in features() for each in f.worker_threads)):
            threading.Thread(target=chore, daemon=True).start()
        despite_outages(blind_after_an_upgrade)
        threads: dict[int, threading.Thread] = {}
        while True:
            threads = {study: each for study, each in threads.items() if each.is_alive()}
            for study in _try(partial(studies_to_start, threads.keys())) or ():
                threads[study] = threading.Thread(target=_run_jobs, args=[study], daemon=True)
                threads[study].start()
            time.sleep(LOOK_EVERY_SECONDS)


def studies_to_start(busy: Collection[int]) -> list[int]:
    """Each study's jobs have a thread, so that a long one holds up no other study."""
    attempts: dict[int, int] = {}
    for study, count in unfinished_jobs().values_list("study", "attempts"):
        attempts.setdefault(study, count)
    waiting = sorted(attempts.keys() - busy, key=lambda study: attempts[study])
    # One of these may be what keeps killing the worker, so the others go first.
    suspects = [study for study in waiting if attempts[study] >= SUSPECT_ATTEMPTS]
    others = [study for study in waiting if study not in suspects]
    if others or busy:
        return others[: STUDIES_AT_ONCE - len(busy)]
    return suspects[:1]


def _run_jobs(study: int) -> None:
    try:
        _try(partial(run_jobs_of, study, wait=False))  # a command may be running them
    finally:
        connection.close()


def _send_account_mail() -> None:
    while can_send():
        _try(send_waiting_mail)
        time.sleep(1)


def is_worker_running() -> bool:
    try:
        with _lock().acquire(timeout=0):
            return False
    except Timeout:
        return True


def _lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "worker.lock")


def _keep_up() -> None:
    while True:
        for _turn in range(TIDY_EVERY_TURNS):
            time.sleep(CHORES_EVERY_SECONDS)
            _try(steer_open_rounds)
            if _try(purge_deleted):
                _try(_empty_journal)
        _try(_tidy)


def _try(chore: Callable[[], Result]) -> Result | None:
    try:
        close_old_connections()
        return chore()
    except Exception:  # the next turn tries again
        logger.exception("The worker could not finish a chore")
        time.sleep(RETRY_SECONDS)
        return None


def _tidy() -> None:
    SessionStore.clear_expired()
    forget_old_tickets()
    forget_sent_mail()
    remove_old_files()
    clear_abandoned_scratch()
    remove_strays()
    discard_all_abandoned()
    _empty_journal()


def _empty_journal() -> None:
    if connection.vendor == "sqlite":
        checkpoint(and_empty=True)
