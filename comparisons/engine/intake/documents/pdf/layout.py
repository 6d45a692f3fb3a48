"""The order in which a person reads a page: past its line numbers, and down each column."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, pairwise

from comparisons.engine.intake.documents.pdf.letters import Piece

Row = list[Piece]

FEWEST_LINES = 3  # that make a column


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if rows and piece.baseline - rows[-1][0].baseline < 0.45 * piece.size:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def line_numbers(pieces: list[Piece], known_edge: float | None) -> list[Piece]:
    """Figures down the left margin, as on a pleading. An earlier page may have shown their edge.

    Clauses can be numbered in the margin too, but a clause starts anew, where a line runs on.
    """
    words = [piece for piece in pieces if not piece.text.isdecimal()]
    margin = min((piece.left for piece in words), default=0)
    if known_edge is not None:
        return [p for p in pieces if p.text.isdecimal() and abs(p.right - known_edge) < p.size]
    numbers = [piece for piece in pieces if piece.text.isdecimal() and piece.right < margin]
    numbers.sort(key=lambda piece: piece.baseline)
    steps = {int(b.text[:9]) - int(a.text[:9]) for a, b in pairwise(numbers)}
    if steps not in ({1}, {5}) or len(numbers) < (5 if steps == {1} else 3):
        return []
    beside = [
        min(
            (piece for piece in words if abs(piece.baseline - number.baseline) < 0.5 * piece.size),
            key=lambda piece: piece.left,
            default=None,
        )
        for number in numbers
    ]
    bare = sum(piece is None for piece in beside)
    ends = {id(b): a[-1].text[-1] for a, row in pairwise(rows_of(words)) for b in row}
    run_on = sum(
        piece.text[0].islower() and ends.get(id(piece), ".").isalpha() for piece in beside if piece
    )
    return numbers if steps == {5} or bare >= 2 or run_on >= 0.15 * len(numbers) else []


def columns_of(pieces: list[Piece]) -> Iterator[tuple[list[Row], bool]]:
    """Stretches of the page in order, and whether each is a column beside another."""
    rows = rows_of(pieces)
    for gutter in _gutters(pieces):
        bands = [
            (list(band), not is_crossed)
            for is_crossed, band in groupby(rows, partial(_crosses, gutter))
        ]
        halves = [_halves(band, gutter) if is_free else None for band, is_free in bands]
        if not any(halves):
            continue
        for (band, _is_free), both in zip(bands, halves, strict=True):
            if both is None:
                yield band, False
            for half in both or ():
                yield from ((inner, True) for inner, _is_column in columns_of(half))
        return
    yield rows, False


def _gutters(pieces: list[Piece]) -> list[float]:
    """Just left of where several lines start, away from the edges."""
    if not pieces:
        return []
    left = min(piece.left for piece in pieces)
    width = max(piece.right for piece in pieces) - left
    starts = Counter(int(p.left) for p in pieces if 0.25 * width < p.left - left < 0.75 * width)
    return [start - 1.0 for start, count in sorted(starts.items()) if count >= FEWEST_LINES][:8]


def _crosses(gutter: float, row: Row) -> bool:
    return any(piece.left < gutter < piece.right for piece in row)


def _halves(band: list[Row], gutter: float) -> tuple[list[Piece], list[Piece]] | None:
    left = [piece for row in band for piece in row if piece.left < gutter]
    right = [piece for row in band for piece in row if piece.left >= gutter]
    return (left, right) if _is_prose(left) and _is_prose(right) else None


def _is_prose(pieces: list[Piece]) -> bool:
    """Most lines are full, and run on. The cells of a table with no rules are neither."""
    rows = rows_of(pieces)
    if len(rows) < FEWEST_LINES:
        return False
    width = max(row[-1].right for row in rows) - min(row[0].left for row in rows)
    full = [
        row
        for row in rows
        if row[-1].right - row[0].left > 0.7 * width
        and " ".join(p.text for p in row).count(" ") > 2
    ]
    running_on = sum(row[0].text[0].islower() for row in rows)
    return len(full) >= max(FEWEST_LINES - 1, len(rows) / 2) and running_on >= len(rows) / 4
