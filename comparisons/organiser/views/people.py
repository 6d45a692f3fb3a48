"""Inviting lawyers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotators.forms import EmailForm
from annotators.invitations import link
from comparisons.errors import Refusal
from comparisons.models import Study
from comparisons.organiser.access import organiser_view, refusals_shown
from comparisons.organiser.forms import InviteForm
from comparisons.organiser.stages import study_page
from comparisons.studies.people import invite, invited_organisers, withdraw, withdraw_organiser
from comparisons.studies.progress import raters_with_votes, stuck_seats


@organiser_view
def people(request: HttpRequest, study: Study) -> HttpResponse:
    form, links = InviteForm(request.POST if request.method == "POST" else None), []
    if form.is_valid():
        try:
            tokens = invite(study, form.cleaned_data["emails"], form.cleaned_data["role"])
        except Refusal as refusal:
            for reason in refusal.reasons:
                form.add_error("emails", reason)
        else:
            # Shown in this reply and never again: only their hashes are stored.
            form, links = InviteForm(), [(email, link(request, token)) for email, token in tokens]
    context = {
        "form": form,
        "links": links,
        "raters": raters_with_votes(study),
        "organisers": sorted(
            {*study.organisers.values_list("email", flat=True), *invited_organisers(study)}
        ),
        "stuck": stuck_seats(study.current_round),
    }
    return study_page(request, study, "people", "people", context)


@organiser_view
@require_POST
def withdraw_rater(request: HttpRequest, study: Study, rater_id: int) -> HttpResponse:
    withdraw(get_object_or_404(study.raters, pk=rater_id))
    return redirect("people", study.slug)


@organiser_view
@require_POST
def remove_organiser(request: HttpRequest, study: Study) -> HttpResponse:
    form = EmailForm(request.POST)
    if form.is_valid():
        with refusals_shown(request):
            withdraw_organiser(study, form.cleaned_data["email"])
    return redirect("people", study.slug)
