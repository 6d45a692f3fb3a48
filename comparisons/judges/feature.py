from typing import Any

from django.utils.translation import gettext_lazy as _

from comparisons.gradings.scores import reported_scores
from comparisons.judges import opening_and_closing
from comparisons.judges.exports import EXPORTS, has_judges
from comparisons.judges.forms import DeciderForm, TurnsForm
from comparisons.judges.judged_round import JudgedRound
from comparisons.judges.report_part import report_part
from comparisons.judges.results import JudgedResults, JudgedScores
from comparisons.judges.runs.judging import with_contexts
from comparisons.judges.runs.threads import drive_runs
from comparisons.judges.urls import urlpatterns
from comparisons.judges.versions import endpoints
from comparisons.judges.views import results as views
from comparisons.judges.work import undecided
from comparisons.models import Round
from comparisons.results.all_scores import JUDGED
from comparisons.results.figures import Results
from comparisons.results.tabs import Tab
from comparisons.studies.features import Feature, Scores
from comparisons.studies.forms.fields import labels_of

TABS = (
    Tab(
        name="judged",
        title=_("By model judges"),
        address="judged/",
        view=views.judged,
        place="summary",
        position=90,
        applies=has_judges,
    ),
    Tab(
        name="rag",
        title=_("RAG metrics"),
        address="rag/",
        view=views.rag,
        place="summary",
        position=100,
        applies=lambda results: with_contexts(results.round).exists(),
    ),
)


def _page_context(round: Round) -> dict[str, Any]:
    return {
        "can_collect": bool(endpoints()),
        "has_judging": lambda: bool(endpoints()) or round.judges.exists(),
    }


def _scores(results: Results) -> Scores | None:
    if results.round.has_gradings and results.round.is_judged:
        return reported_scores(JudgedScores(JudgedResults(JudgedRound(results.round))), JUDGED)
    return None


FEATURE = Feature(
    urls=urlpatterns,
    page_context=_page_context,
    next_steps={20: opening_and_closing.results_as_decided, 70: opening_and_closing.judges_to_run},
    setting_labels=labels_of(DeciderForm, TurnsForm),
    tabs=TABS,
    exports=EXPORTS,
    scores=_scores,
    report_part=report_part,
    blockers=opening_and_closing.blockers,
    work_left=undecided,
    left_at_closing=opening_and_closing.left_at_closing,
    on_closing=opening_and_closing.closing_warnings,
    worker_threads=[drive_runs],
)
