"""Figures as the rows of their CSV files, heading first."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from comparisons.engine.language import gettext as _
from comparisons.engine.spreadsheet import Cell
from comparisons.engine.stats.agreement import Figure
from comparisons.engine.stats.ranking import Ranking, Standing, chances_of_being_first
from comparisons.engine.stats.tastes import MIN_LAWYERS

Rows = Iterator[Sequence[Cell]]

RANKING_COLUMNS = (
    "rank",
    "system",
    "rating",
    "rating_low",
    "rating_high",
    "strength",
    "std_error",
    "rank_low",
    "rank_high",
    "wins",
    "ties",
    "losses",
    "comparisons",
    "tasks",
    "group",
    "note",
    "chance_first",
    "both_bad_rate",
    "general_low",
    "general_high",
)
AGREEMENT_COLUMNS = ("statistic", "value", "low", "high", "comparisons", "note")


def rows_of(items: Iterable[object], columns: Sequence[str]) -> Rows:
    yield columns
    for item in items:
        yield [getattr(item, name) for name in columns]


def ranking_rows(ranking: Ranking, unranked: Iterable[Standing] = ()) -> Rows:
    yield RANKING_COLUMNS
    chances = chances_of_being_first(ranking)
    for standing in (*ranking.standings, *unranked):
        chance = chances.get(standing.system)
        own = {"chance_first": chance, "note": _note(standing, chance)}
        yield [own[name] if name in own else getattr(standing, name) for name in RANKING_COLUMNS]


def _note(standing: Standing, chance_first: float | None) -> str:
    """With the reasons for empty cells that only the file has."""
    notes = list(standing.notes)
    if standing.half_width and chance_first is None:
        notes.append(_("No chance of being first: too few tasks link the products."))
    if standing.half_width and not standing.general_half_width:
        notes.append(
            _("No general interval: that needs %d named lawyers who share the work.") % MIN_LAWYERS
        )
    return " ".join(notes)


def agreement_rows(figures: Iterable[Figure]) -> Rows:
    return rows_of(figures, AGREEMENT_COLUMNS)


def yes_no(value: bool) -> str:
    return "yes" if value else "no"


def when(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
