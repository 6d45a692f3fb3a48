"""Opening a study, following it and closing it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from comparisons.models import Round, Study
from comparisons.organiser.access import organiser_view, refusals_shown
from comparisons.organiser.stages import study_page
from comparisons.studies import rounds
from comparisons.studies.progress import progress_of, raters_with_votes

MINUTES_A_VOTE = 2


@organiser_view
def rating(request: HttpRequest, study: Study) -> HttpResponse:
    current = study.current_round
    if current.state != Round.State.DRAFT:
        context = {"progress": progress_of(current), "raters": raters_with_votes(study)}
        return study_page(request, study, "rating", "rating", context)
    pairs = rounds.planned_pairs(study)
    # A quarter to a half of all pairs go to a third lawyer.
    low, high = (pairs * (current.independent_seats + share) for share in (0.25, 0.5))
    plan = {
        "blockers": rounds.blockers(study),
        "warnings": rounds.opening_warnings(study),
        "pairs": pairs,
        "hours_low": low * MINUTES_A_VOTE / 60,
        "hours_high": high * MINUTES_A_VOTE / 60,
    }
    return study_page(request, study, "rating", "opening", plan)


@organiser_view
@require_POST
def open_study(request: HttpRequest, study: Study) -> HttpResponse:
    with refusals_shown(request):
        rounds.open_study(study)
        messages.success(request, _("The study is open. Raters can start with their links."))
    return redirect("rating", study.slug)


@organiser_view
def close_study(request: HttpRequest, study: Study) -> HttpResponse:
    if study.current_round.state != Round.State.OPEN:
        return redirect("rating", study.slug)
    if request.method != "POST":
        context = {"progress": progress_of(study.current_round)}
        return study_page(request, study, "rating", "closing", context)
    rounds.close_study(study)
    return redirect("results", study.slug)
