"""How often each system was preferred. These are counts, which hold for any number of tasks."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from comparisons.engine.stats.observations import Basis, observe
from comparisons.engine.stats.votes import Votes


class Tally(NamedTuple):
    wins: int = 0
    ties: int = 0
    losses: int = 0
    tasks: int = 0

    @property
    def pairs(self) -> int:
        return self.wins + self.ties + self.losses

    @property
    def preferred(self) -> float | None:
        """The share of its pairs, with a tie as half."""
        return (self.wins + self.ties / 2) / self.pairs if self.pairs else None

    @property
    def written(self) -> str:
        return f"{self.wins}–{self.ties}–{self.losses}"


class Preferences:
    def __init__(self, votes: Votes, basis: Basis = "verdicts") -> None:
        data = observe(votes, basis)
        self._tasks = {key: number for number, key in enumerate(votes.tasks)}
        self._systems = {name: number for number, name in enumerate(votes.systems)}
        self._counts = np.zeros((len(votes.systems), len(votes.tasks), 3), np.int32)
        outcome = np.sign(0.5 - data.score).astype(np.intp) + 1  # for the first: won, tied or lost
        np.add.at(self._counts, (data.first, data.task, outcome), 1)
        np.add.at(self._counts, (data.second, data.task, 2 - outcome), 1)

    def of(self, system: str, tasks: Iterable[str] | None = None) -> Tally:
        """On the tasks with these ids, or on all."""
        counts = self._counts[self._systems[system]]
        if tasks is not None:
            counts = counts[[self._tasks[key] for key in tasks if key in self._tasks]]
        return Tally._make([*counts.sum(axis=0).tolist(), int(counts.any(axis=1).sum())])
