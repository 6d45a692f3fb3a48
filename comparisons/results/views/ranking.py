"""The ranking, the checks on it, and agreement."""

import numpy as np
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from comparisons.engine.figures.votes import Scope
from comparisons.engine.stats.agreement import measure_agreement
from comparisons.engine.stats.raters import MIN_SHARED, rater_pairs
from comparisons.models import Round
from comparisons.results import wording
from comparisons.results.checks import Checks
from comparisons.results.disputes import open_disputes
from comparisons.results.early_stop import early_stop
from comparisons.results.figures import Results
from comparisons.results.findings import buyers_questions, finding
from comparisons.results.forms import ClassesForm
from comparisons.results.frame import results_page, scope_query
from comparisons.results.plots import interval_plot, preference_plot
from comparisons.review.systems import set_classes
from comparisons.studies.access import author, organiser_view
from comparisons.studies.changes import with_change_noted
from comparisons.studies.frame import study_page
from comparisons.studies.task_kinds import kinds_scored
from comparisons.studies.votes import originals_of, participants
from comparisons.vault.models import System
from comparisons.web import listing

CHANGES_SHOWN = 15


def ranking(request: HttpRequest, results: Results) -> HttpResponse:
    round = results.round
    if not round.has_pairs:
        return redirect(reverse("scores", args=[round.study.slug]) + scope_query(request))
    if not results.ranking.standings and (kinds := kinds_scored(round)).needs_no_lawyer:
        return redirect(reverse(kinds.page, args=[round.study.slug]) + scope_query(request))
    context: dict[str, object] = {}
    if len(results.votes):
        tallies = {each.system: results.preferences.of(each.system) for each in results.standings}
        shares = [tally.preferred or 0 for tally in tallies.values()]
        ids = dict(participants(round).values_list("name", "pk"))
        context = {
            "tallies": [(system, ids[system], tally) for system, tally in tallies.items()],
            "preference_plot": preference_plot(results),
            "is_order_other": results.ranking.standings and shares != sorted(shares, reverse=True),
        }
    if results.ranking.standings:
        context |= _ranked(results)
    return results_page(request, results, "results", "results/ranking.html", context)


def _ranked(results: Results) -> dict[str, object]:
    round = results.round
    unanswered = originals_of(round).filter(status__in=["refused", "failed"])
    by_system = unanswered.values("system__name", "status").annotate(count=Count("pk"))
    return {
        "finding": finding(results),
        "early_stop": early_stop(round, results) if results.scope == Scope() else None,
        "has_general": results.has_general_intervals,
        "questions": buyers_questions(results),
        "interval_plot": interval_plot(results),
        "rows": [
            (s, System.Kind(k).label if (k := results.classes[s.system]) else "")
            for s in results.standings
        ],
        "rated": len(np.unique(results.votes.comparison)),
        "unanswered": by_system.order_by("system__name", "status"),
        "disputes": len(open_disputes(round).intersection(results.votes.comparison.tolist())),
        "automatic": len(results.votes.of_kind("automatic")),
        "excluded": round.exclusions.filter(lifted_at=None).count(),
    }


def _agreement_lines(found: Results, names: tuple[str, ...]) -> list[tuple[object, ...]]:
    return [(*wording.AGREEMENT[name], found.agreement[name]) for name in names]


def checks(request: HttpRequest, results: Results) -> HttpResponse:
    context: dict[str, object] = {}
    if standings := results.ranking.standings:
        checks = Checks(results)
        style = checks.style
        guessing = checks.guessing
        context = {
            "checks": checks,
            "side": [(wording.EFFECTS[e.name], e) for e in [checks.side] if e],
            "effects": [(wording.EFFECTS[e.name], e) for e in style.effects] if style else [],
            "style_rows": [(s, style.standings.get(s.system)) for s in standings] if style else [],
            "guess_rows": [
                (s, guessing.without_guessed.get(s.system), guessing.without_right.get(s.system))
                for s in standings
                if guessing
            ],
            "changes_shown": f":{CHANGES_SHOWN}",
        }
    return results_page(request, results, "checks", "results/checks.html", context)


def agreement(request: HttpRequest, results: Results) -> HttpResponse:
    two_by_two = rater_pairs(results.votes).items()
    context = {
        "agreement": _agreement_lines(results, tuple(wording.AGREEMENT)),
        "headings": [label for label, _meaning in wording.AGREEMENT.values()],
        "slices": [
            (part, measure_agreement(part.votes).values())
            for part in results.slices
            if part.is_enough
        ],
        "page": listing.page_of(
            request, listing.matching(request, two_by_two, lambda row: " ".join(row[0]))
        ),
        "min_shared": MIN_SHARED,
    }
    return results_page(request, results, "agreement", "results/agreement.html", context)


@organiser_view
def classes(request: HttpRequest, round: Round) -> HttpResponse:
    systems = list(System.objects.filter(round=round).order_by("name"))
    form = ClassesForm(request.POST if request.method == "POST" else None, systems)
    if form.is_valid():
        set_classes(round, form.classes(), author(request))
        return with_change_noted(
            request,
            round,
            redirect(reverse("results", args=[round.study.slug]) + scope_query(request)),
        )
    return study_page(request, round, "results", "results/classes.html", {"form": form})
