"""How far raters agree, on independent votes only, with intervals that respect tasks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from comparisons.language import gettext as _
from comparisons.stats import coefficients
from comparisons.stats.coefficients import Sums
from comparisons.stats.intervals import t_quantile
from comparisons.stats.observations import Floats, Ints
from comparisons.stats.verdicts import Tally, is_disputed

CATEGORIES = (1.0, 0.5, 0.0)  # first, tie or both bad, second

COEFFICIENTS: dict[str, Callable[[Sums], Floats]] = {
    "raw_agreement": coefficients.raw_agreement,
    "krippendorff_alpha_nominal": coefficients.alpha_nominal,
    "krippendorff_alpha_ordinal": coefficients.alpha_ordinal,
    "fleiss_kappa": coefficients.fleiss_kappa,
    "gwet_ac1": coefficients.gwet_ac1,
}
STATISTICS = (*COEFFICIENTS, "escalation_rate")
SHARES = ("raw_agreement", "escalation_rate")  # these cannot fall below 0; the rest, below −1


@dataclass(frozen=True)
class Figure:
    statistic: str
    comparisons: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    note: str = ""


def measure_agreement(tallies: Sequence[Tally]) -> dict[str, Figure]:
    units = [(tally.pair.task_id, tally.values("independent")) for tally in tallies]
    units = [(task, scores) for task, scores in units if len(scores) >= 2]
    if not units:
        note = _("No comparison has two independent votes yet.")
        return {name: Figure(name, 0, note=note) for name in STATISTICS}

    task = np.unique([task for task, _scores in units], return_inverse=True)[1]
    counts = np.array([[scores.count(c) for c in CATEGORIES] for _task, scores in units], float)
    # Which answer is "first" is arbitrary, so each comparison enters in both orientations.
    both_ways = coefficients.unit_sums(np.concatenate([counts, counts[:, ::-1]]))
    sums = Sums(
        *(_totals(getattr(both_ways, part.name), np.tile(task, 2)) for part in fields(Sums))
    )
    values = {name: coefficient(sums) for name, coefficient in COEFFICIENTS.items()}
    disputed = np.array([is_disputed(scores) for _task, scores in units], float)
    values["escalation_rate"] = _totals(disputed, task) / _totals(np.ones(len(units)), task)
    return {name: _figure(name, len(units), values[name]) for name in STATISTICS}


def _totals(rows: Floats, task: Ints) -> Floats:
    """The sum of all rows, followed by the sum without each task where there are several."""
    by_task = np.zeros((task.max() + 1, *rows.shape[1:]))
    np.add.at(by_task, task, rows)
    total = by_task.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - by_task]) if len(by_task) > 1 else total


def _figure(name: str, comparisons: int, values: Floats) -> Figure:
    """The value, with a jackknife interval from the values without each task (Tukey 1958)."""
    value, without = float(values[0]), values[1:]
    if np.isnan(value):
        note = _("Undefined: every vote was a tie, so chance alone explains the agreement.")
        return Figure(name, comparisons, note=note)
    if not without.size or np.isnan(without).any():
        return Figure(name, comparisons, value, note=_("No interval: it rests on one task."))
    error = float(np.sqrt(without.var() * (len(without) - 1)))
    if error < 1e-9:
        note = _("No interval: every task gave the same result, so there is no spread to measure.")
        return Figure(name, comparisons, value, note=note)
    half_width = error * float(t_quantile(len(without) - 1))
    floor = 0.0 if name in SHARES else -1.0
    return Figure(
        name, comparisons, value, max(floor, value - half_width), min(1.0, value + half_width)
    )
