"""The planner against simulated studies: python -m benchmarks.planner"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from benchmarks.simulation import TIE_BAND, as_designed, simulate
from comparisons.engine.figures.planner import Design, pairs_precision, precision_in_general
from comparisons.engine.stats.head_to_head import head_to_head
from comparisons.engine.stats.ranking import RATING_SCALE, rank_systems

SIZES = ((3, 30), (5, 20), (8, 100))  # systems and tasks


def widths(systems: int, tasks: int, studies: int) -> tuple[float, float]:
    """Predicted and found. The planner has a formula, and does not know the merits."""
    random = np.random.default_rng(1)
    found = []
    for _ in range(studies):
        ranking = rank_systems(simulate(random, random.normal(0, 0.5, systems), tasks))
        found += [2 * s.half_width * RATING_SCALE for s in ranking.standings if s.half_width]
    predicted = pairs_precision(Design(systems, tasks))
    assert predicted
    return predicted.width, float(np.mean(found))


def merit_for(chance: float) -> float:
    """The lead in merit at which one lawyer prefers a system so often."""
    luck = np.random.default_rng(0).normal(scale=np.sqrt(2), size=20_000)
    luck = np.concatenate([luck, -luck])

    def excess(merit: float) -> float:
        score = (expit(merit + luck - TIE_BAND) + expit(merit + luck + TIE_BAND)) / 2
        return float(score.mean()) - chance

    return float(brentq(excess, -1, 20))


def share_proven(design: Design, chance: float, studies: int, in_general: bool = False) -> float:
    """How often a lead of one system over a given other is called real.

    With `in_general`, the lawyers' tastes differ, and it is the claim for lawyers in general.
    """
    random = np.random.default_rng(2)
    merits = np.eye(design.systems)[0] * merit_for(chance)
    found = []
    for _ in range(studies):
        votes = simulate(random, merits, design.tasks, design.lawyers or 5, 0.4 * in_general)
        meetings = head_to_head(rank_systems(as_designed(random, votes, design)))
        meeting = meetings["system 00", "system 01"]
        found.append((meeting.general if in_general else meeting.panel).is_real)
    return float(np.mean(found))


def power(design: Design, studies: int, in_general: bool = False) -> float:
    """At the preference that the planner says the design can prove."""
    panel = pairs_precision(design)
    predicted = precision_in_general(design, panel) if panel and in_general else panel
    assert predicted and predicted.chance
    return share_proven(design, predicted.chance, studies, in_general)


if __name__ == "__main__":
    for size in SIZES:
        said, found = widths(*size, 300)
        design = Design(*size, lawyers=6)
        print(
            f"{size}: {said:.0f} predicted, {found:.0f} found; power {power(design, 500):.0%}, "
            f"and {power(design, 500, in_general=True):.0%} in general with 6 lawyers"
        )
