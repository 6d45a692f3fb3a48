"""Figures as the rows of their CSV files, heading first."""

from collections.abc import Iterable, Iterator, Sequence

from comparisons.spreadsheet import Cell
from comparisons.stats.agreement import Figure
from comparisons.stats.ranking import Standing
from comparisons.stats.verdicts import COUNTED_KINDS, Tally, is_disputed

Rows = Iterator[Sequence[Cell]]

RANKING_COLUMNS = (
    *("rank", "system", "rating", "rating_low", "rating_high", "strength", "std_error"),
    *("rank_low", "rank_high", "wins", "ties", "losses", "comparisons", "tasks", "group"),
)
AGREEMENT_COLUMNS = ("statistic", "value", "low", "high", "comparisons", "note")


def ranking_rows(standings: Iterable[Standing]) -> Rows:
    yield (*RANKING_COLUMNS, "note")
    for standing in standings:
        yield (*(getattr(standing, name) for name in RANKING_COLUMNS), " ".join(standing.notes))


def agreement_rows(figures: Iterable[Figure]) -> Rows:
    yield AGREEMENT_COLUMNS
    for figure in figures:
        yield [getattr(figure, name) for name in AGREEMENT_COLUMNS]


def verdict_rows(tallies: Iterable[Tally]) -> Rows:
    yield (
        *("task_id", "system_a", "system_b", "outcome", "score", "status", "votes"),
        *("round", "run_a", "run_b", "condition"),
    )
    for tally in tallies:
        pair, score = tally.pair, tally.verdict
        outcome = "a" if score > 0.5 else "b" if score < 0.5 else "tie"
        yield (
            *(pair.task_id, pair.first, pair.second, outcome, score, _status(tally)),
            len(tally.values(*COUNTED_KINDS)),
            *(pair.round, pair.first_run, pair.second_run, pair.condition),
        )


def _status(tally: Tally) -> str:
    if tally.values("automatic"):
        return "automatic"
    if tally.values("escalation"):
        return "escalated"
    independent = tally.values("independent")
    if len(independent) == 1:
        return "one_vote"
    return "disputed" if is_disputed(independent) else "agreed"
