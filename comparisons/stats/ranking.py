"""The ranking: strengths, intervals, and a note wherever the data supports less than that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from comparisons.errors import Refusal
from comparisons.language import gettext as _
from comparisons.stats.bootstrap import rank_ranges, ranks
from comparisons.stats.bradley_terry import fit_group, groups_that_met
from comparisons.stats.intervals import clustered_errors
from comparisons.stats.observations import Basis, Floats, Observations, observe
from comparisons.stats.verdicts import Tally

Cluster = Literal["task", "task-and-rater"]

RATING_CENTRE = 1000
RATING_SCALE = 400 / math.log(10)
NO_SPREAD = 1e-7


@dataclass
class Standing:
    """One system's row. What the data does not support is None, and `notes` says why."""

    system: str
    group: int | None = None
    rank: int | None = None
    strength: float | None = None
    is_finite: bool = False
    std_error: float | None = None
    half_width: float | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    wins: int = 0
    ties: int = 0
    losses: int = 0
    comparisons: int = 0
    tasks: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def rating(self) -> float | None:
        return None if self.strength is None else RATING_CENTRE + RATING_SCALE * self.strength

    @property
    def rating_low(self) -> float | None:
        return self._bound(-1)

    @property
    def rating_high(self) -> float | None:
        return self._bound(1)

    def _bound(self, side: int) -> float | None:
        if self.rating is None or self.half_width is None:
            return None
        return self.rating + side * RATING_SCALE * self.half_width


def rank_systems(
    tallies: Sequence[Tally], basis: Basis = "verdicts", cluster: Cluster = "task"
) -> list[Standing]:
    """Standings in order of group, then rank. Groups that never met are ranked apart."""
    by_rater = cluster == "task-and-rater"
    if by_rater:
        _require_raters(tallies, basis)
    data = observe(tallies, basis)
    if not data.systems:
        return []
    labels = groups_that_met(data.wins())
    groups = [data.among(labels == label) for label in np.unique(labels)]
    groups.sort(key=lambda group: (-len(group.systems), -len(group.score), group.task.min()))
    standings = []
    for number, group in enumerate(groups, start=1):
        for standing in _rank_group(group, by_rater):
            standing.group = number
            if len(groups) > 1:
                standing.notes.append(
                    _("Ranked within its group only: the groups were never compared.")
                )
            standings.append(standing)
    return standings


def _require_raters(tallies: Sequence[Tally], basis: Basis) -> None:
    if basis != "votes":
        raise Refusal(_("Clustering by rater needs the votes basis: a verdict has no one rater."))
    scores = (score for tally in tallies for score in tally.scores)
    if any(score.kind == "independent" and not score.rater_id for score in scores):
        raise Refusal(_("Clustering by rater needs a rater_id for every independent vote."))


def _rank_group(data: Observations, by_rater: bool) -> list[Standing]:
    strengths, finite = fit_group(data.wins())
    standings = _records(data)
    for index, (standing, rank) in enumerate(zip(standings, ranks(strengths), strict=True)):
        standing.rank = int(rank)
        standing.strength = float(strengths[index])
        standing.is_finite = bool(finite[index])
        if not standing.is_finite:
            standing.notes.append(_why_infinite(standing))
    if finite.any():
        measured = [standing for standing in standings if standing.is_finite]
        _add_intervals(measured, data.among(finite), strengths[finite], by_rater)
    if any(standing.half_width for standing in standings):
        for standing, low, high in zip(standings, *rank_ranges(data, strengths), strict=True):
            if standing.half_width and standing.rank:
                standing.rank_low = min(int(low), standing.rank)
                standing.rank_high = max(int(high), standing.rank)
    return sorted(standings, key=lambda standing: (standing.rank, standing.system))


def _records(data: Observations) -> list[Standing]:
    system = np.concatenate([data.first, data.second])
    score = np.concatenate([data.score, 1 - data.score])
    wins, ties, losses = (
        np.bincount(system[rows], minlength=len(data.systems))
        for rows in (score > 0.5, score == 0.5, score < 0.5)
    )
    comparisons = data.distinct_per_system(data.comparison)
    tasks = data.distinct_per_system(data.task)
    return [
        Standing(
            name,
            wins=int(wins[index]),
            ties=int(ties[index]),
            losses=int(losses[index]),
            comparisons=int(comparisons[index]),
            tasks=int(tasks[index]),
        )
        for index, name in enumerate(data.systems)
    ]


def _why_infinite(standing: Standing) -> str:
    if not standing.losses and not standing.ties:
        return _("Unbeaten, so its lead cannot be measured: the rating only places it.")
    if not standing.wins and not standing.ties:
        return _("Winless, so its lag cannot be measured: the rating only places it.")
    return _(
        "Its results against some systems all went one way, so the gap cannot be measured: "
        "the rating only places it."
    )


def _add_intervals(
    standings: list[Standing], data: Observations, strengths: Floats, by_rater: bool
) -> None:
    few_tasks = data.distinct_per_system(data.task) < 2
    few_raters = (data.distinct_per_system(data.rater) < 2) & by_rater
    errors = None if (few_tasks | few_raters).all() else clustered_errors(data, strengths, by_rater)
    for index, standing in enumerate(standings):
        if few_tasks[index]:
            standing.notes.append(_("No interval: its rating rests on one task."))
        elif errors is None or few_raters[index]:
            standing.notes.append(_("No interval: its rating rests on one rater."))
        elif errors.std_error[index] < NO_SPREAD:
            standing.notes.append(
                _("No interval: every task gave the same result, so there is no spread to measure.")
            )
        else:
            standing.std_error = float(errors.std_error[index])
            standing.half_width = float(errors.half_width[index])
