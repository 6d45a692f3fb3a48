"""Tables → tasks and answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from comparisons.errors import Refusal
from comparisons.intake import values
from comparisons.intake.columns import ANSWER_FIELDS, VOTE_FIELDS, match_columns, missing_column
from comparisons.intake.limits import MAX_TAG_CHARACTERS
from comparisons.intake.problems import Problems, place_of
from comparisons.intake.tables import Table, read_tables
from comparisons.language import gettext as _
from comparisons.records import AnswerRecord, TaskRecord


@dataclass
class Batch:
    tasks: list[TaskRecord] = field(default_factory=list)  # one for each row, so with repeats
    answers: list[AnswerRecord] = field(default_factory=list)  # in input order, empty ones too
    # For each table, what each heading was taken for: a field, "tag" or "other".
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # sheets of notes beside the data


def read_answers(
    files: Sequence[tuple[Path, str]], system: str = "", mapping: Mapping[str, str] | None = None
) -> Batch:
    """Read files, each a path and the name to call it by. `system` stands in for that column."""
    mapping = mapping or {}
    batch, problems = Batch(), Problems()
    for path, name in files:
        try:
            tables = read_tables(path, name, mapping)
            matched = [match_columns(t.source, t.headings, ANSWER_FIELDS, mapping) for t in tables]
            has_data = any(len(columns) > 1 for columns in matched)
            for table, columns in zip(tables, matched, strict=True):
                if has_data and len(columns) < 2:
                    batch.skipped.append(table.source)
                    continue
                table.rows = list(table.rows)
                _check_shape(table, columns, system, mapping)
                _read_table(table, columns, system, batch, problems)
        except Refusal as refusal:
            problems.extend(refusal.reasons)
    problems.refuse_if_any()
    for wanted, column in mapping.items():
        if not any(wanted in used.values() for used in batch.columns.values()):
            raise Refusal(_("No file has a column headed “%s”.") % column)
    return batch


def _check_shape(
    table: Table, columns: dict[str, int], system: str, mapping: Mapping[str, str]
) -> None:
    source = table.source
    if "system_a" in match_columns(source, table.headings, VOTE_FIELDS, mapping):
        raise Refusal(f"{source}: " + _("this file holds votes, where answers are expected."))
    if "task_id" not in columns and "question" not in columns:
        raise Refusal(missing_column(source, "question", table.headings))
    if "answer" not in columns:
        # A list of tasks has no long texts but its questions. Any other would be lost answers.
        others = (
            cell for _n, row in table.rows for cell in _other_cells(table, columns, row).values()
        )
        is_task_list = "question" in columns and "system" not in columns and not system
        if not is_task_list or any(len(cell) > MAX_TAG_CHARACTERS for cell in others):
            raise Refusal(missing_column(source, "answer", table.headings))
    elif "system" not in columns and not system:
        hint = _("If one system wrote all these answers, give its name with the file.")
        raise Refusal(f"{missing_column(source, 'system', table.headings)} {hint}")
    if not table.rows:
        raise Refusal(f"{source}: " + _("there are headings but no rows."))


def _other_cells(table: Table, columns: dict[str, int], cells: list[str]) -> dict[str, str]:
    other: dict[str, str] = {}
    for index, cell in enumerate(cells):
        if index not in columns.values() and cell.strip():
            heading = table.headings[index] if index < len(table.headings) else ""
            other[heading if heading and heading not in other else f"#{index + 1}"] = cell.strip()
    return other


def _read_table(
    table: Table, columns: dict[str, int], system: str, batch: Batch, problems: Problems
) -> None:
    rows: list[tuple[TaskRecord, dict[str, str]]] = []
    for number, cells in table.rows:
        row = defaultdict(str, {f: cells[i] for f, i in columns.items() if i < len(cells)})
        other = _other_cells(table, columns, cells)
        place = place_of(table.source, number)
        try:
            task = _task(place, row)
            if "answer" in columns:
                batch.answers.append(_answer(task, row, system, other))
        except values.BadValue as error:
            problems.add(place, str(error))
        else:
            rows.append((task, other))

    tags = _tag_headings(rows)
    for task, other in rows:
        task.tags = {name: values.tags(other[name]) for name in other if name in tags}
        batch.tasks.append(task)
    fields = {index: name for name, index in columns.items()}
    batch.columns[table.source] = {
        heading: fields.get(index, "tag" if heading in tags else "other")
        for index, heading in enumerate(table.headings)
        if heading
    }


def _task(place: str, row: Mapping[str, str]) -> TaskRecord:
    task_id = values.identifier(row["task_id"], "task_id")
    question = values.text(row["question"], "question").strip()
    if not task_id and not question:
        raise values.BadValue(_("the row has neither a task id nor a question."))
    facts, reference = (values.text(row[name], name).strip() for name in ("facts", "reference"))
    return TaskRecord(place, task_id, question, {}, facts, reference)


def _answer(
    task: TaskRecord, row: Mapping[str, str], system: str, other: dict[str, str]
) -> AnswerRecord:
    return AnswerRecord(
        task,
        system=values.name(row["system"].strip() or system, "system", required=True),
        text=values.text(values.conversation(row["answer"], task.question), "answer"),
        run=values.whole_number(row["run"].strip() or "1", "run"),
        condition=values.name(row["condition"], "condition"),
        cost=values.amount(row["cost"], "cost"),
        seconds=values.amount(row["seconds"], "seconds"),
        answered_at=values.name(row["answered_at"], "answered_at"),
        author=values.name(row["author"], "author"),
        contexts=values.texts(row["contexts"]),
        other=other,
    )


def _tag_headings(rows: list[tuple[TaskRecord, dict[str, str]]]) -> set[str]:
    """The headed columns that are short, and constant within every task."""
    seen: dict[tuple[str, str], str] = {}
    fit: dict[str, bool] = {}
    for task, other in rows:
        for heading, cell in other.items():
            constant = seen.setdefault((task.task_id or task.question, heading), cell) == cell
            short = len(cell) <= MAX_TAG_CHARACTERS and not heading.startswith("#")
            fit[heading] = fit.get(heading, True) and constant and short
    return {heading for heading, is_tag in fit.items() if is_tag}
