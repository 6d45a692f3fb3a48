"""Each sheet that a person would see → a table. Properties and defined names are never read."""

import csv
import io
import warnings
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import coordinate_to_tuple

from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits
from comparisons.engine.intake.archives import open_zip
from comparisons.engine.intake.documents.markdown import (
    DELETED,
    Run,
    comment,
    comment_mark,
    inline,
    plain_text,
    raised,
    table,
)
from comparisons.engine.intake.documents.office.drawings import Drawings
from comparisons.engine.intake.documents.office.package import Package
from comparisons.engine.intake.documents.text import Gaps, Text
from comparisons.engine.intake.documents.workbook.number_formats import as_formatted
from comparisons.engine.intake.tables.delimited import delimiter_of
from comparisons.engine.intake.tables.sheets import read_sheet, unescaped
from comparisons.engine.language import gettext as _
from comparisons.engine.turns import SHEET, part_mark

Rows = dict[int, list[str]]  # by their numbers


class _Visible(NamedTuple):
    rows: Rows
    hidden_rows: Collection[int] = ()
    hidden_columns: Collection[int] = ()


def workbook_text(data: bytes, name: str) -> Text:
    """Each sheet is a part of the answer, under its name if there are several."""
    gaps = Gaps()
    sheets = []
    room = limits.MAX_CELLS_SHOWN
    archive = open_zip(data, name, limits.MAX_DOCUMENT_BYTES)
    with archive, warnings.catch_warnings(action="ignore"):  # about styles and extensions
        package = Package(archive)
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, rich_text=True
        )
        main = package.related("", "officeDocument")[0]
        relations = package.relations(main)
        worksheets = {each.title: each for each in book.worksheets}
        for entry in package.xml(main).iter("sheet"):
            title = entry.get("name", "")
            if entry.get("state", "visible") != "visible":
                gaps.tell(_("hidden sheets, rows and columns are left out."))
                continue
            visible = (
                _visible_rows(worksheets[title], name, room, gaps)
                if title in worksheets
                else _Visible({})
            )
            room -= sum(map(len, visible.rows.values()))
            if markdown := _sheet(visible, package, relations[entry.get("id")].target, gaps):
                sheets.append((title, markdown))
    if sum(getattr(fill, "patternType", None) == "solid" for fill in book._fills) > 2:
        gaps.tell(_("the colours of cells are not shown."))
    parts = []
    for title, markdown in sheets:
        heading = f"## {plain_text(title)}\n\n" if sheets[1:] else ""
        parts.append(f"{part_mark(SHEET)}\n{heading}{markdown}")
    return gaps.text("\n\n".join(parts))


def csv_text(text: str, name: str) -> Text:
    delimiter, text = delimiter_of(text, _evenness)
    rows: Rows = {}
    room = limits.MAX_CELLS_SHOWN
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=delimiter != "\t")
        for number, cells in enumerate(reader):
            if (room := room - len(cells)) < 0:
                raise too_many_cells_to_show(name)
            rows[number] = [plain_text(cell.strip()) for cell in cells]
    except csv.Error:
        cause = _("a quotation mark is left open or stands in the wrong place.")
        raise Refusal(f"{name}: {cause}") from None
    markdown = _table(rows, name)
    return Text(markdown and f"{part_mark(SHEET)}\n{markdown}")


def too_many_cells_to_show(name: str) -> Refusal:
    cause = _("a table that lawyers are to read may have at most %d cells.")
    return Refusal(f"{name}: {cause % limits.MAX_CELLS_SHOWN}")


def _evenness(head: str, delimiter: str) -> tuple[int, int]:
    """The right delimiter gives most rows the same number of cells."""
    widths = [len(row) for row in csv.reader(io.StringIO(head), delimiter=delimiter) if row[1:]]
    return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))


def _run(piece: Any, font: Any) -> Run:
    """A piece of a cell's text may have a font of its own."""
    font = getattr(piece, "font", font)
    text = unescaped(str(piece))
    is_struck = bool(font and font.strike)
    text = raised(text) if font and font.vertAlign == "superscript" else text
    return Run(text, change=DELETED * is_struck, is_struck=is_struck)


def _visible_rows(worksheet: Any, name: str, room: int, gaps: Gaps) -> _Visible:
    def shown(cell: Any) -> str:
        nonlocal room
        if (room := room - 1) < 0:
            raise too_many_cells_to_show(name)
        is_rich = isinstance(cell.value, CellRichText)
        pieces = cell.value if is_rich else [as_formatted(cell.value, cell.number_format)]
        return inline(_run(piece, cell.font) for piece in pieces).strip()

    sheet = read_sheet(worksheet, name, shown, rich_text=True)
    hidden = sheet.hidden_columns
    if sheet.hidden_rows or any(any(row[n : n + 1]) for n in hidden for row in sheet.rows.values()):
        gaps.tell(_("hidden sheets, rows and columns are left out."))
    if any(sheet.rows[number][column].startswith("=") for number, column in sheet.without_value):
        gaps.tell(
            _(
                "some formulas were never calculated, and are shown as written. To show their "
                "values, open the file in Excel, save it and upload it again."
            )
        )
    rows = {
        number: ["" if column in hidden else cell for column, cell in enumerate(cells)]
        for number, cells in sheet.grid()
        if number not in sheet.hidden_rows
    }
    return _Visible(rows, sheet.hidden_rows, hidden)


def _sheet(visible: _Visible, package: Package, path: str, gaps: Gaps) -> str:
    rows = visible.rows
    comments: list[str] = []
    for (number, column), text in sorted(_comments(package, path).items()):
        if number not in visible.hidden_rows and column - 1 not in visible.hidden_columns:
            cells = rows.setdefault(number, [])
            cells += [""] * (column - len(cells))
            cells[column - 1] += comment_mark(len(comments) + 1)
            comments.append(comment(len(comments) + 1, plain_text(text)))
    drawn: list[str] = []
    for part in package.related(path, "drawing"):
        drawn += Drawings(package, package.relations(part), gaps).blocks(package.xml(part))
    return "\n\n".join(filter(None, [_table(rows, path), *drawn, *comments]))


def _comments(package: Package, path: str) -> dict[tuple[int, int], str]:
    """By row and column, without who wrote them."""
    found = {}
    for root in map(package.xml, package.related(path, "comments")):
        authors = [author.text or "" for author in root.iter("author")]
        for note in root.iter("comment"):
            text = "".join(part.text or "" for part in note.iter("t"))
            # Excel starts a note with its author's name, in bold and on a line of its own.
            lead = note.findtext("text/r/rPr/b/../../t", "").strip()
            for signed in (*(f"{author}:" for author in authors), lead * lead.endswith(":")):
                text = text.removeprefix(signed)
            found[note.get("ref", "A1")] = text.strip()
    threads: dict[str, str] = {}
    for root in map(package.xml, package.related(path, "threadedComment")):
        for note in root:
            place = note.get("ref", "A1")
            threads[place] = f"{threads.get(place, '')}\n{note.findtext('text', '')}".strip()
    # A thread also has a note, for older programs, which the thread replaces.
    return {coordinate_to_tuple(place): text for place, text in (found | threads).items() if text}


def _table(rows: Rows, name: str) -> str:
    """A title above the headings and remarks below the table are paragraphs."""
    filled = [(number, cells) for number, cells in sorted(rows.items()) if any(cells)]
    columns = sorted({column for _n, cells in filled for column, cell in enumerate(cells) if cell})
    if len(filled) * len(columns) > 2 * limits.MAX_CELLS_SHOWN:  # most of them empty
        raise too_many_cells_to_show(name)
    return "\n\n".join(
        table([["".join(cells[at : at + 1]) for at in columns] for cells in block])
        if block[1:] or _width(block[0]) > 1
        else "".join(block[0])
        for block in _blocks(filled)
    )


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _blocks(filled: list[tuple[int, list[str]]]) -> Iterator[list[list[str]]]:
    wide = [index for index, (_number, cells) in enumerate(filled) if _width(cells) > 1]
    start = wide[0] if wide else len(filled)
    end = wide[-1] + 1 if wide else start
    while wide and end < len(filled) and filled[end][0] == filled[end - 1][0] + 1:
        end += 1
    yield from ([cells] for _number, cells in filled[:start])
    if wide:
        yield [cells for _number, cells in filled[start:end]]
    yield from ([cells] for _number, cells in filled[end:])
