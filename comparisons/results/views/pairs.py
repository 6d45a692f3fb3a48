"""The comparisons behind a figure, with their answers, votes and comments."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from comparisons.engine.records import OUTCOME_SCORES
from comparisons.engine.stats.verdicts import verdict_of
from comparisons.engine.stats.votes import COUNTED_KINDS, Ints
from comparisons.models import Comparison, Round, Seat, Vote
from comparisons.models.queue import WAITING
from comparisons.models.study import reason_label
from comparisons.models.votes import outcome_of
from comparisons.rating.shown_answers import for_an_organiser
from comparisons.results.disputes import open_disputes
from comparisons.results.figures import Results
from comparisons.results.frame import results_page
from comparisons.results.wording import VOTE_KINDS
from comparisons.studies.access import log_look, organiser_view
from comparisons.vault.models import Original
from comparisons.web import listing


@dataclass(frozen=True)
class ShownPair:
    comparison: Comparison
    first: str
    second: str
    verdict: str
    is_disputed: bool  # and no third lawyer has voted, so the verdict is not shown
    lacks_votes: bool
    # Each with its choice in words, its kind if that is unusual, and the faults marked.
    votes: list[tuple[Vote, str, str, list[str]]]


def pairs(request: HttpRequest, results: Results) -> HttpResponse:
    round = results.round
    votes = results.all_votes
    chosen = {name: request.GET.get(name, "") for name in ("system", "opponent", "rater")}
    for name in filter(None, (chosen["system"], chosen["opponent"])):
        is_it = np.array([system == name for system in votes.systems], bool)
        votes = votes.where(is_it[votes.left] | is_it[votes.right])
    if chosen["rater"]:
        votes = votes.where(
            np.array([*(r == chosen["rater"] for r in votes.raters), False])[votes.rater]
        )
    practice = round.practices.values_list("comparison", flat=True)
    ids = np.setdiff1d(votes.comparison, np.array(list(practice), int))
    ids = np.intersect1d(ids, _found(request, round, ids))
    disputes = open_disputes(round)
    disputed = [pk for pk in ids.tolist() if pk in disputes]
    only_disputes = request.GET.get("only") == "disputes"
    page = listing.page_of(request, disputed if only_disputes else ids.tolist())
    if page:
        log_look(request, round, "pairs/")
    context = {
        "page": page,
        "pairs": _shown(round, list(page), disputes),
        "chosen": chosen,
        "disputes": len(disputed),
        "only_disputes": only_disputes,
    }
    return results_page(request, results, "pairs", "results/pairs.html", context)


def _found(request: HttpRequest, round: Round, ids: Ints) -> Ints:
    """The comparisons whose task, or one of whose comments, has the words searched for."""
    if not (in_task := listing.containing(request, "key", "question", "reworded")):
        return ids
    of_tasks = round.comparisons.filter(task__in=round.tasks.filter(in_task))
    commented = Vote.objects.filter(comparison__round=round).exclude(comment="")
    said = commented.filter(listing.containing(request, "comment"))
    return np.array([*of_tasks.values_list("pk"), *said.values_list("comparison")], int).ravel()


@organiser_view
def pair(request: HttpRequest, round: Round, comparison_id: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison, round__study=round.study, pk=comparison_id)
    round = comparison.round  # whose seal is the one that counts
    results = Results(round)
    (shown,) = _shown(round, [comparison.pk], open_disputes(round))
    log_look(request, round, f"{shown.first} · {shown.second} × {comparison.task.key}")
    answers = (comparison.first, comparison.second)
    texts, redlines = for_an_organiser(*answers)
    sides = zip((shown.first, shown.second), answers, texts, strict=True)
    context = {"pair": shown, "sides": list(sides), "redlines": redlines}
    return results_page(request, results, "pairs", "results/pair.html", context)


def _shown(round: Round, ids: list[int], disputes: set[int]) -> list[ShownPair]:
    comparisons = list(Comparison.objects.filter(pk__in=ids).select_related("task").order_by("pk"))
    answers = [pk for c in comparisons for pk in (c.first_id, c.second_id)]
    author = dict(Original.with_last_round.filter(pk__in=answers).values_list("pk", "system__name"))
    votes: dict[int, list[Vote]] = defaultdict(list)
    for vote in Vote.objects.filter(comparison__in=ids).select_related("rater").order_by("pk"):
        votes[vote.comparison_id].append(vote)
    waiting = Seat.objects.filter(comparison__in=ids, kind=Seat.Kind.INDEPENDENT, state__in=WAITING)
    unfinished = set(waiting.values_list("comparison", flat=True))
    shown = []
    for comparison in comparisons:
        first = author[comparison.first_id]
        second = author[comparison.second_id]
        said = {"first": first, "second": second, "tie": _("Tie"), "both_bad": _("Both are bad")}
        cast = votes[comparison.pk]
        lines = [
            (
                vote,
                said[vote.choice],
                str(VOTE_KINDS.get(vote.kind, "")),
                _faults(vote, first, second),
            )
            for vote in cast
        ]
        shown.append(
            ShownPair(
                comparison,
                first,
                second,
                verdict=said.get(_verdict(cast), "—"),
                is_disputed=comparison.pk in disputes,
                lacks_votes=comparison.pk in unfinished,
                votes=lines,
            )
        )
    return shown


def _verdict(votes: list[Vote]) -> str:
    """As a choice, or empty if no vote counts."""
    scores = [
        OUTCOME_SCORES[outcome_of(vote.choice)] for vote in votes if vote.kind in COUNTED_KINDS
    ]
    if not scores:
        return ""
    verdict = verdict_of(scores)
    return "first" if verdict > 0.5 else "second" if verdict < 0.5 else "tie"


def _faults(vote: Vote, first: str, second: str) -> list[str]:
    sides = ((first, vote.first_reasons), (second, vote.second_reasons))
    return [f"{system}: {', '.join(map(reason_label, marks))}" for system, marks in sides if marks]
