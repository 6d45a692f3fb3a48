"""A page's letters → pieces of lines, with the marks that are drawn through or under them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from comparisons.engine.intake.documents.insertions import vivid
from comparisons.engine.intake.documents.markdown import DELETED, Run, raised
from comparisons.engine.intake.documents.symbols import as_drawn, is_symbol_font
from comparisons.engine.intake.documents.text import Gap, Gaps

WIDE_GAP = 1.0  # times the size of the type; a wider one parts two pieces of a line
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class Letter(NamedTuple):
    left: float
    right: float
    baseline: float  # from the top of the page
    size: float
    text: str
    font: str
    colour: Any
    has_space_after: bool = False


class Stroke(NamedTuple):
    left: float
    right: float
    top: float


@dataclass
class Piece:
    """Words that stand together on one line."""

    runs: list[Run]
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class Sorted(NamedTuple):
    upright: list[Letter]
    turned: list[list[Letter]]  # for each quarter turn that has any, as if the page were turned
    watermark: str


def sorted_letters(page: Any) -> Sorted:
    by_turn: dict[int, list[Letter]] = defaultdict(list)
    watermark = []
    sizes = Counter(round(char["size"]) for char in page.chars[::7])
    usual = max(sizes, key=sizes.__getitem__, default=0)
    for char in page.chars:
        a, b, _c, _d, x, y = char["matrix"]
        angle = math.degrees(math.atan2(b, a)) if b or a < 0 else 0
        turn = round(angle / 90)
        colour = char["non_stroking_color"]
        is_pale_and_large = char["size"] > max(30, 2.5 * usual) and min(_rgb(colour)) > 110
        if abs(angle - 90 * turn) > 8 or is_pale_and_large:
            watermark.append(char["text"])
            continue
        turn %= 4
        if turn == 0:
            place = (char["x0"], char["x1"], char["top"] + char["y1"] - y, char["height"])
        elif turn == 1:
            place = (char["y0"], char["y1"], x, char["width"])
        elif turn == 2:
            place = (-char["x1"], -char["x0"], y, char["height"])
        else:
            place = (-char["y1"], -char["y0"], -x, char["width"])
        by_turn[turn].append(Letter(*place, char["text"], char["fontname"], colour))
    upright = by_turn.pop(0, [])
    return Sorted(upright, list(by_turn.values()), "".join(watermark).strip())


def _rgb(colour: Any) -> tuple[int, int, int]:
    """From grey, RGB or CMYK. A pattern counts as black."""
    parts = list(colour) if isinstance(colour, tuple | list) else [colour]
    if not all(isinstance(part, int | float) for part in parts):
        return 0, 0, 0
    if len(parts) == 4:
        parts = [(1 - part) * (1 - parts[3]) for part in parts[:3]]
    red, green, blue = (round(255 * part) for part in (parts * 3 or [0, 0, 0])[:3])
    return red, green, blue


@lru_cache(maxsize=256)
def _vivid(colour: Any) -> str:
    return vivid(*_rgb(colour))


def pieces_of(letters: Iterable[Letter], strokes: list[Stroke], gaps: Gaps) -> list[Piece]:
    pieces = []
    for row in _rows(letters):
        start = 0
        for index in range(1, len(row) + 1):
            last = row[index - 1]
            if index == len(row) or row[index].left - last.right > WIDE_GAP * last.size:
                pieces.append(_piece(row[start:index], strokes, gaps))
                start = index
    return pieces


def _rows(letters: Iterable[Letter]) -> Iterator[list[Letter]]:
    """A raised or lowered letter is of the line that it is nearest to."""
    by_baseline: dict[int, list[Letter]] = defaultdict(list)
    spaces: dict[int, list[Letter]] = defaultdict(list)
    for letter in letters:
        (by_baseline if letter.text.strip() else spaces)[round(letter.baseline)].append(letter)
    row: list[Letter] = []
    main = Letter(0, 0, -math.inf, 0, "", "", None)
    most = 0
    for baseline, level in sorted(by_baseline.items()):
        drop = level[0].baseline - main.baseline
        if drop > 0.5 * max(main.size, level[0].size) or _is_over(level, row):
            yield from _in_order(row)
            row = []
            most = 0
        if len(level) > most:
            main = level[0]
            most = len(level)
        row += level + spaces[baseline]
    yield from _in_order(row)


def _is_over(level: list[Letter], row: list[Letter]) -> bool:
    """In tightly set cells, two lines may both be near a third that stands beside them."""
    others = [each for each in row if level[0].baseline - each.baseline > 1.5 and each.text.strip()]
    middles = ((letter.left + letter.right) / 2 for letter in level[:40])
    return sum(any(o.left < x < o.right for o in others) for x in middles) > 2


def _in_order(row: list[Letter]) -> Iterator[list[Letter]]:
    """Without spaces: an empty line's may lie in the middle of a word."""
    kept: list[Letter] = []
    for letter in sorted(row, key=lambda letter: letter.left):
        if not letter.text.strip():
            if kept:
                kept[-1] = kept[-1]._replace(has_space_after=True)
        # Bold type is sometimes drawn twice.
        elif not (kept and _is_drawn_again(kept[-1], letter)):
            kept.append(letter)
    if kept:
        yield kept


def _is_drawn_again(first: Letter, second: Letter) -> bool:
    is_same = first.text == second.text
    return is_same and second.left - first.left < 0.4 * (first.right - first.left)


def _piece(letters: list[Letter], strokes: list[Stroke], gaps: Gaps) -> Piece:
    main = sorted(letters, key=lambda letter: letter.size)[len(letters) // 2 + len(letters) // 4]
    near = [stroke for stroke in strokes if -0.35 < _height(stroke, main) < 0.6]
    runs: list[Run] = []
    words: list[str] = []
    look = None
    for before, letter in zip([letters[0], *letters], letters, strict=False):
        gap = (letter.left - before.right) / (main.size or 1)
        if gap > (0.04 if before.has_space_after else 0.15):
            words.append(" ")
        colour = _vivid(letter.colour) if isinstance(letter.colour, tuple) else ""
        own = (*_stroked(letter, near), colour) if near else (False, "", colour)
        if look and own != look:
            runs.append(_run(words, *look))
            words = []
        look = own
        text = _text_of(letter, gaps)
        is_raised = letter.baseline < main.baseline - 0.2 * main.size
        words.append(raised(text) if is_raised and letter.size < 0.87 * main.size else text)
    assert look
    runs.append(_run(["".join(words).rstrip()], *look))
    is_bold = all("bold" in font.lower() for font in {letter.font for letter in letters})
    return Piece(runs, letters[0].left, letters[-1].right, main.baseline, main.size, is_bold)


def _text_of(letter: Letter, gaps: Gaps) -> str:
    text = letter.text
    if text.startswith("(cid:"):  # its font does not say which letter it draws
        return gaps.mark(Gap.SYMBOL)
    # pdfminer has already turned Symbol's codes into signs, but not Wingdings'.
    if "\uf020" <= text <= "\uf100" or ("dings" in letter.font and is_symbol_font(letter.font)):
        return as_drawn(text, letter.font, gaps)
    return text


def _run(words: list[str], is_struck: bool, underline: str, colour: str) -> Run:
    text = "".join(words).translate(_LIGATURES)
    change = DELETED if is_struck else ""
    return Run(text, change=change, is_struck=is_struck, underline=underline, colour=colour)


def _height(stroke: Stroke, letter: Letter) -> float:
    return (letter.baseline - stroke.top) / (letter.size or 1)


def _stroked(letter: Letter, strokes: list[Stroke]) -> tuple[bool, str]:
    middle = (letter.left + letter.right) / 2
    heights = {round(_height(s, letter), 2) for s in strokes if s.left < middle < s.right}
    below = sum(height <= 0.05 for height in heights)
    return any(height > 0.15 for height in heights), ("", "single", "double")[min(below, 2)]
