"""Figures as the rows of their CSV files, heading first."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from comparisons.spreadsheet import Cell
from comparisons.stats.agreement import Figure
from comparisons.stats.ranking import Standing

Rows = Iterator[Sequence[Cell]]

RANKING_COLUMNS = (
    *("rank", "system", "rating", "rating_low", "rating_high", "strength", "std_error"),
    *("rank_low", "rank_high", "wins", "ties", "losses", "comparisons", "tasks", "group", "note"),
    *("chance_first", "both_bad_rate"),
)
AGREEMENT_COLUMNS = ("statistic", "value", "low", "high", "comparisons", "note")


def rows_of(items: Iterable[object], columns: Sequence[str]) -> Rows:
    yield columns
    for item in items:
        yield [getattr(item, name) for name in columns]


def ranking_rows(standings: Iterable[Standing]) -> Rows:
    return rows_of(standings, RANKING_COLUMNS)


def agreement_rows(figures: Iterable[Figure]) -> Rows:
    return rows_of(figures, AGREEMENT_COLUMNS)


def yes_no(value: bool) -> str:
    return "yes" if value else "no"


def when(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
