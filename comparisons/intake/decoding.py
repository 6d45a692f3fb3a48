"""Bytes → text, in the encodings that editors and spreadsheets really save."""

import codecs
import re

from comparisons.errors import Refusal
from comparisons.intake.problems import place_of
from comparisons.language import gettext as _

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 1_000_000
_RUSSIAN, _WESTERN = ("cp1251", "cp866", "mac_cyrillic"), ("cp1252", "mac_roman", "cp850")
# What a wrong encoding makes: rare signs, a capital inside a word, a sign inside or before one.
_ODD = re.compile(
    "[\ufffd\u2500-\u25ff¤¦¨¯¸ƒ∂∏∑√∫◊˘˙˚˛ˇˆ˜ıЂЃЅЉЊЋЌЎЏђѓѕљњћќўџ]|(?<=[a-z])[À-ÖØ-ÞŽŠ]"
    r"|(?<=[^\W\d_])[‚„«“‡‰‹›•™©®±¶µ](?=[^\W\d_])|(?<!\w)[‚†‡‰ЪЬЫ](?=[^\W\d_])|(?<=[а-я])Я"
)


def decode(data: bytes, name: str) -> str:
    encoding = _marked_encoding(data) or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or _is_mostly_utf8(data):
            row = data.count(b"\n", 0, error.start) + 1
            cause = _("the text is damaged here, or mixes encodings. Save it again as UTF-8.")
            raise Refusal(f"{place_of(name, row)}: {cause}") from None
        text = _decode_legacy(data, name)
    text = text.rstrip("\x00\x1a")  # padding and the old end-of-file mark
    if text.count("\x00") > 1 + len(text) // 500:  # more than an export's stray padding
        cause = _("this is not text. Use a CSV, XLSX, JSON or JSON Lines file.")
        raise Refusal(f"{place_of(name, text.count(chr(10), 0, text.index(chr(0))) + 1)}: {cause}")
    text = text.lstrip("\ufeff").replace("\x00", "")
    return _unfenced(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"))


def _unfenced(text: str) -> str:
    """A table copied from a chat comes inside a code fence. Its rows keep their numbers."""
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        return text[text.index("\n") :].rstrip().removesuffix("```")
    return text


def _marked_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 without a mark: the high byte of each Latin or Cyrillic letter is 0 or 4.
    head = data[:200]
    for high, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if len(high) > 3 and high.count(0) + high.count(4) > 0.8 * len(high):
            return encoding
    return None


def _is_mostly_utf8(data: bytes) -> bool:
    """A Windows encoding almost never forms valid UTF-8 by accident."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= broken


def _decode_legacy(data: bytes, name: str) -> str:
    """Russian letters come in runs of high bytes; Western accents stand among Latin letters.

    Windows' own encoding is taken unless Excel's "MS-DOS" or "Macintosh" one reads plainly better.
    """
    sample = data[:_SAMPLE] if not data[:_SAMPLE].isascii() else data
    letter = rb"[\x80-\x84\x86-\x90\x98-\xaa\xac-\xaf\xc0-\xff]"  # in any of them, and not a quote
    in_runs = sum(map(len, re.findall(rb"(?<![A-Za-z\xc0-\xff])" + letter + b"{2,}", sample)))
    among_latin = len(re.findall(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]", sample))
    encodings = _RUSSIAN if in_runs > among_latin else _WESTERN
    try:
        return data.decode(min(encodings, key=lambda e: _oddity(sample.decode(e, "replace"))))
    except UnicodeDecodeError:
        cause = _("the text encoding is not one that Blindbench knows. Save it again as UTF-8.")
        raise Refusal(f"{name}: {cause}") from None


def _oddity(text: str) -> int:
    return len(_ODD.findall(text))
