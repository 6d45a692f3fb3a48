"""A sheet's name, which its reader sets as the first heading."""

import re
from collections.abc import Iterator

from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Cut, Doubt
from comparisons.engine.blinding.recurring import words_of

_HEADING = re.compile(r"## (.+)\n+")
_UNNAMED = re.compile(r"(?i)(?:sheet|table|лист|таблица)\s*\d*")
_ORDINARY_WORDS = """
rent reviews review break options payments clauses schedule obligations deadlines fees costs list
and of by summary overview notes assumptions issues risks terms key dates data details sources
results totals calculations chronology timeline parties definitions legend exceptions questions и
по сводка итоги обзор примечания допущения вопросы риски условия даты данные источники результаты
расчет расчеты хронология стороны определения исключения
"""
_ORDINARY = frozenset(_ORDINARY_WORDS.split())
STEM = 5  # letters, so that "Leases" is found in a question about a lease


def sheet_name(draft: Draft, context: Context) -> Iterator[Cut]:
    """It stays if its words are ordinary, or in the task or the sheet. If not, a person decides."""
    if not (heading := _HEADING.match(draft.text)):
        return
    if _UNNAMED.fullmatch(heading[1]):
        yield Cut(*heading.span(), "sheet_name", exact=True)
        return
    known = f"{context.question} {draft.text[heading.end() :]}"
    asked = {word[:STEM] for word in words_of(known).split()}
    words = words_of(heading[1]).split()
    is_known = all(word in _ORDINARY or word[:STEM] in asked for word in words)
    # A product's name is in no tab, even where the task has it.
    if not is_known or context.names_within(draft, *heading.span()):
        doubt = Doubt("sheet_name", "remove", " ".join(words))
        yield Cut(*heading.span(), "sheet_name", exact=True, doubt=doubt)
