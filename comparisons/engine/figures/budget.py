"""The design that can show the smallest gap in the hours that lawyers have."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from comparisons.engine.figures.planner import Design, Pace, Precision, hours_of, pairs_precision

# Agreement is measured on at least so many pairs, and so many in every 100.
LEAST_SECOND_OPINIONS = 6
LEAST_PERCENT = 10
LENGTHS_TRIED = 40  # numbers of pairs for a task, where many systems allow more


class Budget(NamedTuple):
    systems: int
    lawyers: int
    hours_each: float
    most_tasks: int  # that can be written and put to every system
    least_tasks: int = 2  # those that the study has already, as far as the hours allow
    method: str = "pairs"  # or "both"
    runs: int = 1
    most_runs: int = 1  # more are proposed only for hours that would be left over

    @property
    def hours(self) -> float:
        return self.lawyers * self.hours_each


class Proposal(NamedTuple):
    design: Design
    precision: Precision | None  # none if it can show no lead, but only counts


def propose(budget: Budget, pace: Pace) -> Proposal | None:
    """None if the hours do not cover two tasks. Every design fits even with many disputes."""
    for least_tasks in (min(budget.least_tasks, budget.most_tasks), 2):
        found = [
            Proposal(design, pairs_precision(design))
            for design in _designs(budget, pace)
            if design.tasks >= least_tasks
        ]
        if found:
            return min(found, key=_weakness)
    return None


def in_full(budget: Budget) -> Design:
    """Every pair on every task, with two lawyers and a third on a dispute."""
    return Design(
        budget.systems,
        budget.most_tasks,
        budget.runs,
        budget.method,
        seats=min(2, budget.lawyers),
        lawyers=budget.lawyers,
    )


def most_hours(design: Design, pace: Pace) -> float:
    return hours_of(design, pace, design.pairs, design.gradings)[1]


def _weakness(proposal: Proposal) -> tuple[float, int, int]:
    design = proposal.design
    chance = proposal.precision.chance if proposal.precision else 1
    # Where no lead can be shown, the counts of many tasks say the most.
    return chance, -design.tasks, -design.pairs


def _designs(budget: Budget, pace: Pace) -> Iterator[Design]:
    """For each number of pairs: as many tasks as fit, and then as many second opinions."""
    full = in_full(budget)
    every = math.comb(budget.systems, 2) * budget.runs
    lengths = {round(every ** (step / LENGTHS_TRIED)) for step in range(LENGTHS_TRIED + 1)}
    for runs in range(budget.runs + 1, budget.most_runs + 1):
        if most_hours(repeated := replace(full, runs=runs), pace) <= budget.hours:
            yield repeated
    for length in sorted(lengths):
        design = replace(full, pairs_per_task=length if length < every else None)
        alone = most_hours(replace(design, tasks=1, seats=1), pace)
        for tasks in range(min(budget.most_tasks, int(budget.hours / alone + 1e-9)), 1, -1):
            if fitted := _with_second_opinions(replace(design, tasks=tasks), budget.hours, pace):
                yield fitted
                break


def _with_second_opinions(design: Design, hours: float, pace: Pace) -> Design | None:
    if design.seats == 1:
        return design
    none = most_hours(replace(design, seats=1), pace)
    percent = min(100, int(100 * (hours - none) / (most_hours(design, pace) - none) + 1e-9))
    least = max(LEAST_PERCENT, min(100, math.ceil(100 * LEAST_SECOND_OPINIONS / design.pairs)))
    return replace(design, second_opinion_percent=percent) if percent >= least else None
