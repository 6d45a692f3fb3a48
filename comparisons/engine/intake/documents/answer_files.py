"""A note and any files → the one text of an answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits
from comparisons.engine.intake.documents.places import NOTE
from comparisons.engine.intake.documents.reading import check_length, suffix_of
from comparisons.engine.language import gettext as _
from comparisons.engine.turns import DOCUMENT, SHEET, part_mark, split_turns

_TYPED = (".txt", ".md", ".markdown", ".html", ".htm")


class AnswerFile(NamedTuple):
    name: str
    markdown: str

    @property
    def own_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_table(self) -> bool:
        return self.markdown.startswith(part_mark(SHEET))


def answer_text(files: Sequence[AnswerFile], note: str = "") -> str:
    """The note comes first, then documents, then tables, so that the order gives nobody away."""
    if len(files) > limits.MAX_FILES_IN_ANSWER:
        cause = _("one answer may have at most %d files.") % limits.MAX_FILES_IN_ANSWER
        raise Refusal(f"{files[0].name}: {cause}")
    files = list({file.markdown: file for file in files if file.markdown}.values())
    if not note and (found := _note_among(files)):
        note = found.markdown
        files.remove(found)
    parts = [note] if note else []
    for file in sorted(files, key=lambda file: (file.is_table, -len(file.markdown))):
        for turn in split_turns(file.markdown):
            role = DOCUMENT if turn.role == "assistant" else turn.role
            name = file.own_name if role in (DOCUMENT, SHEET) else ""
            parts.append(f"{part_mark(role, name)}\n{turn.text.strip()}")
    text = "\n\n".join(parts)
    if files:  # a note alone has been checked already
        check_length(files[0].name, text)
    return text


def _note_among(files: Sequence[AnswerFile]) -> AnswerFile | None:
    """A document that is the whole answer counts as one, and so reads like a pasted answer."""
    prose = [file for file in files if not file.is_table]
    if len(files) == 1:
        return prose[0] if prose else None
    named = [file for file in prose if re.search(rf"(?i)(?<![^\W_])(?:{NOTE})", file.own_name)]
    typed = [file for file in prose if suffix_of(file.name) in _TYPED]
    return min(named or typed, key=lambda file: len(file.markdown), default=None)
