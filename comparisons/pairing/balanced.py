"""An order of comparisons in which every beginning is a balanced, connected design."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Generic, TypeVar

import numpy as np

AnswerT = TypeVar("AnswerT")

# One task's answers: each system's runs, in run order.
TaskAnswers = Mapping[str, Sequence[AnswerT]]


def count_pairs(tasks: Sequence[TaskAnswers[AnswerT]], budget: int | None = None) -> int:
    """How many comparisons `plan_pairs` will give."""
    counts = (
        sum(max(len(a), len(b)) for a, b in combinations(filter(None, task.values()), 2))
        for task in tasks
    )
    return sum(count if budget is None else min(count, budget) for count in counts)


def plan_pairs(
    tasks: Sequence[TaskAnswers[AnswerT]], budget: int | None, seed: int
) -> Iterator[tuple[AnswerT, AnswerT]]:
    """Pairs in the order to rate them: all, or at most `budget` for each task.

    Each step takes the two systems that have met least, preferring those seen least, and puts
    them on the task that has been used least. Until all systems are linked, only pairs that link
    two separate groups are taken. Which answer comes first is a coin toss.
    """
    plan = _Plan(tasks, budget, np.random.default_rng(seed))
    while plan.supply.any():
        pair = plan.next_pair()
        yield plan.take(pair, plan.task_for(pair))


class _Plan(Generic[AnswerT]):
    def __init__(
        self, tasks: Sequence[TaskAnswers[AnswerT]], budget: int | None, random: np.random.Generator
    ) -> None:
        self.tasks, self.budget, self.random = tasks, budget, random
        self.systems = sorted({system for task in tasks for system in task})
        self.a, self.b = np.triu_indices(len(self.systems), k=1)
        runs = np.array(
            [[len(task.get(system, ())) for task in tasks] for system in self.systems], np.int32
        ).reshape(len(self.systems), len(tasks))
        # Two systems meet once for each run of whichever has more, so that every run is read.
        self.left = np.maximum(runs[self.a], runs[self.b]) * (runs[self.a] * runs[self.b] > 0)
        self.supply = self.left.sum(axis=1)
        self.met = np.zeros(len(self.a))
        self.seen = np.zeros(len(self.systems))
        self.seen_in_task = np.zeros(runs.shape, dtype=np.int64)
        self.used = np.zeros(len(tasks))
        self.group = np.arange(len(self.systems))
        self.linking = True
        self.task_lot = random.random(len(tasks))
        self.turn: dict[tuple[int, int], int] = {}

    def next_pair(self) -> int:
        possible = self.supply > 0
        if self.linking:
            links = possible & (self.group[self.a] != self.group[self.b])
            self.linking = bool(links.any())
            possible = links if self.linking else possible
        seen = self.seen[self.a] + self.seen[self.b]
        cost = self.met * (seen.max() + 1) + seen + self.random.random(len(seen))
        return int(np.where(possible, cost, np.inf).argmin())

    def task_for(self, pair: int) -> int:
        repeats = self.seen_in_task[self.a[pair]] + self.seen_in_task[self.b[pair]]
        return int(np.where(self.left[pair], self.used + repeats + self.task_lot, np.inf).argmin())

    def take(self, pair: int, task: int) -> tuple[AnswerT, AnswerT]:
        a, b = int(self.a[pair]), int(self.b[pair])
        runs_a, runs_b = (self.tasks[task][self.systems[system]] for system in (a, b))
        # Start from a random run, or a small budget would only ever read the first.
        turn = self.turn.get((pair, task)) or int(self.random.integers(len(runs_a) * len(runs_b)))
        self.turn[pair, task] = turn + 1
        answers = runs_a[turn % len(runs_a)], runs_b[turn % len(runs_b)]

        self.left[pair, task] -= 1
        self.supply[pair] -= 1
        self.met[pair] += 1
        self.used[task] += 1
        self.task_lot[task] = self.random.random()
        for system in (a, b):
            self.seen[system] += 1
            self.seen_in_task[system, task] += 1
        if self.linking:
            self.group[self.group == self.group[b]] = self.group[a]
        if self.used[task] == self.budget:
            self.supply -= self.left[:, task]
            self.left[:, task] = 0
        return answers if self.random.random() < 0.5 else (answers[1], answers[0])
