"""What a study would cost and could show, and what would earn outsiders' trust."""

import math

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.engine.figures.planner import (
    gradings_precision,
    hours_of,
    pairs_precision,
    precision_in_general,
)
from comparisons.engine.stats.tastes import MIN_LAWYERS
from comparisons.models import Round
from comparisons.pairing.design import design_of
from comparisons.planner import planning
from comparisons.planner.forms import PlanForm
from comparisons.rating.reading_time import expected_pace
from comparisons.studies.access import author, organiser_view, refusals_shown
from comparisons.studies.changes import with_change_noted
from comparisons.studies.forms.tickets import having_acted
from comparisons.studies.frame import study_page
from comparisons.studies.rubric_versions import will_grade
from comparisons.studies.votes import participants
from comparisons.study_settings.changing import change_settings

PRESETS = {
    "quick": (
        gettext_lazy("Quick internal check"),
        gettext_lazy("One lawyer for each pair, and one run. For your own eyes."),
    ),
    "buyer": (
        gettext_lazy("Buyer's trial"),
        gettext_lazy("Two lawyers and a third on disputes, two runs, and a few hidden repeats."),
    ),
    "public": (
        gettext_lazy("Public benchmark"),
        gettext_lazy(
            "Two lawyers and an arbiter, three runs, sealed results, and a rerun every six months."
        ),
    ),
}
# Each with the page on which it is dealt with.
TRUST = {
    "chatbot": (gettext_lazy("A general chatbot takes part"), "protocol"),
    "lawyer": (gettext_lazy("A lawyer's answers are the baseline"), "protocol"),
    "rationale": (gettext_lazy("The choice of participants has a stated reason"), "protocol"),
    "registered": (gettext_lazy("The protocol is registered before any answer is in"), "protocol"),
    "blind": (gettext_lazy("Rating is blind: no organiser rates"), "people"),
    "panel": (gettext_lazy("Two lawyers rate, and a third is there for disputes"), "people"),
    "repeats": (gettext_lazy("Each task is put more than once"), "protocol"),
    "judge": (gettext_lazy("Any model judge that decides is validated"), "judges"),
    "private": (gettext_lazy("Some tasks are kept private"), "tasks"),
    "withdrawal": (gettext_lazy("There is a rule on withdrawal"), "protocol"),
    "rerun": (gettext_lazy("It is repeated regularly"), "protocol"),
}
FEW_HOURS = 2  # less is given in minutes
USUAL_SYSTEMS = 4
USUAL_TASKS = 30


@organiser_view
def plan(request: HttpRequest, round: Round) -> HttpResponse:
    systems = participants(round).count()
    tasks = round.tasks.filter(is_excluded=False).count()
    usual = {
        "systems": systems if systems > 1 else USUAL_SYSTEMS,
        "tasks": tasks if tasks > 1 else USUAL_TASKS,
        "lawyers": round.raters.filter(is_active=True, is_excluded=False).count() or MIN_LAWYERS,
        "method": round.method if will_grade(round) else "pairs",
        "decider": round.decider,
    }
    is_asked = "tasks" in request.POST
    form = PlanForm(request.POST if is_asked else usual | {"runs": round.runs} | round.plan)
    if is_asked and form.is_valid():
        Round.objects.filter(pk=round.pk).update(plan=form.cleaned_data)
    if preset := planning.PRESETS.get(request.POST.get("preset", "")):
        with refusals_shown(request):
            change_settings(round, author(request), **preset)
            Round.objects.filter(pk=round.pk).update(plan=round.plan | {"runs": preset["runs"]})
            messages.success(request, _("The settings are saved."))
        return with_change_noted(request, round, redirect("plan", round.study.slug))
    context: dict[str, object] = {
        "form": form,
        "presets": [
            (name, *words, all(getattr(round, k) == v for k, v in planning.PRESETS[name].items()))
            for name, words in PRESETS.items()
        ],
        "trust": [(*TRUST[name], is_met) for name, is_met in planning.trust_of(round).items()],
    }
    if form.is_valid():
        given = dict(form.cleaned_data)
        rate = given.pop("rate")
        expected = expected_pace(round)
        pace = planning.pace_of(round, expected)
        design = design_of(round, **given)
        hours = hours_of(design, pace, design.pairs, design.gradings)
        of_pairs = pairs_precision(design)
        context |= {
            "design": design,
            "hours": hours,
            "minutes": [math.ceil(60 * each) for each in hours] if hours[0] < FEW_HOURS else None,
            "cost": None if rate is None else [rate * each for each in hours],
            "pace": pace,
            "is_own_pace": pace != expected,
            "of_pairs": of_pairs,
            "in_general": of_pairs and precision_in_general(design, of_pairs),
            "min_lawyers": MIN_LAWYERS,
            "of_gradings": gradings_precision(design),
        }
    page = study_page(request, round, "plan", "planner/plan.html", context)
    return having_acted(request, page) if is_asked and form.is_valid() else page
