"""What is laid over a page: comments, marks made with a reviewer's tools, and filled-in fields."""

import re
from dataclasses import dataclass, field
from typing import Any

from pdfminer.pdftypes import resolve1
from pdfminer.utils import decode_text

from comparisons.engine.intake.documents.markdown import INSERTED, Run
from comparisons.engine.intake.documents.pdf.layout import rows_of
from comparisons.engine.intake.documents.pdf.letters import Letter, Piece, Stroke

_HIDDEN = 2  # among an annotation's flags
_NOT_CONTENT = ("Link", "Popup", "Watermark")
# How Word prints a comment in the margin. The brackets hold its author's initials.
_BALLOON = re.compile(r"(?:Commented|Comment|Примечание|Добавлено примечание \(?) ?\[[^\]]*\]\)?:")


@dataclass
class Annotations:
    comments: list[tuple[float, str]] = field(default_factory=list)  # each with its baseline
    strokes: list[Stroke] = field(default_factory=list)
    letters: list[Letter] = field(default_factory=list)  # a field's whole value is one of these
    insertions: list[Piece] = field(default_factory=list)


def annotations_of(page: Any) -> Annotations:
    """Their authors are never read."""
    found = Annotations()
    for note in map(resolve1, resolve1(page.page_obj.annots) or ()):
        if not isinstance(note, dict) or int(resolve1(note.get("F", 0))) & _HIDDEN:
            continue
        kind = _text(note.get("Subtype"))
        corners = _numbers(note.get("Rect"))
        if kind in _NOT_CONTENT or len(corners) != 4:
            continue
        left, right = sorted(corners[::2])
        top, bottom = sorted(page.height - y for y in corners[1::2])
        size = min(bottom - top, 11)
        baseline = min(bottom - 0.25 * size, top + 1.3 * size)
        words = _text(note.get("Contents"))
        if kind == "Widget":
            if value := _value(note):
                found.letters.append(Letter(left, left + size, baseline, size, f" {value} ", "", 0))
        elif kind == "Caret" and words:
            run = Run(words, change=INSERTED)
            found.insertions.append(Piece([run], left, right, baseline, size))
        elif words:
            found.comments.append((baseline, words))
        if kind == "StrikeOut":
            found.strokes += _strokes(_numbers(note.get("QuadPoints")) or corners, page.height)
    return found


def _numbers(given: Any) -> list[float]:
    return [float(resolve1(number)) for number in resolve1(given) or ()]


def _strokes(points: list[float], height: float) -> list[Stroke]:
    boxes = (points[start : start + 8] for start in range(0, len(points), 8))
    return [
        Stroke(min(box[::2]), max(box[::2]), height - (min(box[1::2]) + max(box[1::2])) / 2)
        for box in boxes
    ]


def _text(given: Any) -> str:
    given = resolve1(given)
    given = getattr(given, "name", given)
    text = decode_text(given) if isinstance(given, bytes) else given
    return text.replace("\r", "\n").strip() if isinstance(text, str) else ""


def _value(widget: dict[str, Any]) -> str:
    whole = (resolve1(widget.get("Parent")) or {}) | widget
    if _text(whole.get("FT")) != "Btn":
        return " ".join(_text(whole.get("V")).split())
    state = _text(widget.get("AS"))
    return state and ("☐" if state == "Off" else "☒")


def take_balloons(pieces: list[Piece]) -> list[tuple[float, str]]:
    """Comments that were printed beside the text. They are taken out of `pieces`."""
    starts = [piece.left for piece in pieces if _BALLOON.match(piece.text)]
    if not starts:
        return []
    edge = min(starts) - 2
    if any(piece.left < edge < piece.right for piece in pieces):  # so it is no margin
        return []
    comments: list[tuple[float, str]] = []
    for row in rows_of(piece for piece in pieces if piece.left >= edge):
        words = " ".join(piece.text for piece in row)
        if _BALLOON.match(words) or not comments:
            comments.append((row[0].baseline, _BALLOON.sub("", words).strip()))
        else:
            comments[-1] = (comments[-1][0], f"{comments[-1][1]} {words}")
    pieces[:] = [piece for piece in pieces if piece.left < edge]
    return comments
