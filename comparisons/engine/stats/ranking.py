"""The ranking: strengths, intervals, and a note wherever the data supports less than that."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from comparisons.engine.errors import Refusal
from comparisons.engine.language import gettext as _
from comparisons.engine.stats.bootstrap import ranks, shares_led
from comparisons.engine.stats.bradley_terry import fit_group, groups_that_met
from comparisons.engine.stats.claims import Claims, Core, Group, decide
from comparisons.engine.stats.intervals import Errors, Uncertainty
from comparisons.engine.stats.observations import Basis, Observations, observe
from comparisons.engine.stats.significance import NO_SPREAD
from comparisons.engine.stats.tastes import tastes_in
from comparisons.engine.stats.votes import NO_RATER, OUTCOMES, Floats, Votes, sums_by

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
    general_half_width: float | None = None  # for lawyers in general
    rank_low: int | None = None
    rank_high: int | None = None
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
        return self._bound(-1, self.half_width)

    @property
    def rating_high(self) -> float | None:
        return self._bound(1, self.half_width)

    @property
    def general_low(self) -> float | None:
        return self._bound(-1, self.general_half_width)

    @property
    def general_high(self) -> float | None:
        return self._bound(1, self.general_half_width)

    def _bound(self, side: int, half_width: float | None) -> float | None:
        if self.rating is None or half_width is None:
            return None
        return self.rating + side * RATING_SCALE * half_width


@dataclass(frozen=True)
class Ranking:
    standings: list[Standing]  # by group, then rank
    data: Observations
    groups: list[Group]
    claims: Claims
    by_rater: bool

    @property
    def cores(self) -> list[Core]:
        return [group.core for group in self.groups if group.core]


def rank_systems(votes: Votes, basis: Basis = "verdicts", cluster: Cluster = "task") -> Ranking:
    """Groups that never met are ranked apart. Systems with no counted vote are left out."""
    by_rater = cluster == "task-and-rater"
    if by_rater:
        _require_raters(votes, basis)
    ranking = rank_observed(observe(votes, basis), by_rater)
    both_bad = _both_bad_rates(votes)
    for standing in ranking.standings:
        standing.both_bad_rate = both_bad.get(standing.system)
    return ranking


def rank_observed(data: Observations, by_rater: bool = False) -> Ranking:
    """A score may be any share of a win, as the mean of several judges is."""
    parts = _parts_that_met(data)
    standings = []
    groups = []
    for number, part in enumerate(parts, start=1):
        ranked, group = _rank_group(part, by_rater)
        standings += ranked
        groups.append(group)
        for standing in ranked:
            standing.group = number
            if len(parts) > 1:
                standing.notes.append(
                    _("Ranked within its group only: the groups were never compared.")
                )
    ranking = Ranking(standings, data, groups, decide(data, groups), by_rater)
    _add_possible_ranks(ranking)
    return ranking


def _parts_that_met(data: Observations) -> list[Observations]:
    if not len(data.score):
        return []
    labels = groups_that_met(data.wins())
    parts = [data.among(labels == label) for label in np.unique(labels[data.first])]
    return sorted(parts, key=lambda part: (-len(part.systems), -len(part.score), part.task.min()))


def _add_possible_ranks(ranking: Ranking) -> None:
    is_ahead = ranking.claims.panel.is_ahead
    number = {name: index for index, name in enumerate(ranking.data.systems)}
    sizes = Counter(standing.group for standing in ranking.standings)
    for standing in ranking.standings:
        own = number[standing.system]
        standing.rank_low = 1 + int(is_ahead[:, own].sum())
        standing.rank_high = sizes[standing.group] - int(is_ahead[own].sum())


def chances_of_being_first(ranking: Ranking) -> dict[str, float]:
    """They describe the spread and claim nothing, so only the CSV has them."""
    has_interval = {standing.system for standing in ranking.standings if standing.half_width}
    found: dict[str, float] = {}
    for group in ranking.groups:
        if has_interval.intersection(group.data.systems):
            shares = shares_led(group.data, group.strengths, ranking.by_rater)
            found.update(zip(group.data.systems, shares, strict=False))
    return {system: share for system, share in found.items() if system in has_interval}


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


def _rank_group(data: Observations, by_rater: bool) -> tuple[list[Standing], Group]:
    strengths, finite = fit_group(data.wins())
    standings = _tallies(data)
    core = None
    for index, (standing, rank) in enumerate(zip(standings, ranks(strengths), strict=True)):
        standing.rank = int(rank)
        standing.strength = float(strengths[index])
        standing.is_finite = bool(finite[index])
        if not standing.is_finite:
            standing.notes.append(_why_infinite(standing))
    if finite.any():
        measured = [standing for standing in standings if standing.is_finite]
        core = _add_intervals(measured, data.among(finite), strengths[finite], by_rater)
    standings.sort(key=lambda standing: (standing.rank, standing.system))
    return standings, Group(data, strengths, core)


def _tallies(data: Observations) -> list[Standing]:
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
        "Its results against some products all went one way, so the gap cannot be measured: "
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
    tastes = tastes_in(data, uncertainty.residual, uncertainty.bread) if uncertainty else None
    general = tastes.widen_strengths(errors).half_width if tastes else half_widths * np.nan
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
            if not np.isnan(general[index]):
                standing.general_half_width = float(general[index])
    return Core(data, strengths, uncertainty, tastes)
