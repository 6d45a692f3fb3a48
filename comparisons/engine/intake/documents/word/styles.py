"""How a paragraph or a run is set, by its own properties and by its styles."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.insertions import vivid
from comparisons.engine.intake.documents.office.package import is_on, value

Properties = dict[str, Element]

# Set in both a paragraph's style and a run's, these cancel out (ECMA-376 part 1, 17.7.3).
_TOGGLES = ("b", "i", "strike", "vanish")


class Look(NamedTuple):
    is_hidden: bool
    is_bold: bool
    is_italic: bool
    is_struck: bool
    underline: str
    colour: str
    position: str  # "superscript" or "subscript"
    font: str


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.iter("style")}
        defaults = (
            name
            for name, style in self._styles.items()
            if style.get("type") == "paragraph" and style.get("default") in ("1", "true", "on")
        )
        self._default = next(defaults, "")
        self._inherited: dict[tuple[str, str], Properties] = {}

    def style_of(self, paragraph: Element) -> str:
        return value(paragraph, "pPr/pStyle") or self._default

    def name_of(self, paragraph: Element) -> str:
        return value(self._styles.get(self.style_of(paragraph)), "name").lower()

    def setting(self, paragraph: Element, path: str, attribute: str = "val") -> str:
        for each in (paragraph, *self._chain(self.style_of(paragraph))):
            if (found := each.find(path)) is not None and attribute in found.attrib:
                return found.attrib[attribute]
        return ""

    def heading_level(self, paragraph: Element) -> int:
        """0 for ordinary text."""
        if heading := re.fullmatch(r"heading ([1-9])|title", self.name_of(paragraph)):
            return int(heading[1] or 1)
        return (int(self.setting(paragraph, "pPr/outlineLvl") or 9) + 1) % 10

    def look(self, own: Element | None, paragraph_style: str) -> Look:
        """`own` is a run's properties, or those of a paragraph's mark."""
        styles = (paragraph_style, value(own, "rStyle"))
        if styles not in self._inherited:
            self._inherited[styles] = self._inherit(*styles)
        found = self._inherited[styles] | {each.tag: each for each in ([] if own is None else own)}

        def given(tag: str, attribute: str = "val") -> str:
            return found[tag].get(attribute, "") if tag in found else ""

        colour = given("color")
        return Look(
            is_hidden=is_on(found.get("vanish")),
            is_bold=is_on(found.get("b")),
            is_italic=is_on(found.get("i")),
            is_struck=is_on(found.get("strike")) or is_on(found.get("dstrike")),
            underline=given("u").replace("none", ""),
            colour=vivid(*bytes.fromhex(colour)) if re.fullmatch(r"(?i)[\da-f]{6}", colour) else "",
            position=given("vertAlign"),
            font=given("rFonts", "ascii") or given("rFonts", "hAnsi"),
        )

    def _inherit(self, paragraph_style: str, run_style: str) -> Properties:
        of_paragraph = self._run_properties(paragraph_style)
        of_run = self._run_properties(run_style)
        found = of_paragraph | of_run
        for tag in _TOGGLES:
            is_set = is_on(of_paragraph.get(tag)) != is_on(of_run.get(tag))
            found[tag] = Element(tag, val="1" if is_set else "0")
        if "hyperlink" in value(self._styles.get(run_style), "name").lower():
            return {tag: each for tag, each in found.items() if tag not in ("u", "color")}
        return found

    def _run_properties(self, name: str) -> Properties:
        styles = reversed(list(self._chain(name)))
        return {each.tag: each for style in styles for each in style.iterfind("rPr/*")}

    def _chain(self, name: str) -> Iterator[Element]:
        for _depth in range(20):  # styles may be based on each other in a ring
            if name not in self._styles:
                return
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")
