"""Checks the Word reader against LibreOffice: is any word that it shows lost or changed?

    python -m benchmarks.readers FOLDER...

It needs `soffice` and `pdftotext`. Each DOCX is printed to PDF, and the words on the pages are
looked for, as often as they stand there, in what a lawyer would read.
"""

import html
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from comparisons.engine.blinding.parts import render_unblinded
from comparisons.engine.errors import Refusal
from comparisons.engine.intake.documents.reading import document_text


def letters(text: str) -> str:
    """Capitals may come from a style, and raised figures from the reader."""
    return unicodedata.normalize("NFKC", text).casefold()


def text_of(pdf: Path) -> str:
    command = ["pdftotext", "-raw", str(pdf), "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def clause_starts(pdf: Path) -> set[str]:
    starts = re.findall(r"(?m)^\d+\.[\d.]*\s+[A-Z][a-z]+", text_of(pdf))
    return {re.sub(r"\W", "", letters(start)) for start in starts}


def words_shown(pdf: Path) -> Counter[str]:
    words = Counter[str]()
    for number, page in enumerate(text_of(pdf).split("\f"), start=1):
        page = re.sub(rf"Page {number} of \d+", "", page)
        words += Counter(re.findall(r"[^\W_]+", letters(page))) - Counter([str(number)])
    return words


def words_lost(document: Path, pdf: Path) -> dict[str, int]:
    text = document_text(document.read_bytes(), document.name, keep_links=False)
    markup = re.sub(r'<li value="(\d+)">', r" \1 ", render_unblinded(text.markdown))
    # A page breaks words and runs them together, so spaces count for nothing.
    read = re.sub(r"[\W_]", "", letters(html.unescape(re.sub(r"<[^>]*>", "", markup))))
    margins = re.sub(r"[\W_]", "", letters(text.margins))
    short = {word: count - read.count(word) for word, count in words_shown(pdf).items()}
    # A clause's number must also stand before the same word.
    short |= {start: start not in read for start in clause_starts(pdf)}
    return {word: count for word, count in short.items() if count > 0 and word not in margins}


def compare(folder: Path) -> None:
    documents = sorted(folder.glob("*.docx"))
    same = 0
    words = 0
    with tempfile.TemporaryDirectory() as printed:
        command = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", printed]
        subprocess.run([*command, *documents], capture_output=True, check=True)
        for document in documents:
            pdf = Path(printed, f"{document.stem}.pdf")
            try:
                lost = words_lost(document, pdf) if pdf.exists() else None
            except Refusal as refusal:
                print(refusal)
                continue
            if lost == {}:
                same += 1
                words += words_shown(pdf).total()
            else:
                print(f"{document.name}: {lost or 'LibreOffice could not open it'}")
    print(f"{folder}: nothing lost in {same} of {len(documents)} files ({words} words)")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compare(Path(name))
