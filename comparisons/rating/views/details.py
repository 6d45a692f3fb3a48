"""The first visit, and the rater's own details."""

from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from annotators.desks import leave_desk, raters_here
from annotators.forms import PasswordForm
from annotators.profiles import ProfileForm
from comparisons.engine.blinding.parts import render_unblinded
from comparisons.models import Rater, Skip
from comparisons.rating.eligibility import skips_in_force
from comparisons.rating.skipping import end_skips
from comparisons.rating.views.access import rater_view


@rater_view
def introduction(request: HttpRequest, rater: Rater) -> HttpResponse:
    form = ProfileForm(request.POST if request.method == "POST" else None, rater)
    if form.is_valid():
        form.save()
        rater.introduced_at = timezone.now()
        rater.save(update_fields=["introduced_at"])
        return redirect("desk", rater.study.desk_key)
    guidelines = render_unblinded(rater.round.guidelines)
    context = {"study": rater.study, "form": form, "guidelines": guidelines}
    return render(request, "rating/introduction.html", context)


@rater_view
def details(request: HttpRequest, rater: Rater) -> HttpResponse:
    action = request.POST.get("action")
    profile = ProfileForm(request.POST if action == "profile" else None, rater)
    password = PasswordForm(request.POST if action == "password" else None)
    recusals = skips_in_force().filter(rater=rater, why__in=[Skip.Why.FIELD, Skip.Why.CONFLICT])
    if action == "leave":
        leave_desk(request, rater.study.desk_key)
        return redirect("sign-in")
    if profile.is_valid():
        profile.save()
    elif password.is_valid() or action == "no_password":
        rater.password = (
            make_password(password.cleaned_data["password"]) if password.is_bound else ""
        )
        rater.save(update_fields=["password"])
    elif taken_back := [s.pk for s in recusals if action == f"take_back_{s.pk}"]:
        end_skips(rater, Skip.objects.filter(pk__in=taken_back))
    else:
        context = {
            "study": rater.study,
            "rater": rater,
            "profile": profile,
            "password": password,
            "recusals": recusals.select_related("task").order_by("pk"),
            "terms": render_unblinded(rater.study.consent_text),
            "others": [other.study for other in raters_here(request) if other != rater],
        }
        return render(request, "rating/details.html", context)
    messages.success(request, _("Saved."))
    return redirect("details", rater.study.desk_key)
