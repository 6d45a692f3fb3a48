"""A study's tables, as rows for CSV. Notes are in English, so that every export is the same."""

from collections.abc import Callable

from django.utils import translation

from comparisons.models import Study
from comparisons.records import VoteRecord
from comparisons.stats.agreement import measure_agreement
from comparisons.stats.tables import Rows, agreement_rows, ranking_rows, verdict_rows
from comparisons.studies.guesses import scored_guesses
from comparisons.studies.progress import raters_with_votes
from comparisons.studies.results import standings_of
from comparisons.studies.votes import named_votes, tallies_of
from comparisons.vault.models import Original


def rankings(study: Study) -> Rows:
    with translation.override("en"):
        return ranking_rows(standings_of(study, tallies_of(study)))


def agreement(study: Study) -> Rows:
    with translation.override("en"):
        return agreement_rows(measure_agreement(tallies_of(study)).values())


def verdicts(study: Study) -> Rows:
    return verdict_rows(tallies_of(study))


def votes(study: Study) -> Rows:
    yield (*VoteRecord._fields, "seconds", "comment", "voted_at")
    for record, seconds, comment, voted_at, _comparison in named_votes(study):
        yield (
            *record,
            seconds and round(seconds, 1),
            comment,
            voted_at.isoformat(timespec="seconds"),
        )


def answers(study: Study) -> Rows:
    columns = {
        "task_id": "task__key",
        "question": "task__question",
        "system": "system__name",
        "answer": "text",
        **{name: name for name in ("run", "condition", "cost", "seconds", "answered_at", "author")},
        "blind_text": "answer__text",
    }
    yield tuple(columns)
    originals = Original.objects.filter(round=study.current_round)
    ordered = originals.order_by("task", "system", "condition", "run")
    yield from ordered.values_list(*columns.values()).iterator(chunk_size=200)


def raters(study: Study) -> Rows:
    yield ("rater_id", "email", "role", "votes")
    rows = raters_with_votes(study).values_list("pseudonym", "email", "is_arbiter", "vote_count")  # type: ignore[misc]
    for pseudonym, email, is_arbiter, count in rows:
        yield (pseudonym, email, "arbiter" if is_arbiter else "rater", count)


def guesses(study: Study) -> Rows:
    yield ("task_id", "system", "rater_id", "guess", "right", "words", "kind")
    for guess in scored_guesses(study):
        right = "yes" if guess.is_right else "no"
        yield (guess.task, guess.system, guess.rater, guess.name, right, guess.words, guess.kind)


TABLES: dict[str, Callable[[Study], Rows]] = {
    table.__name__: table
    for table in (rankings, agreement, votes, verdicts, answers, raters, guesses)
}
