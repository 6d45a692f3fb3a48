"""Forms for planning, registering and withdrawing."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.engine.intake import values
from comparisons.models import Round
from comparisons.publishing.protocol import shared_tags
from comparisons.review.forms import NamesForm
from comparisons.studies.forms.fields import LongText
from comparisons.studies.votes import participants
from comparisons.study_settings.forms import Section
from comparisons.vault.models import System

USUAL_RULES = {
    "exclusion_rule": _("A lawyer or a task is excluded only for a stated reason, on the record."),
    "withdrawal_rule": _("No rule was stated. Any withdrawal is reported."),
    "publication_rule": _("No promise to publish was made."),
}


def _rule(label: Any, example: Any) -> LongText:
    return LongText(2, 5000, label=label, help_text=example, required=False)


class RulesForm(Section):
    rationale = _rule(
        _("Why these participants"), _("Who was invited, who declined, and who pays.")
    )
    exclusion_rule = _rule(
        _("Rule on exclusions"),
        _("For example: a lawyer is excluded only for a conflict of interest."),
    )
    withdrawal_rule = _rule(
        _("Rule on withdrawal"),
        _("For example: a vendor may withdraw until rating starts, and is then named."),
    )
    publication_rule = _rule(
        _("Rule on publication"),
        _("For example: the report is published within a month, whatever it shows."),
    )
    runs = forms.IntegerField(label=_("Runs of each task"), min_value=1, max_value=20)
    rerun_months = forms.IntegerField(
        label=_("Months until it is repeated"), min_value=1, max_value=120, required=False
    )
    is_sealed = forms.BooleanField(
        label=_("Seal the results until the study closes"),
        help_text=_(
            "No page or download then shows how the products are doing, even to organisers. This "
            "does not bind someone who holds the database or a backup."
        ),
        required=False,
    )
    uses_code_names = forms.BooleanField(
        label=_("Publish the products under code names"),
        help_text=_("A public report that names them is then taken down."),
        required=False,
    )
    shows_exclusion_reasons = forms.BooleanField(
        label=_("Publish the reasons for exclusions"),
        help_text=_("Word for word, so they must name no lawyer and quote no private task."),
        required=False,
    )
    private_tags = forms.MultipleChoiceField(
        label=_("Tags to keep out of the report"),
        help_text=_("A public report that shows one of them is taken down."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    measures_drift = forms.BooleanField(
        label=_("Compare each product's new answers with its old ones"),
        help_text=_(
            "One more pair for each product and task. An answer that has not changed costs nothing."
        ),
        required=False,
    )

    def __init__(self, data: Any, round: Round) -> None:
        super().__init__(data, round)
        if self.round.number == 1:
            del self.fields["measures_drift"]
        names = sorted({name for name, _value in shared_tags(round)} | {*self.round.private_tags})
        field: Any = self.fields["private_tags"]
        field.choices = [(name, name) for name in names]
        if not names:
            del self.fields["private_tags"]


class ParticipantForm(forms.Form):
    name = forms.CharField(label=_("Name of the product"), max_length=200)
    kind, maker, model, settings, prompt = (
        NamesForm.base_fields[name] for name in ("kind", "maker", "model", "settings", "prompt")
    )

    def clean_name(self) -> str:
        if not (name := values.name(self.cleaned_data["name"][:200], "system")):
            raise forms.ValidationError(self.fields["name"].error_messages["required"])
        return name


class ReasonForm(forms.Form):
    amendment = forms.IntegerField(min_value=1, max_value=2**62)
    reason = LongText(max_length=2000)


class WithdrawalForm(forms.Form):
    system = forms.ModelChoiceField(System.objects.none(), label=_("Product"))
    reason = LongText(2, 2000, label=_("Reason, as it will be published"))
    drops_results = forms.BooleanField(
        label=_("Leave its results out of what is published"),
        help_text=_("That it withdrew is published either way."),
        required=False,
    )

    def __init__(self, data: Any, round: Round) -> None:
        super().__init__(data)
        field: Any = self.fields["system"]
        field.queryset = participants(round).order_by("name")
        field.label_from_instance = lambda system: system.name
