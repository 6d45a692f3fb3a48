from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.models import Round, Skip
from comparisons.rating.voting import SIDES, Ballot, Remarks

MAX_COMMENT_CHARACTERS = 10_000
MAX_GUESS_CHARACTERS, MAX_WORDS_CHARACTERS = 200, 2000
MAX_SECONDS = 8 * 3600


class _Text(forms.CharField):
    def __init__(self, label: Any, max_length: int) -> None:
        super().__init__(label=label, max_length=max_length, required=False)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\x00", "")


_COMMENT = gettext_lazy("Comment (optional)")
_GUESS, _WORDS = gettext_lazy("Your guess"), gettext_lazy("The words that gave it away")


class VoteForm(forms.Form):
    choice = forms.ChoiceField(choices=[(name, name) for name in (*SIDES, "tie", "both_bad")])
    comment = _Text(_COMMENT, MAX_COMMENT_CHARACTERS)
    left_guess, right_guess = (_Text(_GUESS, MAX_GUESS_CHARACTERS) for _side in SIDES)
    left_words, right_words = (_Text(_WORDS, MAX_WORDS_CHARACTERS) for _side in SIDES)

    def ballot(self, round: Round) -> Ballot:
        """What was sent, even if it is not valid: a refused vote is shown again with its words."""
        self.is_valid()
        sent: Any = self.data
        data = {name: self.cleaned_data.get(name, sent.get(name, "")) for name in self.fields}
        left, right = (
            Remarks(
                [reason for reason in round.reasons if reason in sent.getlist(f"{side}_reasons")],
                data[f"{side}_guess"],
                data[f"{side}_words"],
            )
            for side in SIDES
        )
        return Ballot(data["choice"], data["comment"], left, right, seconds_of(sent.get("seconds")))

    def problems(self) -> list[str]:
        too_long = [f"{f.label}: {f.errors[0]}" for f in self if f.errors and f.name != "choice"]
        return too_long or [
            _("That vote could not be read, so it was not stored. Please vote again.")
        ]


def seconds_of(sent: str | None) -> float | None:
    """A clock that went wrong must not cost a vote."""
    try:
        seconds = float(sent or "")
    except ValueError:
        return None
    return seconds if 0 <= seconds <= MAX_SECONDS else None


class SkipForm(forms.Form):
    why = forms.ChoiceField(choices=Skip.Why.choices)
    comment = _Text(_COMMENT, MAX_COMMENT_CHARACTERS)
