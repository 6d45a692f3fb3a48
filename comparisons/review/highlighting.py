"""Edits and flags as a page shows them: marked in place, among the words around them."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from comparisons.engine.blinding.edits import Edit
from comparisons.engine.blinding.hand_edits import replacements
from comparisons.engine.blinding.sentences import excerpt_around
from comparisons.engine.blinding.tally import is_visible
from comparisons.review.wording import RULES

LONGEST_SHOWN = 400


class Excerpt(NamedTuple):
    lead: str
    before: str
    after: str
    tail: str


def excerpt(context: str, offset: int, before: str, after: str) -> Excerpt:
    lead = context[:offset]
    tail = context[offset + len(before) :]
    before = re.sub(r"[*#]+", "", before)
    after = re.sub(r"[*#]+", "", after)
    # A cut takes the next letter with it, to make that a capital.
    if after.strip() and before.lower().endswith(after.lower()):
        return Excerpt(lead, _shortened(before[: -len(after)]), "", after + tail)
    if after[-1:].isalpha() and before[-2:].lower() == after[-2:].lower() and after[-2] == " ":
        return Excerpt(lead, _shortened(before[:-1]), _shortened(after[:-1]), after[-1] + tail)
    return Excerpt(lead, _shortened(before), _shortened(after), tail)


def excerpt_of(text: str, start: int, end: int, after: str) -> Excerpt:
    return excerpt(*excerpt_around(text, start, end), text[start:end], after)


def differences(old: str, new: str) -> list[Excerpt]:
    """Changes that stand close together are shown as one."""
    joined: list[tuple[int, int, str]] = []
    for start, end, words in replacements(old, new):
        if joined and start - joined[-1][1] < 12:
            first, last, earlier = joined.pop()
            joined.append((first, end, earlier + old[last:start] + words))
        else:
            joined.append((start, end, words))
    return [excerpt_of(old, *change) for change in joined]


def _shortened(words: str) -> str:
    return words if len(words) <= LONGEST_SHOWN else words[:LONGEST_SHOWN] + "…"


@dataclass(frozen=True)
class ShownEdit:
    number: int
    rule: str
    start: int
    end: int
    before: str
    after: str

    @property
    def label(self) -> str:
        return str(RULES[self.rule])

    @property
    def can_be_undone(self) -> bool:
        return self.rule not in ("hand", "file_name") and self.start < self.end


@dataclass(frozen=True)
class Piece:
    text: str
    edits: list[ShownEdit]  # none for text that was left alone

    @property
    def after(self) -> str:
        """In a study rated under earlier rules, one edit may lie on top of another."""
        return self.edits[0].after if len(self.edits) == 1 else ""


def shown_edits(edits: list[dict[str, Any]]) -> list[ShownEdit]:
    """Numbered, without those that only changed the spacing."""
    visible = (edit for edit in edits if is_visible(Edit(**edit)))
    return [ShownEdit(number, **edit) for number, edit in enumerate(visible, start=1)]


def pieces(original: str, edits: list[ShownEdit]) -> list[Piece]:
    groups: list[tuple[int, int, list[ShownEdit]]] = []
    for edit in edits:
        if groups and edit.start < groups[-1][1]:
            start, end, earlier = groups.pop()
            groups.append((start, max(end, edit.end), [*earlier, edit]))
        else:
            groups.append((edit.start, edit.end, [edit]))
    found = []
    at = 0
    for start, end, group in groups:
        found += [Piece(original[at:start], []), Piece(original[start:end], group)]
        at = end
    return [*found, Piece(original[at:], [])]
