"""Tables → votes."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import compress, islice, zip_longest
from operator import eq
from pathlib import Path

from comparisons.errors import Refusal
from comparisons.intake import values
from comparisons.intake.columns import VOTE_FIELDS, match_columns, missing_column, plain
from comparisons.intake.limits import MAX_SYSTEMS
from comparisons.intake.problems import Problems, place_of
from comparisons.intake.tables import Row, Table, read_tables
from comparisons.language import gettext as _
from comparisons.records import OUTCOME_SCORES, VOTE_KINDS, VoteColumns, VoteRecord

ROWS_AT_ONCE = 500

_OUTCOMES = {plain(outcome): outcome for outcome in OUTCOME_SCORES} | {
    "modela": "a",
    "modelb": "b",
    "tiebothbad": "both_bad",
    "а": "a",
    "б": "b",
    "ничья": "tie",
    "обаплохие": "both_bad",
}


def read_votes(path: Path, mapping: Mapping[str, str] | None = None) -> VoteColumns:
    mapping = mapping or {}
    tables = read_tables(path, str(path), mapping)
    matched = [(t, match_columns(t.source, t.headings, VOTE_FIELDS, mapping)) for t in tables]
    votes: VoteColumns = {field: [] for field in VoteRecord._fields}
    problems = Problems()
    # A workbook may have sheets of notes beside its votes.
    for table, columns in [pair for pair in matched if len(pair[1]) > 1] or matched:
        _read_table(table, columns, votes, problems)
    problems.refuse_if_any()
    _respell(votes, str(path))
    if len({*votes["system_a"], *votes["system_b"]}) > MAX_SYSTEMS:
        raise Refusal(f"{path}: " + _("there are more than %d systems.") % MAX_SYSTEMS)
    return votes


def _respell(votes: VoteColumns, source: str) -> None:
    """GPT-4 and gpt-4 are one system, which takes the commoner spelling."""
    counts = Counter(votes["system_a"]) + Counter(votes["system_b"])
    usual = {values.system_key(name): name for name in sorted(counts, key=lambda n: (counts[n], n))}
    if len(usual) < len(counts):
        spelling = {name: usual[values.system_key(name)] for name in counts}
        for side in ("system_a", "system_b"):
            votes[side] = [spelling[name] for name in votes[side]]
        for name in compress(votes["system_a"], map(eq, votes["system_a"], votes["system_b"])):
            raise Refusal(f"{source}: " + _("“%s” is compared with itself.") % name)


def _read_table(
    table: Table, columns: dict[str, int], votes: VoteColumns, problems: Problems
) -> None:
    readers = _readers()
    if "task_id" not in columns and "question" in columns:
        columns["task_id"] = columns["question"]
        readers["task_id"] = _question
    for field in ("task_id", "system_a", "system_b", "outcome"):
        if field not in columns:
            raise Refusal(missing_column(table.source, field, table.headings))
    # The same few names fill most rows, so each is read once.
    readers = {field: cache(read) for field, read in readers.items()}

    def read(rows: list[Row]) -> None:
        cells = dict(enumerate(zip_longest(*(row[1] for row in rows), fillvalue="")))
        found = {
            field: list(map(reader, cells[columns[field]]))
            if columns.get(field) in cells
            else [reader("")] * len(rows)
            for field, reader in readers.items()
        }
        if any(map(eq, found["system_a"], found["system_b"])):
            raise values.BadValue(_("“%s” is compared with itself.") % found["system_a"][0])
        for field, column in found.items():
            votes[field] += column

    remaining = iter(table.rows)
    while chunk := list(islice(remaining, ROWS_AT_ONCE)):
        try:
            read(chunk)
        except values.BadValue:  # then row by row, to say which
            for row in chunk:
                try:
                    read([row])
                except values.BadValue as error:
                    problems.add(place_of(table.source, row[0]), str(error))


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
        raise values.not_one_of("outcome", cell, tuple(OUTCOME_SCORES))
    return _OUTCOMES[plain(cell)]


def _kind(cell: str) -> str:
    kind = cell.strip().casefold() or "independent"
    if kind not in VOTE_KINDS:
        raise values.not_one_of("kind", cell, VOTE_KINDS)
    return kind
