"""Fields. Most keep their result in the file; Word works out the rest as it draws the page."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.office.package import is_on, value
from comparisons.engine.intake.documents.symbols import is_symbol_font, sign_at
from comparisons.engine.intake.documents.text import Gap, Gaps
from comparisons.engine.intake.documents.word.numbering import Numbering

_DRAWN_BY_WORD = ("FORMCHECKBOX", "FORMDROPDOWN")  # whatever result another program has stored
# These only mark a place, or hold a value for other fields.
_SHOW_NOTHING = ("XE", "TA", "TC", "RD", "SET", "ASK", "ADVANCE", "PRIVATE", "ADDIN", "NEXT", "")
_AUTOMATIC_NUMBERS = {
    "AUTONUM": "LegalDefault",
    "AUTONUMLGL": "LegalDefault",
    "AUTONUMOUT": "OutlineDefault",
}


@dataclass
class _Field:
    form: Element | None
    code: str = ""
    is_past_code: bool = False
    has_text: bool = False

    @property
    def kind(self) -> str:
        return "".join(self.code.split()[:1]).upper()


class Fields:
    """Those that are open at this point of the text, which may lie one inside another."""

    def __init__(self, numbering: Numbering, gaps: Gaps) -> None:
        self._open: list[_Field] = []
        self._numbering = numbering
        self._gaps = gaps

    def begin(self, form: Element | None = None, code: str = "") -> None:
        self._open.append(_Field(form, code))

    def add_code(self, code: str) -> None:
        if self._open:
            self._open[-1].code += code

    def separate(self) -> None:
        if self._open:
            self._open[-1].is_past_code = True

    def end_paragraph(self) -> None:
        """A field whose code is never closed must not swallow the rest of the document."""
        while self._open and not self._open[-1].is_past_code and self._open[-1].kind != "IF":
            self._open.pop()

    def shown(self, text: str) -> str:
        """Text inside a field's code is not shown."""
        if any(not field.is_past_code or field.kind in _DRAWN_BY_WORD for field in self._open):
            return ""
        for field in self._open:
            field.has_text |= bool(text.strip())
        return text

    def end(self, counts: bool) -> str:
        """What Word draws for a field that has no result. A deleted number is not used up."""
        if not self._open:
            return ""
        field = self._open.pop()
        return "" if field.has_text else self._drawn(field, counts)

    def _drawn(self, field: _Field, counts: bool) -> str:
        form = Element("ffData") if field.form is None else field.form
        words = field.code.split()[1:]
        if field.kind == "FORMCHECKBOX":
            checked = form.find("checkBox/checked")
            return (
                "☒" if is_on(form.find("checkBox/default") if checked is None else checked) else "☐"
            )
        if field.kind == "FORMDROPDOWN":
            entries = [entry.get("val", "") for entry in form.iterfind("ddList/listEntry")]
            chosen = int(value(form, "ddList/result") or value(form, "ddList/default", "0"))
            return "".join(entries[chosen : chosen + 1])
        if field.kind == "FORMTEXT":
            return "_____"
        if field.kind == "LISTNUM" or field.kind in _AUTOMATIC_NUMBERS:
            return self._number(field, counts)
        if field.kind == "SYMBOL" and words:
            return self._symbol(words[0], _switch(field.code, "f"))
        if field.kind in ("MACROBUTTON", "GOTOBUTTON"):
            return " ".join(words[1:])
        if field.is_past_code or field.kind in _SHOW_NOTHING or "\\h" in words[:2]:
            return ""
        return self._gaps.mark(Gap.UNREAD)

    def _number(self, field: _Field, counts: bool) -> str:
        named = re.match(r'\s*\w+\s+"?(\w+)', field.code)
        name = _AUTOMATIC_NUMBERS.get(field.kind) or (named[1] if named else "")
        level = _switch(field.code, "l")
        start = _switch(field.code, "s")
        label = self._numbering.next_in_line(
            name,
            int(level) - 1 if level.isdecimal() else None,
            int(start) if start.isdecimal() else None,
            counts,
        )
        return self._gaps.mark(Gap.UNREAD) if label is None else label

    def _symbol(self, written: str, font: str) -> str:
        if not re.fullmatch(r"[1-9]\d{1,3}|0x[\da-fA-F]{2,4}", written):
            return self._gaps.mark(Gap.SYMBOL)
        return symbol(int(written, 0), font, self._gaps)


def symbol(code: int, font: str, gaps: Gaps) -> str:
    if is_symbol_font(font) or code >= 0xD800:
        return sign_at(code, font) or gaps.mark(Gap.SYMBOL)
    return chr(code)


def _switch(code: str, letter: str) -> str:
    found = re.search(rf'(?i)\\{letter}\s*(?:"([^"]*)"|(\w+))', code)
    return (found[1] or found[2] or "") if found else ""
