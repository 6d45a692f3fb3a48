import itertools
import re
import threading
import time

import pytest

from benchmarks.rig.models import ModelServer
from benchmarks.rig.site import installed
from benchmarks.rig.visitors import Organiser
from tests.support.answers import answer_rows, write_jsonl
from tests.support.judges import greater


@pytest.mark.slow
def test_a_worker_killed_mid_run_repeats_only_the_call_that_was_on_its_way(blank_database):
    count = itertools.count(1)
    has_stalled = threading.Event()
    is_killed = threading.Event()

    def answer(seen):
        if next(count) == 6:
            has_stalled.set()
            is_killed.wait(120)
        return greater(seen)

    with ModelServer(answer) as server, installed(blank=blank_database) as site:
        options = {"URL": server.url, "MODEL": "m", "CONCURRENCY": "1"}
        site.environment |= {f"BLINDBENCH_ENDPOINT_LOCAL_{k}": v for k, v in options.items()}
        site.run("import", "trial", write_jsonl(site.folder / "answers.jsonl", answer_rows()))
        worker = site.start("worker")
        _process, port = site.serve("--web-only")
        organiser = Organiser(port, site.invite("trial", 1, "organiser")[0])
        site.run("open", "trial")
        organiser.post("/studies/trial/judges/", endpoint="local")
        organiser.fetch(page := "/studies/trial/judges/1/run/")
        seen = re.search(r'name="seen" value="(\w+)', organiser.page)[1]
        organiser.post(
            page, scope="all", seen=seen, start="", max_calls="20", max_run_tokens="99999"
        )

        assert has_stalled.wait(120)
        worker.kill()
        worker.wait()
        is_killed.set()
        site.start("worker")
        for _ in range(1200):
            if site.sql("SELECT state FROM vault_run") == [("done",)]:
                break
            time.sleep(0.1)
        assert [row["failure"] for row in site.export("trial", "judgments")] == [""] * 12
        assert len(server.seen) == 13 and server.seen[5].body == server.seen[6].body
