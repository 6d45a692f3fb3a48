"""Kills the server and the worker twenty times, restarts PostgreSQL and fills the disk.

    python -m benchmarks.faults [sqlite|postgres]

Raters vote, a collector and a contributor write, and an upload is being imported throughout.
Filling the disk needs the right to mount a small one of its own, and is left out without it.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from benchmarks.load import PAIRS_A_TASK, SYSTEMS, prepare
from benchmarks.rig import postgres
from benchmarks.rig.answers import CLAUSE, made_up_answers
from benchmarks.rig.checks import log_faults, visible_answers, vote_faults
from benchmarks.rig.crowd import Crowd
from benchmarks.rig.site import Installation, on
from benchmarks.rig.visitors import Organiser
from benchmarks.rig.writers import Writers

PATIENCE_SECONDS = 240
DISK_MB = 400


class Trial:
    """A running site, with what has gone wrong in it so far."""

    def __init__(
        self, site: Installation, raters: int, votes: int, answers: int, pause: float
    ) -> None:
        self.site = site
        self.votes = votes
        self.answers = answers
        self.random = random.Random(7)
        prepare(site, votes)
        site.run("import", "growing", made_up_answers(site.folder / "first.jsonl", 1, 2))
        self.links = site.invite("trial", raters) + site.invite("growing", 1, "organiser")
        self.server, self.port = site.serve(port=postgres.free_port())
        self.crowd = Crowd([self.port], self.links[:-1], pause)
        self.organiser = Organiser(self.port, self.links[-1])
        self.writers = Writers(site, self.port)
        self.before = visible_answers(site, "growing")
        self.uploads = 0
        self.interruptions = 0
        self.faults: list[str] = []

    def expect(self, condition: Callable[[], object], fault: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                raise AssertionError(f"{fault}\n{self.site.log.read_text()[-3000:]}")
            time.sleep(0.1)

    def _jobs(self, where: str) -> int:
        return int(self.site.sql(f"SELECT count(*) FROM vault_job WHERE {where}")[0][0])

    def _is_importing(self) -> bool:
        return self._jobs("kind = 'import' AND state IN ('waiting', 'running')") > 0

    def be_importing(self) -> None:
        """Returns once the worker is part-way through an import, which is started if need be."""
        if not self._is_importing():
            self.uploads += 1
            path = made_up_answers(self.site.folder / "batch.jsonl", self.answers // 10, 10)
            path.write_text(path.read_text().replace("Is claim", f"Is claim {self.uploads},"))
            self.organiser.connection.close()  # it may be to a server that was killed
            assert self.organiser.upload("growing", path) == 200
            previewed = "kind = 'preview' AND state = 'done'"
            self.expect(lambda: self._jobs(previewed) == self.uploads, "No preview was made.")
            assert self.organiser.post(self.organiser.path) == 200
        self.site.sql("UPDATE vault_job SET done = 0 WHERE kind = 'import' AND state = 'running'")
        under_way = "kind = 'import' AND state = 'running' AND done > 0"
        self.expect(lambda: self._jobs(under_way) or not self._is_importing(), "It did not resume.")

    def recovers(self) -> None:
        if (visible_answers(self.site, "growing") - self.before) % self.answers:
            self.faults.append("half an import could be seen")
        cast = len(self.crowd.acknowledged)
        self.expect(lambda: len(self.crowd.acknowledged) > cast, "Voting did not resume.")

    def kill(self, number: int) -> None:
        """Both processes, the server alone, or the worker alone, which the server starts again."""
        self.be_importing()
        time.sleep(self.random.uniform(0, 0.5))
        self.interruptions += self._is_importing()
        self._kill(number)
        self.recovers()

    def _kill(self, number: int) -> None:
        lists = Path(f"/proc/{self.server.pid}/task").glob("*/children")
        workers = [int(pid) for path in lists for pid in path.read_text().split()]
        for pid in ([self.server.pid, *workers], [self.server.pid], workers)[number % 3]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        if number % 3 != 2:
            self.server.wait()
            self.server = self.site.serve(port=self.port)[0]

    def kill_long_acts(self, tasks: int) -> None:
        """Opening, closing and a download are each cut short, and must still come out whole."""
        site = self.site
        site.run("import", "large", made_up_answers(site.folder / "large.jsonl", tasks, SYSTEMS))
        link = site.run("invite", "large", "large@example.org", "--role", "organiser").split()[1]
        organiser = Organiser(self.port, link[link.index("/join/") :])
        acts = {"plan": "rating/open/", "close": "rating/close/", "file": "results/results.xlsx"}
        for number, (kind, page) in enumerate(acts.items()):
            organiser.connection.close()
            path = f"/studies/large/{page}"
            if kind == "file":
                organiser.fetch(path)
            else:
                organiser.agree_to(path)
            job = f"kind = '{kind}' AND study_id = (SELECT max(id) FROM comparisons_study)"
            self.expect(partial(self._jobs, f"{job} AND state <> 'waiting'"), "No job.")
            time.sleep(self.random.uniform(0, 0.3))
            was_running = self._jobs(f"{job} AND state = 'running'")
            self._kill(number)
            print(f"The job “{kind}” was {'cut short' if was_running else 'already done'}.")
            self.expect(partial(self._jobs, f"{job} AND state = 'done'"), "It stopped.")
        ((seats, pairs),) = site.sql(
            "SELECT count(*), count(DISTINCT comparison_id) FROM comparisons_seat "
            "WHERE round_id = (SELECT max(id) FROM comparisons_round)"
        )
        if (seats, pairs) != (2 * tasks * PAIRS_A_TASK, tasks * PAIRS_A_TASK):
            self.faults.append(f"an opening that was cut short made {seats} seats on {pairs} pairs")
        if not all(map(zipfile.is_zipfile, (site.data / "downloads").iterdir())):
            self.faults.append("a download is not whole")

    def terminate(self) -> None:
        self.be_importing()
        self.server.terminate()
        if code := self.server.wait(timeout=60):
            self.faults.append(f"SIGTERM ended the server with status {code}")
        self.server = self.site.serve(port=self.port)[0]
        self.recovers()

    def sees(self, words: str) -> None:
        self.expect(lambda: words in self.crowd.last_error_page, f"Nobody was told: {words}")
        self.organiser.connection.close()
        if self.organiser.fetch("/health/") != 503:
            self.faults.append("the health check passed during an outage")

    def restart_database(self, server: postgres.Server) -> None:
        self.be_importing()
        server.crash()
        try:
            self.sees("cannot reach its database")
        finally:
            server.start()
        self.recovers()

    def fill_disk(self, server: postgres.Server | None) -> None:
        self.be_importing()
        with (filler := self.site.data / "filler").open("wb", buffering=0) as file:

            def is_noticed() -> bool:
                with suppress(OSError):  # again and again, since the site frees a little too
                    while file.write(bytes(2**20)):
                        pass
                return "out of disk space" in self.crowd.last_error_page

            self.expect(is_noticed, "Nobody was told that the disk is full.")
            self.sees("out of disk space")
        filler.unlink()
        if server:
            server.start_if_stopped()  # it stops if there is no room for its journal
        self.recovers()

    def outcome(self) -> list[str]:
        """An import may give up only on a full disk, and must then say so."""
        self.expect(lambda: not self._is_importing(), "An import never finished.")
        failed = self.site.sql("SELECT kind, problems FROM vault_job WHERE state = 'failed'")
        whole = self.uploads - sum(kind == "import" for kind, _problems in failed)
        stored = len(self.site.export("growing", "answers")) - self.before
        print(
            f"{len(self.crowd.acknowledged):,} votes were acknowledged. Kills that cut an import "
            f"short: {self.interruptions}. Imports that finished: {whole} of {self.uploads}."
        )
        return [
            *self.faults,
            *["no kill cut an import short"] * (not self.interruptions),
            *(f"a job failed: {why}" for _kind, why in failed if "disk space" not in str(why)),
            *[f"{whole} imports stored {stored} answers"] * (stored != whole * self.answers),
            *(f"a vote got {status}" for status in set(self.crowd.failures) - {"no reply", "503"}),
            *vote_faults(self.site, "trial", self.crowd.acknowledged),
            *self.writers.faults(),
            *log_faults(self.site, [*self.links, CLAUSE[:25]]),
        ]


@contextmanager
def small_disk() -> Iterator[Path | None]:
    """A disk of its own, in memory. None if mounting one is not allowed."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.call(command, stderr=subprocess.DEVNULL):
            warnings.warn(
                "The disk is not filled: that needs the right to mount one.", stacklevel=1
            )
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.check_call(["umount", "--lazy", folder])


def run_faults(
    database: str,
    kills: int,
    votes: int,
    answers: int,
    blank: Path | None = None,
    pause: float = 0,
    large_tasks: int = 0,
) -> list[str]:
    """Returns what went wrong. At most so many votes are cast, and each upload has `answers`."""
    with small_disk() as disk, on(database, disk, blank) as (site, server):
        trial = Trial(site, 4, votes, answers, pause)
        with trial.crowd.voting(votes), trial.writers.writing():
            for number in range(kills):
                trial.kill(number)
            if large_tasks:
                trial.kill_long_acts(large_tasks)
            trial.terminate()
            if "503" in trial.crowd.failures:
                trial.faults.append("a vote was refused while the database was well")
            if server:
                trial.restart_database(server)
            if disk:
                trial.fill_disk(server)
        return trial.outcome()


def main() -> None:
    faults = []
    for database in sys.argv[1:] or ("sqlite", "postgres"):
        faults += (found := run_faults(database, 20, 40_000, 500, large_tasks=100))
        print("\n".join(found) or "No fault was found.", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
