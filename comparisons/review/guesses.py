"""Scores raters' guesses at who wrote an answer. Only this side of the vault can."""

from typing import NamedTuple
from uuid import UUID

from comparisons.engine.blinding.scan import systems_meant
from comparisons.models import Guess, Round
from comparisons.review.blind_answers import policy_of
from comparisons.vault.models import Original


class ScoredGuess(NamedTuple):
    answer_id: UUID
    comparison: int
    rater: str
    kind: str  # of the vote that it came with
    name: str
    words: str
    task: str
    system: str
    is_right: bool


def scored_guesses(round: Round) -> list[ScoredGuess]:
    guesses = Guess.objects.filter(answer__round=round, vote__comparison__is_drift=False)
    guesses = guesses.order_by("pk")
    originals = Original.objects.filter(pk__in=guesses.values("answer"))
    authors = {pk: rest for pk, *rest in originals.values_list("pk", "task__key", "system__name")}
    book = policy_of(round).systems
    scored = []
    fields = ("answer", "vote__comparison", "vote__rater__pseudonym", "vote__kind", "name", "words")
    for answer, comparison, rater, kind, name, words in guesses.values_list(*fields):
        task, system = authors[answer]
        is_right = systems_meant(name, book) == systems_meant(system, book) | {system}
        scored.append(
            ScoredGuess(answer, comparison, rater, kind, name, words, task, system, is_right)
        )
    return scored
