"""The redlines of one or two answers, clause beside clause, with what is unchanged folded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.redlines.changes import Line
from comparisons.engine.against_documents.redlines.clauses import HEADING, Wording

LONGEST_TITLE = 60


@dataclass
class Row:
    cells: list[list[Line]]  # for each answer
    where: str  # the heading and the number that it stands under in the source

    @property
    def is_quiet(self) -> bool:
        return not any(line.is_changed or line.comments for cell in self.cells for line in cell)

    @property
    def gone_from(self) -> list[bool] | None:
        """Which answers have none of it left, if that is all that happened."""
        gone = [bool(cell) and not any(p.new for p in cell[0].pieces) for cell in self.cells]
        is_all = all(
            is_gone or not any(line.is_changed for line in cell)
            for is_gone, cell in zip(gone, self.cells, strict=True)
        )
        return gone if is_all and any(gone) else None


@dataclass
class Passage:
    """Unchanged rows, or one change: a row, or several in a row that are all deleted."""

    rows: list[Row]
    is_folded: bool


def passages_of(document: TaskDocument, redlines: Sequence[list[Line]]) -> list[Passage]:
    cells: dict[tuple[int, bool], list[list[Line]]] = defaultdict(lambda: [[] for _ in redlines])
    for side, lines in enumerate(redlines):
        for line in lines:
            cells[line.place, line.is_added][side].append(line)
    places = _places(document.clauses)
    rows = [Row(cells[at, is_added], places[at + 1]) for at, is_added in sorted(cells)]
    passages: list[Passage] = []
    for is_quiet, alike in groupby(rows, lambda row: row.is_quiet):
        if is_quiet:
            passages.append(Passage(list(alike), is_folded=True))
            continue
        before = None
        for row in alike:
            if before and before.gone_from and before.gone_from == row.gone_from:
                passages[-1].rows.append(row)
            else:
                passages.append(Passage([row], is_folded=False))
            before = row
    return passages


def _places(clauses: list[Wording]) -> list[str]:
    """Before the first clause, and at each."""
    places = [""]
    title = ""
    number = ""
    for clause in clauses:
        is_short = len(clause.key) < LONGEST_TITLE
        is_numbered = clause.label[:1].isdigit()
        is_bare = (
            is_numbered and not clause.clause.kind and not clause.key.endswith((".", ",", ";", ":"))
        )
        is_above = "." not in clause.label.rstrip(".")  # 2.2 is no title for 2.3
        if is_short and is_above and (clause.clause.kind == HEADING or is_bare):
            title = f"{clause.label} {clause.key}".strip()
            number = ""
        elif is_numbered:
            number = clause.label
        places.append(" · ".join(filter(None, [title, number])))
    return places
