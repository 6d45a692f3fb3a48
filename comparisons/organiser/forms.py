import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.intake.limits import MAX_TEXT_CHARACTERS
from comparisons.models import Study
from comparisons.vault.models import System


class NewStudyForm(forms.Form):
    title = forms.CharField(
        label=_("Name of the study"), help_text=_("Raters do not see it."), max_length=200
    )


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _ManyFiles(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        files = [super(_ManyFiles, self).clean(file, initial) for file in data or [None]]
        return [file for file in files if file is not None]


class LongText(forms.CharField):
    def __init__(
        self, rows: int = 6, max_length: int = MAX_TEXT_CHARACTERS, **options: Any
    ) -> None:
        super().__init__(max_length=max_length, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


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


class TaskForm(forms.Form):
    text = LongText(label=_("Question"))
    facts = LongText(
        label=_("Facts"), help_text=_("Raters read these under the question."), required=False
    )
    reference = LongText(
        label=_("Reference answer"),
        help_text=_("Raters see it only if the settings say so."),
        required=False,
    )
    documents = _ManyFiles(label=_("Add documents"), required=False, widget=_ManyFilesInput)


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
