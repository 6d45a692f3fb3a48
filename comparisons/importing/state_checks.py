"""What an import may not do to a study that has gone this far, or only if the organiser agrees."""

from uuid import UUID

from django.utils.translation import gettext as _

from comparisons.engine.intake.batch import REPLACE
from comparisons.engine.records import (
    FOR_SCORING,
)
from comparisons.importing.authors import count_own_votes
from comparisons.importing.plan import ImportPlan
from comparisons.models import Judgment, Round
from comparisons.models.tasks import IS_OPEN
from comparisons.review.blind_answers import votes_on
from comparisons.studies.task_texts import in_the_rating
from comparisons.vault.models import Original


def edited_by_hand(answers: list[UUID]) -> int:
    corrected = Original.objects.exclude(by_hand=[], kept=[])
    parts = range(0, len(answers), 5000)
    return sum(corrected.filter(pk__in=answers[start : start + 5000]).count() for start in parts)


def has_raters_of_its_own(round: Round) -> bool:
    """Or practice pairs for them."""
    return round.raters.exclude(email="").exists() or round.practices.exists()


def check_state(plan: ImportPlan, round: Round, changed: list[UUID]) -> None:
    parts = range(0, len(changed), 5000)
    plan.votes_at_stake = sum(votes_on(round, changed[start : start + 5000]) for start in parts)
    choices = plan.batch.choices
    causes = []
    if round.is_final and (plan.new or plan.replacing or plan.new_tasks or plan.new_systems):
        causes.append(_("The study is closed, so no answers can be added."))
    elif plan.outside_raters and round.state != Round.State.DRAFT and not round.is_from_elsewhere:
        causes.append(
            _(
                "Votes or grades from elsewhere cannot be mixed with a study's own. "
                "Import them into a new study."
            )
        )
    elif plan.outside_raters and has_raters_of_its_own(round):
        causes.append(
            _("This study has raters of its own. Import votes from elsewhere into a new study.")
        )
    elif (
        plan.judged_answers
        and round.state != Round.State.DRAFT
        and plan.grading.scales != round.scales
        and not round.is_from_elsewhere
    ):
        causes.append(_("These marks are on scales that the study did not open with."))
    elif choices.changed == REPLACE and (
        (plan.votes_at_stake and round.is_from_elsewhere) or _were_judged_elsewhere(round, changed)
    ):
        causes.append(_("Imported votes were cast on these answers, so they cannot be replaced."))
    elif plan.votes_at_stake and choices.changed == REPLACE and not choices.void_votes:
        cause = _("Replacing these answers would set aside the votes on them: %d.")
        plan.undecided.extend([cause % plan.votes_at_stake])
    plan.edits_at_stake = edited_by_hand(changed)
    if plan.edits_at_stake and choices.changed == REPLACE and not choices.drop_edits:
        cause = _("Replacing these answers would drop your own edits to some of them: %d.")
        plan.undecided.extend([cause % plan.edits_at_stake])
    if round.state != Round.State.DRAFT and not round.is_from_elsewhere:
        for task in plan.changed_tasks:
            was = plan.known_tasks[task.task_id]
            if was.question and (task.facts, task.reference, task.documents) != (
                was.facts,
                was.reference,
                was.documents,
            ):
                causes.append(
                    _(
                        "Rating has started, so change a task's facts, reference answer or "
                        "documents on its own page."
                    )
                )
                break
    closing = {t.task_id for t in plan.changed_tasks if t.task_id in plan.golds}
    if closing and in_the_rating(round, round.tasks.filter(IS_OPEN), closing):
        causes.append(_("A task that lawyers are rating cannot change between open and closed."))
    elif round.is_final and any(
        getattr(task, name) != getattr(plan.known_tasks[task.task_id], name)
        for task in plan.changed_tasks
        for name in FOR_SCORING
    ):
        causes.append(_("The study is closed, so its right answers can no longer be changed."))
    plan.problems.extend(causes)


def check_authors(plan: ImportPlan, round: Round) -> None:
    count = count_own_votes(round, plan.new_authors)
    if round.state == Round.State.OPEN:
        plan.own_votes = count
    elif count:
        still = _(
            "Votes and grades that lawyers gave on their own answers: %d. The study is closed, so "
            "they still count, unless you exclude those lawyers."
        )
        plan.warnings.append(still % count)


def _were_judged_elsewhere(round: Round, answers: list[UUID]) -> bool:
    judged = Judgment.objects.filter(answer__round=round, version__judge__is_imported=True)
    pairs = judged.values_list("answer", "other") if answers else ()
    return not set(answers).isdisjoint(pk for pair in pairs for pk in pair)
