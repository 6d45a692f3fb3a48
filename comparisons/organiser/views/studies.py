"""The list of studies, and each study's settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotators.views import signed_in_account
from comparisons.models import Study
from comparisons.organiser.access import organiser_view, refusals_shown
from comparisons.organiser.forms import NewStudyForm
from comparisons.organiser.settings_forms import SECTIONS
from comparisons.organiser.stages import next_step, study_page
from comparisons.studies.creating import create_study
from comparisons.studies.jobs import start_blinding
from comparisons.studies.rounds import change_settings


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    account = signed_in_account(request)
    form = NewStudyForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not account.may_make_studies:
        raise PermissionDenied
    if form.is_valid():
        return redirect("answers", create_study(form.cleaned_data["title"], account).slug)
    context = {
        "studies": account.studies.order_by("-created_at"),
        # Those made at the command line start with nobody in charge.
        "unclaimed": Study.objects.filter(organisers=None) if account.is_administrator else [],
        "form": form,
    }
    return render(request, "organiser/studies.html", context)


@login_required
@require_POST
def claim(request: HttpRequest, slug: str) -> HttpResponse:
    account = signed_in_account(request)
    if not account.is_administrator:
        raise PermissionDenied
    get_object_or_404(Study, slug=slug, organisers=None).organisers.add(account)
    return redirect("study", slug)


@organiser_view
def study_home(request: HttpRequest, study: Study) -> HttpResponse:
    return redirect(next_step(study).stage, study.slug)


@organiser_view
def settings(request: HttpRequest, study: Study) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    forms = [section(data, study) for section in SECTIONS]
    if all(form.is_valid() for form in forms):
        with refusals_shown(request):
            change_settings(study, **{k: v for form in forms for k, v in form.values().items()})
            start_blinding(study)
            messages.success(request, _("The settings are saved."))
            return redirect("settings", study.slug)
    return study_page(request, study, "settings", "settings", {"forms": forms})
