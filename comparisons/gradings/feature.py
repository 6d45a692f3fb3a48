from functools import cache, partial
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from comparisons.gradings import opening_and_closing
from comparisons.gradings.exports import EXPORTS
from comparisons.gradings.forms import MethodForm
from comparisons.gradings.plots import SCORE_PLOTS
from comparisons.gradings.rubrics import open_objections
from comparisons.gradings.score_tables import score_tables_of
from comparisons.gradings.scores import StudyScores, are_headlines_settled, reported_scores
from comparisons.gradings.urls import urlpatterns
from comparisons.gradings.views import scores
from comparisons.gradings.wording import measure_of
from comparisons.models import Round
from comparisons.results.figures import Results
from comparisons.results.tabs import Tab
from comparisons.studies.features import Feature, Headline, Scores, Section
from comparisons.studies.forms.fields import labels_of

FEW = 5  # failed criteria on a product's page


def _is_graded(results: Results) -> bool:
    return results.round.has_gradings or not results.has_pairs


TABS = (
    Tab(
        name="scores",
        title=_("Scores"),
        address="scores/",
        view=scores.scores,
        place="summary",
        position=40,
        applies=_is_graded,
        is_by_lawyers=True,
    ),
    Tab(
        name="graders",
        title=_("Graders' agreement"),
        address="graders/",
        view=scores.agreement,
        place="reliability",
        position=45,
        applies=_is_graded,
        is_by_lawyers=True,
    ),
    Tab(
        name="failures",
        title=_("Failed criteria"),
        address="failures/",
        view=scores.failures,
        place="products",
        position=50,
        applies=_is_graded,
        is_by_lawyers=True,
    ),
    Tab(
        name="gradings",
        title=_("Gradings"),
        address="gradings/",
        view=scores.gradings,
        place="tasks",
        position=130,
        applies=_is_graded,
        is_by_lawyers=True,
    ),
)


def _page_context(round: Round) -> dict[str, Any]:
    return {"objections": cache(open_objections(round).count) if round.seats_gradings else 0}


def _draw(name: str, request: HttpRequest, results: Results) -> str:
    return SCORE_PLOTS[name](score_tables_of(request, results))


def _scores(results: Results) -> Scores | None:
    """Where judges decide, the lawyers' share alone is no fair sample."""
    if results.round.has_gradings and not results.round.is_judged:
        return reported_scores(StudyScores(results))
    return None


def _headlines(results: Results) -> list[Headline]:
    if not results.round.has_gradings or results.round.is_judged:
        return []
    board = StudyScores(results).board
    return [
        Headline(str(measure_of(name).label), board.scores[name], results.are_gradings_unfinished)
        for name in ("criteria_passed", "critical_pass", "scale_score")
        if name in board.measures
    ]


def _failed_criteria(results: Results, system: str) -> Section | None:
    failures = StudyScores(results).failures.get(system) if results.round.has_gradings else None
    if not failures:
        return None
    return Section("gradings/_product.html", {"system": system, "failures": failures[:FEW]})


FEATURE = Feature(
    urls=urlpatterns,
    page_context=_page_context,
    next_steps={
        40: opening_and_closing.tasks_sent_back,
        60: opening_and_closing.objections_waiting,
    },
    setting_labels=labels_of(MethodForm) | {"scale_rows": _("Scales")},
    tabs=TABS,
    exports=EXPORTS,
    plots={name: partial(_draw, name) for name in SCORE_PLOTS},
    scores=_scores,
    headlines=_headlines,
    product_section=_failed_criteria,
    are_gradings_settled=are_headlines_settled,
    opening_warnings=opening_and_closing.opening_warnings,
)
