"""Footnotes, endnotes and comments: the mark that each gets where the text refers to it."""

from collections import Counter
from typing import NamedTuple
from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.markdown import comment_mark, raised
from comparisons.engine.intake.documents.office.package import value
from comparisons.engine.intake.documents.word.numbering import FORMATS

REFERENCES = {
    "footnoteReference": "footnotes",
    "endnoteReference": "endnotes",
    "commentReference": "comments",
}
_USUAL_FORMATS = {"footnotes": "decimal", "endnotes": "lowerRoman"}
_RAISED_ROMAN = str.maketrans("ivxlcdm", "ⁱᵛˣˡᶜᵈᵐ")


class Cited(NamedTuple):
    kind: str
    number: int
    mark: str  # empty if the note has a mark of its own, which is part of its text
    content: Element


class Notes:
    def __init__(self, parts: dict[str, Element], document: Element, settings: Element) -> None:
        self._waiting = {(kind, note.get("id")): note for kind in parts for note in parts[kind]}
        self._marks: dict[tuple[str, str | None], str] = {}
        self._counts = Counter[str]()
        self._formats = {}
        for kind, usual in _USUAL_FORMATS.items():
            path = f".//{kind[:-1]}Pr/"
            self._formats[kind] = value(document, path + "numFmt") or value(
                settings, path + "numFmt", usual
            )
            self._counts[kind] = int(value(document, path + "numStart", "1")) - 1
        self.cited: list[Cited] = []

    def mark(self, reference: Element) -> str:
        kind = REFERENCES[reference.tag]
        key = (kind, reference.get("id"))
        if (content := self._waiting.pop(key, None)) is not None:
            has_own_mark = reference.get("customMarkFollows") in ("1", "true", "on")
            self._counts[kind] += not has_own_mark
            self._marks[key] = "" if has_own_mark else self._written(kind, self._counts[kind])
            self.cited.append(Cited(kind, self._counts[kind], self._marks[key], content))
        return self._marks.get(key, "")

    def _written(self, kind: str, number: int) -> str:
        if kind == "comments":
            return comment_mark(number)
        label = FORMATS.get(self._formats[kind], str)(number)
        if self._formats[kind] == "lowerRoman":
            return label.translate(_RAISED_ROMAN)
        if label.isalpha():  # on the line, it would join the word before it
            return f"[{label}]"
        return raised(f"({label})" if kind == "endnotes" and label.isdigit() else label)
