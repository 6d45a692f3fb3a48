"""Joins votes to the systems that they were about, for the figures and for the votes export."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from comparisons.engine.records import VOTE_KINDS, VoteRecord
from comparisons.engine.stats.votes import NO_RATER, OUTCOMES, Ints, Votes, numbered
from comparisons.models import Round, Vote
from comparisons.models.votes import outcome_of
from comparisons.vault.models import Original, System


@dataclass(frozen=True)
class StudyVotes:
    """`votes.comparison` holds the comparisons' own ids."""

    votes: Votes
    comparisons: Ints  # the ids of those with a vote, in order
    # For each comparison, the rows in `originals_of` of its first and its second system's answer.
    answers: Ints

    def answers_of(self, comparisons: Ints) -> Ints:
        return self.answers[np.searchsorted(self.comparisons, comparisons)]


def originals_of(round: Round) -> QuerySet[Original]:
    return Original.objects.filter(round=round).order_by("pk")


def ranked_votes(round: Round) -> QuerySet[Vote]:
    """Those on a system's new and old answers stay out of the round's own figures."""
    return Vote.objects.filter(comparison__round=round, comparison__is_drift=False)


def load_votes(round: Round) -> StudyVotes:
    try:
        return _load_votes(round)
    except KeyError:  # an import was undone between two queries, and took its answers with it
        return _load_votes(round)


def _load_votes(round: Round) -> StudyVotes:
    # Votes first: whatever a new one refers to is then sure to be in the later queries.
    fields = ("comparison", "swapped", "choice", "kind", "rater", "seconds")
    sides = (_text("comparison__first"), _text("comparison__second"))
    comparison, swapped, choice, kind, rater, seconds, first, second = _columns(
        ranked_votes(round).order_by("pk"), *fields, *sides
    )
    answer_ids, system, task = _columns(originals_of(round), _text("pk"), "system", "task")
    systems, system_ids = _by_name(participants(round), "name")
    tasks, task_ids = _by_name(round.tasks.all(), "key")
    raters, rater_ids = _by_name(round.raters.all(), "pseudonym")

    system_of = numbered(system, system_ids)
    task_of = numbered(task, task_ids)
    shown = np.column_stack([numbered(first, answer_ids), numbered(second, answer_ids)])
    comparisons, first_votes = np.unique(np.array(comparison, np.intp), return_index=True)
    is_swapped = np.array(swapped, bool)
    left, right = np.where(is_swapped[:, None], shown[:, ::-1], shown).T
    outcomes = np.array(
        [[OUTCOMES.index(outcome_of(c, s)) for c in Vote.Choice.values] for s in (False, True)]
    )
    votes = Votes(
        systems,
        tasks,
        raters,
        system_of[left],
        system_of[right],
        task_of[left],
        rater=numbered(rater, [None, *rater_ids]) + NO_RATER,
        kind=numbered(kind, VOTE_KINDS),
        outcome=outcomes[is_swapped.astype(int), numbered(choice, Vote.Choice.values)],
        comparison=np.array(comparison, np.intp),
        seconds=np.array(seconds, float),
    )
    answers = shown[first_votes]
    in_system_order = np.take_along_axis(answers, system_of[answers].argsort(axis=1), axis=1)
    return StudyVotes(votes, comparisons, in_system_order)


def _columns(rows: QuerySet[Any], *fields: Any) -> list[list[Any]]:
    """Straight from the cursor: Django's conversion of each value would take most of the time."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*fields).query.sql_with_params())
        found = cursor.fetchall()
    return [[row[index] for row in found] for index in range(len(fields))]


def _text(field: str) -> Cast:
    return Cast(field, TextField())


def _by_name(rows: QuerySet[Any], name: str) -> tuple[list[str], list[int]]:
    """Sorted here, as for a file: a database's order depends on its locale."""
    pairs = sorted(rows.values_list(name, "pk"))
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


class NamedVote(NamedTuple):
    record: VoteRecord  # `system_a` is the one that was shown on the left
    seconds: float | None
    comment: str
    voted_at: datetime
    reasons_a: list[str]
    reasons_b: list[str]


def named_votes(round: Round) -> Iterator[NamedVote]:
    originals = originals_of(round).values_list(
        "pk", "task__key", "condition", "system__name", "run"
    )
    authors = {row[0]: row[1:] for row in originals}
    rows = (
        ranked_votes(round)
        .order_by("pk")
        .values_list(
            "comparison__first",
            "comparison__second",
            "swapped",
            "choice",
            "rater__pseudonym",
            "kind",
            "seconds",
            "comment",
            "created_at",
            "first_reasons",
            "second_reasons",
        )
    )
    for (
        first,
        second,
        swapped,
        choice,
        rater,
        kind,
        seconds,
        comment,
        at,
        *marks,
    ) in rows.iterator():
        task, condition, system_a, run_a = authors[second if swapped else first]
        _task, _condition, system_b, run_b = authors[first if swapped else second]
        record = VoteRecord(
            task,
            system_a,
            system_b,
            outcome_of(choice, swapped),
            rater or "",
            kind,
            str(round.number),
            str(run_a),
            str(run_b),
            condition,
        )
        yield NamedVote(record, seconds, comment, at, marks[swapped], marks[not swapped])


def participants(round: Round) -> QuerySet[System]:
    return System.objects.filter(round=round)
