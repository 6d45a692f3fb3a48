"""The text inside one paragraph of a Word file."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.markdown import (
    DELETED,
    INSERTED,
    Run,
    escaped,
    lowered,
    raised,
)
from comparisons.engine.intake.documents.office.package import Relations, is_on
from comparisons.engine.intake.documents.symbols import as_drawn
from comparisons.engine.intake.documents.text import Gap, Gaps
from comparisons.engine.intake.documents.word.fields import Fields, symbol
from comparisons.engine.intake.documents.word.formulas import linear
from comparisons.engine.intake.documents.word.notes import REFERENCES, Notes
from comparisons.engine.intake.documents.word.styles import Look, Styles

CHANGES = {"ins": INSERTED, "moveTo": INSERTED, "del": DELETED, "moveFrom": DELETED}
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DRAWN = ("drawing", "pict", "object")
# Places and ranges, which show nothing. Any element that is not known leaves a mark.
_MARKERS = (
    "annotationRef",
    "bookmark",
    "commentRange",
    "conflict",
    "continuationSeparator",
    "customXmlDelRange",
    "customXmlInsRange",
    "customXmlMove",
    "endnoteRef",
    "fldData",
    "footnoteRef",
    "lastRenderedPageBreak",
    "moveFromRange",
    "moveToRange",
    "perm",
    "proofErr",
    "separator",
    "softHyphen",
)
_WRAPPERS = ("sdt", "sdtContent", "smartTag", "customXml", "hyperlink", "dir", "bdo", "rubyBase")


def shows_nothing(element: Element) -> bool:
    return element.tag.endswith(("Pr", "PrEx", "Grid")) or element.tag.startswith(_MARKERS)


def is_wrapper(element: Element) -> bool:
    """It holds other things, or is known to be able to."""
    return len(element) > 0 or element.tag in (*_WRAPPERS, *CHANGES)


def chosen(element: Element) -> Element:
    """Word writes newer content twice. It is the old form that holds an emoji or a picture."""
    if element.tag != "AlternateContent":
        return element
    for form in element:
        if any(inner.tag in ("t", "chart", "relIds", "blip") for inner in form.iter()):
            return form
    return element[-1] if len(element) else element


class Runs:
    def __init__(self, styles: Styles, fields: Fields, notes: Notes, gaps: Gaps) -> None:
        self.styles = styles
        self.fields = fields
        self.notes = notes
        self.gaps = gaps
        self.links: Relations = {}  # empty if links are not kept
        self._style = ""
        self._drawn: list[tuple[Element, str]] = []

    def of(self, paragraph: Element, change: str) -> tuple[list[Run], list[tuple[Element, str]]]:
        """Also what is drawn in it, each with its change."""
        self._style = self.styles.style_of(paragraph)
        self._drawn = []
        runs = list(self._within(paragraph, change))
        self.fields.end_paragraph()
        return runs, self._drawn

    def _within(self, parent: Element, change: str) -> Iterator[Run]:
        for child in map(chosen, parent):
            if child.tag == "r":
                yield from self._run(child, change)
            elif child.tag == "oMath":
                yield Run(" " * (parent.tag == "oMathPara") + linear(child), change=change)
            elif child.tag == "hyperlink":
                yield from self._link(child, change)
            elif child.tag == "fldSimple":
                yield from self._simple_field(child, change)
            elif child.tag == "sdt":
                runs = list(self._within(child, change))
                is_filled = any(run.text for run in runs)
                yield from runs if is_filled else [Run(_choice_in(child), change=change)]
            elif child.tag in _DRAWN:
                self._drawn.append((child, change))
            elif shows_nothing(child):
                continue
            elif is_wrapper(child):
                # What one person inserted and another deleted is deleted.
                yield from self._within(child, CHANGES.get(child.tag, change))
            else:
                yield Run(self._unknown(child), change=change)

    def _simple_field(self, field: Element, change: str) -> Iterator[Run]:
        self.fields.begin(code=field.get("instr", ""))
        if len(field):
            self.fields.separate()
        yield from self._within(field, change)
        yield Run(self.fields.shown(self.fields.end(change != DELETED)), change=change)

    def _link(self, link: Element, change: str) -> list[Run]:
        runs = [run._replace(underline="", colour="") for run in self._within(link, change)]
        words = "".join(run.text for run in runs)
        if link.get("id") not in self.links or len({run.change for run in runs}) != 1:
            return runs
        address = self.links[link.get("id")].target.replace(" ", "%20")
        written = f"[{escaped(words)}]({address})"
        return [Run(written, change=runs[0].change, is_markdown=True)] if words.strip() else runs

    def _run(self, run: Element, change: str) -> Iterator[Run]:
        look = self.styles.look(run.find("rPr"), self._style)
        change = DELETED if look.is_struck else change
        for text in self._texts(run, look, change):
            if look.is_hidden or not (text := self.fields.shown(text)):
                continue
            if look.position == "superscript":
                text = raised(text)
            elif look.position == "subscript":
                text = lowered(text)
            yield Run(
                text,
                look.is_bold,
                look.is_italic,
                change,
                is_struck=look.is_struck,
                underline=look.underline,
                colour=look.colour,
            )

    def _texts(self, run: Element, look: Look, change: str) -> Iterator[str]:
        for child in map(chosen, run):
            if child.tag == "fldChar":
                yield self._field_sign(child, change)
            elif child.tag in ("instrText", "delInstrText"):
                self.fields.add_code(child.text or "")
            elif child.tag == "commentReference" or (
                child.tag in REFERENCES and not look.is_hidden
            ):
                yield self.notes.mark(child)
            elif look.is_hidden or shows_nothing(child):
                continue
            elif child.tag in ("t", "delText"):
                yield as_drawn(child.text or "", look.font, self.gaps)
            elif child.tag == "sym":
                yield symbol(int(child.get("char", "0"), 16), child.get("font", ""), self.gaps)
            elif child.tag in _SIGNS:
                yield _SIGNS[child.tag]
            elif child.tag in _DRAWN:
                self._drawn.append((child, change))
            elif child.tag == "ruby":
                yield f"{_text_in(child.find('rubyBase'))} ({_text_in(child.find('rt'))})"
            elif child.tag in ("Choice", "Fallback"):
                yield from self._texts(child, look, change)
            else:
                yield self._unknown(child)

    def _field_sign(self, sign: Element, change: str) -> str:
        if sign.get("fldCharType") == "begin":
            self.fields.begin(sign.find("ffData"))
        elif sign.get("fldCharType") == "separate":
            self.fields.separate()
        else:
            return self.fields.end(change != DELETED)
        return ""

    def _unknown(self, element: Element) -> str:
        return "".join(element.itertext()).strip() or self.gaps.mark(Gap.UNREAD)


def _text_in(element: Element | None) -> str:
    return "" if element is None else "".join(text.text or "" for text in element.iter("t"))


def _choice_in(control: Element) -> str:
    """A content control usually keeps its text. Some programs write only its state."""
    if (box := control.find("sdtPr/checkbox")) is not None:
        return "☒" if is_on(box.find("checked")) else "☐"
    for options in control.iterfind("sdtPr/*[@lastValue]"):
        shown = {item.get("value"): item.get("displayText") for item in options}
        return shown.get(options.attrib["lastValue"]) or options.attrib["lastValue"]
    return ""
