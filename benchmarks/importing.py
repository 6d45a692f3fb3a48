"""Imports and blinds 10,000 answers of 4 KB, and then ten times as many, while a rater votes.

    python -m benchmarks.importing [ANSWERS_FILE]

The answers are cut from the file's, or else are plain made-up clauses. Memory is read from /proc.
"""

import itertools
import json
import re
import statistics
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.desk import made_up_answers
from benchmarks.serving import Installation, served
from comparisons.intake.reading import read_batch

SIZES, SYSTEMS, BYTES = (10_000, 100_000), 10, 4096
PAUSE_SECONDS = 0.25


class Rater:
    def __init__(self, link: str) -> None:
        self.opener, self.url = build_opener(HTTPCookieProcessor(), ProxyHandler({})), link
        self.page = self.opener.open(link).read().decode()
        while 'id="continue"' in self.page:
            self._send(self.url, consent="on")

    def _send(self, url: str, **fields: str) -> None:
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.page))
        with self.opener.open(url, urlencode(hidden | fields).encode()) as reply:
            self.url, self.page = reply.url, reply.read().decode()

    def vote(self) -> float:
        start = time.perf_counter()
        self._send(f"{self.url}vote/", choice="tie")
        return time.perf_counter() - start


def write_answers(path: Path, source: Path, count: int) -> None:
    given = read_batch([(source, str(source))]).answers
    lines = itertools.cycle(line for answer in given for line in answer.text.splitlines(True))
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            text = b""
            while len(text) < BYTES:
                text += next(lines).encode()
            row = {
                "question": f"Is claim {number // SYSTEMS} in time?",
                "system": f"Product {number % SYSTEMS}",
                "answer": text[:BYTES].decode(errors="ignore"),
            }
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def megabytes(pid: int, field: str) -> float:
    """VmRSS: what a process and its children hold now. VmHWM: the most that it alone has held."""
    try:
        own = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
        lists = Path(f"/proc/{pid}/task").glob("*/children") if field == "VmRSS" else ()
        children = [int(child) for path in lists for child in path.read_text().split()]
    except OSError:
        return 0
    return (int(own[1]) / 1024 if own else 0) + sum(megabytes(child, field) for child in children)


def measure(site: Installation, rater: Rater, source: Path, count: int) -> float:
    write_answers(path := site.folder / "large.jsonl", source, count)
    start, memory, waits = time.perf_counter(), 0.0, []
    with site.start("import", f"of-{count}", path) as process:
        while process.poll() is None:
            waits.append(rater.vote())
            memory = max(memory, megabytes(process.pid, "VmRSS"), megabytes(process.pid, "VmHWM"))
            time.sleep(PAUSE_SECONDS)
    took = time.perf_counter() - start
    assert process.returncode == 0
    print(
        f"{count:,} answers: {took:.1f} s, {memory:.0f} MB; a vote meanwhile took "
        f"{statistics.median(waits) * 1000:.0f} ms, and at worst {max(waits) * 1000:.0f} ms",
        flush=True,
    )
    return took


def main() -> None:
    with served() as site:
        small = made_up_answers(site.folder / "small.jsonl")
        site.run("import", "trial", small)
        site.run("open", "trial")
        rater = Rater(site.run("invite", "trial", "rater@example.org").split()[1])
        usual = statistics.median(rater.vote() for _ in range(20))
        print(f"A vote with nothing else going on: {usual * 1000:.0f} ms", flush=True)
        first, second = (
            measure(site, rater, Path(sys.argv[1]) if sys.argv[1:] else small, n) for n in SIZES
        )
        print(f"Ten times the answers took {second / first:.1f} times as long")


if __name__ == "__main__":
    main()
