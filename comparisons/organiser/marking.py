"""An original cut into pieces, so that a page can mark each edit in place."""

from dataclasses import dataclass
from typing import Any

from comparisons.organiser.blinding_words import RULES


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
        return self.rule != "hand" and self.start < self.end


@dataclass(frozen=True)
class Piece:
    text: str
    edits: list[ShownEdit]  # none for text that was left alone

    @property
    def after(self) -> str:
        """Where one edit was made on top of another, the list of edits tells the story."""
        return self.edits[0].after if len(self.edits) == 1 else ""


def shown_edits(edits: list[dict[str, Any]]) -> list[ShownEdit]:
    """Numbered, without those that only changed the spacing."""
    visible = (
        edit
        for edit in edits
        if edit["before"].split() != edit["after"].split() or edit["rule"] == "hand"
    )
    visible = (e for e in visible if e["rule"] != "invisible" or not e["after"])
    return [ShownEdit(number, **edit) for number, edit in enumerate(visible, start=1)]


def pieces(original: str, edits: list[ShownEdit]) -> list[Piece]:
    groups: list[tuple[int, int, list[ShownEdit]]] = []
    for edit in edits:
        if groups and edit.start < groups[-1][1]:
            start, end, earlier = groups.pop()
            groups.append((start, max(end, edit.end), [*earlier, edit]))
        else:
            groups.append((edit.start, edit.end, [edit]))
    found, at = [], 0
    for start, end, group in groups:
        found += [Piece(original[at:start], []), Piece(original[start:end], group)]
        at = end
    return [*found, Piece(original[at:], [])]
