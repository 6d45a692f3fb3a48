"""The bootstrap against its peers, and a million votes: python -m benchmarks.ranking

Install evalica first to include it. It is no dependency of Blindbench.
"""

import importlib
import importlib.util
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import choix
import numpy as np

from benchmarks.simulation import first_votes, simulate
from benchmarks.timing import seconds
from comparisons.engine.records import VOTE_KINDS
from comparisons.engine.stats.bootstrap import DRAWS
from comparisons.engine.stats.observations import observe
from comparisons.engine.stats.ranking import chances_of_being_first, rank_systems
from comparisons.engine.stats.votes import OUTCOMES, Votes


def choix_loop(votes: Votes) -> None:
    data = observe(votes, "votes")
    random = np.random.default_rng(0)
    by_task = data.wins_by(data.task, 0 * data.task)[1].toarray()
    for _ in range(DRAWS):
        wins = by_task[random.integers(len(by_task), size=len(by_task))].sum(axis=0)
        choix.ilsr_pairwise_dense(wins.reshape(len(data.systems), -1))


def evalica_seconds(votes: Votes) -> float:
    evalica = importlib.import_module("evalica")
    winners = [[evalica.Winner.X, evalica.Winner.Y, evalica.Winner.Draw][o] for o in votes.outcome]
    sides = [[votes.systems[system] for system in side] for side in (votes.left, votes.right)]
    options = {"n_resamples": DRAWS, "bootstrap_method": "percentile", "random_state": 0}
    return seconds(lambda: evalica.bootstrap(evalica.bradley_terry, *sides, winners, **options))


def million(votes: Votes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "votes.csv"
        with path.open("w") as file:
            file.write("task_id,system_a,system_b,outcome,rater_id,kind\n")
            for t, a, b, o, r, k in zip(
                votes.task,
                votes.left,
                votes.right,
                votes.outcome,
                votes.rater,
                votes.kind,
                strict=True,
            ):
                names = (
                    votes.tasks[t],
                    votes.systems[a],
                    votes.systems[b],
                    OUTCOMES[o],
                    votes.raters[r],
                )
                file.write(",".join([*names, VOTE_KINDS[k]]) + "\n")
        command = [sys.executable, "-m", "evalsite", "rank", str(path)]
        took = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"`rank` on {len(votes):,} votes: {took:.1f} s and at most {memory:.0f} MB")


def start_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "votes.csv"
        rows = (f"{task},P,Q,{'aab'[task % 3]}\n" for task in range(30))
        path.write_text("task_id,system_a,system_b,outcome\n" + "".join(rows))
        ranking, importing = (
            seconds(partial(subprocess.run, command, check=True, capture_output=True), 5)
            for command in (
                [sys.executable, "-m", "evalsite", "rank", str(path)],
                [sys.executable, "-c", "import numpy, scipy, choix"],
            )
        )
    print(
        f"`rank` on 30 votes: {ranking:.2f} s, {ranking / importing:.2f}× importing the libraries"
    )


def main() -> None:
    start_up()
    random = np.random.default_rng(1)
    merits = np.linspace(-1, 1, 50)
    million(first_votes(simulate(random, merits, 360), 1_000_000))
    votes = first_votes(simulate(random, merits, 41).of_kind("independent"), 100_000)
    ours = seconds(lambda: chances_of_being_first(rank_systems(votes, "votes")), 3)
    print(f"The ranking with {DRAWS} draws, 50 systems and {len(votes):,} votes: {ours:.2f} s")
    print(
        f"A loop over choix takes {seconds(lambda: choix_loop(votes)) / ours:.1f}× as long",
        flush=True,
    )
    if importlib.util.find_spec("evalica"):
        print(f"evalica.bootstrap takes {evalica_seconds(votes) / ours:.0f}× as long")


if __name__ == "__main__":
    main()
