"""The figures of some votes, each worked out when it is first asked for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from comparisons.engine.figures.preferences import Preferences
from comparisons.engine.language import gettext as _
from comparisons.engine.stats.agreement import Figure, measure_agreement
from comparisons.engine.stats.head_to_head import Meetings, head_to_head
from comparisons.engine.stats.observations import Basis
from comparisons.engine.stats.ranking import Ranking, Standing, rank_systems
from comparisons.engine.stats.votes import COUNTED_KINDS, Votes

MIN_SLICE_TASKS = 5


class Tag(NamedTuple):
    name: str
    value: str

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"


@dataclass(frozen=True)
class Scope:
    basis: Basis = "verdicts"
    tag: str = ""  # as `Tag` prints it; empty for all tasks
    condition: str | None = None  # none for all
    scorer: str = "corrected"  # of closed questions
    by: str = ""  # the tag whose values head their table


@dataclass(frozen=True)
class Slice:
    tag: Tag
    tasks: int  # with a counted vote
    votes: Votes

    @property
    def is_enough(self) -> bool:
        return self.tasks >= MIN_SLICE_TASKS


class VoteFigures(ABC):
    """A study supplies these from its database, and a bundle from its files."""

    scope: Scope

    @property
    @abstractmethod
    def is_unfinished(self) -> bool:
        """Rating goes on, or ended before its planned work was done."""

    @property
    @abstractmethod
    def is_going_on(self) -> bool:
        """More votes may come."""

    @property
    def all_votes(self) -> Votes:
        """Within the scope, whether or not they count."""
        return self.under_condition

    @property
    @abstractmethod
    def under_condition(self) -> Votes:
        """The same, whatever tag is in scope."""

    @property
    @abstractmethod
    def tags(self) -> dict[Tag, set[str]]:
        """Each with its tasks."""

    @property
    @abstractmethod
    def classes(self) -> dict[str, str]:
        """Of each system."""

    @cached_property
    def systems(self) -> list[str]:
        return self.votes.systems

    @cached_property
    def votes(self) -> Votes:
        return self.all_votes.of_kind(*COUNTED_KINDS)

    @cached_property
    def task_count(self) -> int:
        return len(np.unique(self.votes.task))

    @property
    def is_too_thin(self) -> bool:
        return bool(self.scope.tag) and self.task_count < MIN_SLICE_TASKS

    def rank(self, votes: Votes) -> Ranking:
        return rank_systems(votes, self.scope.basis)

    @cached_property
    def ranking(self) -> Ranking:
        nothing = np.zeros(len(self.votes), bool)
        return self.rank(self.votes.where(nothing) if self.is_too_thin else self.votes)

    @cached_property
    def unranked(self) -> list[Standing]:
        """The systems that have nothing to be ranked on."""
        ranked = {standing.system for standing in self.ranking.standings}
        note = too_few_tasks() if self.is_too_thin else _("Not ranked: it has no vote that counts.")
        names = [name for name in self.systems if name not in ranked]
        return [self._with_counts_only(name, note) for name in names]

    def _with_counts_only(self, system: str, note: str) -> Standing:
        standing = Standing(system, notes=[note])
        if self.is_too_thin:
            tally = self.preferences.of(system)
            (standing.wins, standing.ties, standing.losses, standing.tasks) = tally
            standing.comparisons = tally.pairs
        return standing

    @cached_property
    def preferences(self) -> Preferences:
        return Preferences(self.votes, self.scope.basis)

    @cached_property
    def preferences_on_any_task(self) -> Preferences:
        """Whatever tag is in scope."""
        return Preferences(self.under_condition, self.scope.basis)

    @property
    def standings(self) -> list[Standing]:
        return [*self.ranking.standings, *self.unranked]

    @property
    def has_general_intervals(self) -> bool:
        return any(standing.general_half_width for standing in self.ranking.standings)

    @cached_property
    def meetings(self) -> Meetings:
        return head_to_head(self.ranking)

    @cached_property
    def agreement(self) -> dict[str, Figure]:
        return measure_agreement(self.votes)

    @cached_property
    def slices(self) -> list[Slice]:
        """Of all the study's tasks, whatever tag is in scope."""
        counted = self.under_condition.of_kind(*COUNTED_KINDS)
        rated = {counted.tasks[task] for task in np.unique(counted.task)}
        nothing = counted.where(np.zeros(len(counted), bool))
        sizes = {tag: len(keys & rated) for tag, keys in self.tags.items()}
        return [
            Slice(
                tag,
                size,
                on_tasks(counted, self.tags[tag]) if size >= MIN_SLICE_TASKS else nothing,
            )
            for tag, size in sizes.items()
        ]


def too_few_tasks() -> str:
    return _("Too few tasks to rank: that takes at least %d with votes.") % MIN_SLICE_TASKS


def on_tasks(votes: Votes, keys: set[str]) -> Votes:
    return votes.where(np.array([key in keys for key in votes.tasks], bool)[votes.task])
