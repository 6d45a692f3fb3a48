"""What a study would cost and could show, and what would earn outsiders' trust."""

import math
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.engine.figures.budget import in_full, most_hours, propose
from comparisons.engine.figures.planner import (
    Pace,
    gradings_gap,
    hours_of,
    pairs_precision,
)
from comparisons.engine.stats.tastes import MIN_LAWYERS
from comparisons.models import Round
from comparisons.pairing.design import design_of
from comparisons.planner import budgets, planning
from comparisons.planner.forms import BudgetForm, PlanForm
from comparisons.planner.wording import what_it_can_show, who_rates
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
WORTH_MORE_TASKS = 0.02  # a gain in the preference that can be shown


@organiser_view
def plan(request: HttpRequest, round: Round) -> HttpResponse:
    by = author(request)
    action = request.POST.get("action")
    budget = BudgetForm(request.POST if action == "budget" else None, round)
    here = redirect("plan", round.study.slug)
    if budget.is_valid():
        budgets.set_budget(round, **budget.cleaned_data)
        return here
    if action == "apply" and round.budget:
        return _apply(request, round)
    if preset := planning.PRESETS.get(request.POST.get("preset", "")):
        with refusals_shown(request):
            change_settings(round, by, **preset)
            Round.objects.filter(pk=round.pk).update(plan=round.plan | {"runs": preset["runs"]})
            messages.success(request, _("The settings are saved."))
        return with_change_noted(request, round, here)
    is_asked = "tasks" in request.POST
    form = PlanForm(request.POST if is_asked else _usual_design(round) | round.plan)
    if is_asked and form.is_valid():
        Round.objects.filter(pk=round.pk).update(plan=form.cleaned_data)
    expected = expected_pace(round)
    pace = planning.pace_of(round, expected)
    is_draft = round.state == Round.State.DRAFT
    context = {
        "budget_form": budget,
        "form": form,
        "is_asked": is_asked,
        "pace": pace,
        "is_own_pace": pace != expected,
        "presets": [
            (name, *words, all(getattr(round, k) == v for k, v in planning.PRESETS[name].items()))
            for name, words in PRESETS.items()
        ],
        "trust": [(*TRUST[name], is_met) for name, is_met in planning.trust_of(round).items()],
        **(_proposed(round, pace) if round.budget and is_draft else {}),
        **(_worked_out(round, pace, **form.cleaned_data) if form.is_valid() else {}),
    }
    page = study_page(request, round, "plan", "planner/plan.html", context)
    return having_acted(request, page) if is_asked and form.is_valid() else page


def _apply(request: HttpRequest, round: Round) -> HttpResponse:
    """Only the plan that the page showed."""
    proposal = propose(budgets.budget_of(round, round.budget), budgets.pace_for(round))
    if proposal is None or repr(proposal.design) != request.POST.get("design"):
        messages.warning(request, _("The study has changed, and so has the plan. Here it is now."))
        return redirect("plan", round.study.slug)
    with refusals_shown(request):
        budgets.apply_plan(round, proposal, author(request))
        messages.success(request, _("The plan is in use."))
        return with_change_noted(request, round, redirect("study", round.study.slug))
    return redirect("plan", round.study.slug)


def _proposed(round: Round, pace: Pace) -> dict[str, object]:
    budget = budgets.budget_of(round, round.budget)
    proposal = propose(budget, pace)
    if proposal is None:
        return {"is_too_short": True}
    design = proposal.design
    more = propose(budget._replace(most_tasks=2 * budget.most_tasks), pace)
    now = proposal.precision.chance if proposal.precision else 1
    is_worth_it = more and more.precision and more.precision.chance < now - WORTH_MORE_TASKS
    return {
        "proposal": design,
        "seen_design": repr(design),
        "pairs_per_task": design.pairs // design.tasks,
        "second_opinions": math.ceil(design.pairs * design.second_opinions),
        "hours_used": budgets.written_hours(most_hours(design, pace)),
        "hours_at_hand": budgets.written_hours(budget.hours),
        "hours_in_full": budgets.written_hours(most_hours(in_full(budget), pace)),
        "is_in_full": design.pairs_per_task is None and design.second_opinions == 1,
        "who_rates": who_rates(design),
        "can_show": what_it_can_show(design),
        "tasks_to_add": max(0, design.tasks - budget.least_tasks),
        "tasks_too_many": max(0, budget.least_tasks - design.tasks),
        "with_more_tasks": more if is_worth_it else None,
        "is_in_use": "applied" in round.budget and budgets.is_in_use(round, design),
    }


def _usual_design(round: Round) -> dict[str, object]:
    systems = participants(round).count()
    tasks = round.tasks.filter(is_excluded=False).count()
    lawyers = round.raters.filter(is_active=True, is_excluded=False).count()
    return {
        "systems": systems if systems > 1 else budgets.USUAL_SYSTEMS,
        "tasks": tasks if tasks > 1 else budgets.USUAL_TASKS,
        "lawyers": lawyers or round.budget.get("lawyers", MIN_LAWYERS),
        "runs": round.runs,
        "method": round.method if will_grade(round) else "pairs",
        "decider": round.decider,
    }


def _worked_out(round: Round, pace: Pace, rate: float | None, **given: Any) -> dict[str, object]:
    design = design_of(round, **given)
    hours = hours_of(design, pace, design.pairs, design.gradings)
    return {
        "design": design,
        "hours": hours,
        "minutes": [math.ceil(60 * each) for each in hours] if hours[0] < FEW_HOURS else None,
        "cost": None if rate is None else [rate * each for each in hours],
        "of_pairs": pairs_precision(design),
        "design_can_show": what_it_can_show(design) if design.pairs else [],
        "of_gradings": gradings_gap(design),
    }
