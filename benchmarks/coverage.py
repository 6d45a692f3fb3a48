"""How often nominal 95% intervals cover the truth: python -m benchmarks.coverage"""

import numpy as np

from benchmarks.simulation import simulate
from comparisons.stats.bradley_terry import fit_group
from comparisons.stats.head_to_head import head_to_head
from comparisons.stats.observations import Basis, observe
from comparisons.stats.ranking import Cluster, rank_systems
from comparisons.stats.votes import Floats

MERITS = np.linspace(-1, 1, 8)
STUDIES = 1000


def truth(basis: Basis, taste: float, merits: Floats = MERITS) -> Floats:
    """The strengths that endless tasks and raters would give."""
    random = np.random.default_rng(0)
    studies = (simulate(random, merits, 20, taste=taste) for _ in range(10_000))
    return fit_group(np.sum([observe(votes, basis).wins() for votes in studies], axis=0))[0]


def coverage(tasks: int, basis: Basis, cluster: Cluster, taste: float, true: Floats) -> float:
    random, covered = np.random.default_rng(tasks), []
    for _ in range(STUDIES):
        ranking = rank_systems(simulate(random, MERITS, tasks, taste=taste), basis, cluster, False)
        for standing, strength in zip(
            sorted(ranking.standings, key=lambda s: s.system), true, strict=True
        ):
            covered.append(abs((standing.strength or 0) - strength) <= (standing.half_width or 0))
    return float(np.mean(covered))


def false_claims(tasks: int) -> float:
    """The share of studies of equal systems in which any gap is called real."""
    random = np.random.default_rng(tasks)
    rankings = (
        rank_systems(simulate(random, 0 * MERITS, tasks), bootstrap=False) for _ in range(STUDIES)
    )
    return float(np.mean([any(m.is_real for m in head_to_head(r).values()) for r in rankings]))


def main() -> None:
    cases: list[tuple[Basis, Cluster, float]] = [
        ("verdicts", "task", 0),
        ("votes", "task", 0),
        ("votes", "task", 0.4),
        ("votes", "task-and-rater", 0.4),
    ]
    for basis, cluster, taste in cases:
        true = truth(basis, taste)
        found = (f"{coverage(n, basis, cluster, taste, true):.1%} at {n}" for n in (5, 30, 100))
        print(f"{basis}, by {cluster}, taste SD {taste}: {', '.join(found)} tasks", flush=True)
    print(
        "Any false gap:", ", ".join(f"{false_claims(n):.1%} at {n}" for n in (5, 30, 100)), "tasks"
    )


if __name__ == "__main__":
    main()
