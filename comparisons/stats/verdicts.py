"""Votes gathered into comparisons, and what each comparison settles on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from comparisons.records import OUTCOME_SCORES, VoteRecord

COUNTED_KINDS = ("independent", "escalation", "automatic")


class Pair(NamedTuple):
    """Which comparison a vote belongs to, whichever side each answer was shown on."""

    round: str
    task_id: str
    condition: str
    first: str
    second: str
    first_run: str
    second_run: str


class Score(NamedTuple):
    value: float  # for the pair's first system
    kind: str
    rater_id: str


@dataclass(slots=True)
class Tally:
    pair: Pair
    scores: list[Score] = field(default_factory=list)

    def values(self, *kinds: str) -> list[float]:
        return [score.value for score in self.scores if score.kind in kinds]

    @property
    def verdict(self) -> float:
        """The median: the majority, a tie on a three-way split, the middle while disputed."""
        return median(score.value for score in self.scores)


def is_disputed(scores: Sequence[float]) -> bool:
    """Whether no score has a strict majority."""
    return all(2 * scores.count(score) <= len(scores) for score in set(scores))


def tally_votes(votes: Iterable[VoteRecord]) -> list[Tally]:
    """One tally for each comparison with a counted vote, in an order that row order can't move."""
    tallies: dict[Pair, Tally] = {}
    for vote in votes:
        if vote.kind not in COUNTED_KINDS:
            continue
        first, second = (vote.system_a, vote.run_a), (vote.system_b, vote.run_b)
        value = OUTCOME_SCORES[vote.outcome]
        if first > second:
            first, second, value = second, first, 1 - value
        pair = Pair(
            vote.round, vote.task_id, vote.condition, first[0], second[0], first[1], second[1]
        )
        if pair not in tallies:
            tallies[pair] = Tally(pair)
        tallies[pair].scores.append(Score(value, vote.kind, vote.rater_id))
    return [tallies[pair] for pair in sorted(tallies)]
