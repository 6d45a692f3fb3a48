"""Blinding's cost for an ordinary answer, and how it grows with length.

    python -m benchmarks.blinding [ANSWERS_FILE]

Without a file, the sample study's answers are joined into answers of about 4 KB.
"""

import sys
import tomllib
from functools import partial
from pathlib import Path

from markdown_it import MarkdownIt

from benchmarks.timing import seconds
from comparisons.blinding.engine import blind
from comparisons.blinding.policy import KnownSystem, Policy
from comparisons.intake.reading import read_batch

SAMPLE = Path(__file__).parents[1] / "comparisons/studies/sample/study.toml"
SHORT, LONG = 125_000, 1_000_000
RUNS = [
    "[",
    "]",
    "[a](",
    "*",
    "**a ",
    "*a _b ",
    "(",
    "<",
    "<b>",
    "`",
    "> ",
    "【",
    "[1]",
    "|",
    " ",
    "\n",
    "a.",
    "ChatGPT ",
]


def answers() -> list[tuple[str, str, str]]:
    if sys.argv[1:]:
        batch = read_batch([(Path(sys.argv[1]), sys.argv[1])])
        return [(answer.text, answer.task.question, answer.system) for answer in batch.answers]
    tasks = tomllib.loads(SAMPLE.read_text(encoding="utf-8"))["task"]
    return [
        ("\n\n".join(task["answers"][system] for task in tasks), "", system)
        for system in tasks[0]["answers"]
    ] * 25


def main() -> None:
    rows = answers()
    policy = Policy(tuple(map(KnownSystem, sorted({row[2] for row in rows}))))
    units = sum(len(row[0].encode()) for row in rows) / 4096
    plain = MarkdownIt("js-default")
    ours = seconds(lambda: [blind(*row, policy) for row in rows], 3)
    floor = seconds(lambda: [plain.render(row[0]) for row in rows], 3)
    print(f"{1000 * ours / units:.1f} ms per 4 KB, {ours / floor:.1f}× plain Markdown rendering")

    print(f"\nTime for {LONG:,} characters, and against {SHORT:,} ({LONG // SHORT}× is linear):")
    for unit in ["\n\n".join(row[0] for row in rows), *RUNS]:
        texts = ((unit * (size // len(unit) + 1))[:size] for size in (SHORT, LONG))
        short, long = (seconds(partial(blind, text, "", rows[0][2], policy), 1) for text in texts)
        label = repr(unit) if unit in RUNS else "the answers"
        print(f"{label:>12} {long:7.2f} s {long / short:5.1f}×", flush=True)


if __name__ == "__main__":
    main()
