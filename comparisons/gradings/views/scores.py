"""The results of gradings: the scores, what each system fails, and each grading itself."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy

from comparisons.engine.scoring.formulas import FAULTS, ON_SCALE, Judged
from comparisons.gradings import wording
from comparisons.gradings.exports import kind_of
from comparisons.gradings.plots import SCORE_PLOTS
from comparisons.gradings.rubrics import open_objections
from comparisons.gradings.score_tables import score_tables_of
from comparisons.gradings.scores import FURTHER, HEADLINE, SPENDING, StudyScores
from comparisons.models import Grading, Round
from comparisons.rating.grading.lines import SEVERITY_LABELS, label_of
from comparisons.rating.shown_answers import for_an_organiser
from comparisons.results.figures import Results
from comparisons.results.frame import results_page, scope_query
from comparisons.results.wording import VOTE_KINDS
from comparisons.studies.access import log_look, organiser_view
from comparisons.studies.graded_answers import GradedAnswer, graded_answers
from comparisons.studies.votes import originals_of
from comparisons.web import listing

KINDS = VOTE_KINDS | {"escalation": gettext_lazy("third lawyer")}
STATISTICS = ("raw_agreement", "krippendorff_alpha", "gwet_ac1", "escalation_rate")


def scores(request: HttpRequest, results: Results) -> HttpResponse:
    round = results.round
    shown = score_tables_of(request, results)
    found = shown.scores
    measures = shown.board.measures
    context: dict[str, object] = {"shown": shown, "scores": found}
    if measures:
        failed = originals_of(round).filter(status="failed").values_list("system__name")
        context |= {
            "headline": shown.table(HEADLINE, even_if_lacking=True),
            "lacking": [wording.LACKING[name] for name in HEADLINE if name not in measures],
            "further": shown.table([*FURTHER, "stability"]),
            "scales": shown.table(name for name in measures if name.startswith(ON_SCALE)),
            "faults": shown.table(FAULTS.values()),
            "measures": [(name, wording.measure_of(name).label) for name in measures],
            "measure": wording.measure_of(shown.measure),
            "plot": SCORE_PLOTS["scores"](shown),
            "spending": [
                (name, SCORE_PLOTS[name](shown))
                for name in SPENDING
                if name in found.board.measures
            ],
            "plot_query": scope_query(request, group=shown.group, measure=shown.measure),
            "failed": failed.annotate(Count("pk")).order_by("system__name"),
            "objections": open_objections(round).count(),
            "corrections": round.tasks.filter(rubrics__reason__gt="").distinct().count(),
        }
    return results_page(request, found.results, "scores", "gradings/scores.html", context)


def agreement(request: HttpRequest, results: Results) -> HttpResponse:
    found = StudyScores(results)
    context = {
        "agreement": [
            (
                wording.measure_of(subject).label,
                figures[0].comparisons,
                [
                    next((f for f in figures if f.statistic.startswith(name)), None)
                    for name in STATISTICS
                ],
            )
            for subject, figures in found.agreement.items()
        ],
        "order_agreement": [
            (wording.measure_of(name).label, each) for name, each in found.order_agreement.items()
        ],
        "effort": [(wording.METHODS[e.method], e, e.minutes / e.judgments) for e in found.effort],
    }
    return results_page(request, results, "graders", "gradings/agreement.html", context)


def failures(request: HttpRequest, results: Results) -> HttpResponse:
    """One system's. No other is named in the table, so it can be printed for its vendor."""
    found = StudyScores(results)
    system = request.GET.get("system") or next(iter(found.systems), "")
    rows = listing.matching(
        request,
        found.failures.get(system, []),
        lambda f: f"{f.task} {f.criterion.group} {f.criterion.text}",
    )
    context = {"systems": found.systems, "system": system, "page": listing.page_of(request, rows)}
    return results_page(request, found.results, "failures", "gradings/failures.html", context)


def gradings(request: HttpRequest, results: Results) -> HttpResponse:
    found = StudyScores(results)
    system = request.GET.get("system", "")
    rater = request.GET.get("rater", "")
    given = [
        a
        for a in found.answers
        if system in ("", a.system) and any(rater in ("", grade.pseudonym) for grade in a.grades)
    ]
    disputed = [answer for answer in given if answer.is_disputed]
    only_disputes = request.GET.get("only") == "disputes"
    given = disputed if only_disputes else given
    page = listing.page_of(
        request,
        listing.matching(
            request, given, lambda a: " ".join([a.task, a.system, *(g.comment for g in a.grades)])
        ),
    )
    names = [name for name in (*HEADLINE, "scale_score") if name in found.board.measures]
    context = {
        "systems": found.systems,
        "system": system,
        "disputes": len(disputed),
        "only_disputes": only_disputes,
        "page": page,
        "columns": [wording.measure_of(name).label for name in names],
        "rows": [
            (a, [wording.of_one_answer(name, a.scores.get(name)) for name in names]) for a in page
        ],
    }
    return results_page(request, found.results, "gradings", "gradings/gradings.html", context)


@organiser_view
def grading(request: HttpRequest, round: Round, grading_id: int) -> HttpResponse:
    every = Grading.objects.filter(round__study=round.study).select_related(
        "task", "answer", "round"
    )
    row = get_object_or_404(every, pk=grading_id)
    round = row.round  # whose seal is the one that counts
    results = Results(round)
    (answer,) = graded_answers(round, row.pk)
    log_look(request, round, f"{answer.system} × {answer.task}", answer.answer)
    context = {
        "grading": row,
        "shown": for_an_organiser(row.answer),
        "answer": answer,
        "figures": [
            (wording.measure_of(name).label, wording.of_one_answer(name, answer.scores[name]))
            for name in (*HEADLINE, *FURTHER)
            if name in answer.scores
        ],
        "lines": [
            (each, marks)
            for each in answer.judged
            if (marks := _marks(answer, each)) or each.item.is_required
        ],
    }
    return results_page(request, results, "gradings", "gradings/grading.html", context)


def _marks(answer: GradedAnswer, judged: Judged) -> list[dict[str, object]]:
    item = judged.item
    return [
        {
            "rater": grade.pseudonym,
            "label": label_of(item, mark),
            "severity": SEVERITY_LABELS.get(mark.severity) if item.criterion else "",
            "evidence": mark.evidence,
            "kind": KINDS.get(kind_of(grade, mark, judged), ""),
        }
        for grade in answer.grades
        if (mark := grade.marks.get(item.id)) and (mark.value or item.subject != "other")
    ]
