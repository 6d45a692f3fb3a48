"""A file of any supported form → tables of text cells. The form is told by content."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path

from comparisons.errors import Refusal
from comparisons.intake import limits
from comparisons.intake.columns import count_known
from comparisons.intake.decoding import decode
from comparisons.intake.problems import Problems, place_of
from comparisons.language import gettext as _
from comparisons.spreadsheet import unguard_cell

Row = tuple[int, list[str]]  # its number as the user sees it, and its cells

HEADER_WITHIN_ROWS = 30
_SURROGATES = re.compile("[\ud800-\udfff]")


@dataclass
class Table:
    source: str  # the file's name, with the sheet's where there are several
    headings: list[str]
    rows: Iterable[Row]  # may be read only once, and may refuse part-way


def read_tables(path: Path, name: str, mapping: Mapping[str, str]) -> list[Table]:
    data = _read_bytes(path, name)
    if data.startswith(b"PK\x03\x04"):
        tables = _workbook(data, name, mapping)
    elif data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b")):
        cause = _("this kind of file cannot be read. Save it as XLSX or CSV, without a password.")
        raise Refusal(f"{name}: {cause}")
    else:
        text = decode(data, name)
        is_json = re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', text) or name.endswith(("json", "jsonl"))
        tables = [_json(text, name) if is_json else _delimited(text, name, mapping)]
    if not any(table.headings for table in tables):
        raise Refusal(f"{name}: " + _("the file is empty."))
    return tables


def _read_bytes(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limits.MAX_FILE_BYTES
            data = b"" if too_large else file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{name}: " + _("the file cannot be read (%s).") % error.strerror) from None
    if too_large or len(data) > limits.MAX_FILE_BYTES:
        raise Refusal(too_large_message(name))
    return data


def too_large_message(name: str) -> str:
    cause = _("the file is larger than %d MB. Split it.") % (limits.MAX_FILE_BYTES // 2**20)
    return f"{name}: {cause}"


def _from_grid(source: str, grid: Iterable[Row], mapping: Mapping[str, str]) -> Table:
    """Find the header, which may stand below a title, and drop the empty rows."""
    rows = (row for row in _bounded(source, grid) if any(map(str.strip, row[1])))
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    if not top:
        return Table(source, [], [])
    known = [count_known(cells, mapping) for _number, cells in top]
    header = next((i for i, count in enumerate(known) if count >= 2), known.index(max(known)))
    headings = top[header][1]
    # Files joined end to end repeat their header.
    body = (row for row in chain(top[header + 1 :], rows) if row[1] != headings)
    return Table(source, [heading.strip() for heading in headings], body)


def _bounded(source: str, rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        if number > limits.MAX_ROWS or len(cells) > limits.MAX_COLUMNS:
            raise _too_many_cells(source)
        yield number, cells


def _too_many_cells(source: str) -> Refusal:
    cause = _("a table may have at most %(rows)d rows and %(columns)d columns.") % {
        "rows": limits.MAX_ROWS,
        "columns": limits.MAX_COLUMNS,
    }
    return Refusal(f"{source}: {cause}")


def _delimited(text: str, name: str, mapping: Mapping[str, str]) -> Table:
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(",;\t|", key=lambda mark: _header_fit(text[:100_000], mark, mapping))
    # Some people type a space after each delimiter; the header shows whether this one did.
    spaced = bool(re.search(rf"\A[^\n]*\S{re.escape(delimiter)} +\S", text[:2000]))

    is_guarded = bool(re.search(r"'[=+@\t-]", text))

    def rows() -> Iterator[Row]:
        number = 0
        lines = map(re.Match.group, re.finditer(r".*\n|.+", text))
        reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced)
        try:
            for number, cells in enumerate(reader, start=1):
                yield number, [unguard_cell(cell) for cell in cells] if is_guarded else cells
        except csv.Error:
            cause = _("a quotation mark is left open or stands in the wrong place.")
            raise Refusal(f"{place_of(name, number + 1)}: {cause}") from None

    table = _from_grid(name, rows(), mapping)
    return Table(name, table.headings, _within_headings(table))


def _header_fit(head: str, delimiter: str, mapping: Mapping[str, str]) -> tuple[int, int]:
    rows = list(islice(csv.reader(io.StringIO(head), delimiter=delimiter), HEADER_WITHIN_ROWS))
    known = max((count_known(row, mapping) for row in rows), default=0)
    return known, len(rows[0]) if rows else 0


def _within_headings(table: Table) -> Iterator[Row]:
    """Cells past the last heading mean that a delimiter inside a text split it."""
    width = max((i + 1 for i, heading in enumerate(table.headings) if heading), default=0)
    problems = Problems()
    for row in table.rows:
        if len(row[1]) > width and any(map(str.strip, row[1][width:])):
            problems.add(
                place_of(table.source, row[0]),
                _("there are more cells than headings. Put quotation marks around long texts."),
            )
        else:
            yield row
    problems.refuse_if_any()


def _workbook(data: bytes, name: str, mapping: Mapping[str, str]) -> list[Table]:
    import openpyxl  # slow to import, and most commands never need it

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
                raise Refusal(too_large_message(name))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables = []
            for sheet in sheets.worksheets:
                sheet.reset_dimensions()  # some writers state a wrong size, which would lose rows
                source = f"{name} [{sheet.title}]" if len(sheets.worksheets) > 1 else name
                grid = ([_sheet_cell(cell) for cell in row] for row in sheet.values)
                table = _from_grid(source, enumerate(grid, start=1), mapping)
                tables.append(Table(source, table.headings, list(table.rows)))
    except Refusal:
        raise
    except Exception:  # noqa: BLE001 (a damaged workbook raises anything from zlib to KeyError)
        cause = _("this is not an Excel workbook, or it is damaged. Save it again as XLSX.")
        raise Refusal(f"{name}: {cause}") from None
    return [table for table in tables if table.headings]


def _sheet_cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    # Excel writes a carriage return inside a cell in this form.
    return _cell(value).replace("_x000D_\n", "\n").replace("_x000D_", "\n")


def _cell(value: object) -> str:
    if isinstance(value, str):
        # Half an emoji, left by a text cut short, can be neither stored nor shown.
        return (
            _SURROGATES.sub("\ufffd", value)
            .replace("\x00", "")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict | bool):
        return _cell(json.dumps(value, ensure_ascii=False))
    return "" if value is None or value != value else str(value)  # NaN is how pandas says "none"


def _json(text: str, name: str) -> Table:
    problems = Problems()
    position: dict[str, int] = {}
    rows = []
    for number, item in _json_items(text, name, problems):
        if not isinstance(item, dict):
            problems.add(place_of(name, number), _("each row must be a JSON object."))
            continue
        cells = {position.setdefault(key, len(position)): _cell(item[key]) for key in item}
        if len(position) > limits.MAX_COLUMNS or number > limits.MAX_ROWS:
            raise _too_many_cells(name)
        rows.append((number, [cells.get(index, "") for index in range(len(position))]))
    problems.refuse_if_any()
    return Table(name, [_cell(key).strip() for key in position], rows)


def _json_items(text: str, name: str, problems: Problems) -> Iterator[tuple[int, object]]:
    """JSON Lines numbered by line, or the items of one JSON array numbered by position."""
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"[\s\ufeff]*")
    at, line, counted, is_first = 0, 1, 0, True
    while (start := space.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line_end = text.find("\n", start) % (len(text) + 1)
            spans_lines = not text[start:line_end].strip("[{ ") or text[start] == "["
            row = getattr(error, "lineno", line) if spans_lines else line
            problems.add(
                place_of(name, row),
                _("this is not valid JSON (%s).") % getattr(error, "msg", _("too large or deep")),
            )
            if spans_lines or problems.is_full:
                return
            at, is_first = line_end, False
            continue
        if is_first and not text[at : at + 1000].strip():
            value = _unwrapped(value)
        is_first = False
        yield from enumerate(value, start=1) if isinstance(value, list) else [(line, value)]


def _unwrapped(value: object) -> object:
    """The rows of a file that is one object around them, as in {"answers": [...]}."""
    if isinstance(value, dict) and count_known(value, {}) < 2:
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) == 1:
            return lists[0]
    return value
