"""Simulated studies, with escalation as the product does it."""

import math

import numpy as np
from scipy.special import expit

from comparisons.engine.figures.planner import Design
from comparisons.engine.pairing.plan import plan_pairs
from comparisons.engine.records import VOTE_KINDS
from comparisons.engine.stats.votes import Floats, Votes

TIE_BAND = 0.3  # gives about one tie in eight


def simulate(
    random: np.random.Generator,
    merits: Floats,
    tasks: int,
    raters: int = 5,
    taste: float = 0.0,
    is_uneven: bool = False,
) -> Votes:
    """All pairs on each task. Merit varies by task with SD 1, and by rater with SD `taste`.

    With uneven workloads, the nth rater is as eager as the first divided by n.
    """
    a, b = np.triu_indices(len(merits), k=1)
    task = np.repeat(np.arange(tasks), len(a))
    left = np.tile(a, tasks)
    right = np.tile(b, tasks)
    on_task = merits + random.normal(size=(tasks, len(merits)))
    tastes = random.normal(scale=taste, size=(raters, len(merits)))
    delays = -np.log1p(-random.random((len(task), raters)))
    seated = (delays * (np.arange(1, raters + 1) if is_uneven else 1)).argsort(axis=1)[:, :3].T
    lead = on_task[task, left] - on_task[task, right] + tastes[seated, left] - tastes[seated, right]
    draw = random.random(lead.shape)
    outcome = np.where(
        draw < expit(lead - TIE_BAND), 0, np.where(draw > expit(lead + TIE_BAND), 1, 2)
    )
    cast = np.ones(lead.shape, bool)
    cast[2] = outcome[0] != outcome[1]
    kinds = [VOTE_KINDS.index(kind) for kind in ("independent", "independent", "escalation")]
    every = Votes(
        [f"system {n:02}" for n in range(len(merits))],
        [f"task {n:06}" for n in range(tasks)],
        [f"rater {n:03}" for n in range(raters)],
        left=np.tile(left, 3),
        right=np.tile(right, 3),
        task=np.tile(task, 3),
        rater=seated.ravel(),
        kind=np.repeat(kinds, len(task)),
        outcome=outcome.ravel(),
        comparison=np.tile(np.arange(len(task)), 3),
        seconds=np.full(lead.size, np.nan),
    )
    return every.where(cast.ravel())


def first_votes(votes: Votes, count: int) -> Votes:
    """Whole comparisons from the start of the study, with about this many votes in all."""
    limit = np.sort(votes.comparison)[min(count, len(votes)) - 1]
    return votes.where(votes.comparison <= limit)


def as_designed(random: np.random.Generator, votes: Votes, design: Design) -> Votes:
    """Of votes on all pairs, those that the design would have bought, by the product's pairing."""
    if design.pairs_per_task:
        size = len(votes.systems)
        tasks = [
            {name: [(task, number)] for number, name in enumerate(votes.systems)}
            for task in np.unique(votes.task)
        ]
        chosen = plan_pairs(tasks, design.pairs_per_task, int(random.integers(2**32)))
        cells = [(a[0] * size + min(a[1], b[1])) * size + max(a[1], b[1]) for a, b in chosen]
        votes = votes.where(np.isin((votes.task * size + votes.first) * size + votes.second, cells))
    pairs, first_votes = np.unique(votes.comparison, return_index=True)
    seconded = random.choice(pairs, math.ceil(len(pairs) * design.second_opinions), replace=False)
    is_kept = np.isin(votes.comparison, seconded)
    is_kept[first_votes] = True
    return votes.where(is_kept)
