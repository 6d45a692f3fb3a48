"""What lawyers wrote with the votes and grades that count."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from comparisons.models import Grade
from comparisons.models.queue import COUNTED_SEATS
from comparisons.models.votes import outcome_of
from comparisons.results.figures import Results
from comparisons.studies.votes import originals_of, ranked_votes


@dataclass(frozen=True)
class Comment:
    key: str  # by which the memo picks it
    text: str
    task: str
    systems: tuple[str, ...]  # as the lawyer saw them: Answer 1, and then Answer 2
    outcome: str = ""  # of a vote
    comparison: int | None = None

    @property
    def about(self) -> str:
        """A lawyer writes of "Answer 1" or "the left one", so this says which that was."""
        if len(self.systems) == 1:
            return _("On an answer by %s") % self.systems
        (first, second) = self.systems
        sides = _("Answer 1: %(first)s. Answer 2: %(second)s.") % {"first": first, "second": second}
        verdicts = {
            "a": _("Preferred: %s") % first,
            "b": _("Preferred: %s") % second,
            "tie": _("Tie"),
            "both_bad": _("Both are bad"),
        }
        return f"{sides} {verdicts[self.outcome]}"


def comments_in(results: Results) -> list[Comment]:
    return sorted(_comments(results), key=lambda comment: comment.task)


def _comments(results: Results) -> Iterator[Comment]:
    rows = originals_of(results.round).values_list("pk", "system__name", "task__key", "condition")
    about = {pk: (system, task) for pk, system, task, how in rows if results.covers(task, how)}
    votes = ranked_votes(results.round).filter(kind__in=COUNTED_SEATS).exclude(comment="")
    for vote in votes.select_related("comparison").order_by("pk"):
        answers = (vote.comparison.first_id, vote.comparison.second_id)
        if answers[0] in about:
            shown = reversed(answers) if vote.swapped else answers
            yield Comment(
                f"vote-{vote.pk}",
                vote.comment,
                task=about[answers[0]][1],
                systems=tuple(about[answer][0] for answer in shown),
                outcome=outcome_of(vote.choice, vote.swapped),
                comparison=vote.comparison_id,
            )
    grades = Grade.objects.filter(grading__round=results.round, kind__in=COUNTED_SEATS)
    written = grades.exclude(comment="").order_by("pk")
    for pk, text, answer in written.values_list("pk", "comment", "grading__answer"):
        if answer in about:
            (system, task) = about[answer]
            yield Comment(f"grade-{pk}", text, task, (system,))
