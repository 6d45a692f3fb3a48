"""Joins votes to the systems that they were about. Results and the votes export both start here."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from comparisons.models import Study, Vote
from comparisons.models.queue import outcome_of
from comparisons.records import VoteRecord
from comparisons.stats.verdicts import Tally, tally_votes
from comparisons.vault.models import Original


class NamedVote(NamedTuple):
    record: VoteRecord  # `system_a` is the one that was shown on the left
    seconds: float | None
    comment: str
    voted_at: datetime
    comparison: int


def named_votes(study: Study) -> Iterator[NamedVote]:
    round = study.current_round
    originals = Original.objects.filter(round=round)
    authors = {
        row[0]: row[1:]
        for row in originals.values_list("pk", "task__key", "condition", "system__name", "run")
    }
    votes = Vote.objects.filter(comparison__round=round).order_by("pk")
    rows = votes.values_list(
        *("comparison__first", "comparison__second", "seat__swapped", "choice"),
        *("rater__pseudonym", "kind", "seconds", "comment", "created_at", "comparison"),
    )
    for first, second, swapped, choice, rater, kind, seconds, comment, at, pk in rows.iterator():
        task, condition, system_a, run_a = authors[second if swapped else first]
        _task, _condition, system_b, run_b = authors[first if swapped else second]
        record = VoteRecord(
            *(task, system_a, system_b, outcome_of(choice, bool(swapped)), rater or "", kind),
            *(str(round.number), str(run_a), str(run_b), condition),
        )
        yield NamedVote(record, seconds, comment, at, pk)


def tallies_of(study: Study) -> list[Tally]:
    return tally_votes(vote.record for vote in named_votes(study))
