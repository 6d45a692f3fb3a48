"""Each two systems: their record, the fitted chance, whether the gap is real, and circles."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.special import expit, stdtr

from comparisons.stats.intervals import CONFIDENCE, NO_SPREAD
from comparisons.stats.observations import Observations
from comparisons.stats.ranking import Ranking
from comparisons.stats.votes import Floats, sums_by

LEVEL = 1 - CONFIDENCE


@dataclass(frozen=True)
class Meeting:
    system: str
    opponent: str
    wins: int
    ties: int
    losses: int
    chance: float | None  # of `system` winning, by the fit; none if the gap is not finite
    p_value: float | None  # after correcting for the number of pairs

    @property
    def is_real(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL

    @property
    def is_ahead(self) -> bool:
        return self.is_real and (self.chance or 0) > 0.5


Meetings = dict[tuple[str, str], Meeting]


def head_to_head(ranking: Ranking) -> Meetings:
    """Every ranked system against every other, both ways round, in order of rank."""
    data, size = ranking.data, len(ranking.data.systems)
    index = {name: number for number, name in enumerate(data.systems)}
    cell = data.first * size + data.second
    won, tied, lost = (
        sums_by(cell, rows, size * size).reshape(size, size).astype(int)
        for rows in (data.score > 0.5, data.score == 0.5, data.score < 0.5)
    )
    wins, ties = (won + lost.T).tolist(), (tied + tied.T).tolist()
    chance, p_value = np.full((2, size, size), np.nan)
    for core in ranking.cores:
        members = np.ix_(*[[index[name] for name in core.data.systems]] * 2)
        gaps = core.strengths[:, None] - core.strengths[None, :]
        chance[members] = expit(gaps)
        if core.uncertainty:
            p_value[members] = core.uncertainty.of_gaps().p_values(gaps)
    for standing in ranking.standings:
        if standing.half_width is None:
            p_value[index[standing.system]] = p_value[:, index[standing.system]] = np.nan
    upper = np.triu_indices(size, k=1)
    p_value[upper] = p_value.T[upper] = holm(p_value[upper])

    chances, p_values = (np.where(np.isnan(m), None, m).tolist() for m in (chance, p_value))  # type: ignore[call-overload]
    order = [(standing.system, index[standing.system]) for standing in ranking.standings]
    return {
        (a, b): Meeting(a, b, wins[i][j], ties[i][j], wins[j][i], chances[i][j], p_values[i][j])
        for (a, i), (b, j) in permutations(order, 2)
    }


def holm(p_values: Floats) -> Floats:
    """Holm 1979: p-values adjusted so that the chance of any false claim stays at the level."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(1, adjusted))


@dataclass(frozen=True)
class Circles:
    triples: int  # in which all three pairs met
    apparent: int  # circles in the records, which luck alone often makes
    real: list[tuple[str, str, str]]  # each beats the next, and the last beats the first


def find_circles(data: Observations) -> Circles:
    """A circle is real if each of its three records is beyond luck, allowing for all triples."""
    wins = data.wins()
    met = (wins + wins.T > 0).astype(float)
    leads = (wins > wins.T + NO_SPREAD).astype(float)
    triples, apparent = (
        round(np.trace(met @ met @ met) / 6),
        round(np.trace(leads @ leads @ leads) / 3),
    )
    if not apparent:
        return Circles(triples, 0, [])
    sure = _lead_p_values(data) < LEVEL / (2 * triples)
    real = [
        (data.systems[a], data.systems[b], data.systems[c])
        for a, b in zip(*np.nonzero(np.triu(sure)), strict=True)
        for c in np.flatnonzero(sure[b] & sure[:, a])
        if c > a
    ]
    return Circles(triples, apparent, real)


def _lead_p_values(data: Observations) -> Floats:
    """One-sided, that the row's system leads the column's, with each task as one observation."""
    size = len(data.systems)
    keys, row = np.unique(
        data.task * size * size + data.first * size + data.second, return_inverse=True
    )
    lead, cell = np.bincount(row, data.score - 0.5) / np.bincount(row), keys % (size * size)
    total, squares, tasks = (
        sums_by(cell, x, size * size).reshape(size, size) for x in (lead, lead**2, lead != 0)
    )
    # The spread is taken about 0, not the mean, so that a few unanimous tasks are not proof.
    with np.errstate(invalid="ignore"):
        score = (total - total.T) / np.sqrt(squares + squares.T)
    return np.asarray(stdtr(tasks + tasks.T - 1, -score))
