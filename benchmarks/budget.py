"""Proposed plans against fixed ones for the same hours: python -m benchmarks.budget [VOTES.csv]

With a file of real votes, three on every pair of every task, the designs are resampled from it too.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import logit

from benchmarks.planner import power, share_proven
from benchmarks.simulation import as_designed, simulate
from comparisons.engine.figures.budget import Budget, most_hours, propose
from comparisons.engine.figures.planner import Design, Pace, pairs_precision
from comparisons.engine.intake.reading import read_votes
from comparisons.engine.records import VOTE_KINDS
from comparisons.engine.stats.head_to_head import head_to_head
from comparisons.engine.stats.observations import observe
from comparisons.engine.stats.ranking import rank_systems
from comparisons.engine.stats.votes import Floats, Votes, votes_from

STUDIES = 400
LAWYERS = 5
MOST_TASKS = 80
CASES = ((3, 2), (3, 4), (3, 12), (4, 3), (4, 5), (4, 12), (4, 40), (8, 10), (8, 20))  # and hours
# Every pair, by one lawyer; by two, twice over; and by two, three times over.
FIXED = (
    Design(0, 0, seats=1),
    Design(0, 0, runs=2, repeat_percent=5),
    Design(0, 0, runs=3, repeat_percent=10),
)


def proposed(systems: int, hours: float, most_tasks: int = MOST_TASKS) -> Design:
    proposal = propose(Budget(systems, LAWYERS, hours / LAWYERS, most_tasks, most_runs=3), Pace())
    assert proposal
    return proposal.design


def best_fixed(systems: int, hours: float, most_tasks: int = MOST_TASKS) -> Design:
    """Each is given as many tasks as the hours allow."""
    fitted = []
    for design in FIXED:
        design = replace(design, systems=systems, tasks=1, lawyers=LAWYERS)
        tasks = int(hours / most_hours(design, Pace()) + 1e-9)
        fitted.append(replace(design, tasks=min(most_tasks, tasks)))
    return min(fitted, key=predicted_chance)


def predicted_chance(design: Design) -> float:
    precision = pairs_precision(design)
    return precision.chance if precision else 1


def found_chance(design: Design) -> float:
    """The preference that four simulated studies in five prove, with the product's own claims."""
    low = 0.5
    high = 0.995
    for _ in range(7):
        middle = (low + high) / 2
        if share_proven(design, middle, STUDIES) >= 0.8:
            high = middle
        else:
            low = middle
    return (low + high) / 2


def false_leads(design: Design) -> float:
    random = np.random.default_rng(3)
    found = []
    for _ in range(2 * STUDIES):
        votes = simulate(random, np.zeros(design.systems), design.tasks)
        meetings = head_to_head(rank_systems(as_designed(random, votes, design)))
        found.append(any(each.panel.is_real for each in meetings.values()))
    return float(np.mean(found))


def resampled(random: np.random.Generator, real: Votes, tasks: int) -> Votes:
    """Tasks with replacement. Two of a pair's votes are independent, and one settles a dispute."""
    drawn = random.choice(len(real.tasks), tasks)
    shuffled = np.lexsort((random.random(len(real)), real.comparison, real.task))
    rows = shuffled.reshape(len(real.tasks), -1, 3)[drawn].reshape(-1, 3)
    is_cast = np.ones(rows.shape, bool)
    is_cast[:, 2] = real.category[rows[:, 0]] != real.category[rows[:, 1]]
    kinds = [VOTE_KINDS.index(kind) for kind in ("independent", "independent", "escalation")]
    flat = rows.ravel()
    every = replace(
        real,
        **{name: getattr(real, name)[flat] for name in ("left", "right", "rater", "outcome")},
        seconds=real.seconds[flat],
        tasks=[f"task {number:04}" for number in range(tasks)],
        task=np.repeat(np.arange(tasks), len(flat) // tasks),
        kind=np.tile(kinds, len(rows)),
        comparison=np.repeat(np.arange(len(rows)), 3),
    )
    return every.where(is_cast.ravel())


def shares(votes: Votes) -> Floats:
    wins = observe(votes, "verdicts").wins()
    return np.asarray(wins.sum(axis=1) / (wins + wins.T).sum(axis=1) - 0.5)


def real_error(real: Votes, design: Design, studies: int = STUDIES) -> float:
    """Of a system's share of wins, against the spread of the systems in the same design."""
    random = np.random.default_rng(4)
    found = np.array(
        [
            shares(as_designed(random, resampled(random, real, design.tasks), design))
            for _ in range(studies)
        ]
    )
    return float(np.sqrt(found.var(axis=0).mean()) / found.mean(axis=0).std())


def describe(design: Design) -> str:
    pairs = design.pairs // design.tasks
    return f"{design.tasks} tasks × {pairs} pairs, {design.second_opinions:.0%} seconded"


def main(votes_file: str = "") -> None:
    for systems, hours in CASES:
        ours = proposed(systems, hours)
        theirs = best_fixed(systems, hours)
        found = found_chance(ours)
        fixed = found_chance(theirs)
        print(
            f"{systems} products, {hours} h: {describe(ours)} proves {found:.3f} (said "
            f"{predicted_chance(ours):.3f}, power {power(ours, STUDIES):.0%}, false leads "
            f"{false_leads(ours):.1%}); {describe(theirs)} proves {fixed:.3f}; "
            f"ratio of the gaps in rating points {logit(found) / logit(fixed):.2f}",
            flush=True,
        )
    if votes_file:
        real = votes_from(read_votes(Path(votes_file)))
        for hours in (10, 20, 40):
            designs = [plan(len(real.systems), hours) for plan in (proposed, best_fixed)]
            errors = [real_error(real, design) for design in designs]
            print(
                f"Real votes, {hours} h: {describe(designs[0])} has {errors[0] / errors[1]:.2f} of "
                f"the error of {describe(designs[1])}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
