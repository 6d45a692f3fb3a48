"""Tables → votes."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import compress, islice, zip_longest
from operator import eq
from typing import Any

from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits, values
from comparisons.engine.intake.account import Account
from comparisons.engine.intake.batch import Batch, Source, describe
from comparisons.engine.intake.columns import OTHER, VOTE_FIELDS, match_columns, missing_column
from comparisons.engine.intake.problems import Problems, quoted
from comparisons.engine.intake.tables.table import Row, Table, skip_other_columns
from comparisons.engine.intake.words import meaning
from comparisons.engine.language import gettext as _
from comparisons.engine.records import (
    BY_ANSWER_ID,
    UNFINISHED,
    VOTE_KINDS,
    ImportedVote,
    TaskRecord,
    VoteColumns,
    VoteRecord,
)

ROWS_AT_ONCE = 500

Readers = dict[str, Callable[[str], Any]]


def vote_columns(table: Table, chosen: Mapping[int, str]) -> dict[str, int] | None:
    """None unless it is a table of votes."""
    sides = match_columns(table.source, table.headings, ("system_a", "system_b", "outcome"), chosen)
    if len(sides) < 2:
        return None
    return match_columns(table.source, table.headings, VOTE_FIELDS, chosen)


def add_votes(
    table: Table,
    columns: dict[str, int],
    answer_ids: Mapping[str, str],
    votes: VoteColumns,
    problems: Problems,
    account: Account,
) -> None:
    """For the figures alone, a column at a time: there may be a million."""
    readers = _readers(table, columns, answer_ids)
    if "task_id" not in columns or table.tool:
        readers["question"] = lambda cell: " ".join(cell.split())
    used = {index for field, index in columns.items() if field in readers}
    unused = {index for index, heading in enumerate(table.headings) if heading} - used
    for found, rows in _read(table, columns, readers, problems):
        width = max(len(cells) for _number, cells in rows)
        for index in set(range(width)) - used - unused:  # it has no heading
            if any("".join(cells[index : index + 1]).strip() for _number, cells in rows):
                unused.add(index)
        if "question" in found:
            found["task_id"] = [
                a or b for a, b in zip(found["task_id"], found.pop("question"), strict=True)
            ]
        for field, column in found.items():
            votes[field] += column
    if not table.tool:
        account.skip_columns(table.source, map(table.heading, sorted(unused)), _("not used"))


def import_votes(
    table: Table, columns: dict[str, int], answer_ids: Mapping[str, str], batch: Batch
) -> None:
    table.rows = list(islice(table.rows, limits.MAX_IMPORTED_VOTES + 1))
    roles = {index: name for name, index in columns.items()}
    batch.sources.append(Source(table.source, "votes", describe(table, roles, OTHER), table.tool))
    skip_other_columns(table, roles, batch.account)
    if len(table.rows) + sum(map(len, batch.votes)) > limits.MAX_IMPORTED_VOTES:
        cause = _("at most %d votes can be imported at once. The “rank” command takes more.")
        raise Refusal(f"{table.source}: {cause % limits.MAX_IMPORTED_VOTES}")
    if not table.rows:
        raise Refusal(f"{table.source}: " + _("there are headings but no rows."))
    readers = _readers(table, columns, answer_ids) | {
        "question": lambda cell: values.text(cell, "question").strip(),
        "run_a": lambda cell: str(values.whole_number(cell.strip() or "1", "run_a")),
        "run_b": lambda cell: str(values.whole_number(cell.strip() or "1", "run_b")),
        "seconds": values.seconds,
        "comment": str.strip,
        "reasons_a": values.tags,
        "reasons_b": values.tags,
    }
    votes = []
    for found, rows in _read(table, columns, readers, batch.problems):
        for (number, _cells), *cells in zip(rows, *found.values(), strict=True):
            row = dict(zip(found, cells, strict=True))
            task = TaskRecord(
                table.place(number), row["task_id"], row["question"], may_lack_question=True
            )
            vote = VoteRecord._make(row[field] for field in VoteRecord._fields)
            reasons = (row["reasons_a"], row["reasons_b"])
            is_unfinished = row[UNFINISHED] == "yes"
            votes.append(
                ImportedVote(task, vote, row["seconds"], row["comment"], reasons, is_unfinished)
            )
    batch.votes.append(votes)
    batch.tasks += [vote.task for vote in votes]


def _read(
    table: Table, columns: dict[str, int], readers: Readers, problems: Problems
) -> Iterator[tuple[dict[str, list[Any]], list[Row]]]:
    # The same few names fill most rows, so each is read once.
    readers = {field: cache(read) for field, read in readers.items()}

    def read(rows: list[Row]) -> dict[str, list[Any]] | None:
        """A fault in several rows is left for the caller to find row by row."""
        cells = dict(enumerate(zip_longest(*(row[1] for row in rows), fillvalue="")))
        found = {}
        faults = []
        for field, reader in readers.items():
            try:
                at = columns.get(field, -1)
                found[field] = (
                    list(map(reader, cells[at])) if at in cells else [reader("")] * len(rows)
                )
            except values.BadValue as error:
                faults.append((columns.get(field), str(error)))
        if not faults and any(map(eq, found["system_a"], found["system_b"])):
            faults.append((None, _("“%s” is compared with itself.") % found["system_a"][0]))
        names = [found[field] for field in ("task_id", "question") if field in found]
        if not faults and not all(names[0]) and not all(map(any, zip(*names, strict=True))):
            faults.append(
                (columns.get("task_id"), _("the row has neither a task id nor a question."))
            )
        for column, cause in faults if len(rows) == 1 else ():
            problems.add(table.place(rows[0][0], column), cause)
        return None if faults else found

    remaining = iter(table.rows)
    while chunk := list(islice(remaining, ROWS_AT_ONCE)):
        if found := read(chunk):
            yield found, chunk
        elif len(chunk) > 1:
            yield from ((found, [row]) for row in chunk if (found := read([row])))


def _readers(table: Table, columns: dict[str, int], answer_ids: Mapping[str, str]) -> Readers:
    for field in ("task_id", "system_a", "system_b", "outcome"):
        if field not in columns and not (field == "task_id" and "question" in columns):
            raise Refusal(missing_column(table.source, field, table.headings))
    if {"score", "status", "votes"} <= set(table.headings):
        raise Refusal(
            f"{table.source}: "
            + _("these are verdicts, worked out from votes. Use the votes export.")
        )

    def system(cell: str, field: str) -> str:
        if not (table.tool and cell.startswith(BY_ANSWER_ID)):
            return values.name(cell, field, required=True)
        if (answer := cell.removeprefix(BY_ANSWER_ID)) not in answer_ids:
            cause = _("it names the answer “%s”. Import the files of answers with it, or first.")
            raise values.BadValue(cause % quoted(answer))
        return answer_ids[answer]

    return {
        "task_id": lambda cell: values.identifier(cell, "task_id"),
        "system_a": lambda cell: system(cell, "system_a"),
        "system_b": lambda cell: system(cell, "system_b"),
        "outcome": lambda cell: meaning("outcome", cell, required=True),
        "rater_id": lambda cell: values.identifier(cell, "rater_id"),
        "kind": _kind,
        "round": lambda cell: values.identifier(cell, "round") or "1",
        "run_a": lambda cell: values.identifier(cell, "run_a") or "1",
        "run_b": lambda cell: values.identifier(cell, "run_b") or "1",
        "condition": lambda cell: values.name(cell, "condition"),
        UNFINISHED: lambda cell: meaning("yes_no", cell),
    }


def _kind(cell: str) -> str:
    kind = cell.strip().casefold() or "independent"
    if kind not in VOTE_KINDS:
        raise values.not_one_of("kind", cell, VOTE_KINDS)
    return kind


def respell(votes: VoteColumns, source: str) -> None:
    """GPT-4 and gpt-4 are one system, which takes the commoner spelling."""
    counts = Counter(votes["system_a"]) + Counter(votes["system_b"])
    usual = {values.system_key(name): name for name in sorted(counts, key=lambda n: (counts[n], n))}
    if len(usual) > limits.MAX_SYSTEMS:
        raise Refusal(f"{source}: " + _("there are more than %d products.") % limits.MAX_SYSTEMS)
    if len(usual) < len(counts):
        spelling = {name: usual[values.system_key(name)] for name in counts}
        for side in ("system_a", "system_b"):
            votes[side] = [spelling[name] for name in votes[side]]
        for name in compress(votes["system_a"], map(eq, votes["system_a"], votes["system_b"])):
            raise Refusal(f"{source}: " + _("“%s” is compared with itself.") % name)
