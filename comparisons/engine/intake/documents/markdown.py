"""The pieces of Markdown that every kind of document is written as."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from comparisons.engine.wrapping import DELETED_MARKS, INSERTED_MARKS, wrapped

_RAISED = str.maketrans("0123456789+-()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
LATIN = "abcdefghijklmnopqrstuvwxyz"
RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"

INSERTED = "inserted"
DELETED = "deleted"
_CHANGE_MARKS = {INSERTED: INSERTED_MARKS, DELETED: DELETED_MARKS}

# Only what `blinding.markdown` would obey, so that rules still know the rest as it was typed.
_OBEYED = re.compile(
    r"(?P<address>\bhttps?://[^\s*`<\\~&]+)|[*~`]|(?<![^\W_])(?<!_)_{1,2}(?!_)"
    r"|(?<!_)_{1,2}(?!\w)|\\(?=[\W_]|\Z)|<(?=[A-Za-z/!]|\Z)|&(?=#?\w+;)"
    r"|(?<=!)\[|\[(?=\[)|\](?=\((?:\w+:|[#/]))"
)
_AS_ENTITY = {"\\": "&bsol;", "<": "&lt;", "&": "&amp;", "[": "&lsqb;", "]": "&rsqb;"}
_OBEYED_AT_A_START = re.compile(
    r"^[ \t]*(?:(?P<sign>[>|]|#(?=#*(?:\s|$))|[-+](?=[\s|:-]|$))|(?P<zero>0\d+)(?=[.)](?:\s|$)))",
    re.M,
)
_BESIDE_EMPHASIS = re.compile(r"[\w*\\/\[]")


class Run(NamedTuple):
    text: str
    is_bold: bool = False
    is_italic: bool = False
    change: str = ""
    is_markdown: bool = False  # the reader wrote it; any other text is the document's own
    # How its type is set, from which `insertions.py` tells a redline made by hand.
    is_struck: bool = False
    underline: str = ""
    colour: str = ""


def escaped(text: str) -> str:
    """A document's text stays text."""

    def escape(found: re.Match[str]) -> str:
        if found["address"]:
            return found[0]
        return "".join(_AS_ENTITY.get(sign, "\\" + sign) for sign in found[0])

    return _OBEYED.sub(escape, text)


def escaped_starts(lines: str) -> str:
    """As in "> 30 days" or "# of units"."""
    return _OBEYED_AT_A_START.sub(
        lambda found: "\\" + found["sign"] if found["sign"] else found["zero"] + "\\", lines
    )


def plain_text(text: str) -> str:
    return escaped_starts(escaped(text))


def inline(runs: Iterable[Run]) -> str:
    """Neighbours that look alike are joined first: editors split a word into several runs."""
    parts = []
    for change, changed in groupby((run for run in runs if run.text), lambda run: run.change):
        alike = list(changed)
        text = _emphasised(alike)
        if (
            change == DELETED and not text.strip(" ") and not alike[0].is_struck
        ):  # a space that is gone
            continue
        parts.append(wrapped(text, *_CHANGE_MARKS[change]) if change else text)
    return escaped_starts("".join(parts))


def _emphasised(runs: list[Run]) -> str:
    marks = []
    texts = []
    for mark, alike in groupby(runs, lambda run: "**" * run.is_bold + "*" * run.is_italic):
        marks.append(mark)
        texts.append(_joined(alike))
    parts = [""]
    for mark, words, following in zip(marks, texts, [*texts[1:], ""], strict=True):
        # Markdown would show the asterisks around part of a word, instead of obeying them.
        before = "" if words[0].isspace() else parts[-1][-1:]
        after = "" if words[-1].isspace() else following[:1]
        is_whole = not _BESIDE_EMPHASIS.search(before + after) and not words.endswith("*")
        is_a_page = parts[-1].endswith("at ") and words[0].isdigit()  # as in "at *3"
        is_safe = is_whole and not is_a_page and all(map(_has_a_word, words.strip().split("\n")))
        parts.append(wrapped(words, mark, mark) if is_safe else words)
    return "".join(parts)


def _has_a_word(line: str) -> bool:
    return bool(re.search(r"[^\W_]", line))


def _joined(runs: Iterable[Run]) -> str:
    parts = []
    for is_markdown, alike in groupby(runs, lambda run: run.is_markdown):
        text = "".join(run.text for run in alike)
        parts.append(text if is_markdown else escaped(text))
    return "".join(parts)


def raised(text: str) -> str:
    """As in ст. 431², or a footnote's number. Letters, as in 1st, stay on the line."""
    return text.translate(_RAISED) if re.fullmatch(r"[\d+()\s,-]+", text) else text


def lowered(text: str) -> str:
    """As in CO₂."""
    return text.translate(_LOWERED) if text.isdigit() else text


def comment_mark(number: int) -> str:
    """It stands at the comment's place, and again before its text. See `blinding.render`."""
    return raised(f"(+{number})")


def comment(number: int, markdown: str) -> str:
    """On one line, so that all of it goes to the margin."""
    return f"{comment_mark(number)} {on_one_line(markdown)}"


def on_one_line(markdown: str) -> str:
    bare = re.sub(r"(?m)^#+ |^\|(?: --- \|)+$", "", markdown)
    return "<br>".join(filter(None, map(str.strip, bare.split("\n"))))


def formula(pattern: str, *parts: str) -> str:
    """A fraction or a power on one line. Run together, 1 over 300 would read as 1300."""
    return pattern.format(*map(bracketed, parts))


def bracketed(part: str) -> str:
    part = part.strip()
    return part if re.fullmatch(r"[\w.,]*|\([^()]*\)", part) else f"({part})"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Each cell is Markdown already."""
    rows = [row for row in rows if any(map(str.strip, row))]
    width = max(map(len, rows), default=0)
    if width < 2:  # a frame around ordinary text
        return "\n\n".join(row[0].strip() for row in rows)
    lines = [
        "| " + " | ".join(map(_cell, [*row, *[""] * (width - len(row))])) + " |" for row in rows
    ]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]])


def _cell(markdown: str) -> str:
    return re.sub(r"\\?\|", r"\\|", on_one_line(markdown)) if markdown else ""


def roman(number: int) -> str:
    letters = ""
    for value, sign in _ROMAN.items() if number < 5000 else ():
        letters = letters + sign * (number // value)
        number = number % value
    return letters or str(number)


def lettered(number: int, alphabet: str = LATIN) -> str:
    """After z come aa and bb, as in Word and in statutes."""
    times, index = divmod(number - 1, len(alphabet))
    return alphabet[index] * (times + 1) if 0 <= times < 20 else str(number)
