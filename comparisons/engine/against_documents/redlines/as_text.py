"""An answer as a model judge gets it: the same parts and the same redline that a lawyer sees."""

import html
import re
from collections.abc import Iterator

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.redlines.changes import MOVED_AWAY, Line, Piece
from comparisons.engine.against_documents.redlines.rows import passages_of
from comparisons.engine.against_documents.redlines.words import CHANGED

KEY = (
    "Changes to “{name}”. ~~Struck~~ words are deleted and <ins>these</ins> are inserted. "
    "[untracked] follows a change that the answer made without marking it."
)


def redline_text(document: TaskDocument, lines: list[Line]) -> str:
    return "\n\n".join([KEY.format(name=document.name), *_paragraphs(document, lines)])


def second_copy_text(first: TaskDocument, lines: list[Line]) -> str:
    lead = f"The answer also has a second copy of “{first.name}”, which differs from its first:"
    return "\n\n".join([lead, *_paragraphs(first, lines)])


def _paragraphs(document: TaskDocument, lines: list[Line]) -> Iterator[str]:
    for passage in passages_of(document, [lines]):
        if passage.is_folded:
            yield f"[Paragraphs left as they are in the document: {len(passage.rows)}]"
        else:
            yield from (_line(line) for row in passage.rows for line in row.cells[0])


def _line(line: Line) -> str:
    notes = [f"[Comment: {html.unescape(re.sub('<[^>]*>', ' ', each))}]" for each in line.comments]
    if line.move == MOVED_AWAY:
        return " ".join([f"{line.old_label} [moved from here] {line.pieces[0].old[:80]}…", *notes])
    words = "".join(map(_piece, line.pieces)).replace("\t", " | ").strip()
    moved = "[moved here, untracked]" if line.is_move_untracked else "[moved here]"
    parts = [line.label or line.old_label, moved * bool(line.move), words, *notes]
    return " ".join(filter(None, parts))


def _piece(piece: Piece) -> str:
    if piece.kind != CHANGED:
        return piece.new
    deleted = piece.old.strip() and f"~~{piece.old.strip()}~~"
    inserted = piece.new.strip() and f"<ins>{piece.new.strip()}</ins>"
    space = " " * (piece.new or piece.old)[-1].isspace()
    return deleted + inserted + " [untracked]" * piece.is_untracked + space
