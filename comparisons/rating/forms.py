from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.rating.voting import SideGuess

SIDES = ("left", "right")
MAX_COMMENT_CHARACTERS = 10_000


class _Text(forms.CharField):
    """Always a textarea: Enter in a one-line box would send the form as a vote for the left."""

    def __init__(self, label: Any, max_length: int, **attributes: Any) -> None:
        widget = forms.Textarea({"rows": 1, **attributes})
        super().__init__(label=label, max_length=max_length, required=False, widget=widget)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\x00", "")


_COMMENT = gettext_lazy("Comment (optional)")
_GUESS, _WORDS = gettext_lazy("Your guess"), gettext_lazy("The words that gave it away")


class VoteForm(forms.Form):
    choice = forms.ChoiceField(choices=[(name, name) for name in (*SIDES, "tie", "both_bad")])
    comment = _Text(
        _COMMENT, MAX_COMMENT_CHARACTERS, placeholder=_COMMENT, **{"aria-label": _COMMENT}
    )
    left_guess, left_words = _Text(_GUESS, 200), _Text(_WORDS, 2000)
    right_guess, right_words = _Text(_GUESS, 200), _Text(_WORDS, 2000)

    def guess_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"{side}_guess"], self[f"{side}_words"]) for side in SIDES]

    def guesses(self) -> list[SideGuess]:
        data = self.cleaned_data
        given = (SideGuess(side, data[f"{side}_guess"], data[f"{side}_words"]) for side in SIDES)
        return [guess for guess in given if guess.name or guess.words]

    def problems(self) -> list[str]:
        too_long = [f"{f.label}: {f.errors[0]}" for f in self if f.errors and f.name != "choice"]
        return too_long or [
            _("That vote could not be read, so it was not stored. Please vote again.")
        ]
