"""The rows that a ranking is fitted to, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from comparisons.stats.verdicts import Tally

Basis = Literal["verdicts", "votes"]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_RATER = -1


@dataclass(frozen=True)
class Observations:
    """One row for each verdict, or for each independent vote."""

    systems: list[str]
    first: Ints
    second: Ints
    score: Floats  # for `first`
    task: Ints
    rater: Ints
    comparison: Ints

    def wins(self) -> Floats:
        """The count matrix: how much of a win each row's system has over each column's."""
        size = len(self.systems)
        wins = np.zeros((size, size))
        np.add.at(wins, (self.first, self.second), self.score)
        np.add.at(wins, (self.second, self.first), 1 - self.score)
        return wins

    def among(self, members: Mask) -> "Observations":
        """The rows in which both systems are members, with the systems numbered anew."""
        rows = members[self.first] & members[self.second]
        number = np.cumsum(members) - 1
        return Observations(
            [name for name, member in zip(self.systems, members, strict=True) if member],
            number[self.first[rows]],
            number[self.second[rows]],
            self.score[rows],
            self.task[rows],
            self.rater[rows],
            self.comparison[rows],
        )

    def distinct_per_system(self, labels: Ints) -> Ints:
        """How many different labels (tasks, raters, comparisons) each system's rows carry."""
        size = len(self.systems)
        known = labels >= 0
        cells = np.concatenate(
            [(labels * size + side)[known] for side in (self.first, self.second)]
        )
        return np.bincount(np.unique(cells) % size, minlength=size)


def observe(tallies: Sequence[Tally], basis: Basis) -> Observations:
    if basis == "verdicts":
        rows = [(index, tally.verdict, "") for index, tally in enumerate(tallies)]
    else:
        rows = [
            (index, score.value, score.rater_id)
            for index, tally in enumerate(tallies)
            for score in tally.scores
            if score.kind != "escalation"
        ]
    pairs = [tallies[row[0]].pair for row in rows]
    systems = sorted({pair.first for pair in pairs} | {pair.second for pair in pairs})
    tasks = sorted({pair.task_id for pair in pairs})
    raters = sorted({row[2] for row in rows} - {""})
    return Observations(
        systems,
        first=_numbered([pair.first for pair in pairs], systems),
        second=_numbered([pair.second for pair in pairs], systems),
        score=np.array([row[1] for row in rows], dtype=float),
        task=_numbered([pair.task_id for pair in pairs], tasks),
        rater=_numbered([row[2] for row in rows], raters),
        comparison=np.array([row[0] for row in rows], dtype=np.intp),
    )


def _numbered(values: list[str], names: list[str]) -> Ints:
    number = {name: index for index, name in enumerate(names)}
    return np.array([number.get(value, NO_RATER) for value in values], dtype=np.intp)
