"""The tables of a ranking. docs/files.md lists their columns."""

from comparisons.figures.votes import VoteFigures, too_few_tasks
from comparisons.stats.tables import Rows, agreement_rows, ranking_rows, rows_of, yes_no

BRIEF_STANDING = ("rank", "system", "rating", "rating_low", "rating_high")


def rankings(results: VoteFigures) -> Rows:
    return ranking_rows(results.standings)


def agreement(results: VoteFigures) -> Rows:
    return agreement_rows(results.agreement.values())


def head_to_head(results: VoteFigures) -> Rows:
    yield ("system", "opponent", "wins", "ties", "losses", "chance", "p_value", "real")
    for m in results.meetings.values():
        real = None if m.p_value is None else yes_no(m.is_real)
        yield (m.system, m.opponent, m.wins, m.ties, m.losses, m.chance, m.p_value, real)


def slices(results: VoteFigures) -> Rows:
    columns = (*BRIEF_STANDING, "wins", "ties", "losses", "group", "note")
    yield ("tag", "value", "tasks", *columns)
    for part in results.slices:
        rows = list(rows_of(results.rank(part.votes).standings, columns))[1:]
        for row in rows or [[*[None] * (len(columns) - 1), too_few_tasks()]]:
            yield (*part.tag, part.tasks, *row)
