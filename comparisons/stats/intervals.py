"""Cluster-robust standard errors for strengths (Liang and Zeger 1986)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, stdtrit

from comparisons.stats.bradley_terry import information, win_chances
from comparisons.stats.observations import Floats, Ints, Observations

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Errors:
    std_error: Floats
    half_width: Floats


def t_quantile(degrees_of_freedom: Floats | int) -> Floats:
    return np.asarray(stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2))


def clustered_errors(data: Observations, strengths: Floats, by_rater: bool) -> Errors:
    """Sandwich errors clustered by task, and optionally by rater too. Needs two of each."""
    wins = data.wins()
    size = len(wins)
    # Adding and removing 1/n inverts the matrix on the plane where strengths sum to 0.
    bread = np.linalg.inv(information(wins + wins.T, win_chances(strengths)) + 1 / size) - 1 / size
    residual = data.score - expit(strengths[data.first] - strengths[data.second])

    def variance(cluster: Ints) -> tuple[Floats, int]:
        rows = cluster >= 0
        labels, index = np.unique(cluster[rows], return_inverse=True)
        sums = np.zeros((len(labels), size))
        np.add.at(sums, (index, data.first[rows]), residual[rows])
        np.add.at(sums, (index, data.second[rows]), -residual[rows])
        count = len(labels)
        return ((sums @ bread) ** 2).sum(axis=0) * count / (count - 1), count - 1

    of_tasks, task_freedom = variance(data.task)
    if not by_rater:
        return Errors(np.sqrt(of_tasks), np.sqrt(of_tasks) * t_quantile(task_freedom))

    of_raters, rater_freedom = variance(data.rater)
    cells = np.where(data.rater < 0, -1, data.task * (data.rater.max() + 1) + data.rater)
    extra = np.maximum(0, of_raters - variance(cells)[0])
    total = of_tasks + extra
    with np.errstate(invalid="ignore"):  # no variance at all: the caller gives no interval
        satterthwaite = total**2 / (of_tasks**2 / task_freedom + extra**2 / rater_freedom)
    return Errors(np.sqrt(total), np.sqrt(total) * t_quantile(satterthwaite))
