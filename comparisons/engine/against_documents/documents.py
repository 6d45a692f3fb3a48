"""A task's document, prepared once for all the answers that are held against it."""

import re
from dataclasses import dataclass
from functools import cached_property

from comparisons.engine.against_documents.quotations.searching import Haystack, squeezed, words_in
from comparisons.engine.against_documents.redlines.clauses import Wording, clauses_in, word_pairs


@dataclass(frozen=True)
class TaskDocument:
    key: str
    name: str
    html: str  # empty if it could not be read
    is_whole: bool = True
    margins: str = ""

    @cached_property
    def clauses(self) -> list[Wording]:
        """With any changes that it came with accepted."""
        return clauses_in(self.html).accepted

    @cached_property
    def pairs(self) -> set[int]:
        return word_pairs(self.clauses)

    @cached_property
    def haystack(self) -> Haystack:
        return Haystack(self.html)

    @cached_property
    def other_words(self) -> str:
        """Squeezed: its headers and footers, and its text with the comments and without changes."""
        has_more = "<del>" in self.html or 'class="comment"' in self.html
        earlier = re.sub(r"<ins>.*?</ins>", "", self.html) if has_more else ""
        return f"{squeezed(self.margins)} {squeezed(words_in(earlier))}"
