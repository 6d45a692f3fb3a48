import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.engine.blinding.spellings import is_generic
from comparisons.engine.intake.limits import MAX_TEXT_CHARACTERS
from comparisons.studies.forms.edits import EditForm
from comparisons.studies.forms.fields import LongText, listed
from comparisons.vault.models import Rule, System


class NamesForm(EditForm):
    aliases = LongText(
        label=_("Other names"),
        help_text=_("What else it calls itself, and its maker's name. One on each line."),
        required=False,
        max_length=2000,
        rows=3,
    )
    domains = forms.CharField(
        label=_("Its websites"),
        help_text=_("For example: product.com"),
        required=False,
        max_length=2000,
    )
    kind = forms.ChoiceField(
        label=_("Product's class"),
        choices=[("", _("Not stated")), *System.Kind.choices],
        required=False,
    )
    maker = forms.CharField(
        label=_("Maker"),
        help_text=_("Its name is blinded too, and so is the model's."),
        required=False,
        max_length=200,
    )
    model = forms.CharField(label=_("Model, if disclosed"), required=False, max_length=200)
    settings = LongText(label=_("Product's settings"), required=False, max_length=50_000, rows=2)
    prompt = LongText(label=_("Product's prompt"), required=False, rows=3)

    def clean_aliases(self) -> list[str]:
        lines = self.cleaned_data["aliases"].splitlines()  # a comma may be part of a name
        aliases = list(dict.fromkeys(" ".join(line.split()) for line in lines if line.strip()))
        for alias in aliases:
            if is_generic(alias) or len(alias) > 100:
                message = _("“%s” is too common or too long to be treated as a name.")
                raise forms.ValidationError(message % alias[:100])
        return aliases

    def clean_domains(self) -> list[str]:
        return [clean_domain(text) for text in listed(self.cleaned_data["domains"])]


def clean_domain(text: str) -> str:
    match = re.fullmatch(r"(?:https?://)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)(?:/\S*)?", text.lower())
    if not match:
        raise forms.ValidationError(_("“%s” is not a website's address.") % text[:100])
    return match[1]


class RuleForm(forms.Form):
    kind = forms.ChoiceField(label=_("Rule"), choices=Rule.Kind.choices)
    text = forms.CharField(label=_("Phrase, website or term"), min_length=2, max_length=300)
    replacement = forms.CharField(
        label=_("Words to put in its place"),
        help_text=_("Optional, and only for a phrase."),
        required=False,
        max_length=300,
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "text" in data:
            text = data["text"] = " ".join(data["text"].split())
            if data.get("kind") == Rule.Kind.DOMAIN:
                data["text"] = clean_domain(text)
            if data.get("kind") != Rule.Kind.PHRASE:
                data["replacement"] = ""
            elif text.lower() in data.get("replacement", "").lower():
                raise forms.ValidationError(_("The new words may not contain the phrase itself."))
        return data


class SpanForm(forms.Form):
    action = forms.ChoiceField(choices=[("undo", "undo"), ("redo", "redo")])
    start = forms.IntegerField(min_value=0, max_value=MAX_TEXT_CHARACTERS)
    end = forms.IntegerField(min_value=0, max_value=MAX_TEXT_CHARACTERS)


class TextForm(forms.Form):
    version = forms.CharField(widget=forms.HiddenInput, required=False)
    text = forms.CharField(
        label=_("Text"),
        strip=False,
        max_length=MAX_TEXT_CHARACTERS,
        widget=forms.Textarea({"rows": 18}),
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"].replace("\r\n", "\n")
        if not text.strip():
            raise forms.ValidationError(_("The text cannot be empty."))
        return text


class DecisionForm(forms.Form):
    """The buttons beside a flag, or beside a correction that waits."""

    action = forms.CharField(required=False)
    key = forms.CharField(required=False, strip=False)
    place = forms.CharField(required=False)
    answer = forms.UUIDField(required=False)
    seen = forms.CharField(required=False)
    next = forms.CharField(required=False)
