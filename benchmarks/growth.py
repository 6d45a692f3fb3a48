"""A usual study, and one ten times as large in each way, while a lawyer votes in another.

    python -m benchmarks.growth [sqlite] [postgres] [tasks] [products] [length]

It times each of the organiser's pages, and the lawyer's longest wait during each of the organiser's
acts. The answers are made up, and the votes simulated.
"""

import re
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks.rig.answers import made_up_answers
from benchmarks.rig.site import Installation, on
from benchmarks.rig.visitors import Organiser, Rater
from benchmarks.timing import seconds


class Shape(NamedTuple):
    tasks: int = 100
    products: int = 6
    clauses: int = 12  # which make 4 kB
    votes: int = 3000


SHAPES = {
    "usual": Shape(),
    "tasks": Shape(tasks=1000, votes=30_000),
    "products": Shape(products=60, votes=30_000),
    "length": Shape(clauses=120),
}
RATERS = 6
NOT_PAGES = re.compile(r"/files/|\.(csv|xlsx|svg|docx|zip)|/jobs/|/sheet/")


class Voter(threading.Thread):
    """In a study of their own, five times a second."""

    def __init__(self, rater: Rater) -> None:
        super().__init__(daemon=True)
        self.rater = rater
        self.waits: list[float] = []
        self.is_wanted = True

    def run(self) -> None:
        while self.is_wanted:
            self.waits.append(seconds(lambda: self.rater.vote("tie")))
            assert self.rater.seat
            time.sleep(0.2)

    def worst_during(self, act: Callable[[], object]) -> tuple[float, float]:
        """How long the act took, and the longest wait."""
        first = len(self.waits)
        took = seconds(act)
        last = len(self.waits)
        while len(self.waits) == last and self.is_alive():
            time.sleep(0.02)
        return took, max(self.waits[first:])


class Study:
    def __init__(self, site: Installation, port: int, name: str) -> None:
        self.site = site
        self.port = port
        self.name = name
        self.shape = SHAPES[name]
        self.home = f"/studies/{name}/"

    def bring(self) -> None:
        tasks, products, clauses, _votes = self.shape
        answers = made_up_answers(self.site.folder / "answers.jsonl", tasks, products, clauses)
        self.site.run("import", self.name, answers)
        self.site.invite(self.name, RATERS)
        self.appoint(f"{self.name}@example.org")

    def appoint(self, email: str) -> None:
        link = self.site.run("invite", self.name, email, "--role", "organiser").split()[1]
        self.organiser = Organiser(self.port, link[link.index("/join/") :])

    def send(self, path: str, **fields: str) -> None:
        self.organiser.agree_to(self.home + path, **fields)
        self.wait()

    def download(self, path: str) -> None:
        assert self.organiser.fetch(self.home + path) == 200
        self.wait()

    def wait(self) -> None:
        unfinished = "SELECT 1 FROM vault_job WHERE state IN ('waiting', 'running')"
        while self.site.sql(unfinished):
            time.sleep(0.2)
        assert not (
            failed := self.site.sql("SELECT problems FROM vault_job WHERE state = 'failed'")
        ), failed

    def undo_last_import(self) -> None:
        (latest,) = self.site.sql("SELECT max(id) FROM vault_import")[0]
        self.send(f"answers/imports/{latest}/undo/")
        assert self.site.sql(f"SELECT undone_at FROM vault_import WHERE id = {latest}")[0][0]

    def delete(self) -> None:
        self.send("settings/keeping/", action="delete", name=self.name)
        assert not self.site.sql(f"SELECT 1 FROM comparisons_study WHERE slug = '{self.name}'")
        while self.site.sql("SELECT 1 FROM comparisons_study WHERE deleted_at IS NOT NULL"):
            time.sleep(0.2)

    def ids_in(self, table: str) -> list[int]:
        study = f"SELECT id FROM comparisons_study WHERE slug = '{self.name}'"
        own = f"SELECT id FROM comparisons_round WHERE study_id = ({study})"
        rows = self.site.sql(
            f"SELECT id FROM comparisons_{table} WHERE round_id IN ({own}) ORDER BY id"
        )
        return [pk for (pk,) in rows]

    def simulate_votes(self) -> None:
        tasks = self.ids_in("task")
        which = (
            f"task_id BETWEEN {tasks[0]} AND {tasks[-1]} AND priority <= {self.shape.votes // 2}"
        )
        self.site.sql(
            "UPDATE comparisons_seat SET state = 'voted', shown_at = CURRENT_TIMESTAMP, "
            f"rater_id = {self.ids_in('rater')[0]} + (sitting + position) % {RATERS}, "
            f"voted_at = CURRENT_TIMESTAMP WHERE {which}"
        )
        self.site.sql(
            "INSERT INTO comparisons_vote (comparison_id, seat_id, rater_id, kind, imported_kind, "
            "is_replaced, choice, swapped, seconds, created_at, first_reasons, second_reasons, "
            "comment) SELECT comparison_id, id, rater_id, kind, '', false, "
            "CASE priority % 3 WHEN 0 THEN 'tie' WHEN 1 THEN 'first' ELSE 'second' END, swapped, "
            f"90, voted_at, '[]', '[]', '' FROM comparisons_seat WHERE {which}"
        )
        if self.site.database_url:  # as PostgreSQL would have done while real votes came in
            self.site.sql("ANALYZE comparisons_seat, comparisons_vote")

    def time_pages(self, stage: str) -> dict[str, float]:
        """One of each kind that a link leads to. The best of two openings."""
        times = {}
        waiting = [self.home + "answers/"]
        while waiting:
            path = waiting.pop(0)
            kind = f"{stage} {re.sub(r'[0-9a-f-]{36}|[0-9]+', 'N', path.removeprefix(self.home))}"
            if kind not in times and not NOT_PAGES.search(path):
                times[kind] = seconds(partial(self.organiser.fetch, path), repeats=2)
                waiting += re.findall(f'href="({self.home}[^"?#]*)', self.organiser.page)
        return times


def measure(study: Study, voter: Voter) -> dict[str, float]:
    def act(name: str, work: Callable[[], object]) -> None:
        took, wait = voter.worst_during(work)
        print(f"{study.name}, {name}: {took:.1f} s; a vote waited {wait:.2f} s", flush=True)

    pages: dict[str, float] = {}
    act("importing", study.bring)
    act("pages", lambda: pages.update(study.time_pages("draft")))
    act("opening", partial(study.send, "rating/open/"))
    voter.worst_during(study.simulate_votes)  # this wait is the benchmark's own doing
    act("pages", lambda: pages.update(study.time_pages("open")))
    rater = f"rater-{study.ids_in('rater')[0]}"
    act("excluding a lawyer", partial(study.send, "results/raters/", subject=rater, reason="Slow"))
    (exclusion,) = study.ids_in("exclusion")
    act("reversing that", partial(study.send, f"results/exclusions/{exclusion}/lift/"))
    task = f"task-{study.ids_in('task')[0]}"
    act("excluding a task", partial(study.send, "results/raters/", subject=task, reason="Unclear"))
    act("erasing a lawyer", partial(study.send, f"people/{study.ids_in('rater')[1]}/erase/"))
    tasks, products, clauses, _votes = study.shape
    more = made_up_answers(study.site.folder / "answers.jsonl", tasks + 1, products, clauses)
    act("adding a task", partial(study.site.run, "import", study.name, more))
    act("closing", partial(study.send, "rating/close/"))
    act("pages", lambda: pages.update(study.time_pages("closed")))
    act("publishing", partial(study.send, "results/report/", snapshot="1", show=""))
    for path in ("files/bundle/", "files/report/", "results/results.xlsx", "results/votes.csv"):
        act(path, partial(study.download, path))
    act("the next round", partial(study.send, "rounds/new/"))
    act("importing for it", partial(study.site.run, "import", study.name, more))
    act("undoing that", study.undo_last_import)
    act("a backup", partial(study.site.run, "backup", study.site.folder / "backup.zip"))
    (votes := study.site.folder / "votes.csv").write_text(
        study.site.run("export", study.name, "votes", "--round", 1)
    )
    act("deleting it", study.delete)
    act("importing its votes afresh", partial(study.site.run, "import", study.name, votes))
    study.appoint(f"{study.name}-again@example.org")
    act("undoing that", study.undo_last_import)
    return pages


def main(database: str, shapes: list[str]) -> None:
    with on(database) as (site, _server):
        site.run("import", "other", made_up_answers(site.folder / "other.jsonl", 100, 15, 1))
        (link,) = site.invite("other", 1)
        site.run("open", "other")
        port = site.serve()[1]
        (voter := Voter(Rater(port, link))).start()
        usual = measure(Study(site, port, "usual"), voter)
        for name in shapes:
            pages = measure(Study(site, port, name), voter)
            ratios = {kind: pages[kind] / usual[kind] for kind in pages.keys() & usual.keys()}
            over = sum(ratio > 5 for ratio in ratios.values())
            print(f"{name}: {over} of {len(ratios)} pages take over 5 times as long as usual")
            for kind in sorted(ratios, key=lambda kind: -ratios[kind]):
                if ratios[kind] > 5 or pages[kind] > 1:
                    print(f"  {kind}: {pages[kind]:.2f} s, {ratios[kind]:.1f}×")
        voter.is_wanted = False
        voter.join()


if __name__ == "__main__":
    for database in [word for word in sys.argv if word in ("sqlite", "postgres")] or ["sqlite"]:
        main(database, [word for word in sys.argv if word in SHAPES] or list(SHAPES)[1:])
