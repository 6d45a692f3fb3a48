"""Redlines as HTML. A long contract has thousands of cells, too many for a template to be quick."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape

from django.utils.translation import gettext as _

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.redlines.changes import MOVED_AWAY, Line, Piece
from comparisons.engine.against_documents.redlines.clauses import CELL_BREAK
from comparisons.engine.against_documents.redlines.rows import Passage, Row, passages_of
from comparisons.engine.against_documents.redlines.words import CHANGED

WORDS_AROUND = 10  # of a change, before the rest of its clause is folded
FEWEST_FOLDED = 12
MOST_DELETED_SHOWN = 6  # paragraphs in a row

Redline = list[Line] | None  # none where an answer does not revise the document


def summary_html(document: TaskDocument, lines: Redline) -> str:
    """It stands in the answer, in the revised document's place."""
    parts = {"name": escape(document.name)}
    if lines is None:
        words = _("This answer has no revised copy of “%(name)s”.") % parts
    elif changes := _changes(document, lines):
        words = _("Places changed in “%(name)s”: %(count)d.") % (parts | {"count": len(changes)})
        if count := sum(any(line.is_untracked for line in change) for change in changes):
            untracked = _("With untracked changes: %d.") % count
            words += f" <strong>{untracked}</strong>"
    else:
        words = _("This answer gives “%(name)s” back with no change.") % parts
    return f'<p class="revised">{words}</p>'


def _changes(document: TaskDocument, lines: list[Line]) -> list[list[Line]]:
    """A move is one change, and so are paragraphs that are deleted or added together."""
    passages = (each for each in passages_of(document, [lines]) if not each.is_folded)
    changes = ([line for row in each.rows for line in row.cells[0]] for each in passages)
    return [c for c in changes if any(line.is_changed and line.move != MOVED_AWAY for line in c)]


def second_copy_html(first: TaskDocument, lines: list[Line]) -> str:
    lead = _("It also has a second copy of “%s”, which differs from the first as follows.")
    return f'<p class="revised"><strong>{lead % escape(first.name)}</strong></p>' + redline_html(
        first, [lines]
    )


def redline_html(document: TaskDocument, redlines: Sequence[Redline]) -> str:
    passages = passages_of(document, [lines or [] for lines in redlines])
    title = _("Changes to “%s”") % document.name
    is_pair = len(redlines) > 1
    titles = [_("Answer %(number)s") % {"number": number} for number in (1, 2)]
    head = "".join(f'<p class="caption">{each}</p>' for each in titles)
    writer = _Writer([lines is not None for lines in redlines])
    return "".join(
        [
            f'<section class="redline prose{" pair" * is_pair}" ',
            f'aria-label="{escape(title)}">',
            f'<div class="clause titles">{head}</div>' * is_pair,
            *map(writer.passage, passages),
            "</section>",
        ]
    )


class _Writer:
    def __init__(self, revises: list[bool]) -> None:
        self.revises = revises

    def passage(self, passage: Passage) -> str:
        if passage.is_folded:
            rows = "".join(map(self._unchanged_row, passage.rows))
            summary = _("Unchanged paragraphs: %d") % len(passage.rows)
            return _folded("unchanged", summary, rows)
        where = escape(passage.rows[0].where)
        caption = f'<p class="where">{where}</p>' if where else ""
        written = [self._row(row, _in_brief) for row in passage.rows]
        rows = "".join(written)
        if len(written) > MOST_DELETED_SHOWN:
            summary = _("Further paragraphs taken out here: %d") % (len(written) - 2)
            rest = _folded("more", summary, "".join(written[2:]))
            rows = written[0] + written[1] + rest
        return f'<div class="change" tabindex="-1">{caption}{rows}</div>'

    def _unchanged_row(self, row: Row) -> str:
        """Where both answers have the same words under the same number, those stand once."""
        is_shared = all(cell == row.cells[0] for cell in row.cells)
        return _whole(row.cells[0]) if is_shared else self._row(row, _whole)

    def _row(self, row: Row, write: Callable[[list[Line]], str]) -> str:
        cells = (
            write(cell) if revises else ""
            for cell, revises in zip(row.cells, self.revises, strict=True)
        )
        return f'<div class="clause"><div>{"</div><div>".join(cells)}</div></div>'


def _folded(kind: str, summary: str, content: str) -> str:
    return f'<details class="{kind}"><summary>{summary}</summary>{content}</details>'


def _whole(cell: list[Line]) -> str:
    return "".join(_line(line, is_brief=False) for line in cell)


def _in_brief(cell: list[Line]) -> str:
    if not cell:
        words = _("Nothing added")
        return f'<p class="no-change">{words}</p>'
    if any(line.is_changed or line.comments for line in cell):
        return "".join(_line(line, is_brief=line.is_changed) for line in cell)
    return _folded("no-change", _("No change"), _whole(cell))


def _line(line: Line, is_brief: bool) -> str:
    comments = "".join(f'<span class="comment">{comment}</span>' for comment in line.comments)
    label = escape(line.label or line.old_label)
    if line.move == MOVED_AWAY:
        told = _("moved to %s") % label if line.label.strip("•-") else _("moved elsewhere")
        words = _shortened(line.pieces[0].old, WORDS_AROUND, 0)
        body = f'{_tag(told)} {escape(line.old_label)} <del class="moved">{words}</del>'
    elif line.move:
        was = line.old_label.strip("•-")
        told = _("moved from %s") % escape(was) if was else _("moved here")
        words = "".join(_pieces(line.pieces, is_brief))
        marks = _tag(told) + _untracked() * line.is_move_untracked
        body = f'{marks} {label} <span class="moved">{words}</span>'
    else:
        body = f"{label} {''.join(_pieces(line.pieces, is_brief))}".strip()
    opening = f'<p class="{line.kind}">' if line.kind else "<p>"
    return f"{opening}{comments}{body}</p>"


def _tag(words: str) -> str:
    return f'<span class="tag quiet">{words}</span>'


def _untracked() -> str:
    why = escape(_("The answer marks its other changes, but not this one."))
    word = _("untracked")
    return f'<span class="tag" title="{why}">{word}</span>'


def _pieces(pieces: list[Piece], is_brief: bool) -> Iterator[str]:
    kept = ""
    is_first = True
    for piece in pieces:
        if piece.kind != CHANGED:
            kept += piece.new
            continue
        yield _shortened(kept, 0 if is_first else WORDS_AROUND, WORDS_AROUND, is_brief)
        yield _marked("del", piece.old) + _marked("ins", piece.new)
        yield _untracked() * piece.is_untracked + " " * (piece.new or piece.old)[-1].isspace()
        kept = ""
        is_first = False
    yield _shortened(kept, WORDS_AROUND, 0, is_brief)


def _marked(tag: str, words: str) -> str:
    return f"<{tag}>{_text(words.strip(' '))}</{tag}>" if words.strip(" ") else ""


def _shortened(text: str, first: int, last: int, is_wanted: bool = True) -> str:
    """With its middle folded, if enough lies between its first and its last words."""
    words = re.findall(r"\s*\S+\s*", text) if is_wanted else []
    if len(words) < first + last + FEWEST_FOLDED:
        return _text(text)
    end = len(words) - last
    head, middle, tail = (
        _text("".join(part)) for part in (words[:first], words[first:end], words[end:])
    )
    label = _("Show the whole clause")
    button = f'<button type="button" class="unfold" aria-label="{label}">…</button>'
    return f'{head}{button}<span class="folded">{middle}</span> {tail}'


def _text(words: str) -> str:
    text = escape(words, quote=False).replace("\n", "<br>")
    return text.replace(CELL_BREAK, '<span class="cell"> | </span>')
