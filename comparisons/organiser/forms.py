import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.models import Round, Study
from comparisons.vault.models import System

MAX_INVITED_AT_ONCE = 500


class NewStudyForm(forms.Form):
    title = forms.CharField(
        label=_("Name of the study"), help_text=_("Raters do not see it."), max_length=200
    )


class StudyForm(forms.ModelForm):  # type: ignore[type-arg]
    guidelines = forms.CharField(
        label=_("Guidelines for raters"),
        help_text=_(
            "What makes one answer better than another in this study. Do not name the products."
        ),
        required=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 6}),
    )

    class Meta:
        model = Study
        fields = ["title", "public_title", "guidelines"]
        labels = {"title": _("Name of the study"), "public_title": _("Name that raters see")}


class RoundForm(forms.Form):
    pairs_per_task = forms.IntegerField(
        label=_("Pairs for each task"),
        help_text=_(
            "Leave this empty to compare every pair. A smaller number saves lawyers' time, and "
            "every system is still seen equally often."
        ),
        required=False,
        min_value=1,
        max_value=1_000_000,
    )
    style = forms.ChoiceField(
        label=_("How answers are set"),
        help_text=_(
            "The house style gives all answers the same headings, quotation marks and dashes, and "
            "drops bold type and emoji. As written, these habits can give a product away."
        ),
        choices=Round.Style.choices,
    )
    source_marks = forms.BooleanField(
        label=_("Show a neutral mark where an answer cited a source"),
        help_text=_("Hide the marks if only some products cite sources: they would stand out."),
        required=False,
    )


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _ManyFiles(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [super(_ManyFiles, self).clean(file, initial) for file in data or [None]]


class UploadForm(forms.Form):
    files = _ManyFiles(  # type: ignore[assignment]
        label=_("Files"),
        help_text=_("CSV, Excel (XLSX), JSON or JSON Lines. You can choose several."),
        allow_empty_file=True,
        widget=_ManyFilesInput({"accept": ".csv,.tsv,.txt,.xlsx,.json,.jsonl,.ndjson"}),
    )
    system = forms.CharField(
        label=_("System that wrote them"),
        help_text=_("Only needed if the file has no “system” column."),
        required=False,
        max_length=200,
    )


def listed(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,;\n]", text)))))


class InviteForm(forms.Form):
    emails = forms.CharField(
        label=_("Email addresses"),
        help_text=_("One on each line, or separated by commas."),
        max_length=50_000,
        widget=forms.Textarea({"rows": 3}),
    )
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[
            ("rater", _("Rater: compares pairs, and settles other people's disputes")),
            ("arbiter", _("Arbiter: only settles disputes")),
            ("organiser", _("Organiser: runs the study, and sees who wrote what")),
        ],
        initial="rater",
        widget=forms.RadioSelect,
    )

    def clean_emails(self) -> list[str]:
        # A list copied from a mail program looks like: "Doe, Jane" <jane@firm.com>; ...
        text = re.sub(
            r'(?:"[^"\n]{0,200}" ?|[^,;\n<>@]{0,200})<([^<>\s]{1,254})>',
            r" \1,",
            self.cleaned_data["emails"],
        )
        emails = [email for part in listed(text) for email in part.split()]
        if len(emails) > MAX_INVITED_AT_ONCE:
            raise forms.ValidationError(
                _("Invite at most %d people at once.") % MAX_INVITED_AT_ONCE
            )
        return emails


class ClassesForm(forms.Form):
    def __init__(self, data: Any, systems: list[System]) -> None:
        super().__init__(data)
        self.systems = systems
        choices = [("", _("Not stated")), *System.Kind.choices]
        for system in systems:
            field = forms.ChoiceField(
                label=system.name, choices=choices, initial=system.kind, required=False
            )
            self.fields[f"system_{system.pk}"] = field

    def save(self) -> None:
        for system in self.systems:
            system.kind = self.cleaned_data[f"system_{system.pk}"]
        System.objects.bulk_update(self.systems, ["kind"])


class ExclusionForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("It goes on the record."),
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, data: Any, study: Study, chosen: str) -> None:
        super().__init__(data, initial={"subject": chosen})
        raters = {
            f"rater-{rater.pk}": rater
            for rater in study.raters.filter(is_excluded=False).order_by("pk")
        }
        tasks = {
            f"task-{task.pk}": task
            for task in study.tasks.filter(is_excluded=False).defer("html").order_by("pk")
        }
        self.subjects = {**raters, **tasks}
        choices: Any = [
            ("", "—"),
            (_("Lawyers"), [(key, rater.email) for key, rater in raters.items()]),
            (
                _("Tasks"),
                [(key, f"{task.key}: {task.question[:60]}") for key, task in tasks.items()],
            ),
        ]
        self.fields = {
            "subject": forms.ChoiceField(label=_("Lawyer or task"), choices=choices),
            **self.fields,
        }

    def clean_subject(self) -> object:
        return self.subjects[self.cleaned_data["subject"]]
