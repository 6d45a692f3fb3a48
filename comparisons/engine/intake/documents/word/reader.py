"""A Word file's paragraphs and tables → Markdown. Authors and properties are never read.

The usual converters renumber clauses and accept tracked changes, and both alter a legal text.
"""

import email
import email.policy
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from comparisons.engine.intake.archives import is_zip, open_zip
from comparisons.engine.intake.decoding import decode
from comparisons.engine.intake.documents.html import html_markdown
from comparisons.engine.intake.documents.insertions import (
    Look,
    looks_of_insertions,
    with_insertions,
)
from comparisons.engine.intake.documents.markdown import (
    DELETED,
    Run,
    comment,
    escaped,
    inline,
    plain_text,
    table,
)
from comparisons.engine.intake.documents.office.drawings import Drawings
from comparisons.engine.intake.documents.office.package import Package, value
from comparisons.engine.intake.documents.text import Gap, Gaps, Text
from comparisons.engine.intake.documents.word.fields import Fields
from comparisons.engine.intake.documents.word.notes import REFERENCES, Notes
from comparisons.engine.intake.documents.word.numbering import BULLET, Numbering
from comparisons.engine.intake.documents.word.runs import (
    CHANGES,
    Runs,
    chosen,
    is_wrapper,
    shows_nothing,
)
from comparisons.engine.intake.documents.word.styles import Styles
from comparisons.engine.intake.limits import MAX_DOCUMENT_BYTES
from comparisons.engine.wrapping import DELETED_MARKS, wrapped

# A longer "heading" is a clause: contracts use heading styles for every level.
LONGEST_HEADING = 150
MOST_COLUMNS = 63  # as in Word


class _Block(NamedTuple):
    markdown: str
    # For an item of a list: its level, and how far the page indents it.
    place: tuple[int, int] | None = None


def word_text(archive: zipfile.ZipFile, keep_links: bool) -> Text:
    gaps = Gaps()
    document = _Document(Package(archive), keep_links, gaps, set())
    markdown = document.markdown()
    # Which type stands for an insertion is known only once all of it has been seen.
    if looks := looks_of_insertions(document.paragraphs):
        markdown = _Document(Package(archive), keep_links, gaps, looks).markdown()
    return gaps.text(markdown, document.margins())


class _Document:
    def __init__(
        self, package: Package, keep_links: bool, gaps: Gaps, insertions: set[Look]
    ) -> None:
        self.package = package
        self.keep_links = keep_links
        self.gaps = gaps
        self.insertions = insertions
        self.may_embed = True
        self.main = package.related("", "officeDocument")[0]
        if not package.has(self.main):
            raise ValueError("its main part is missing")
        self.paths = dict(package.relations(self.main).values())
        self.root = package.xml(self.main)
        self.styles = Styles(self._part("styles"))
        self.numbering = Numbering(self._part("numbering"))
        notes = {kind: self._part(kind) for kind in REFERENCES.values()}
        self.notes = Notes(notes, self.root, self._part("settings"))
        self.runs = Runs(self.styles, Fields(self.numbering, gaps), self.notes, gaps)
        self.drawings = Drawings(package, {}, gaps)
        self.paragraphs: list[list[Run]] = []

    def _part(self, kind: str) -> Element:
        return self.package.xml(self.paths.get(kind, ""))

    def markdown(self) -> str:
        relations = {kind: self.package.relations(path) for kind, path in self.paths.items()}
        relations["body"] = self.package.relations(self.main)

        def read(kind: str, content: Element) -> str:
            self.drawings.relations = relations[kind]
            self.runs.links = relations[kind] if self.keep_links else {}
            return self._blocks(content)

        body = self.root.find("body")
        if body is None:
            raise ValueError("it is another kind of Office file")
        parts = [read("body", body)]
        comments = []
        for kind, number, mark, content in self.notes.cited:  # which grows, as a note cites one
            text = read(kind, content).strip()
            if kind == "comments":
                comments.append(comment(number, text))
            else:
                parts.append(f"{escaped(mark)} {text}".strip())
        return "\n\n".join(filter(None, [*parts, *comments]))

    def margins(self) -> str:
        parts = map(self.package.xml, self.package.related(self.main, "header", "footer"))
        paragraphs = (paragraph for part in parts for paragraph in part.iter("p"))
        lines = ("".join(t.text or " " for t in each.iter("t")) for each in paragraphs)
        return "\n".join(filter(str.strip, lines))

    def _blocks(self, parent: Element, change: str = "") -> str:
        """Items of one list stand on neighbouring lines, so that their nesting shows."""
        parts = []
        above: list[tuple[int, int]] = []  # the places of the items that the next may be under
        for text, place in self._each_block(parent, change):
            if not text.strip():
                continue
            was_item = bool(above)
            above = [*(outer for outer in above if outer < place), place] if place else []
            depth = len(above) - 1
            is_tight = was_item and place and (depth or re.match(r"(?:-|\d+[.)]) ", text))
            parts += ["\n" + "    " * depth if is_tight else "\n\n", text]
        return "".join(parts).strip("\n")

    def _each_block(self, parent: Element, change: str) -> Iterator[_Block]:
        for child in map(chosen, parent):
            if child.tag == "p":
                runs, drawn = self.runs.of(child, change)
                yield from self._paragraph(child, runs, drawn)
            elif child.tag == "tbl":
                yield _Block(table([self._row(row, change) for row in _within(child, "tr")]))
            elif child.tag == "altChunk":
                yield _Block(self._embedded(self.drawings.relations[child.get("id")].target))
            elif shows_nothing(child):
                continue
            elif is_wrapper(child) and child.tag not in ("r", "oMath", "oMathPara"):
                yield from self._each_block(child, CHANGES.get(child.tag, change))
            else:  # text outside any paragraph, or something unknown
                stray = Element("p")
                stray.append(child)
                yield from self._paragraph(stray, *self.runs.of(stray, change))

    def _row(self, row: Element, change: str) -> list[str]:
        changes = (CHANGES[each.tag] for each in row.iterfind("trPr/*") if each.tag in CHANGES)
        change = [change, *changes][-1]
        cells = [""] * min(MOST_COLUMNS, int(value(row, "trPr/gridBefore", "0")))
        for cell in _within(row, "tc"):
            span = min(MOST_COLUMNS, int(value(cell, "tcPr/gridSpan", "1")))
            cells += [self._blocks(cell, change), *[""] * (span - 1)]
        return cells

    def _embedded(self, path: str) -> str:
        """Web products often export a page of HTML wrapped in an empty document."""
        data = self.package.read(path)
        if is_zip(data) and self.may_embed:
            package = Package(open_zip(data, path, MAX_DOCUMENT_BYTES))
            inner = _Document(package, self.keep_links, self.gaps, self.insertions)
            inner.may_embed = False
            return inner.markdown()
        if is_zip(data) or data.startswith(b"{\\rtf"):
            return self.gaps.mark(Gap.UNREAD)
        if data[:300].lstrip().lower().startswith((b"mime-version", b"content-type", b"from:")):
            page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
            data = page.get_content().encode() if page else b""
        if path.lower().endswith(".txt"):
            return plain_text(decode(data, path))
        return html_markdown(decode(data, path), self.keep_links, self.gaps)

    def _paragraph(
        self, paragraph: Element, runs: list[Run], drawn: list[tuple[Element, str]]
    ) -> Iterator[_Block]:
        self.paragraphs.append(runs)
        yield self._text_block(paragraph, runs)
        for drawing, change in drawn:
            for markdown in self.drawings.blocks(drawing):
                is_struck = change == DELETED and "\n" not in markdown
                yield _Block(wrapped(markdown, *DELETED_MARKS) if is_struck else markdown)
            for box in _within(drawing, "txbxContent"):
                yield _Block(self._blocks(box, change))

    def _text_block(self, paragraph: Element, runs: list[Run]) -> _Block:
        if paragraph.find("pPr/sectPr") is not None and not any(run.text for run in runs):
            return _Block("")  # a section break, which takes no number whatever its style
        styles = self.styles
        style = styles.style_of(paragraph)
        name = styles.setting(paragraph, "pPr/numPr/numId")
        depth = int(
            styles.setting(paragraph, "pPr/numPr/ilvl")
            or self.numbering.level_of_style(name, style)
        )
        mark = paragraph.find("pPr/rPr")
        is_deleted = any(
            CHANGES.get(each.tag) == DELETED for each in paragraph.iterfind("pPr/rPr/*")
        )
        label = self.numbering.next_of_paragraph(name, depth, counts=not is_deleted)
        if label and styles.look(mark, style).is_hidden and not any(r.text.strip() for r in runs):
            label = ""
        if is_deleted and label not in ("", BULLET):
            runs = [Run(f"{label} ", change=DELETED), *runs]
            label = ""
        level = styles.heading_level(paragraph)
        if not level or any(run.is_struck for run in runs):
            runs = with_insertions(runs, self.insertions)
        label = label if label.startswith(BULLET) else plain_text(label)
        if level and not _is_a_clause("".join(run.text for run in runs)):
            plain = inline(run._replace(is_bold=False) for run in runs)
            words = " ".join(f"{label.removeprefix(BULLET)} {plain}".split())
            # Markdown would take a closing # for part of its own mark.
            words = re.sub(r"(?<= )#+$", r"\\\g<0>", words)
            return _Block(words and f"{'#' * min(level, 6)} {words}")
        text = inline(runs).strip()
        if not label or (label == BULLET and not text):
            return _Block(text)
        return _Block(f"{label} {text}", (depth, self._indent(paragraph, name, depth)))

    def _indent(self, paragraph: Element, name: str, depth: int) -> int:
        """Styles such as List Bullet 2 are lists of their own, which differ only in this."""
        numbered = re.fullmatch(r"list (?:bullet|number)(?: (\d))?", self.styles.name_of(paragraph))
        return 360 * int(numbered[1] or 1) if numbered else self.numbering.indent(name, depth)


def _is_a_clause(heading: str) -> bool:
    is_a_sentence = heading.rstrip().endswith((".", ";")) and len(heading.split()) > 9
    return is_a_sentence or len(heading) >= LONGEST_HEADING


def _within(parent: Element, tag: str) -> Iterator[Element]:
    for child in map(chosen, parent):
        if child.tag == tag:
            yield child
        elif not child.tag.endswith("Pr"):
            yield from _within(child, tag)
