"""A judge's record, and the RAG metrics, in a lawyer's words."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from comparisons.engine.stats.means import Mean
from comparisons.gradings.wording import SHARE, Measure, WrittenMean, written_mean
from comparisons.judges.judged_round import JudgedRound
from comparisons.judges.validation import Check, checks_of
from comparisons.judging.validation_wording import KINDS, STATUSES
from comparisons.models import Failure, Judge, Measurement

PARTS = {
    "all": _("On all tasks, since this judge has not been revised."),
    "held_out": _("On the half of the tasks that is held out, since this judge has been revised."),
}
AGREEMENT = {
    "left_out_judge": Measure(_("The judge agrees with the other lawyers"), "", True),
    "left_out_lawyer": Measure(_("A lawyer agrees with the other lawyers"), "", True),
    "left_out_gap": Measure(
        _("The difference, in points"),
        _("To be validated, the whole interval must lie above −10."),
        True,
    ),
    "agreement": Measure(
        _("Same verdict as a lawyer"), _("Counting the work that only one lawyer rated."), True
    ),
    "kappa": Measure(
        _("Cohen's κ"),
        _("Agreement beyond chance: 0 is what guessing would give, and 1 is perfect."),
    ),
    "precision_pass": Measure(
        _("Precision of a pass"),
        _("Of the criteria that it passed, those that lawyers passed."),
        True,
    ),
    "recall_pass": Measure(
        _("Recall of a pass"), _("Of the criteria that lawyers passed, those that it passed."), True
    ),
    "precision_fail": Measure(
        _("Precision of a fail"),
        _("Of the criteria that it failed, those that lawyers failed."),
        True,
    ),
    "recall_fail": Measure(
        _("Recall of a fail"), _("Of the criteria that lawyers failed, those that it failed."), True
    ),
    "rank_correlation": Measure(
        _("Rank correlation"),
        _("Of its order of the products with the lawyers': 1 is the same, and −1 the reverse."),
    ),
}
LEANINGS = {
    "flips": Measure(_("Flips"), _("The pairs whose result changed with the order."), True),
    "side": Measure(
        _("Side bias"), _("How many points above half the answer shown first gets."), True
    ),
    "longer_wins": Measure(
        _("The longer answer wins"), _("No bias by itself: it may be the better one."), True
    ),
    "length": Measure(
        _("Length bias"),
        _("The points that the longer answer gets beyond what the lawyers' view explains."),
        True,
    ),
    "favouritism": Measure(
        _("Favouritism"),
        _("The points that its maker's products get beyond what the lawyers' view explains."),
        True,
    ),
    "length_against_judges": Measure(
        _("Length bias, against other judges"), _("The fault may be theirs."), True
    ),
    "favouritism_against_judges": Measure(
        _("Favouritism, against other judges"), _("The fault may be theirs."), True
    ),
}
GAPS = ("left_out_gap", *(name for name in LEANINGS if name not in ("flips", "longer_wins")))
PROMPTS = {
    "pair": _("Comparing a pair"),
    "criterion": _("Checking a criterion"),
    "scale": _("Choosing a level on a scale"),
    "statements": _("RAG: listing a text's statements"),
    "support": _("RAG: checking statements against a source"),
    "usefulness": _("RAG: whether a passage is useful"),
    "questions": _("RAG: writing questions for an answer"),
}
SOURCES = {
    "judges": _("By a model"),
    "lawyers": _("By lawyers"),
    "waiting": _("By a model, until a lawyer rules"),
    "identical": _("Identical answers, tied without a vote"),
    "lacking": _("No verdict: a call failed, or is still to be made"),
}
METRICS = {
    "context_precision": Measure(
        _("Context precision"), _("Whether the useful passages were retrieved first.")
    ),
    "context_recall": Measure(
        _("Context recall"), _("The share of the reference's statements that the passages support.")
    ),
    "faithfulness": Measure(
        _("Faithfulness"), _("The share of the answer's statements that the passages support.")
    ),
    "answer_relevancy": Measure(
        _("Answer relevancy"),
        _("How close the question is to three questions written from the answer."),
    ),
    "answer_correctness": Measure(
        _("Answer correctness"),
        _("Three parts shared statements, and one part likeness to the reference."),
    ),
}
LINES = {
    "passage": _("Passage"),
    "reference": _("From the reference"),
    "answer": _("From the answer"),
    "question": _("Question"),
    "similarity": _("Likeness to the reference"),
}
CAUSES = dict([*Failure.choices, *Measurement.Lacks.choices])


class Standing(NamedTuple):
    """What stands beside all that a judge says."""

    judge: Judge
    kind: Any
    is_validated: bool
    why: Any
    judge_agrees: WrittenMean | None
    lawyer_agrees: WrittenMean | None
    caught: list[Any]  # its biases


def figure(name: str, mean: Mean) -> WrittenMean:
    measure = (AGREEMENT | LEANINGS)[name]
    return written_mean(SHARE if measure.is_share else name, mean, name in GAPS)


def standing_of(check: Check) -> Standing:
    is_known = check.left_out.gap.value is not None
    return Standing(
        check.judge,
        KINDS[check.kind],
        check.status == "validated",
        STATUSES[check.status],
        figure("left_out_judge", check.left_out.judge) if is_known else None,
        figure("left_out_lawyer", check.left_out.lawyer) if is_known else None,
        [LEANINGS[name].label for name, mean in check.biases.items() if mean.is_real],
    )


def standings_of(judged_round: JudgedRound, judge: Judge) -> list[Standing]:
    if judged_round.round.is_under_seal:
        return []
    unchecked = Standing(judge, "", False, STATUSES["unchecked"], None, None, [])
    return list(map(standing_of, checks_of(judged_round, judge.version))) or [unchecked]
