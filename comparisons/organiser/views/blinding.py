"""Reviewing what blinding did."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from comparisons.models import Study
from comparisons.organiser.access import organiser_view, refusals_shown
from comparisons.organiser.forms import NamesForm
from comparisons.organiser.stages import study_page
from comparisons.studies import review
from comparisons.studies.jobs import blinding_job, start_blinding
from comparisons.vault.models import Original, System

ANSWERS_A_PAGE = 25


@organiser_view
def blinding(request: HttpRequest, study: Study) -> HttpResponse:
    in_round = Q(originals__round=study.current_round)
    systems = System.objects.filter(study=study).annotate(
        answers=Count("originals", filter=in_round),
        edited=Count("originals", filter=in_round & Q(originals__edit_count__gt=0)),
    )
    groups = review.flag_groups(study)
    context = {
        "job": blinding_job(study),
        "systems": systems.order_by("name"),
        "groups": groups,
        "undecided": sum(group.removed is None for group in groups),
    }
    return study_page(request, study, "blinding", "blinding", context)


@organiser_view
@require_POST
def decide(request: HttpRequest, study: Study) -> HttpResponse:
    action, key = request.POST.get("action"), request.POST.get("key")
    with refusals_shown(request):
        if action == "accept":
            review.accept_proposals(study)
        elif group := next(
            (group for group in review.flag_groups(study) if group.key == key), None
        ):
            review.decide(study, group.key, remove=action == "remove")
        start_blinding(study)
    return redirect("blinding", study.slug)


@organiser_view
def system(request: HttpRequest, study: Study, system_id: int) -> HttpResponse:
    system = get_object_or_404(System, study=study, pk=system_id)
    initial = {"aliases": ", ".join(system.aliases), "domains": ", ".join(system.domains)}
    form = NamesForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_shown(request):
            review.set_names(study, system, **form.cleaned_data)
            start_blinding(study)
            messages.success(request, _("The names are saved."))
        return redirect("blinding", study.slug)
    originals = system.originals.filter(round=study.current_round).order_by(
        "-edit_count", "task", "run"
    )
    rows = originals.values("pk", "task__key", "task__question", "edit_count")
    page = Paginator(rows, ANSWERS_A_PAGE).get_page(request.GET.get("page"))
    return study_page(
        request, study, "blinding", "system", {"system": system, "form": form, "page": page}
    )


@organiser_view
def answer(request: HttpRequest, study: Study, answer_id: UUID) -> HttpResponse:
    original = get_object_or_404(Original, round__study=study, pk=answer_id)
    return study_page(request, study, "blinding", "answer", {"original": original})
