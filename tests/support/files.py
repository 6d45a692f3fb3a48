"""Files as people's programs save them."""

import csv
import io
import json
import zipfile

import docx
import openpyxl
from fpdf import FPDF

from comparisons.engine.intake.batch import Choices
from comparisons.engine.intake.reading import read_batch
from comparisons.importing.planning import known_to


def as_csv(rows, delimiter=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(rows)
    return text.getvalue()


def as_jsonl(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def as_xlsx(merge=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_zip(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_docx(text):
    document = docx.Document()
    document.core_properties.author = document.sections[0].header.paragraphs[0].text = "Zqxvendor"
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(data := io.BytesIO())
    return data.getvalue()


def as_pdf(text):
    document = FPDF()
    document.set_author("Zqxvendor")
    document.set_margin(25)
    document.add_page()
    document.set_font("Times", size=11)
    for paragraph in text.split("\n\n"):
        document.multi_cell(0, 5, paragraph)
        document.ln(5)
    return bytes(document.output())


def read_files(folder, files, round=None, **choices):
    paths = []
    for number, (name, data) in enumerate(files.items()):
        (path := folder / f"upload-{number}").write_bytes(
            data.encode() if isinstance(data, str) else data
        )
        paths.append((path, name))
    return read_batch(paths, Choices(**choices), known_to(round))
