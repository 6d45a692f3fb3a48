"""Tables in a PDF: those drawn as a grid, and those with only a rule between rows."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from comparisons.engine.intake.documents.pdf.letters import Letter, Piece, Stroke

NARROWEST_GUTTER = 6  # points
SHORTEST_RULE = 0.4  # of the page's width
_LABEL = re.compile(r"\(?\w{1,4}[.)]|[\d.]+|\W")


class Grid(NamedTuple):
    top: float
    cells: list[list[list[Letter]]]
    rules: set[int]  # their heights, so that none is taken for an underline


class RuledTable(NamedTuple):
    top: float
    cells: list[list[list[Piece]]]


def grids_on(page: Any, letters: list[Letter]) -> tuple[list[Grid], list[Letter]]:
    """Also the letters outside them."""
    grids: list[Grid] = []
    if not any(rule["height"] > 5 for rule in (*page.lines, *page.rects, *page.curves)):
        return grids, letters
    # Shading and highlights are boxes too, and stand for cells only where no rules are drawn.
    rules = [each for each in (*page.lines, *page.rects) if not _is_shading(each)]
    has_rules = sum(rule["width"] > page.width / 5 for rule in rules) > 2
    drawn = page.filter(lambda thing: not _is_shading(thing)) if has_rules else page
    for found in drawn.find_tables():
        if len(found.rows) > 1 and len(found.columns) > 1:
            inside, letters = _by_cell(found.cells, letters)
            cells = [[inside[box] for box in row.cells] for row in found.rows]
            heights = {round(y) for box in found.cells for y in box[1::2]}
            grids.append(Grid(found.bbox[1], cells, heights))
    return grids, letters


def _is_shading(thing: dict[str, Any]) -> bool:
    is_box = thing["object_type"] == "rect" and min(thing["width"], thing["height"]) > 3
    return is_box and not thing["stroke"]


def _by_cell(
    boxes: list[Any], letters: list[Letter]
) -> tuple[dict[Any, list[Letter]], list[Letter]]:
    """By each letter's middle, since the line below a table may touch it. Also the rest."""
    tops = sorted({y for box in boxes for y in box[1::2]})
    across = [[box for box in boxes if box[1] <= top < box[3]] for top in tops]
    inside: dict[Any, list[Letter]] = defaultdict(list)
    outside: list[Letter] = []
    for letter in letters:
        x = (letter.left + letter.right) / 2
        band = bisect_right(tops, letter.baseline - 0.3 * letter.size) - 1
        box = next((b for b in across[band] if b[0] <= x < b[2]), None) if band >= 0 else None
        (inside[box] if box else outside).append(letter)
    return inside, outside


def ruled_tables(
    pieces: list[Piece], strokes: list[Stroke], page_width: float
) -> tuple[list[RuledTable], list[Piece]]:
    """Bands between rules, two or more in a row, that a gap runs down through. Also the rest."""
    lengths: dict[int, float] = defaultdict(float)
    for stroke in set(strokes):
        lengths[round(stroke.top)] += stroke.right - stroke.left
    # A line of underlined text has its rule right under it.
    underlines = {round(piece.baseline) + step for piece in pieces for step in range(-5, 3)}
    rules = sorted(
        top
        for top, length in lengths.items()
        if length > SHORTEST_RULE * page_width and top not in underlines
    )
    bands = [[p for p in pieces if top < p.baseline < bottom] for top, bottom in pairwise(rules)]
    tables = []
    taken = set()
    for run in _runs(list(filter(None, bands))):
        gutters = _gutters([piece for band in run for piece in band])
        cells = [
            [
                [p for p in band if bisect_right(gutters, p.left) == at]
                for at in range(len(gutters) + 1)
            ]
            for band in run
        ]
        tables.append(RuledTable(min(piece.baseline for piece in run[0]), cells))
        taken |= {id(piece) for band in run for piece in band}
    return tables, [piece for piece in pieces if id(piece) not in taken]


def _runs(bands: list[list[Piece]]) -> Iterator[list[list[Piece]]]:
    run: list[list[Piece]] = []
    for band in [*bands, None]:
        if band and _gutters([piece for each in (*run, band) for piece in each]):
            run.append(band)
            continue
        if len(run) > 1:
            yield run
        run = [band] if band and _gutters(band) else []


def _gutters(pieces: list[Piece]) -> list[float]:
    """Where each column after the first starts. A clause's number is no column of its own."""
    ordered = sorted(pieces, key=lambda piece: piece.left)
    gutters = []
    right = ordered[0].right
    has_words = False
    for piece in ordered:
        if piece.left - right > NARROWEST_GUTTER and has_words:
            gutters.append(piece.left)
        has_words |= not _LABEL.fullmatch(piece.text)
        right = max(right, piece.right)
    return gutters
