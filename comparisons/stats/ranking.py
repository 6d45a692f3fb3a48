"""The ranking: strengths, intervals, and a note wherever the data supports less than that."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from comparisons.errors import Refusal
from comparisons.language import gettext as _
from comparisons.stats.bootstrap import rank_spread, ranks
from comparisons.stats.bradley_terry import fit_group, groups_that_met
from comparisons.stats.intervals import NO_SPREAD, Errors, Uncertainty
from comparisons.stats.observations import Basis, Observations, observe
from comparisons.stats.votes import NO_RATER, OUTCOMES, Floats, Votes, sums_by

Cluster = Literal["task", "task-and-rater"]

RATING_CENTRE = 1000
RATING_SCALE = 400 / math.log(10)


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
    chance_first: float | None = None
    both_bad_rate: float | None = None
    wins: int = 0
    ties: int = 0
    losses: int = 0
    comparisons: int = 0
    tasks: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def note(self) -> str:
        return " ".join(self.notes)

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


@dataclass(frozen=True)
class Core:
    """The systems of one group that have a finite estimate, with their fit."""

    data: Observations
    strengths: Floats
    uncertainty: Uncertainty | None  # none on a single task or rater


@dataclass(frozen=True)
class Ranking:
    standings: list[Standing]  # by group, then rank
    data: Observations
    cores: list[Core]
    by_rater: bool


def rank_systems(
    votes: Votes, basis: Basis = "verdicts", cluster: Cluster = "task", bootstrap: bool = True
) -> Ranking:
    """Groups that never met are ranked apart. Systems with no counted vote are left out."""
    by_rater = cluster == "task-and-rater"
    if by_rater:
        _require_raters(votes, basis)
    ranking = rank_observed(observe(votes, basis), by_rater, bootstrap)
    both_bad = _both_bad_rates(votes)
    for standing in ranking.standings:
        standing.both_bad_rate = both_bad.get(standing.system)
    return ranking


def rank_observed(data: Observations, by_rater: bool = False, bootstrap: bool = True) -> Ranking:
    """A score may be any share of a win, as the mean of several judges is."""
    ranking = Ranking([], data, [], by_rater)
    if not len(data.score):
        return ranking
    labels = groups_that_met(data.wins())
    groups = [data.among(labels == label) for label in np.unique(labels[data.first])]
    groups.sort(key=lambda group: (-len(group.systems), -len(group.score), group.task.min()))
    for number, group in enumerate(groups, start=1):
        standings, core = _rank_group(group, by_rater, bootstrap)
        ranking.standings.extend(standings)
        ranking.cores.extend([core] if core else [])
        for standing in standings:
            standing.group = number
            if len(groups) > 1:
                standing.notes.append(
                    _("Ranked within its group only: the groups were never compared.")
                )
    return ranking


def _require_raters(votes: Votes, basis: Basis) -> None:
    if basis != "votes":
        raise Refusal(_("Clustering by rater needs the votes basis: a verdict has no one rater."))
    if (votes.of_kind("independent").rater == NO_RATER).any():
        raise Refusal(_("Clustering by rater needs a rater_id for every independent vote."))


def _both_bad_rates(votes: Votes) -> dict[str, float]:
    votes, size = votes.of_kind("independent"), len(votes.systems)
    system = np.concatenate([votes.left, votes.right])
    bad = sums_by(system, np.tile(votes.outcome == OUTCOMES.index("both_bad"), 2), size)
    totals = np.bincount(system, minlength=size)
    return {name: float(bad[i] / totals[i]) for i, name in enumerate(votes.systems) if totals[i]}


def _rank_group(
    data: Observations, by_rater: bool, bootstrap: bool
) -> tuple[list[Standing], Core | None]:
    strengths, finite = fit_group(data.wins())
    standings, core = _records(data), None
    for index, (standing, rank) in enumerate(zip(standings, ranks(strengths), strict=True)):
        standing.rank = int(rank)
        standing.strength = float(strengths[index])
        standing.is_finite = bool(finite[index])
        if not standing.is_finite:
            standing.notes.append(_why_infinite(standing))
    if finite.any():
        measured = [standing for standing in standings if standing.is_finite]
        core = _add_intervals(measured, data.among(finite), strengths[finite], by_rater)
    if bootstrap and any(standing.half_width for standing in standings):
        _add_rank_spread(standings, data, strengths, by_rater)
    return sorted(standings, key=lambda standing: (standing.rank, standing.system)), core


def _add_rank_spread(
    standings: list[Standing], data: Observations, strengths: Floats, by_rater: bool
) -> None:
    low, high, chances = rank_spread(data, strengths, by_rater)
    for index, standing in enumerate(standings):
        if not (standing.half_width and standing.rank):
            continue
        standing.rank_low = min(int(low[index]), standing.rank)
        standing.rank_high = max(int(high[index]), standing.rank)
        if chances is None:
            standing.notes.append(_("No chance of being first: too few tasks link the systems."))
        else:
            standing.chance_first = float(chances[index])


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
) -> Core:
    few_tasks = data.distinct_per_system(data.task) < 2
    few_raters = (data.distinct_per_system(data.rater) < 2) & by_rater
    uncertainty = None if (few_tasks | few_raters).all() else Uncertainty(data, strengths, by_rater)
    errors = uncertainty.of_parameters() if uncertainty else Errors(np.zeros(0), np.zeros(0))
    half_widths = errors.half_width
    for index, standing in enumerate(standings):
        if few_tasks[index]:
            standing.notes.append(_("No interval: its rating rests on one task."))
        elif few_raters[index]:
            standing.notes.append(_("No interval: its rating rests on one rater."))
        elif errors.std_error[index] < NO_SPREAD:
            standing.notes.append(
                _("No interval: every task gave the same result, so there is no spread to measure.")
            )
        else:
            standing.std_error = float(errors.std_error[index])
            standing.half_width = float(half_widths[index])
    return Core(data, strengths, uncertainty)
