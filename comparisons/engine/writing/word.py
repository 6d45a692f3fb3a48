"""Blocks → a Word file, with Word's own styles, tables and charts."""

import io
import re
from collections.abc import Iterable
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from comparisons.engine.writing.blocks import (
    Bars,
    Block,
    Bullets,
    Heading,
    Paragraph,
    Quotation,
    Table,
)
from comparisons.engine.writing.word_chart import ACCENT, add_chart

A4 = (Mm(210), Mm(297))
MARGIN = Mm(20)
TEXT_WIDTH = A4[0] - 2 * MARGIN
LOCALES = {"en": "en-GB", "ru": "ru-RU"}
NOTE = "Note"
CELL = "Table Text"
WIDEST_COLUMN = 28  # in letters
LETTER = Mm(2.15)  # in a table, on the wide side
PADDING = Mm(4)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_file(blocks: Iterable[Block], title: str, language: str) -> bytes:
    document = docx.Document()
    _set_up(document, title, language)
    for block in blocks:
        _add(document, block)
    document.save(data := io.BytesIO())
    return data.getvalue()


def _set_up(document: Document, title: str, language: str) -> None:
    about = document.core_properties
    about.title = _fit(title)[:255]
    about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    (page,) = document.sections
    (page.page_width, page.page_height) = A4
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    styles = document.styles
    for element in styles.element.iter(qn("w:lang")):
        element.set(qn("w:val"), LOCALES[language])
    normal = styles["Normal"]
    normal.font.name = "Times New Roman"  # every word processor has it, or one of its widths
    normal.font.size = Pt(11.5)
    normal.paragraph_format.space_after = Pt(5)
    normal.paragraph_format.line_spacing = 1.0
    for name, size in (("Title", 20), ("Heading 1", 12.5), ("Heading 2", 11)):
        styles[name].font.size = Pt(size)
        styles[name].font.color.rgb = RGBColor.from_string(ACCENT)
        styles[name].paragraph_format.space_before = Pt(0 if name == "Title" else 11)
        styles[name].paragraph_format.space_after = Pt(4)
    styles["Quote"].paragraph_format.left_indent = Mm(8)
    for name, size, spacing in ((NOTE, 9.5, 4), (CELL, 10, 1)):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = normal
        style.font.size = Pt(size)
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(spacing)


def _add(document: Document, block: Block) -> None:
    match block:
        case Heading():
            document.add_heading(_fit(block.text), block.level)
        case Paragraph():
            _write(document.add_paragraph(style=NOTE if block.is_note else None), block)
        case Bullets():
            for item in block.items:
                _write(document.add_paragraph(style="List Bullet"), item)
        case Quotation():
            quotation = document.add_paragraph(_fit(block.text), "Quote")
            quotation.add_run(f" ({_fit(block.source)})").italic = False
        case Table():
            _add_table(document, block)
        case Bars():
            labels = [_fit(label) for label in block.labels]
            add_chart(document, Bars(block.description, labels, block.series), TEXT_WIDTH)


def _write(paragraph: WordParagraph, block: Paragraph) -> None:
    if block.lead:
        paragraph.add_run(f"{_fit(block.lead)} ", "Strong")
    paragraph.add_run(_fit(block.text))


def _add_table(document: Document, block: Table) -> None:
    lines = [block.headings, *block.rows]
    table = document.add_table(len(lines), len(block.headings), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _widths(block), strict=True):
        column.width = width
    for number, (row, texts) in enumerate(zip(table.rows, lines, strict=True)):
        properties = row._tr.get_or_add_trPr()
        properties.append(OxmlElement("w:cantSplit"))
        if not number:
            properties.append(OxmlElement("w:tblHeader"))
        for cell, column, text in zip(row.cells, table.columns, texts, strict=True):
            cell.width = column.width
            (paragraph,) = cell.paragraphs
            paragraph.style = document.styles[CELL]
            paragraph.paragraph_format.keep_with_next = number < len(block.rows)
            paragraph.add_run(_fit(text), None if number else "Strong")


def _widths(table: Table) -> list[Emu]:
    """Each column gets room for its longest word, and the rest goes to those with long cells."""
    least = []
    wanted = []
    for heading, *cells in zip(table.headings, *table.rows, strict=True):
        words = " ".join([heading, *cells]).split()
        least.append(PADDING + LETTER * max(map(len, words), default=0))
        longest = min(WIDEST_COLUMN, max(map(len, cells), default=0))
        wanted.append(max(LETTER, PADDING + LETTER * longest - least[-1]))
    spare = max(0, TEXT_WIDTH - sum(least))
    widths = [own + spare * more // sum(wanted) for own, more in zip(least, wanted, strict=True)]
    return [Emu(width * TEXT_WIDTH // sum(widths)) for width in widths]


def _fit(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
