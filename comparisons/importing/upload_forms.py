"""Choosing files, or pasting one answer."""

import json
from typing import Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.documents.answer_files import AnswerFile, answer_text
from comparisons.engine.intake.documents.reading import (
    SHEET_SUFFIXES,
    SUFFIXES,
    check_size,
    document_text,
)
from comparisons.engine.intake.limits import MAX_NAME_CHARACTERS
from comparisons.models import Task
from comparisons.studies.forms.fields import LongText, ManyFiles, ManyFilesInput
from comparisons.vault.models import Original

ACCEPTED = ",".join((".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".zip", *SUFFIXES))


class UploadForm(forms.Form):
    files = ManyFiles(  # type: ignore[assignment]
        label=_("Files"),
        help_text=_(
            "Excel, CSV or JSON tables; Word, PDF, HTML or text documents; or a ZIP of them."
        ),
        required=False,
        allow_empty_file=True,
        widget=ManyFilesInput({"accept": ACCEPTED}),
    )
    folder = ManyFiles(
        label=_("Or a whole folder"),
        required=False,
        allow_empty_file=True,
        widget=ManyFilesInput({"webkitdirectory": True}),
    )
    paths = forms.JSONField(required=False, widget=forms.HiddenInput)  # of the folder's files
    system = forms.CharField(
        label=_("Product that wrote them"),
        help_text=_("Only needed if the files do not say."),
        required=False,
        max_length=MAX_NAME_CHARACTERS,
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        loose = data.get("files", [])
        folder = data.get("folder", [])
        paths = data.get("paths")
        if not isinstance(paths, list) or len(paths) != len(folder):
            paths = [file.name for file in folder]
        names = [
            str(path)[-1000:].replace("\x00", "").encode(errors="replace").decode()
            for path in paths
        ]
        data["named"] = [*((file.name, file) for file in loose), *zip(names, folder, strict=True)]
        if not data["named"] and not self.errors:
            self.add_error("files", _("Choose at least one file."))
        return data


def read_answer_file(file: "UploadedFile[bytes]") -> tuple[AnswerFile, list[str]]:
    """With a warning for whatever its text could not show."""
    name = file.name or ""
    check_size(name, file.size or 0)
    text = document_text(file.read(), name)
    return AnswerFile(name, text.markdown), [f"{name}: {warning}" for warning in text.warnings]


class PasteForm(forms.Form):
    system = forms.CharField(label=_("Product"), max_length=MAX_NAME_CHARACTERS)
    answer = LongText(
        label=_("Answer"),
        help_text=_("Paste it here. Headings, numbering and tables are kept as plain marks."),
        required=False,
        rows=16,
    )
    document = ManyFiles(
        label=_("Files that came with it, or in its place"),
        help_text=_("Word, PDF, Excel or CSV. Lawyers read their text, and never get the files."),
        required=False,
        widget=ManyFilesInput({"accept": ",".join((*SUFFIXES, *SHEET_SUFFIXES))}),
    )
    status = forms.ChoiceField(
        label=_("What the product did"),
        choices=[choice for choice in Original.Status.choices if choice[0] != "no_text"],
    )
    run = forms.IntegerField(label=_("Run"), initial=1, min_value=1, max_value=999_999)
    answered_at = forms.DateField(
        label=_("Date of the answer"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    cost = forms.FloatField(label=_("Cost"), required=False, min_value=0)
    seconds = forms.FloatField(label=_("Seconds"), required=False, min_value=0)
    author = forms.EmailField(
        label=_("Email of the lawyer who wrote it"), required=False, max_length=MAX_NAME_CHARACTERS
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.warnings: list[str] = []  # on what its files could not show

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("system", "answer", "document", "status")]

    def further_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("run", "answered_at", "cost", "seconds", "author")]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if files := data.pop("document", None):
            try:
                data["answer"] = answer_text(list(map(self._read, files)), data.get("answer", ""))
            except Refusal as refusal:
                self.add_error("document", str(refusal))
        if not self.errors and not data["answer"] and data["status"] == "answered":
            self.add_error("answer", _("The text cannot be empty."))
        return data

    def _read(self, file: "UploadedFile[bytes]") -> AnswerFile:
        read, warnings = read_answer_file(file)
        self.warnings += warnings
        return read

    def as_file(self, task: Task) -> tuple[str, "File[bytes]"]:
        """It then takes the same way in as any upload."""
        row = json.dumps({"task_id": task.key, **self.cleaned_data}, default=str)
        name = f"{self.cleaned_data['system']} × {task.key}".replace("/", " ").lstrip(".~")
        return f"{name}.json", ContentFile(row.encode())
