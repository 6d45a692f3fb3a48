"""Many scripted raters, voting as fast as they can unless they are given a pause."""

import random
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException
from itertools import count, cycle

from benchmarks.rig.visitors import Rater

CHOICES = ("left", "right", "tie", "both_bad")


class Crowd:
    """Like the desk in a browser, each sends a vote again until the server acknowledges it."""

    def __init__(self, ports: Sequence[int], links: Sequence[str], pause: float = 0) -> None:
        self.pause = pause  # seconds after each vote
        with ThreadPoolExecutor(8) as pool:
            self.raters = list(pool.map(Rater, cycle(ports), links))
        self.acknowledged: list[str] = []  # the votes' comments
        self.waits: list[float] = []
        self.failures: Counter[str] = Counter()  # by status, or "no reply"
        self.last_error_page = ""
        self._numbers = count()
        self._stopping = threading.Event()

    @contextmanager
    def voting(self, most: int) -> Iterator[None]:
        """They go on until the block ends, or until they have cast so many votes."""
        self._stopping.clear()
        with ThreadPoolExecutor(len(self.raters)) as pool:
            running = [pool.submit(self._rate, *each, most) for each in enumerate(self.raters)]
            try:
                yield
            finally:
                self._stopping.set()
        for future in running:
            future.result()

    def _rate(self, seed: int, rater: Rater, most: int) -> None:
        taste = random.Random(seed)
        while not self._stopping.is_set() and (number := next(self._numbers)) < most:
            choice = taste.choice(CHOICES)
            comment = f"vote {number}"
            start = time.perf_counter()
            while not self._send(rater, choice, comment):
                if self._stopping.wait(0.2):
                    return
            self.waits.append(time.perf_counter() - start)
            self.acknowledged.append(comment)
            self._stopping.wait(self.pause)

    def _send(self, rater: Rater, choice: str, comment: str) -> bool:
        try:
            status = rater.vote(choice, comment)
        except (OSError, HTTPException):
            self.failures["no reply"] += 1
            return False
        if status != 200:
            self.failures[str(status)] += 1
            self.last_error_page = rater.reply
        return status == 200
