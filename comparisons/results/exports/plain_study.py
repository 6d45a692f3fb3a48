"""The exports of a plain study, in the order in which they are offered."""

from functools import partial

from django.utils.translation import gettext_lazy as _

from comparisons.engine.figures import vote_tables
from comparisons.results.exports import agreement, answers, checks, outcomes, pairs, people
from comparisons.results.exports.declaring import Export
from comparisons.results.figures import has_ranking

EXPORTS = (
    Export(
        name="rankings",
        title=_("The ranking, with intervals"),
        make=vote_tables.rankings,
        applies=has_ranking,
    ),
    Export(
        name="head_to_head",
        title=_("Each two products"),
        make=vote_tables.head_to_head,
        applies=has_ranking,
    ),
    Export(
        name="slices",
        title=_("The ranking for each kind of task"),
        make=partial(vote_tables.slices, with_thin_counts=True),
        applies=has_ranking,
        is_narrowed=False,
    ),
    Export(
        name="products",
        title=_("How often each product was preferred, with its time and cost"),
        make=outcomes.products,
    ),
    Export(
        name="by_task",
        title=_("How each product fared on each task"),
        make=outcomes.by_task,
    ),
    Export(
        name="by_kind_of_work",
        title=_("How each product fared in each kind of work"),
        make=outcomes.by_kind_of_work,
    ),
    Export(
        name="reasons",
        title=_("The faults that lawyers marked in each product"),
        make=pairs.reasons,
        applies=has_ranking,
    ),
    Export(
        name="agreement",
        title=_("All agreement statistics"),
        make=vote_tables.agreement,
        applies=has_ranking,
    ),
    Export(
        name="slice_agreement",
        title=_("Agreement for each kind of task"),
        make=agreement.slice_agreement,
        applies=has_ranking,
        is_narrowed=False,
    ),
    Export(
        name="rater_agreement",
        title=_("Agreement between each two lawyers"),
        make=agreement.rater_agreement,
        applies=has_ranking,
    ),
    Export(
        name="raters",
        title=_("Each lawyer's figures, and who is behind each code"),
        make=people.raters,
        is_sealed=False,
    ),
    Export(
        name="effects",
        title=_("The effects of side, length and formatting"),
        make=checks.effects,
        applies=has_ranking,
    ),
    Export(
        name="adjusted",
        title=_("The ranking with length and formatting held equal"),
        make=checks.adjusted,
        applies=has_ranking,
    ),
    Export(
        name="omissions",
        title=_("What changes with one task or lawyer left out"),
        make=checks.omissions,
        applies=has_ranking,
    ),
    Export(
        name="circles",
        title=_("Preferences that run in a circle"),
        make=checks.circles,
        applies=has_ranking,
    ),
    Export(
        name="without_guesses",
        title=_("The ranking without the pairs guessed at"),
        make=checks.without_guesses,
        applies=has_ranking,
    ),
    Export(
        name="exclusions",
        title=_("The record of exclusions"),
        make=people.exclusions,
        is_sealed=False,
        is_narrowed=False,
    ),
    Export(
        name="verdicts",
        title=_("What each pair settled on"),
        make=pairs.verdicts,
        applies=has_ranking,
    ),
    Export(
        name="votes",
        title=_("Every vote and comment; the results can be recomputed from this alone"),
        make=pairs.votes,
        applies=has_ranking,
    ),
    Export(
        name="guesses",
        title=_("Raters' guesses at the authors"),
        make=pairs.guesses,
        applies=has_ranking,
        is_narrowed=False,
    ),
    Export(
        name="skips",
        title=_("The pairs that lawyers skipped, and why"),
        make=people.skips,
        is_sealed=False,
        is_narrowed=False,
    ),
    Export(
        name="answers",
        title=_("Each answer, as given and as blinded"),
        make=answers.answers,
        is_sealed=False,
        is_narrowed=False,
        is_in_workbook=False,
        holds_tasks=True,
    ),
    Export(
        name="audit_log",
        title=_("Audit log"),
        make=people.audit_log,
        is_sealed=False,
        is_narrowed=False,
        is_in_workbook=False,
    ),
)
