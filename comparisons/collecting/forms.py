"""A collector's form for one answer, and the organiser's for inviting collectors."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.collecting.drafts import Draft, ReadFile
from comparisons.collecting.prompts import Prompt
from comparisons.engine.errors import Refusal
from comparisons.engine.intake import values
from comparisons.engine.intake.documents.reading import SHEET_SUFFIXES, SUFFIXES, suffix_of
from comparisons.engine.intake.limits import MAX_FILES_IN_ANSWER, MAX_NAME_CHARACTERS
from comparisons.engine.intake.people import addresses_in
from comparisons.importing.upload_forms import PasteForm, read_answer_file
from comparisons.studies.forms.fields import LongText
from comparisons.vault.models import Original, System
from comparisons.vault.trials import Collector

OF_A_LAWYER = [
    (Original.Status.ANSWERED, _("This is my answer")),
    (Original.Status.REFUSED, _("I decline to answer, and have said why")),
]


def _check_kind(name: str) -> None:
    if suffix_of(name) not in (*SUFFIXES, *SHEET_SUFFIXES, ".doc", ".xls", ".rtf"):
        raise Refusal(f"{name}: " + _("only Word, PDF, Excel, CSV and text files can be read."))


class AnswerForm(forms.Form):
    """Whatever is valid goes into the draft. Only sending needs all of it to be."""

    answer = LongText(label=_("Its answer"), required=False, rows=12)
    document = PasteForm.base_fields["document"]
    status = forms.ChoiceField(
        label=_("What happened"),
        choices=[choice for choice in Original.Status.choices if choice[0] != "no_text"],
        widget=forms.RadioSelect,
        required=False,
    )
    time_taken = forms.CharField(
        label=_("Time taken"),
        help_text=_(
            "Correct it if you were interrupted, like this: 90 s or 25 min. If it is empty, the "
            "time since you opened this task is recorded, up to two hours."
        ),
        max_length=30,
        required=False,
    )
    asked = LongText(label=_("What it asked"), required=False, rows=3, max_length=50_000)
    told = forms.MultipleChoiceField(
        label=_("What you replied"), widget=forms.CheckboxSelectMultiple, required=False
    )
    is_meant = forms.BooleanField(label=_("It really gave the same answer"), required=False)
    opened_at = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(
        self, data: Any, files: Any, draft: Draft, prompt: Prompt, collector: Collector
    ) -> None:
        super().__init__(data, files, initial=dict(vars(draft)))
        self.draft = draft
        self.prompt = prompt
        fields: Any = self.fields
        fields["told"].choices = [(fact, fact) for fact in (*prompt.facts, prompt.not_known)]
        self.email = collector.email
        if collector.system.kind == System.Kind.LAWYER:
            fields["answer"].help_text = _("Do not sign it: lawyers must not know who wrote it.")
            fields["answer"].label = _("Your answer")
            fields["asked"].label = _("What you would ask the client")
            fields["told"].label = _("What the client replies")
            fields["status"].choices = OF_A_LAWYER

    def clean_document(self) -> None:
        for file in self.cleaned_data["document"]:
            try:
                _check_kind(file.name)
                read, warnings = read_answer_file(file)
                self._add(ReadFile(*read, warnings))
            except Refusal as refusal:
                self.add_error("document", str(refusal))

    def _add(self, file: ReadFile) -> None:
        """A file takes the place of one of the same name."""
        others = [each for each in self.draft.files if each.name != file.name]
        if not file.markdown:
            raise Refusal(f"{file.name}: " + _("it has no text that can be read."))
        if len(others) >= MAX_FILES_IN_ANSWER:
            cause = _("one answer may have at most %d files.") % MAX_FILES_IN_ANSWER
            raise Refusal(f"{file.name}: {cause}")
        self.draft.files = [*others, file]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("answer", "time_taken", "asked", "told"):
            setattr(self.draft, name, data.get(name, getattr(self.draft, name)))
        self.draft.status = data.get("status") or self.draft.status
        self.draft.opened_at = self.draft.opened_at or data.get("opened_at") or 0
        return data

    def is_fit_to_send(self) -> bool:
        draft = self.draft
        if self.data.get("seen", self.prompt.version) != self.prompt.version:
            changed = _(
                "The organiser has changed this task since you opened it. Your draft is kept, but "
                "please put the task again as it now stands."
            )
            self.add_error(None, changed)
        if not (draft.answer or draft.files) and draft.status == Original.Status.ANSWERED:
            self.add_error("answer", _("The text cannot be empty."))
        elif draft.answer.split() == self.prompt.text.split():
            self.add_error("answer", _("That is the prompt. Paste the answer to it."))
        if draft.told and not draft.asked:
            self.add_error("asked", _("Facts are given only when asked for. Paste the question."))
        elif draft.asked and not draft.told:
            self.add_error("told", _("Tick what you replied. Lawyers will read it."))
        if self.email in draft.answer.lower():
            self.add_error("answer", _("It has your email address, which lawyers must not see."))
        if not self._has_a_clear_time():
            self.add_error("time_taken", _("Write the time with its unit: 90 s or 25 min."))
        return not self.errors

    def _has_a_clear_time(self) -> bool:
        """Whether "1:30" is minutes or hours, only the one who typed it knows."""
        typed = self.draft.time_taken
        try:
            return not typed or (any(map(str.isalpha, typed)) and self.draft.seconds() is not None)
        except values.BadValue:
            return False


class InviteForm(forms.Form):
    """A box for each system, and one for a system that the study does not have yet."""

    new_system = forms.CharField(
        label=_("Name of the product"), max_length=MAX_NAME_CHARACTERS, required=False
    )
    is_lawyer = forms.BooleanField(
        label=_("It is no product: a lawyer writes these answers, as the baseline"), required=False
    )
    new_emails = forms.CharField(label=_("Email addresses"), max_length=5000, required=False)

    def __init__(self, data: Any, systems: list[System]) -> None:
        super().__init__(data)
        self.systems = {f"emails_{system.pk}": system for system in systems}
        for name, system in self.systems.items():
            self.fields[name] = forms.CharField(label=system.name, max_length=5000, required=False)

    def system_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.systems]

    def new_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("new_system", "is_lawyer", "new_emails")]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        name = data["new_system"] or (str(_("Lawyer")) if data["is_lawyer"] else "")
        typed = [(system.name, data[field]) for field, system in self.systems.items()]
        typed.append((name, data["new_emails"]))
        data["wanted"] = [(name, addresses_in(text)) for name, text in typed if text]
        if data["new_emails"] and not name:
            self.add_error("new_system", self.fields["new_system"].error_messages["required"])
        elif name and not data["new_emails"]:
            self.add_error("new_emails", _("Give at least one email address."))
        elif not any(emails for _name, emails in data["wanted"]):
            raise forms.ValidationError(_("Give at least one email address."))
        return data
