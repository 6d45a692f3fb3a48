"""What a rule asks for, what comes of it, and the kinds of edit with their tiers of evidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from comparisons.engine.blinding.guard import Loss

Proposal = Literal["remove", "keep"]


class Doubt(NamedTuple):
    """Why a person has to decide. Flags with one reason and subject are shown together."""

    reason: str
    proposal: Proposal = "keep"
    subject: str = ""


class Cut(NamedTuple):
    """A change that a rule asks for, by position in the draft's present text."""

    start: int
    end: int
    rule: str  # one of KINDS
    replacement: str = ""
    exact: bool = False  # leave the spacing and punctuation around it alone
    doubt: Doubt | None = None  # it is unclear, so it becomes a flag
    moved: str = ""  # words of it that go to the list of sources
    is_own_voice: bool = False  # its wording could hardly be part of a draft
    place: tuple[int, int] | None = None  # of its flag in the original, if not that of the cut


@dataclass(frozen=True)
class Edit:
    """A change that was made. `start` and `end` are positions in the original text."""

    rule: str
    start: int
    end: int
    before: str
    after: str


@dataclass(frozen=True)
class Flag:
    """One place for a person to decide. `start` and `end` are positions in the original text."""

    key: str
    reason: str
    start: int
    end: int
    text: str
    after: str  # what removing it leaves
    context: str
    offset: int  # of the text in its context
    proposal: Proposal
    removed: bool | None  # none until it is decided


class Kind(NamedTuple):
    # Text in a form that no lawyer writes goes wherever it stands. The rest is likely at best.
    is_certain: bool = False
    # What is part of that form, so that the guard's objection to losing it does not count.
    may_hold: frozenset[Loss] = frozenset()
    is_prose: bool = True  # it changes the answer's own sentences


_ANYTHING = frozenset(Loss)
_STAMPS = frozenset([Loss.NUMBER, Loss.DATE, Loss.NEGATION, Loss.CLAUSE])
_REFERENCE = frozenset([Loss.NUMBER, Loss.CLAUSE])

# Weightiest first: where edits overlap, the first of their kinds names the result.
KINDS = {
    "hand": Kind(True, _ANYTHING),
    "nothing_left": Kind(True, _ANYTHING),
    "refusal": Kind(True, frozenset([Loss.NEGATION])),
    "reasoning": Kind(True, _ANYTHING, is_prose=False),
    "hidden": Kind(True, _ANYTHING, is_prose=False),
    "file_name": Kind(True, _ANYTHING, is_prose=False),
    "sheet_name": Kind(True, _ANYTHING, is_prose=False),
    "phrase": Kind(),
    "recurring": Kind(),
    "self_reference": Kind(),
    "disclaimer": Kind(),
    "notice": Kind(may_hold=_STAMPS),
    "credit": Kind(),
    "name": Kind(),
    "publisher": Kind(),
    "stray": Kind(),
    "locator": Kind(True, _REFERENCE | {Loss.CITATION}),
    "source_list": Kind(True, _REFERENCE | {Loss.DATE}, is_prose=False),
    "interface": Kind(True, _STAMPS, is_prose=False),
    "image": Kind(True, _REFERENCE, is_prose=False),
    "link": Kind(True, _REFERENCE, is_prose=False),
    "marker": Kind(True, _REFERENCE, is_prose=False),
    "markup": Kind(True, _REFERENCE, is_prose=False),
    "invisible": Kind(True, _REFERENCE, is_prose=False),
}
_WEIGHT = {rule: weight for weight, rule in enumerate(KINDS)}


def kind_of(rule: str) -> Kind:
    """A rule that is not listed gets no allowance."""
    return KINDS.get(rule, Kind())


def weightiest(rules: Iterable[str]) -> str:
    return min(rules, key=lambda rule: _WEIGHT.get(rule, 1))
