"""The columns of a table that hold a rubric: a criterion on each row, or free text in one cell."""

import re
from collections.abc import Mapping

from comparisons.intake import limits, values
from comparisons.intake.batch import Batch
from comparisons.intake.columns import CRITERION_FIELDS, TASK_FIELDS, match_columns, plain
from comparisons.intake.layout import column
from comparisons.intake.problems import quoted
from comparisons.intake.rubrics.outline import has_points, read_outline
from comparisons.intake.tables.table import Row, Table
from comparisons.intake.words import is_word_for, meaning
from comparisons.language import gettext as _
from comparisons.records import Criterion, TaskRecord


def rubric_columns(table: Table, chosen: Mapping[int, str]) -> dict[str, int]:
    """Empty if there are none. Beside answers, a column "Criteria" may be no more than a note."""

    def match(*fields: str) -> dict[str, int]:
        return match_columns(table.source, table.headings, fields, chosen)

    if (at := match("rubric").get("rubric")) is not None and (
        at in chosen or any(map(has_points, column(table, at)[:50]))
    ):
        return {"rubric": at}
    if (at := match("criterion").get("criterion")) is None:
        return {}
    found = match(*CRITERION_FIELDS)
    is_alone = len(match("criterion", *TASK_FIELDS)) == sum(map(bool, table.headings))
    is_plural = plain(table.headings[at]) in ("criteria", "критерии") and at not in chosen
    return {} if is_plural and (match("answer") or not (is_alone or len(found) > 1)) else found


def take_criteria(
    table: Table, columns: dict[str, int], task: TaskRecord, row: Row, batch: Batch
) -> None:
    number, cells = row[0], {name: "".join(row[1][at : at + 1]) for name, at in columns.items()}
    try:
        if "rubric" in cells:
            _take_text(task, cells["rubric"].strip(), batch)
        elif cells.get("criterion", "").strip():
            batch.criteria.append((task, criterion_from(cells)))
        elif any(map(str.strip, cells.values())):
            raise values.BadValue(_("“%s” is empty.") % "criterion")
    except values.BadValue as error:
        batch.problems.add(table.place(number), str(error))


def _take_text(task: TaskRecord, text: str, batch: Batch) -> None:
    name = task.task_id or task.question
    text = batch.choices.rubric_texts.get(name, text)
    if not text or (name in batch.rubric_texts and batch.rubric_texts[name][1] == text):
        return
    batch.rubric_texts[name] = task, text
    outline = read_outline(values.text(text, "rubric"))
    batch.criteria += [(task, checked(criterion)) for criterion in outline.criteria]
    for line in outline.unweighted:
        cause = _("“%s” gives no points, so it counts for one.") % quoted(line)
        batch.warnings.append(f"{task.place}: {cause}")
    if not outline.criteria:
        raise values.BadValue(_("its rubric has only headings."))


def criterion_from(cells: Mapping[str, str]) -> Criterion:
    def cell(name: str) -> str:
        return cells.get(name, "").strip()

    def is_set(name: str) -> bool:
        if not is_word_for("yes_no", cell(name)):
            raise values.not_one_of(name, cell(name), ("yes", "no"))
        return meaning("yes_no", cell(name)) == "yes"

    size = re.sub(r"^'?[-+−–]", "", cell("weight"))
    amount = values.amount(size, "weight")
    is_fault = is_set("fault") or bool(amount and re.match("'?[-−–]", cell("weight")))
    return checked(
        Criterion(
            values.identifier(cell("criterion_id"), "criterion_id"),
            values.text(cell("criterion"), "criterion"),
            values.name(cell("group"), "group"),
            (1 if amount is None else amount) * (-1 if is_fault else 1),
            is_set("critical"),
            is_set("per_occurrence"),
            "\n".join(values.tags(cell("alternatives"), ";\n")),
            cell("guidance"),
        )
    )


def checked(criterion: Criterion) -> Criterion:
    texts = (criterion.text, criterion.alternatives, criterion.guidance)
    if max(map(len, texts)) > limits.MAX_CRITERION_CHARACTERS:
        cause = _("a criterion is longer than %d characters. Split it.")
        raise values.BadValue(cause % limits.MAX_CRITERION_CHARACTERS)
    if abs(criterion.weight) > limits.MAX_WEIGHT:
        raise values.BadValue(_("a weight may be at most %d.") % limits.MAX_WEIGHT)
    if criterion.per_occurrence and not criterion.is_fault:
        raise values.BadValue(_("only a fault, with a negative weight, can count each time."))
    return criterion._replace(weight=float(criterion.weight))
