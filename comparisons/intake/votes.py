"""Tables → votes."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from comparisons.errors import Refusal
from comparisons.intake import values
from comparisons.intake.columns import VOTE_FIELDS, match_columns, missing_column, plain
from comparisons.intake.limits import MAX_SYSTEMS
from comparisons.intake.problems import Problems, place_of, quoted
from comparisons.intake.tables import Table, read_tables
from comparisons.language import gettext as _
from comparisons.records import OUTCOME_SCORES, VOTE_KINDS, VoteRecord

_OUTCOMES = {plain(outcome): outcome for outcome in OUTCOME_SCORES} | {
    "modela": "a",
    "modelb": "b",
    "tiebothbad": "both_bad",
    "а": "a",
    "б": "b",
    "ничья": "tie",
    "обаплохие": "both_bad",
}


def read_votes(path: Path, mapping: Mapping[str, str] | None = None) -> list[VoteRecord]:
    mapping = mapping or {}
    tables = read_tables(path, str(path), mapping)
    matched = [(t, match_columns(t.source, t.headings, VOTE_FIELDS, mapping)) for t in tables]
    votes: list[VoteRecord] = []
    problems = Problems()
    # A workbook may have sheets of notes beside its votes.
    for table, columns in [pair for pair in matched if len(pair[1]) > 1] or matched:
        votes += _read_table(table, columns, problems)
    problems.refuse_if_any()
    if len({vote.system_a for vote in votes} | {vote.system_b for vote in votes}) > MAX_SYSTEMS:
        raise Refusal(f"{path}: " + _("there are more than %d systems.") % MAX_SYSTEMS)
    return votes


def _read_table(table: Table, columns: dict[str, int], problems: Problems) -> list[VoteRecord]:
    readers = _readers()
    if "task_id" not in columns and "question" in columns:
        columns["task_id"] = columns["question"]
        readers["task_id"] = _question
    for field in ("task_id", "system_a", "system_b", "outcome"):
        if field not in columns:
            raise Refusal(missing_column(table.source, field, table.headings))
    # The same few names fill most rows, so each is read once.
    plan = [(cache(readers[field]), columns.get(field, -1)) for field in VoteRecord._fields]
    votes = []
    for number, cells in table.rows:
        width = len(cells)
        try:
            vote = VoteRecord(*[read(cells[i] if 0 <= i < width else "") for read, i in plan])
            if vote.system_a == vote.system_b:
                raise values.BadValue(_("“%s” is compared with itself.") % vote.system_a)
        except values.BadValue as error:
            problems.add(place_of(table.source, number), str(error))
        else:
            votes.append(vote)
    return votes


def _readers() -> dict[str, Callable[[str], str]]:
    return {
        "task_id": lambda cell: values.identifier(cell, "task_id", required=True),
        "system_a": lambda cell: values.name(cell, "system_a", required=True),
        "system_b": lambda cell: values.name(cell, "system_b", required=True),
        "outcome": _outcome,
        "rater_id": lambda cell: values.identifier(cell, "rater_id"),
        "kind": _kind,
        "round": lambda cell: values.identifier(cell, "round") or "1",
        "run_a": lambda cell: values.identifier(cell, "run_a") or "1",
        "run_b": lambda cell: values.identifier(cell, "run_b") or "1",
        "condition": lambda cell: values.name(cell, "condition"),
    }


def _question(cell: str) -> str:
    if not cell.strip():
        raise values.BadValue(_("the row has neither a task id nor a question."))
    return " ".join(cell.split())


def _outcome(cell: str) -> str:
    if plain(cell) not in _OUTCOMES:
        raise _not_one_of("outcome", cell, tuple(OUTCOME_SCORES))
    return _OUTCOMES[plain(cell)]


def _kind(cell: str) -> str:
    kind = cell.strip().casefold() or "independent"
    if kind not in VOTE_KINDS:
        raise _not_one_of("kind", cell, VOTE_KINDS)
    return kind


def _not_one_of(field: str, cell: str, allowed: tuple[str, ...]) -> values.BadValue:
    return values.BadValue(
        _("“%(field)s” is “%(value)s”, but must be one of: %(allowed)s.")
        % {"field": field, "value": quoted(cell), "allowed": ", ".join(allowed)}
    )
