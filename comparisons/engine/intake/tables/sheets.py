"""One sheet of a workbook → its cells as Excel shows them, and what is hidden or has no value."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from comparisons.engine.intake import limits
from comparisons.engine.intake.tables.table import Row, cell_text, too_many_cells

_ESCAPED = re.compile(r"_x000D_\n?|_x(00[01][0-9A-F]|005F)_")
_ERROR = "e"  # openpyxl's type of cell


@dataclass
class Sheet:
    rows: dict[int, list[str]] = field(default_factory=dict)  # those with anything in them
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # The row and column of each error, and of each formula that was never calculated.
    without_value: list[tuple[int, int]] = field(default_factory=list)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # column, top and bottom

    def grid(self) -> Iterator[Row]:
        """A merged cell counts for each of its rows."""
        waiting = sorted(self.merged, key=lambda merged: merged[1], reverse=True)
        running: dict[int, tuple[int, str]] = {}
        for number, own in self.rows.items():
            while waiting and waiting[-1][1] < number:
                column, top, bottom = waiting.pop()
                if text := "".join(self.rows.get(top, [])[column : column + 1]):
                    running[column] = (bottom, text)
            running = {column: run for column, run in running.items() if run[0] >= number}
            cells = list(own)
            for column, (_bottom, text) in running.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            yield number, cells


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's streaming parser. Its read-only sheets drop what is hidden and what is merged."""

    row_counter: int

    def parse_row(self, row: Any) -> Any:
        if not any(map(len, row)):  # it has only formats, as a million rows may
            self.row_counter = int(float(row.get("r", self.row_counter + 1)))
            return self.row_counter, []
        return super().parse_row(row)

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        formula = element.find(FORMULA_TAG)
        # A formula that came to an empty text has the type "str".
        if formula is not None and cell["value"] is None and element.get("t") != "str":
            return cell | {"value": f"={formula.text or ''}", "data_type": _ERROR}
        return cell


def read_sheet(
    worksheet: Any, source: str, shown: Callable[[Any], str], rich_text: bool = False
) -> Sheet:
    """`shown` gives a cell's text."""
    book = worksheet.parent
    sheet = Sheet()
    with worksheet._get_source() as file:
        parser = _Parser(
            file,
            worksheet._shared_strings,
            data_only=True,
            rich_text=rich_text,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        for number, parsed in parser.parse():
            cells = [
                ReadOnlyCell(worksheet, **each) for each in parsed if each["value"] is not None
            ]
            texts = {cell.column - 1: text for cell in cells if (text := shown(cell)).strip()}
            if not texts:
                continue
            if max(texts) >= limits.MAX_COLUMNS or number > limits.MAX_ROWS:
                raise too_many_cells(source)
            sheet.rows[number] = [texts.get(column, "") for column in range(max(texts) + 1)]
            sheet.without_value += [(number, c.column - 1) for c in cells if c.data_type == _ERROR]
            if parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true"):
                sheet.hidden_rows.add(number)
    for columns in parser.column_dimensions.values():
        if columns.get("hidden") in ("1", "true"):
            last = min(int(columns["max"]), limits.MAX_COLUMNS)
            sheet.hidden_columns.update(range(int(columns["min"]) - 1, last))
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        sheet.merged.append((merged.min_col - 1, merged.min_row, merged.max_row))
    return sheet


def as_data(cell: Any) -> str:
    """For rows that are imported, where nothing may be rounded."""
    value = cell.value
    if type(value) in (int, float) and cell.number_format != "General":
        return _number_as_shown(value, cell.number_format)
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    if isinstance(value, time) and not value.second and cell.number_format.lower() == "h:mm":
        return f"{value.hour}:{value.minute:02}"  # what Excel makes of a typed "1:30"
    return unescaped(cell_text(value))


def unescaped(text: str) -> str:
    """Excel writes a carriage return, or any other control character, as a code."""
    if "_x00" not in text:
        return text
    return _ESCAPED.sub(lambda m: {"0009": "\t", "005F": "_"}.get(m[1], "\n"), text)


def _number_as_shown(number: float, pattern: str) -> str:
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
