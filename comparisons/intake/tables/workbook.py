"""XLSX → a table for each sheet."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, time
from typing import Any

from comparisons.errors import Refusal
from comparisons.intake.archives import open_zip
from comparisons.intake.tables.table import Row, Table, cell_text, from_grid
from comparisons.language import gettext as _

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_ESCAPED = re.compile(r"_x000D_\n?|_x(00[01][0-9A-F]|005F)_")


def workbook_tables(data: bytes, name: str, named: Collection[str]) -> list[Table]:
    import openpyxl  # slow to import, and most commands never need it

    tables = []
    try:
        # The warnings are about styles and extensions.
        with open_zip(data, name) as archive, warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in sheets.worksheets:
                sheet.reset_dimensions()  # some writers state a wrong size, which would lose rows
                title = sheet.title if len(sheets.worksheets) > 1 else ""
                source = f"{name} [{title}]" if title else name
                grid = ([_sheet_cell(cell) for cell in row] for row in sheet.iter_rows())
                merged = _merged_down(archive, sheet._worksheet_path)
                table = from_grid(source, _filled(enumerate(grid, start=1), merged), named)
                tables.append(Table(source, table.headings, list(table.rows), title))
    except Refusal:
        raise
    except Exception:  # noqa: BLE001 (a damaged workbook raises anything from zlib to KeyError)
        cause = _("this is not an Excel workbook, or it is damaged. Save it again as XLSX.")
        raise Refusal(f"{name}: {cause}") from None
    return [table for table in tables if table.headings]


def _merged_down(archive: zipfile.ZipFile, path: str) -> dict[int, list[tuple[int, int]]]:
    """For each row, the column and the last row of each merged cell that starts in it.

    openpyxl gives these only when it loads a whole workbook into memory.
    """
    from openpyxl.utils import column_index_from_string

    merged, tail = defaultdict(list), b""
    with archive.open(path) as file:
        while chunk := file.read(2**20):
            for column, top, bottom in _MERGED.findall(tail + chunk):
                merged[int(top)].append(
                    (column_index_from_string(column.decode()) - 1, int(bottom))
                )
            tail = chunk[-100:]
    return merged


def _filled(rows: Iterable[Row], merged: dict[int, list[tuple[int, int]]]) -> Iterator[Row]:
    running: dict[int, tuple[int, str]] = {}
    for number, cells in rows:
        running = {column: run for column, run in running.items() if run[0] >= number}
        for column, (_last, text) in running.items() if any(cells) else ():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        for column, last in merged.get(number, ()):
            running[column] = (last, cells[column] if column < len(cells) else "")
        yield number, cells


def _as_shown(number: float, pattern: str) -> str:
    """With its per cent or currency sign and its zeros, but never rounded."""
    pattern = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", r"\1", pattern.split(";")[0])
    shape = re.search(r"[#,]*(0*)(?:\.(0*)#*)?(?<=[0#])", pattern)
    if not shape or "E" in pattern or not 0 <= number < 1e15:
        return cell_text(number)
    number = round(number * 100, 12) if "%" in pattern else number
    decimals = len(shape[2] or "")
    width = len(shape[1]) + decimals + bool(decimals)
    digits = f"{number:0{width}.{decimals}f}" if round(number, decimals) == number else str(number)
    before, after = (
        re.sub("[^%$€£₽]", "", part) for part in (pattern[: shape.start()], pattern[shape.end() :])
    )
    return before + digits + after


def _sheet_cell(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float) and cell.number_format != "General":
        return _as_shown(value, cell.number_format)
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    text = cell_text(value)
    if "_x00" in text:  # how Excel writes a carriage return, or any other control character
        text = _ESCAPED.sub(lambda m: {"0009": "\t", "005F": "_"}.get(m[1], "\n"), text)
    return text
