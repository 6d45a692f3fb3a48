"""A file of any form → its tables, or else word that it is a document."""

from collections.abc import Collection
from itertools import chain

from comparisons.errors import Refusal
from comparisons.intake.archives import is_zip, office_kind, open_zip
from comparisons.intake.decoding import decode
from comparisons.intake.documents.reading import SUFFIXES, suffix_of
from comparisons.intake.tables.delimited import delimited_table, looks_delimited
from comparisons.intake.tables.json_items import json_items, looks_like_json
from comparisons.intake.tables.rankings import folded, trec_table
from comparisons.intake.tables.table import Table, cell_text, from_objects
from comparisons.intake.tables.workbook import workbook_tables
from comparisons.intake.tools.shapes import converted, tool_for
from comparisons.language import gettext as _


def is_document(data: bytes, name: str) -> bool:
    if suffix_of(name) == ".txt":
        text = decode(data, name)
        return not (looks_like_json(text, name) or looks_delimited(text) or trec_table(text, name))
    if is_zip(data) and suffix_of(name) not in SUFFIXES:
        return office_kind(open_zip(data, name)) == "word"
    return suffix_of(name) in SUFFIXES or data.startswith(b"%PDF-")


def read_tables(data: bytes, name: str, named: Collection[str] = ()) -> list[Table]:
    """The form is told by content. `named` are headings that the user has said are there."""
    if is_zip(data) and office_kind(open_zip(data, name)) == "xl":
        tables = workbook_tables(data, name, named)
        sheets = {table.sheet for table in tables}
        if sheets >= {"rankings", "verdicts", "votes"} or sheets >= {"answer_scores", "grades"}:
            # Blindbench's own results: all the other sheets are worked out from these.
            tables = [table for table in tables if table.sheet in ("votes", "rubrics", "grades")]
    elif is_zip(data) or data.startswith(
        (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"{\\rtf", b"Rar!", b"7z\xbc")
    ):
        cause = _(
            "this kind of file cannot be read here. Save it as XLSX, CSV or DOCX, without a "
            "password."
        )
        raise Refusal(f"{name}: {cause}")
    elif looks_like_json(text := decode(data, name), name):
        return _json_tables(text, name)
    else:
        tables = [trec_table(text, name) or delimited_table(text, name, named)]
    return _not_empty(list(chain.from_iterable(map(_converted, tables))), name)


def _json_tables(text: str, name: str) -> list[Table]:
    items = json_items(text, name)
    canaries = [cell_text(item["_canary"]) for _number, item in items if item.keys() == {"_canary"}]
    items = [row for row in items if row[1].keys() != {"_canary"}]
    tool = tool_for(items[0][1], is_json=True) if items else None
    tables = converted(tool, name, items) if tool else folded(from_objects(name, items))
    _not_empty(tables, name)[0].canary = "\n".join(canaries)
    return tables


def _converted(table: Table) -> list[Table]:
    if not (tool := tool_for(table.headings, is_json=False)):
        return folded(table)
    rows = [(n, dict(zip(table.headings, cells, strict=False))) for n, cells in table.rows]
    return converted(tool, table.source, rows)


def _not_empty(tables: list[Table], name: str) -> list[Table]:
    if not any(table.headings for table in tables):
        raise Refusal(f"{name}: " + _("the file is empty."))
    return tables
