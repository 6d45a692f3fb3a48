"""A table with a row for each mark → the marks. Only the study can say what each is about."""

from collections.abc import Mapping

from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits, values
from comparisons.engine.intake.batch import Batch, Source, describe
from comparisons.engine.intake.columns import (
    CONVENTIONS,
    GRADE_FIELDS,
    OTHER,
    match_columns,
    missing_column,
)
from comparisons.engine.intake.rubrics.criteria import criterion_from
from comparisons.engine.intake.tables.table import Table, skip_other_columns
from comparisons.engine.intake.words import is_word_for, meaning
from comparisons.engine.language import gettext as _
from comparisons.engine.records import (
    CITATION_FINDINGS,
    GRADE_KINDS,
    SEVERITIES,
    ImportedMark,
    TaskRecord,
)
from comparisons.engine.spreadsheet import unguard_cell

_SUBJECTS = ("criterion", "criterion_id", "scale", "authority")
UNNAMED_RATER = "unnamed"


def grade_columns(table: Table, chosen: Mapping[int, str]) -> dict[str, int] | None:
    """None unless it is a table of grades."""
    if not all(
        match_columns(table.source, table.headings, fields, chosen)
        for fields in (CONVENTIONS, _SUBJECTS)
    ):
        return None
    found = match_columns(table.source, table.headings, (*GRADE_FIELDS, "answer"), chosen)
    # Answers, or a rubric, may have a tag called "level" or "scale".
    is_surely = table.tool or found.keys() & {"passed", "met", "system"}
    return found if is_surely and "answer" not in found else None


def read_grades(table: Table, columns: dict[str, int], batch: Batch) -> None:
    roles = {index: name for name, index in columns.items()}
    rows = list(table.rows)
    source = Source(table.source, "grades", describe(table, roles, OTHER), table.tool)
    batch.sources.append(source)
    if "system" not in columns:
        source.system = batch.choices.table_systems.get(table.source) or batch.choices.system
        if not source.system:
            hint = _("If one product wrote all these answers, give its name with the file.")
            raise Refusal(f"{missing_column(table.source, 'system', table.headings)} {hint}")
    if len(rows) + len(batch.marks) > limits.MAX_IMPORTED_MARKS:
        cause = _("at most %d marks can be imported at once.") % limits.MAX_IMPORTED_MARKS
        raise Refusal(f"{table.source}: {cause}")
    if not rows:
        raise Refusal(f"{table.source}: " + _("there are headings but no rows."))
    skip_other_columns(table, roles, batch.account)
    for number, cells in rows:
        row = dict.fromkeys(GRADE_FIELDS, "") | {"system": source.system or ""}
        row |= {
            name: unguard_cell("".join(cells[at : at + 1]).strip()) for name, at in columns.items()
        }
        try:
            batch.marks.append(mark := _mark(table.place(number), row))
            batch.tasks.append(mark.task)
        except values.BadValue as error:
            batch.problems.add(table.place(number), str(error))


def _mark(place: str, row: dict[str, str]) -> ImportedMark:
    task_id = values.identifier(row["task_id"], "task_id")
    question = row["question"]
    if not (task_id or question):
        raise values.BadValue(_("the row has neither a task id nor a question."))
    kind = row["kind"].lower() or "independent"
    if kind not in GRADE_KINDS:
        raise values.not_one_of("kind", kind, GRADE_KINDS)
    named = next((name for name in ("criterion_id", *_SUBJECTS) if row[name]), "other")
    severity = (
        "" if values.is_blank(row["severity"]) else values.identifier(row["severity"], "severity")
    )
    if severity not in ("", *map(str, SEVERITIES)):
        raise values.not_one_of("severity", severity, tuple(map(str, SEVERITIES)))
    convention = next((name for name in CONVENTIONS if row[name]), "value")
    value = _value(named, convention, row[convention])
    if named == "other" and bool(value) != bool(severity):
        raise values.BadValue(_("the row names no criterion, scale or authority."))
    return ImportedMark(
        TaskRecord(place, task_id, question, may_lack_question=True),
        values.name(row["system"], "system", required=True),
        values.whole_number(row["run"] or "1", "run"),
        values.name(row["condition"], "condition"),
        values.identifier(row["rater_id"], "rater_id") or UNNAMED_RATER,
        kind,
        named.removesuffix("_id"),
        values.identifier(row[named], named) if named == "criterion_id" else row.get(named, ""),
        convention,
        value,
        int(severity or 0),
        row["evidence"],
        values.seconds(row["seconds"]),
        row["comment"],
        criterion_from(row) if row["criterion"] else None,
    )


def _value(subject: str, convention: str, cell: str) -> int | None:
    """An empty cell is not graded. It is never taken for a pass or a failure."""
    if values.is_blank(cell):
        return None
    if subject == "authority":
        if cell.lower() not in CITATION_FINDINGS:
            raise values.not_one_of(convention, cell, CITATION_FINDINGS)
        return CITATION_FINDINGS.index(cell.lower())
    if subject == "scale" and convention != "value":
        raise values.BadValue(_("a scale's level belongs in a column “value”."))
    if convention == "value" and (subject == "scale" or cell[0].isdigit()):
        return values.whole_number(cell, convention)
    if not is_word_for("yes_no", cell):
        raise values.not_one_of(convention, cell, ("yes", "no"))
    if convention == "value":  # on a fault, "yes" could mean either
        raise values.BadValue(_("head this column “passed” or “met”, to say what “yes” means."))
    return int(meaning("yes_no", cell) == "yes")
