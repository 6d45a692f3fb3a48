"""The tables of drift."""

from django.utils.translation import gettext_lazy as _

from comparisons.engine.figures.drift import DriftVote, drift_rows
from comparisons.engine.stats.tables import Rows
from comparisons.repeating.drift import StudyDrift
from comparisons.results.exports.declaring import Export
from comparisons.results.figures import Results


def drift(results: Results) -> Rows:
    return drift_rows(StudyDrift(results).figures)


def drift_votes(results: Results) -> Rows:
    yield DriftVote._fields
    yield from StudyDrift(results).votes


def is_repeated(results: Results) -> bool:
    return results.round.number > 1


EXPORTS = (
    Export(
        name="drift",
        title=_("How each product has changed since the last round"),
        make=drift,
        applies=is_repeated,
    ),
    Export(
        name="drift_votes",
        title=_("Every vote on a product's new and old answers"),
        make=drift_votes,
        applies=is_repeated,
    ),
)
