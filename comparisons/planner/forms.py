"""What the planner is asked."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.engine.intake.limits import MAX_SYSTEMS
from comparisons.models import Round
from comparisons.studies.rubric_versions import has_a_checklist


class BudgetForm(forms.Form):
    lawyers = forms.IntegerField(label=_("Lawyers who will rate"), min_value=1, max_value=10_000)
    hours_each = forms.FloatField(
        label=_("Hours that each can give"), min_value=0.1, max_value=1000
    )
    most_tasks = forms.IntegerField(
        label=_("Most tasks that you could prepare"),
        help_text=_("Leave this empty to use those that the study has."),
        min_value=2,
        max_value=10_000,
        required=False,
    )
    with_gradings = forms.BooleanField(
        label=_("Also grade each answer against its rubric"),
        help_text=_("That shows what each product gets wrong, and leaves less time for pairs."),
        required=False,
    )

    def __init__(self, data: Any, round: Round) -> None:
        super().__init__(data, initial=round.budget, prefix="budget")
        if not has_a_checklist(round):
            del self.fields["with_gradings"]


class PlanForm(forms.Form):
    systems = forms.IntegerField(label=_("Products"), min_value=2, max_value=MAX_SYSTEMS)
    tasks = forms.IntegerField(label=_("Tasks"), min_value=2, max_value=100_000)
    lawyers = forms.IntegerField(label=_("Lawyers"), min_value=1, max_value=10_000)
    runs = forms.IntegerField(label=_("Runs of each task"), min_value=1, max_value=20)
    method = forms.ChoiceField(label=_("Method"), choices=Round.Method.choices[::-1])
    decider = forms.ChoiceField(label=_("Who decides"), choices=Round.Decider.choices)
    rate = forms.FloatField(
        label=_("A lawyer's hourly rate"), min_value=0, max_value=10**9, required=False
    )
