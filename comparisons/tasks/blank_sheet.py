"""A spreadsheet of the tasks, to paste each system's answers into."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from comparisons.engine.intake.answers import EXCEL_CELL_LIMIT
from comparisons.engine.spreadsheet import Cell, with_canary, workbook
from comparisons.models import Round
from comparisons.studies.canary import canary_of
from comparisons.studies.votes import participants


def blank_sheet(round: Round) -> bytes:
    """It has a column for each system, and two to spare. One that is left empty is not read."""
    systems = participants(round).order_by("name").values_list("name", flat=True)
    headings = [
        _("Answer: %s") % name for name in (*systems, *(_("New product %d") % n for n in (1, 2)))
    ]

    def rows() -> Iterator[list[Cell]]:
        yield ["task_id", _("Question"), _("Facts"), *headings]
        for key, *texts in round.tasks.order_by("pk").values_list("key", "question", "facts"):
            # A text that Excel would cut is left out: the id is enough to find the task.
            yield [key, *(text if len(text) < EXCEL_CELL_LIMIT else None for text in texts)]

    return workbook(
        [(_("Answers"), with_canary(rows(), canary_of(round)))], text_columns=3 + len(headings)
    )
