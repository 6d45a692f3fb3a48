"""What the pages of results share: which votes they are about, and their frame."""

from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from typing import Any
from urllib.parse import quote, urlencode

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from comparisons.engine.figures.votes import Scope, too_few_tasks
from comparisons.importing.judgments import holds_a_models_votes
from comparisons.models import Grade, Rater, Round, Vote
from comparisons.models.queue import COUNTED_SEATS
from comparisons.progress.counts import not_blind
from comparisons.results.figures import Results
from comparisons.results.plots import Link
from comparisons.results.wording import CONDITIONS
from comparisons.studies.features import features
from comparisons.studies.frame import study_page
from comparisons.studies.votes import originals_of

PLACES = {
    "summary": pgettext_lazy("of results", "Summary"),
    "tasks": _("By task"),
    "products": _("Products"),
    "reliability": _("Reliability"),
    "export": _("Export"),
}
BASES = {
    "": (_("Each pair's verdict"), Scope("verdicts")),
    "votes": (_("Each lawyer's own vote"), Scope("votes")),
}
CONDITION = "="  # before its name in an address, since one condition has an empty name


def results_for(
    request: HttpRequest, round: Round, names_no_winner: bool = False, of_all_tasks: bool = False
) -> Results:
    query = request.GET.dict() | ({"tag": ""} if of_all_tasks else {})
    return Results(round, scope_from(query), names_no_winner)


def scope_from(query: Mapping[str, str]) -> Scope:
    basis = BASES.get(query.get("basis", ""), BASES[""])[1].basis
    chosen = query.get("condition", "")
    condition = chosen.removeprefix(CONDITION) if chosen else None
    scorer = "upstream" if query.get("scorer") == "upstream" else "corrected"
    return Scope(basis, query.get("tag", ""), condition, scorer, query.get("by", ""))


def scope_query(request: HttpRequest, **more: str) -> str:
    """The chosen basis and slice, to carry to another page."""
    chosen = {
        name: request.GET.get(name, "")
        for name in ("basis", "tag", "condition", "scorer", "by", "round")
    } | more
    query = urlencode({name: value for name, value in chosen.items() if value})
    return f"?{query}" if query else ""


def link_to_pairs(request: HttpRequest, results: Results) -> Link:
    """For the cells of a plot."""
    pairs = reverse("pairs", args=[results.round.study.slug])
    quoted = cache(quote)

    def link(**chosen: str) -> str:
        chosen = {"basis": request.GET.get("basis", ""), "tag": results.scope.tag, **chosen}
        chosen |= {name: request.GET.get(name, "") for name in ("condition", "round")}
        return pairs + "?" + "&".join(f"{k}={quoted(v)}" for k, v in chosen.items() if v)

    return link


def sighted_raters(round: Round) -> QuerySet[Rater]:
    """Those who could see who wrote what, and whose work counts."""
    counted = Vote.objects.filter(rater=OuterRef("pk"), kind__in=COUNTED_SEATS)
    graded = Grade.objects.filter(rater=OuterRef("pk"), kind__in=COUNTED_SEATS)
    return not_blind(round).filter(Exists(counted) | Exists(graded)).order_by("pk")


def results_page(
    request: HttpRequest, results: Results, tab: str, template: str, context: dict[str, Any]
) -> HttpResponse:
    round = results.round
    tabs = sorted(
        (each for feature in features() for each in feature.tabs), key=attrgetter("position")
    )
    (shown,) = (each for each in tabs if each.name == tab)
    offered = [each for each in tabs if each.applies(results)]
    first = {each.place: each.name for each in reversed(offered)}
    conditions = sorted(
        set(originals_of(round).order_by().values_list("condition", flat=True).distinct())
    )
    has_several = round.number > 1 or "round" in request.GET
    rounds = list(round.study.rounds.order_by("number")) if has_several else []
    frame = {
        "has_basis": shown.has_basis and results.has_pairs,
        "is_by_lawyers": shown.is_by_lawyers,
        "has_judges": round.judges.exists,
        "conditions": [(CONDITION + c, CONDITIONS.get(c, c)) for c in conditions if conditions[1:]],
        "rounds": rounds,
        "is_earlier": not round.is_latest,
        "results": results,
        "tab": tab,
        "place": shown.place,
        "places": [(name, label, first[name]) for name, label in PLACES.items() if name in first],
        "tabs": [(each.name, each.title) for each in offered if each.place == shown.place],
        "bases": [(key, label) for key, (label, _scope) in BASES.items()],
        "tags": list(map(str, results.tags)),
        "query": scope_query(request),
        "is_by_model": holds_a_models_votes(round),
        "not_blind": sighted_raters(round),
        "too_few_tasks": too_few_tasks(),
    }
    return study_page(request, results.round, "results", template, frame | context)
