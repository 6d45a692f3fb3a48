"""XLSX → a table for each sheet, asking about what is hidden or has no value."""

import io
import warnings
from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.account import READ, SKIP, Account, listed, row_ranges
from comparisons.engine.intake.archives import open_zip
from comparisons.engine.intake.columns import count_known, is_commentary
from comparisons.engine.intake.problems import quoted
from comparisons.engine.intake.tables.table import Table, from_grid, is_totals
from comparisons.engine.language import gettext as _

if TYPE_CHECKING:
    from comparisons.engine.intake.tables.sheets import Sheet

HIDDEN_SHEET = "hidden-sheet"
HIDDEN_ROWS = "hidden-rows"
HIDDEN_COLUMNS = "hidden-columns"
ERROR_CELLS = "error-cells"


def workbook_tables(
    data: bytes, name: str, named: Collection[str], account: Account
) -> list[Table]:
    # These are slow to import, and most commands never need them.
    import openpyxl

    from comparisons.engine.intake.tables.sheets import as_data, read_sheet

    sheets = []
    try:
        # The warnings are about styles and extensions.
        with open_zip(data, name), warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for each in book.worksheets:
                title = each.title if len(book.worksheets) > 1 else ""
                source = f"{name} [{title}]" if title else name
                is_hidden = each.sheet_state != "visible"
                sheets.append((source, title, is_hidden, read_sheet(each, source, as_data)))
    except Refusal:
        raise
    except Exception:  # noqa: BLE001 (a damaged workbook raises anything from zlib to KeyError)
        cause = _("this is not an Excel workbook, or it is damaged. Save it again as XLSX.")
        raise Refusal(f"{name}: {cause}") from None
    for chart in book.chartsheets:
        account.skip_file(f"{name} [{chart.title}]", _("a chart"))

    tables = []
    for source, title, is_hidden, sheet in sheets:
        table = from_grid(source, sheet.grid(), named, account)
        table.rows = list(table.rows)
        if not table.headings:
            account.skip_file(source, _("empty"))
            continue
        if count_known(table.headings, named) and table.rows:  # or it will not be read anyway
            if is_hidden and not _wants_hidden_sheet(source, account):
                account.skip_file(source, _("hidden"))
                continue
            _settle_hidden_rows(table, sheet, account)
            _settle_hidden_columns(table, sheet, account)
            _settle_errors(table, sheet, account)
        table.sheet = title
        tables.append(table)
    return tables


def _wants_hidden_sheet(source: str, account: Account) -> bool:
    text = _("%s: this sheet is hidden. Should it be read?") % source
    options = {SKIP: _("Leave it out"), READ: _("Read it")}
    return account.ask(HIDDEN_SHEET, source, text, options) == READ


def _settle_hidden_rows(table: Table, sheet: "Sheet", account: Account) -> None:
    """A filter that was left on hides rows too."""
    if not (hidden := sheet.hidden_rows & {number for number, _cells in table.rows}):
        return
    text = _("%(source)s: some rows are hidden or filtered out: %(rows)s. Should they be read?")
    parts = {"source": table.source, "rows": row_ranges(hidden)}
    options = {READ: _("Read them"), SKIP: _("Leave them out")}
    if account.ask(HIDDEN_ROWS, table.source, text % parts, options) == SKIP:
        account.skip_rows(table.source, hidden, _("hidden"))
        table.rows = [row for row in table.rows if row[0] not in hidden]


def _settle_hidden_columns(table: Table, sheet: "Sheet", account: Account) -> None:
    hidden = sorted(sheet.hidden_columns & {n for n, each in enumerate(table.headings) if each})
    if not hidden:
        return
    headings = [table.headings[column] for column in hidden]
    text = _("%(source)s: some columns are hidden: %(columns)s. Should they be read?")
    parts = {"source": table.source, "columns": listed(headings)}
    options = {READ: _("Read them"), SKIP: _("Leave them out")}
    if account.ask(HIDDEN_COLUMNS, table.source, text % parts, options) == READ:
        return

    def visible(cells: list[str]) -> list[str]:
        return ["" if column in hidden else cell for column, cell in enumerate(cells)]

    account.skip_columns(table.source, headings, _("hidden"))
    table.headings = visible(table.headings)
    table.rows = [(number, visible(cells)) for number, cells in table.rows]
    sheet.without_value = [place for place in sheet.without_value if place[1] not in hidden]


def _settle_errors(table: Table, sheet: "Sheet", account: Account) -> None:
    """One in a column of scores or notes is no answer and no question, so it is just left out."""
    body = dict(table.rows)
    last = max(body, default=0)
    rows_by_column: dict[int, list[int]] = defaultdict(list)
    for number, column in sheet.without_value:
        if number in body and not (number == last and is_totals(body[number])):
            rows_by_column[column].append(number)
    doubtful = {
        column: numbers
        for column, numbers in rows_by_column.items()
        if any(table.headings[column : column + 1]) and not is_commentary(table.heading(column))
    }
    if doubtful and _wants_errors_as_text(table, sheet, doubtful, account):
        rows_by_column = {at: rows for at, rows in rows_by_column.items() if at not in doubtful}
    for column, numbers in rows_by_column.items():
        reason = _("the cell under “%s” has no value") % quoted(table.heading(column))
        account.skip_cells(table.source, numbers, reason)
        for number in numbers:
            body[number][column] = ""
    account.skip_rows(table.source, (n for n, cells in body.items() if not any(cells)), _("empty"))
    table.rows = [row for row in body.items() if any(row[1])]


def _wants_errors_as_text(
    table: Table, sheet: "Sheet", doubtful: dict[int, list[int]], account: Account
) -> bool:
    column, numbers = next(iter(doubtful.items()))
    text = _(
        "%(source)s: some cells hold an error, or a formula that was never calculated, such as "
        "“%(example)s”: %(cells)s. Opening the file in Excel and saving it calculates formulas. "
        "How should these cells be read?"
    ) % {
        "source": table.source,
        "example": quoted(sheet.rows[numbers[0]][column]),
        "cells": listed(
            [f"{quoted(table.heading(at))} ({row_ranges(rows)})" for at, rows in doubtful.items()]
        ),
    }
    options = {SKIP: _("As empty"), READ: _("As the text that stands in them")}
    return account.ask(ERROR_CELLS, table.source, text, options) == READ
