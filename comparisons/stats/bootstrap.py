"""The range of ranks that the data allows, by a seeded bootstrap over tasks."""

import numpy as np
from scipy.sparse import coo_array

from comparisons.stats.bradley_terry import fit_many, groups_that_met
from comparisons.stats.intervals import CONFIDENCE
from comparisons.stats.observations import Floats, Ints, Observations

DRAWS = 1000
SEED = 20260101
RIDGE = 1e-3  # a draw may leave a system unbeaten
EQUAL = 1e-7  # strengths closer than this share a rank
CELLS_AT_ONCE = 1_000_000


def ranks(strengths: Floats) -> Ints:
    """1 plus the number of systems ahead, along the last axis."""
    return np.asarray(1 + (strengths[..., None, :] > strengths[..., :, None] + EQUAL).sum(axis=-1))


def rank_ranges(data: Observations, strengths: Floats) -> tuple[Ints, Ints]:
    """The best and the worst rank of each system within the central 95% of draws."""
    size = len(strengths)
    drawn = draw_strengths(data, strengths)
    best, worst = ranks(drawn), size + 1 - ranks(-drawn)
    tail = (1 - CONFIDENCE) / 2
    return (
        np.quantile(best, tail, axis=0, method="lower").astype(np.intp),
        np.quantile(worst, 1 - tail, axis=0, method="higher").astype(np.intp),
    )


def draw_strengths(data: Observations, strengths: Floats) -> Floats:
    """Strengths refitted on tasks drawn with replacement, one row a draw.

    A draw whose systems fall into groups that never met says nothing about their order. Its row
    is NaN, which is neither ahead of nor behind anything and so allows every rank.
    """
    size = len(strengths)
    labels, task = np.unique(data.task, return_inverse=True)
    cells = np.concatenate([data.first * size + data.second, data.second * size + data.first])
    wins_by_task = coo_array(
        (np.concatenate([data.score, 1 - data.score]), (cells, np.tile(task, 2))),
        shape=(size * size, len(labels)),
    ).tocsr()
    generator = np.random.default_rng(SEED)
    at_once = max(1, CELLS_AT_ONCE // max(size * size, len(labels)))
    fits = []
    for done in range(0, DRAWS, at_once):
        times_drawn = generator.multinomial(
            len(labels), np.full(len(labels), 1 / len(labels)), size=min(at_once, DRAWS - done)
        )
        wins = (wins_by_task @ times_drawn.T).T.reshape(-1, size, size)
        fit = fit_many(wins, strengths, RIDGE)
        met = ((wins + wins.transpose(0, 2, 1)) > 0).sum(axis=2)
        # Where each system met at least half of the others, the graph is certainly connected.
        for draw in np.flatnonzero(2 * met.min(axis=1) < size - 1):
            if groups_that_met(wins[draw]).any():
                fit[draw] = np.nan
        fits.append(fit)
    return np.concatenate(fits)
