"""A spreadsheet is either rows to import, or one system's work on one task. This tells which."""

from collections.abc import Sequence

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.account import Account, listed
from comparisons.engine.intake.archives import File
from comparisons.engine.intake.batch import Batch
from comparisons.engine.intake.columns import is_heading_for
from comparisons.engine.intake.documents.places import Names
from comparisons.engine.intake.documents.reading import SHEET_SUFFIXES, suffix_of
from comparisons.engine.intake.tables.reading import read_tables
from comparisons.engine.language import gettext as _

SPREADSHEETS = "spreadsheets"  # the topic of the question
AS_ANSWERS = "answers"
AS_ROWS = "rows"
LARGEST = 5 * 2**20  # bytes; nobody reads a larger one on the desk

_OF_ROWS = ("system", "system_a", "criterion", "rater_id", "gold")
_OF_A_TASK = ("task_id", "question")


class Spreadsheets:
    """Those that may be answers wait here until all the tasks are known."""

    def __init__(self, batch: Batch, names: Names) -> None:
        self._batch = batch
        self._names = names
        self._waiting: list[tuple[File, bool]] = []  # and whether it has a column that rows have

    def hold(self, file: File, data: bytes) -> bool:
        if suffix_of(file.name) not in SHEET_SUFFIXES or len(data) > LARGEST:
            return False
        if not (possible := self._names.possible_tasks(file.name)):
            return False
        headings = self._headings(data, file.name)

        def has(*fields: str) -> bool:
            return any(is_heading_for(field, heading) for field in fields for heading in headings)

        is_known = any(map(self._names.is_known_task, possible))
        # An extraction table may have a column "Product" or "Question", but hardly both.
        if has(*_OF_A_TASK) and (has(*_OF_ROWS) or not is_known):
            return False
        self._waiting.append((file, has(*_OF_A_TASK, *_OF_ROWS)))
        return True

    def _headings(self, data: bytes, name: str) -> list[str]:
        named = [heading for _at, heading, _role in self._batch.choices.columns]
        try:
            tables = read_tables(data, name, Account(), named)
        except Refusal:  # which comes again, whichever way it is read
            return []
        roles = [
            role for table in tables for role in self._batch.choices.of_columns(table).values()
        ]
        return [*roles, *(heading for table in tables for heading in table.headings)]

    def settle(self, names: Names) -> tuple[list[File], list[File]]:
        """Those that are answers, and those that hold rows."""
        answers: list[File] = []
        unclear: list[File] = []
        rows = []
        for file, may_be_rows in self._waiting:
            possible = names.possible_tasks(file.name)
            tasks = list(filter(names.is_surely_task, possible))
            has_a_system = bool(names.chosen_system) or any(map(names.is_system, possible))
            if not tasks or (may_be_rows and not any(map(names.is_known_task, tasks))):
                rows.append(file)
            elif not may_be_rows and (has_a_system or any(map(names.has_documents_for, tasks))):
                answers.append(file)
            else:
                unclear.append(file)
        if unclear and self._are_answers(unclear):
            return answers + unclear, rows
        return answers, rows + unclear

    def _are_answers(self, files: Sequence[File]) -> bool:
        text = _(
            "%s: each seems to be named for one task, but may hold rows to import. "
            "What are these tables?"
        ) % listed([file.name for file in files])
        options = {
            AS_ANSWERS: _("Answers: lawyers are to read each table as it is"),
            AS_ROWS: _("Rows to import, each a task or an answer"),
        }
        return self._batch.account.ask(SPREADSHEETS, "", text, options) == AS_ANSWERS
