"""Lines → paragraphs, headings, lists and tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from comparisons.engine.intake.documents.insertions import (
    Look,
    looks_of_insertions,
    with_insertions,
)
from comparisons.engine.intake.documents.markdown import Run, inline, table

_ITEM = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3})+|\(?(?:\d{1,3}(?:\.\d{1,3})*|[^\W\d_]|[ivx]{2,5})[.)]|-) "
    r"|[•●▪◦·➢⁰¹²³⁴-⁹]"
)
_BULLET = re.compile(r"^(?:[•●▪◦·➢] ?|\\- (?!\d))")
Cells = list[list[list[Run]]]


@dataclass
class Line:
    """Or a whole table, which has cells and no size."""

    runs: list[Run]
    frame: tuple[int, int]  # its page, and which stretch or column of it
    baseline: float
    left: float = 0
    right: float = 0
    size: float = 0
    is_bold: bool = False
    in_margin: bool = False
    page_width: float = 0
    edge: float | None = None  # of its column, if it is in one
    cells: Cells = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def joined(lines: list[Line]) -> str:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    usual = sizes.most_common(1)[0][0]
    edge = _right_edge(lines)
    groups = _grouped(lines, edge)
    paragraphs = [_runs_of(group) for group in groups]
    cells = (cell for line in lines for row in line.cells for cell in row)
    looks = looks_of_insertions([*paragraphs, *cells])
    parts: list[str] = []
    item_left = None  # of the first item of the list in hand
    for before, group, runs in zip([None, *groups], groups, paragraphs, strict=False):
        line = group[0]
        if line.cells:
            parts += ["\n\n", _table(group, looks)]
            item_left = None
            continue
        is_short = line.right < 0.85 * (line.edge or edge)
        is_large = line.size > 1.12 * usual and sum(len(each.text) for each in group) < 150
        is_heading = is_large or (line.is_bold and is_short)
        is_item = bool(_ITEM.match(line.text)) and not is_heading
        text = _BULLET.sub("- ", " ".join(inline(with_insertions(runs, looks)).split()))
        is_close = before and _drop(before[-1], line) < 1.6 * usual
        if is_item and item_left is not None and is_close:
            parts += ["\n" + "    " * min(3, max(0, int((line.left - item_left) // 15))), text]
        else:
            parts += ["\n\n", "## " * is_heading + text]
            item_left = line.left if is_item else None
    return "".join(parts).strip()


def _drop(before: Line, line: Line) -> float:
    return line.baseline - before.baseline if line.frame == before.frame else float("inf")


def _grouped(lines: list[Line], edge: float) -> list[list[Line]]:
    """The lines of each paragraph, and the pieces of a table that goes on over the page."""
    # Lines may be double-spaced, so a paragraph's gap is measured against the document's own.
    drops = Counter(
        round(_drop(before, line))
        for before, line in pairwise(lines)
        if line.frame == before.frame and line.text[:1].islower()
    )
    spacing = max(drops, key=drops.__getitem__, default=0)
    groups: list[list[Line]] = []
    for line in lines:
        before = groups[-1][-1] if groups else None
        if before and (_runs_on(before, line, edge, spacing) or _is_same_table(before, line)):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _is_same_table(before: Line, line: Line) -> bool:
    is_over_the_page = bool(before.cells and line.cells) and line.frame[0] != before.frame[0]
    return is_over_the_page and len(before.cells[0]) == len(line.cells[0])


def _table(group: list[Line], looks: set[Look]) -> str:
    heading = group[0].cells[0]
    rows = [heading, *(row for line in group for row in line.cells if row != heading)]
    return table([[inline(with_insertions(cell, looks)) for cell in row] for row in rows])


def run_together(lines: list[list[Run]]) -> list[Run]:
    runs: list[Run] = []
    for line in lines:
        if runs and not re.search(r"\w[-/]$", runs[-1].text):
            runs.append(runs[-1]._replace(text=" "))
        runs += line
    return runs


def _runs_of(group: list[Line]) -> list[Run]:
    return run_together([line.runs for line in group])


def _right_edge(lines: list[Line]) -> float:
    """Where a line would have to end. Margins are about equal, in case no line is full."""
    text = [line for line in lines if line.size] or lines
    margin = min(line.left for line in text)
    ends = sorted(line.right for line in text)
    # A stray line in the margin must not make all the others look short.
    return max(0.85 * (text[0].page_width - margin), ends[len(ends) * 97 // 100])


def _runs_on(before: Line, line: Line, edge: float, spacing: float) -> bool:
    """The line before was broken only because the next word did not fit."""
    if not (line.size and before.size) or abs(before.size - line.size) > 0.6:
        return False
    if line.frame == before.frame and _drop(before, line) > max(1.9 * line.size, spacing + 1):
        return False
    text = line.text
    has_ended = re.search(r"[.;:!?]\S{0,2}$|\b(?:and|or|и|или)$", before.text)
    if has_ended and _ITEM.match(text):
        return False
    if text[:1].islower() and re.search(r"[^\W\d],?$", before.text) and not _ITEM.match(text):
        return True
    first_word = (line.right - line.left) * (len(text.partition(" ")[0]) + 2) / len(text)
    return before.right + first_word + line.size > (before.edge or edge)
