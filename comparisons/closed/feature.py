from django.utils.translation import gettext_lazy as _

from comparisons.closed import exports
from comparisons.closed.scores import ClosedScores, reported_scores
from comparisons.closed.urls import urlpatterns
from comparisons.closed.views import questions, retrieval_and_sources
from comparisons.closed.wording import MEASURES
from comparisons.engine.figures.marks import BASELINE
from comparisons.engine.stats.means import Score
from comparisons.models import Round
from comparisons.results.figures import Results
from comparisons.results.tabs import Tab
from comparisons.studies.features import Feature, Headline

TABS = (
    Tab(
        name="closed",
        title=_("Closed questions"),
        address="closed/",
        view=questions.closed,
        place="summary",
        position=60,
        applies=exports.has_questions,
    ),
    Tab(
        name="retrieval",
        title=_("Retrieval"),
        address="retrieval/",
        view=retrieval_and_sources.retrieval,
        place="summary",
        position=70,
        applies=exports.has_retrieval,
    ),
    Tab(
        name="sources",
        title=_("Mandatory sources"),
        address="sources/",
        view=retrieval_and_sources.sources,
        place="summary",
        position=80,
        applies=exports.has_sources,
    ),
)


def _replies_waiting(round: Round) -> list[str]:
    results = Results(round, names_no_winner=True)
    if results.task_kinds.are_scored_by_rules and (waiting := ClosedScores(results).waiting):
        return [_("Replies that wait for your ruling, and so leave a range: %d.") % len(waiting)]
    return []


def _headlines(results: Results) -> list[Headline]:
    """Under one condition, as on the page of closed questions."""
    if not results.task_kinds.closed:
        return []
    found = ClosedScores(results)
    scores = [
        Score(row.system, row.task, row.condition, row.score, row.most)
        for row in found.marks.marked(found.scorer)
        if row.system != BASELINE and row.condition == found.condition
    ]
    return [Headline(str(MEASURES["accuracy"].label), scores)] if scores else []


FEATURE = Feature(
    urls=urlpatterns,
    tabs=TABS,
    exports=exports.EXPORTS,
    scores=reported_scores,
    headlines=_headlines,
    left_at_closing=_replies_waiting,
)
