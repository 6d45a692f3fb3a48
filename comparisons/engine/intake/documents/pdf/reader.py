"""A PDF, page by page. Headers, footers, line numbers and watermarks are no part of its text."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pdfplumber

from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits
from comparisons.engine.intake.documents.markdown import Run, comment, comment_mark, plain_text
from comparisons.engine.intake.documents.pdf.annotations import annotations_of, take_balloons
from comparisons.engine.intake.documents.pdf.layout import Row, columns_of, line_numbers, rows_of
from comparisons.engine.intake.documents.pdf.letters import (
    Piece,
    Stroke,
    pieces_of,
    sorted_letters,
)
from comparisons.engine.intake.documents.pdf.paragraphs import Line, joined, run_together
from comparisons.engine.intake.documents.pdf.tables import Grid, grids_on, ruled_tables
from comparisons.engine.intake.documents.text import Gap, Gaps, Text
from comparisons.engine.language import gettext as _

MARGIN = 0.08  # of the page's height, in which running headers and footers stand
SMALLEST_PICTURE = 0.01  # of the page's area; less is a bullet, a rule or a logo
_PAGE_FURNITURE = re.compile(
    r"(?i)[-–— ]*(?:page |стр\.? |страница )?\d+(?: ?(?:/|of|из) ?\d+)?[-–— ]*"
    # What a browser prints: the date and the title above, the address and the page below.
    r"|\d{1,4}[./-]\d\d?[./-]\d{2,4},? \d\d?:\d\d.*|(?:\w+://|about:)\S+ \d+/\d+"
)

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


def pdf_text(data: bytes, name: str) -> Text:
    reader = _Reader()
    with pdfplumber.open(io.BytesIO(data)) as document:
        if len(document.pages) > limits.MAX_PDF_PAGES:
            cause = _("a PDF may have at most %d pages.") % limits.MAX_PDF_PAGES
            raise Refusal(f"{name}: {cause}")
        for page in document.pages:
            reader.read(page)
            page.close()
    lines, margins = _apart_from_margins(reader.lines)
    if not any(line.size or line.cells for line in lines):
        cause = _(
            "this PDF is a scan, or has no text. Recognise its text (OCR), or use the original."
        )
        raise Refusal(f"{name}: {cause}")
    text = joined(lines)
    if text.count(Gap.SYMBOL.value[0]) > max(3, len(text) / 200):
        cause = _("the text of this PDF cannot be copied out. Use the original.")
        raise Refusal(f"{name}: {cause}")
    if any(line.cells for line in lines):
        reader.gaps.tell(
            _("its tables are worked out from the layout. Check them, or use the DOCX.")
        )
    if reader.scans:
        left_out = _("these pages are pictures with no text, and are left out: %s.")
        reader.gaps.tell(left_out % ", ".join(reader.scans))
    return reader.gaps.text("\n\n".join([text, *reader.comments]), margins)


class _Reader:
    def __init__(self) -> None:
        self.gaps = Gaps()
        self.lines: list[Line] = []
        self.comments: list[str] = []
        self.scans: list[str] = []
        self._numbers_end: float | None = None  # where line numbers stood on the pages before

    def read(self, page: Any) -> None:
        letters, turned, watermark = sorted_letters(page)
        if watermark:
            self.gaps.tell(_("a watermark is left out: “%s”.") % watermark[:60])
        notes = annotations_of(page)
        strokes = [
            Stroke(rule["x0"], rule["x1"], (rule["top"] + rule["bottom"]) / 2)
            for rule in (*page.lines, *page.rects)
            if rule["height"] < 2 < rule["width"]
        ]
        strokes += notes.strokes
        grids, letters = grids_on(page, letters + notes.letters)
        pieces = pieces_of(letters, strokes, self.gaps) + notes.insertions
        comments = notes.comments + take_balloons(pieces)
        tables, pieces = ruled_tables(self._without_line_numbers(pieces), strokes, page.width)
        blocks = [
            *self._pictures(page),
            *(self._grid(page, grid, strokes) for grid in grids),
            *(_table(page, *table) for table in tables),
        ]
        lines = self._in_order(page, pieces, blocks)
        for some in turned:
            rows = rows_of(pieces_of(some, [], self.gaps))
            lines += [_line(row, page, -1, may_be_in_margin=False) for row in rows]
        if blocks and all(line.in_margin or not (line.size or line.cells) for line in lines):
            self.scans.append(str(page.page_number))
        for baseline, words in sorted(comments):
            self._add_comment(lines, baseline, words)
        self.lines += lines

    def _pictures(self, page: Any) -> Iterator[Line]:
        for picture in page.images:
            if picture["width"] * picture["height"] > SMALLEST_PICTURE * page.width * page.height:
                middle = (picture["top"] + picture["bottom"]) / 2
                if not _is_in_margin(middle, page):
                    mark = Run(self.gaps.mark(Gap.PICTURE))
                    yield Line([mark], (page.page_number, 0), picture["top"])

    def _grid(self, page: Any, grid: Grid, strokes: list[Stroke]) -> Line:
        drawn = [stroke for stroke in strokes if round(stroke.top) not in grid.rules]
        cells = [[pieces_of(cell, drawn, self.gaps) for cell in row] for row in grid.cells]
        return _table(page, grid.top, cells)

    def _without_line_numbers(self, pieces: list[Piece]) -> list[Piece]:
        if not (numbers := line_numbers(pieces, self._numbers_end)):
            return pieces
        self.gaps.tell(_("line numbers are left out."))
        self._numbers_end = numbers[-1].right
        return [piece for piece in pieces if not any(piece is number for number in numbers)]

    def _in_order(self, page: Any, pieces: list[Piece], blocks: list[Line]) -> list[Line]:
        margins = [piece for piece in pieces if _is_in_margin(piece.baseline - 3, page)]
        body = [piece for piece in pieces if not _is_in_margin(piece.baseline - 3, page)]
        stretches = list(columns_of(body))
        if not any(is_column for _rows, is_column in stretches):
            lines = [_line(row, page, 0) for row in rows_of(pieces)]
            return sorted([*lines, *blocks], key=lambda line: line.baseline)
        lines = []
        for index, (rows, is_column) in enumerate(stretches):
            edge = max(row[-1].right for row in rows) if is_column else None
            lines += [_line(row, page, index, edge) for row in rows]
        for block in [*blocks, *(_line(row, page, 0) for row in rows_of(margins))]:
            above = [at for at, line in enumerate(lines, 1) if line.baseline <= block.baseline]
            lines.insert(max(above, default=0), block)
        return lines

    def _add_comment(self, lines: list[Line], baseline: float, words: str) -> None:
        number = len(self.comments) + 1
        self.comments.append(comment(number, plain_text(words)))
        if text := [line for line in lines if line.size and not line.in_margin]:
            nearest = min(text, key=lambda line: abs(line.baseline - baseline))
            nearest.runs.append(Run(comment_mark(number)))


def _is_in_margin(height: float, page: Any) -> bool:
    return not MARGIN < height / page.height < 1 - MARGIN


def _table(page: Any, top: float, cells: list[list[list[Piece]]]) -> Line:
    runs = [[run_together(list(map(_runs_in, rows_of(cell)))) for cell in row] for row in cells]
    return Line([], (page.page_number, 0), top, cells=runs)


def _runs_in(row: Row) -> list[Run]:
    return [run for piece in row for run in (Run(" "), *piece.runs)][1:]


def _line(
    row: Row, page: Any, stretch: int, edge: float | None = None, may_be_in_margin: bool = True
) -> Line:
    main = max(row, key=lambda piece: piece.right - piece.left)
    return Line(
        runs=_runs_in(row),
        frame=(page.page_number, stretch),
        baseline=main.baseline,
        left=row[0].left,
        right=row[-1].right,
        size=main.size,
        is_bold=all(piece.is_bold for piece in row),
        in_margin=may_be_in_margin and _is_in_margin(main.baseline - 3, page),
        page_width=page.width,
        edge=edge,
    )


def _apart_from_margins(lines: list[Line]) -> tuple[list[Line], str]:
    """The text, and the words of its running headers and footers."""

    def patterns(line: Line) -> set[tuple[object, ...]]:
        """Its text, and its text with one number counted from the page's. No other may vary."""
        text = line.text[:300]
        height = round(line.baseline / 5)
        counted = (
            (height, text[: number.start()], int(number[0]) - line.frame[0], text[number.end() :])
            for number in re.finditer(r"[0-9]+", text)
        )
        return {(height, text), *counted}

    repeated = Counter(each for line in lines if line.in_margin for each in patterns(line))
    text = []
    margins = {}
    for line in lines:
        if line.in_margin and _PAGE_FURNITURE.fullmatch(line.text):
            continue
        if line.in_margin and any(repeated[each] > 1 for each in patterns(line)):
            margins[re.sub(r"\d+", "", line.text)] = line.text
        else:
            text.append(line)
    return text, "\n".join(margins.values())
