"""The tables of a ranking. docs/files.md lists their columns."""

from comparisons.engine.figures.votes import Tag, VoteFigures, too_few_tasks
from comparisons.engine.stats.head_to_head import Lead
from comparisons.engine.stats.ranking import Standing
from comparisons.engine.stats.tables import Rows, agreement_rows, ranking_rows, rows_of, yes_no

BRIEF_STANDING = ("rank", "system", "rating", "rating_low", "rating_high")
MEETING_COLUMNS = (
    "system",
    "opponent",
    "wins",
    "ties",
    "losses",
    "chance",
    "p_value",
    "real",
    "real_in_general",
    "chance_low",
    "chance_high",
    "general_chance_low",
    "general_chance_high",
)
SLICE_COLUMNS = (
    *BRIEF_STANDING,
    "wins",
    "ties",
    "losses",
    "group",
    "note",
    "rank_low",
    "rank_high",
    "general_low",
    "general_high",
)


def rankings(results: VoteFigures) -> Rows:
    return ranking_rows(results.ranking, results.unranked)


def agreement(results: VoteFigures) -> Rows:
    return agreement_rows(results.agreement.values())


def head_to_head(results: VoteFigures) -> Rows:
    yield MEETING_COLUMNS
    for each in results.meetings.values():
        yield (
            each.system,
            each.opponent,
            each.wins,
            each.ties,
            each.losses,
            each.chance,
            each.panel.p_value,
            _is_real(each.panel),
            _is_real(each.general),
            each.panel.low,
            each.panel.high,
            each.general.low,
            each.general.high,
        )


def _is_real(lead: Lead) -> str | None:
    return None if lead.p_value is None else yes_no(lead.is_real)


def slices(results: VoteFigures, with_thin_counts: bool = False) -> Rows:
    """A bundle has no counts for a thin slice, since they could tell how one task went."""
    yield ("tag", "value", "tasks", *SLICE_COLUMNS)
    too_thin = [too_few_tasks() if name == "note" else None for name in SLICE_COLUMNS]
    for part in results.slices:
        standings = results.rank(part.votes).standings
        if with_thin_counts and not part.is_enough:
            standings = _counts_only(results, part.tag)
        for row in list(rows_of(standings, SLICE_COLUMNS))[1:] or [too_thin]:
            yield (*part.tag, part.tasks, *row)


def _counts_only(results: VoteFigures, tag: Tag) -> list[Standing]:
    tasks = results.tags[tag]
    tallies = {name: results.preferences_on_any_task.of(name, tasks) for name in results.systems}
    return [
        Standing(name, wins=own.wins, ties=own.ties, losses=own.losses, notes=[too_few_tasks()])
        for name, own in tallies.items()
        if own.pairs
    ]
