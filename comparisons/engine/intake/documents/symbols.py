"""The fonts Symbol and Wingdings draw signs at the codes of letters, or at private codes."""

import re

from comparisons.engine.intake.documents.text import Gap, Gaps


def _from(first: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, start=first))


# In the order of Adobe's encoding, without the pieces of tall brackets.
_SYMBOL = (
    _from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_")
    | _from(0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉")
    | _from(0xD0, "∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑")
    | _from(0xF1, "⟩∫")
)
_WINGDINGS = (
    {0x20: " ", 0x28: "☎", 0x2A: "✉", 0x46: "☞", 0x76: "❖", 0x78: "☒", 0xAB: "★", 0xD8: "➢"}
    | _from(0x4A, "☺😐☹")
    | _from(0x6C, "●○■☐☐☐☐⬧⧫◆")
    | _from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _from(0x9E, "·•▪○○○◉◎○▪☐")
    | _from(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳")
    | _from(0xFB, "✗✓☒☑")
)
_WINGDINGS_2 = {0x20: " ", 0x2A: "☐", 0x97: "•", 0xA2: "■", 0xA3: "☐"} | _from(0x4F, "✗✓☒☑☒☒")
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdingsregular": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": {0x20: " "},
    "webdings": {0x20: " ", 0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_PRIVATE_OR_PLAIN = re.compile("[\uf020-\uf0ff!-\xff]")
_BULLETS = {0xB7: "•", 0xA7: "▪"}  # as Word leaves them when their font is lost
BOXES = "☐☑☒✓✗"


def sign_at(code: int, font: str) -> str:
    """Empty if it is not known."""
    return _FONTS.get(_font_key(font), _BULLETS).get(code & 0xFF, "")


def is_symbol_font(font: str) -> bool:
    return _font_key(font) in _FONTS


def _font_key(font: str) -> str:
    return re.sub(r"^[A-Z]{6}\+|[ -]", "", font).lower()  # a PDF puts a tag before the name


def as_drawn(text: str, font: str, gaps: Gaps) -> str:
    pattern = _PRIVATE_OR_PLAIN if font and is_symbol_font(font) else _PRIVATE
    return pattern.sub(lambda sign: sign_at(ord(sign[0]), font) or gaps.mark(Gap.SYMBOL), text)
