"""One document of any kind → its text."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits
from comparisons.engine.intake.archives import is_zip, office_kind, open_zip
from comparisons.engine.intake.decoding import decode
from comparisons.engine.intake.documents.text import Text
from comparisons.engine.language import gettext as _

SUFFIXES = (".docx", ".pdf", ".md", ".markdown", ".html", ".htm", ".txt")
SHEET_SUFFIXES = (".xlsx", ".csv", ".tsv")  # which may as well hold rows to import
MAX_WORD_BYTES = 4 * limits.MAX_DOCUMENT_BYTES  # unpacked


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_DOCUMENT_BYTES:
        cause = _("a document may be at most %d MB.") % (limits.MAX_DOCUMENT_BYTES // 2**20)
        raise Refusal(f"{name}: {cause}")


def check_length(name: str, text: str) -> None:
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        cause = _("its text is longer than %d characters.") % limits.MAX_TEXT_CHARACTERS
        raise Refusal(f"{name}: {cause}")


def document_text(data: bytes, name: str, keep_links: bool = True) -> Text:
    """An answer keeps its links, for blinding to judge."""
    check_size(name, len(data))
    try:
        text = _read(data, name, keep_links)
    except Refusal:
        raise
    except Exception:  # noqa: BLE001 (a damaged file raises anything from zlib to RecursionError)
        cause = _("this document is damaged, or has a password. Open it and save it again.")
        raise Refusal(f"{name}: {cause}") from None
    check_length(name, text.markdown)
    words = re.sub("[\x00\ud800-\udfff]", "", text.markdown).strip()
    return replace(text, markdown=words)


def _read(data: bytes, name: str, keep_links: bool) -> Text:
    # Each reader is slow to import, and most imports need none.
    if b"%PDF-" in data[:1024] and (suffix_of(name) == ".pdf" or data.startswith(b"%PDF-")):
        from comparisons.engine.intake.documents.pdf.reader import pdf_text

        return pdf_text(data, name)
    if is_zip(data) and office_kind(open_zip(data, name)) == "xl":
        from comparisons.engine.intake.documents.workbook.reader import workbook_text

        return workbook_text(data, name)
    if is_zip(data):
        from comparisons.engine.intake.documents.word.reader import word_text

        with open_zip(data, name, MAX_WORD_BYTES) as archive:
            return word_text(archive, keep_links)
    if suffix_of(name) in (".doc", ".xls", ".rtf"):
        raise Refusal(f"{name}: " + _("this is an older format. Save it as DOCX or XLSX."))
    if suffix_of(name) in (".docx", ".pdf", ".xlsx") or data.startswith(b"{\\rtf"):
        raise ValueError("it is not what its name says")
    text = decode(data, name)
    if suffix_of(name) in (".html", ".htm"):
        from comparisons.engine.intake.documents.html import html_text

        return html_text(text, keep_links)
    if suffix_of(name) in SHEET_SUFFIXES:
        from comparisons.engine.intake.documents.workbook.reader import csv_text

        return csv_text(text, name)
    return Text(text)
