"""The task × system grid: which answers there are, and which are missing."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypedDict

from comparisons.models import Study
from comparisons.vault.models import Original, System

EXCERPT = 110


class GridRow(TypedDict):
    task: str
    question: str
    counts: list[int]


class Grid(TypedDict):
    """Plain data, so that a preview can be stored as JSON."""

    systems: list[str]
    totals: list[int]
    rows: list[GridRow]  # those with a gap first
    missing: int
    answers: int


class Cell(NamedTuple):
    task: str
    system: str


def make_grid(questions: Mapping[str, str], systems: Iterable[str], cells: Iterable[Cell]) -> Grid:
    names, counts = sorted(systems, key=str.casefold), Counter(cells)
    rows = [
        GridRow(
            task=task,
            question=" ".join(question[:EXCERPT].split()) + "…" * (len(question) > EXCERPT),
            counts=[counts[Cell(task, name)] for name in names],
        )
        for task, question in questions.items()
    ]
    return Grid(
        systems=names,
        totals=[sum(row["counts"][column] for row in rows) for column in range(len(names))],
        rows=sorted(rows, key=lambda row: all(row["counts"])),
        missing=sum(row["counts"].count(0) for row in rows),
        answers=counts.total(),
    )


def study_grid(study: Study) -> Grid:
    originals = Original.objects.filter(round=study.current_round)
    return make_grid(
        dict(study.tasks.order_by("pk").values_list("key", "question")),
        System.objects.filter(study=study).values_list("name", flat=True),
        (Cell(*row) for row in originals.values_list("task__key", "system__name")),
    )
