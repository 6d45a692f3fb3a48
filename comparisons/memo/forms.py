"""What the organiser adds to the memo."""

from typing import Any

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from comparisons.results.comments import Comment
from comparisons.results.kinds_of_work import kinds_of_work
from comparisons.studies.forms.edits import EditForm
from comparisons.studies.forms.fields import LongText
from comparisons.studies.votes import participants
from comparisons.vault.trials import Memo

MOST_WEIGHT = 10
MOST_QUOTATIONS = 6
COMMENTS_OFFERED = 300


class MemoForm(EditForm):
    question = LongText(2, 2000, label=_("What is being decided?"), required=False)
    recommendation = LongText(6, 10_000, label=_("Your recommendation"), required=False)
    quotations = forms.MultipleChoiceField(
        label=_("Comments to quote"),
        help_text=_("No lawyer is named, so do not pick a comment that names one."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, data: Any, memo: Memo, comments: list[Comment]) -> None:
        super().__init__(
            data, initial={n: getattr(memo, n) for n in ("question", "recommendation")}
        )
        self.prices = {}
        self.weights = {}
        for pk, name in participants(memo.round).order_by("pk").values_list("pk", "name"):
            self.prices[field := f"price_{pk}"] = name
            self.fields[field] = forms.CharField(
                label=name, initial=memo.prices.get(name), max_length=200, required=False
            )
        for kind in kinds_of_work(memo.round):
            # Not by its place in the list, which another tab's new task could move.
            self.weights[field := f"weight_{kind.key.encode().hex()}"] = kind.key
            self.fields[field] = forms.IntegerField(
                label=kind.label,
                initial=memo.weights.get(kind.key),
                min_value=0,
                max_value=MOST_WEIGHT,
                required=False,
            )
        self._offer(memo, comments)

    def _offer(self, memo: Memo, comments: list[Comment]) -> None:
        if not comments:
            del self.fields["quotations"]
            return
        chosen_first = sorted(comments, key=lambda each: each.key not in memo.quotations)
        field: Any = self.fields["quotations"]
        field.choices = [
            (each.key, f"{Truncator(each.text).chars(600)} ({each.task}. {each.about})")
            for each in chosen_first[:COMMENTS_OFFERED]
        ]
        field.initial = [each.key for each in comments if each.key in memo.quotations]

    def price_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.prices]

    def weight_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.weights]

    def clean_quotations(self) -> list[str]:
        if len(chosen := self.cleaned_data["quotations"]) > MOST_QUOTATIONS:
            raise forms.ValidationError(_("Pick at most %d.") % MOST_QUOTATIONS)
        return sorted(chosen)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        given = [data[name] for name in self.weights if data.get(name) is not None]
        for name in self.weights if given else ():
            if name in data and data[name] is None:
                self.add_error(name, _("Give every kind of work a weight, or none of them."))
        if given and not any(given):
            self.add_error(next(iter(self.weights)), _("At least one weight must be above 0."))
        return data

    def parts(self) -> dict[str, Any]:
        data = self.cleaned_data
        written = ("question", "recommendation", "quotations")
        return {name: data[name] for name in written if name in data} | {
            "prices": {system: data[name] for name, system in self.prices.items() if data[name]},
            "weights": {
                kind: data[name] for name, kind in self.weights.items() if data[name] is not None
            },
        }
