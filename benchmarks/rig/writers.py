"""A scripted collector and contributor, who each send a text again until it is acknowledged."""

import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException
from uuid import uuid4

from benchmarks.rig.site import Installation
from benchmarks.rig.visitors import Visitor

TASKS = 200
MOST_DRAFTS = 50  # that a contributor may have
PAUSE_SECONDS = 2.0


class Writers:
    def __init__(self, site: Installation, port: int) -> None:
        self.site = site
        questions = site.folder / "questions.csv"
        questions.write_text("question\n" + "".join(f"Is deed {n} valid?\n" for n in range(TASKS)))
        site.run("import", "written", questions)
        self.collector = self._invited(port, "collector", "--system", "Quill")
        self.contributor = self._invited(port, "contributor")
        self.answers: list[str] = []  # that were acknowledged
        self.drafts: list[str] = []
        self._stopping = threading.Event()

    def _invited(self, port: int, role: str, *flags: str) -> Visitor:
        said = self.site.run("invite", "written", f"{role}@example.org", "--role", role, *flags)
        return Visitor(port, re.findall(r"/join/\S+", said)[0])

    @contextmanager
    def writing(self) -> Iterator[None]:
        with ThreadPoolExecutor(2) as pool:
            running = [pool.submit(self._collect), pool.submit(self._contribute)]
            try:
                yield
            finally:
                self._stopping.set()
        for future in running:
            future.result()

    def _collect(self) -> None:
        for number in range(TASKS):
            path = self.collector.path
            text = f"Deed {number} is valid."
            if not self._sent(self.collector, path, {"answer": text}):
                return
            assert self.collector.path != path, "it was shown again, and not stored"
            self.answers.append(text)

    def _contribute(self) -> None:
        home = self.contributor.path.partition("tasks/")[0]
        while len(self.drafts) < MOST_DRAFTS:
            text = f"Draft clause {len(self.drafts)}."
            fields = {"question": text, "revision": "0", "page": uuid4().hex, "quietly": "1"}
            path = f"{home}tasks/{uuid4()}/"
            if not self._sent(self.contributor, path, fields):
                return
            self.drafts.append(text)

    def _sent(self, who: Visitor, path: str, fields: dict[str, str]) -> bool:
        """False once they are told to stop."""
        while not self._stopping.wait(PAUSE_SECONDS):
            with suppress(OSError, HTTPException):
                if (status := who.post(path, False, **fields)) in (200, 201, 204):
                    return True
                assert status == 503, status
        return False

    def _are_all_imported(self) -> bool:
        """By the worker, which is given two minutes."""
        for _second in range(120):
            rows = self.site.sql("SELECT text FROM vault_original WHERE text LIKE 'Deed%'")
            if {text for (text,) in rows}.issuperset(self.answers):
                return True
            time.sleep(1)
        return False

    def faults(self) -> list[str]:
        print(f"{len(self.answers)} collected answers and {len(self.drafts)} drafts were sent.")
        drafts = [
            text for (text,) in self.site.sql("SELECT question FROM comparisons_contribution")
        ]
        sent = {text for (text,) in self.site.sql("SELECT text FROM vault_collectedanswer")}
        found = {
            "a collected answer is lost": not (self.answers and sent >= set(self.answers)),
            "a collected answer never entered the study": not self._are_all_imported(),
            "a contributor's draft is lost": not (self.drafts and set(drafts) >= set(self.drafts)),
            "a draft is stored twice": len(drafts) > len(set(drafts)),
        }
        return [fault for fault, is_so in found.items() if is_so]
