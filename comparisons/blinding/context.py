"""What the rules know about the answer in hand."""

from dataclasses import dataclass, field

from comparisons.blinding.draft import Draft
from comparisons.blinding.mentions import Mention, Reader
from comparisons.blinding.policy import Policy

SOURCE_MARKS = ("[source]", "[источник]")


@dataclass
class Context:
    policy: Policy
    question: str
    reader: Reader
    is_russian: bool = False
    _read: tuple[str, list[Mention]] = field(default=("", []), repr=False)

    def say(self, english: str, russian: str) -> str:
        """Neutral wording goes in the answer's language, whoever is reading."""
        return russian if self.is_russian else english

    @property
    def source_mark(self) -> str:
        return self.say(*SOURCE_MARKS)

    def mentions(self, draft: Draft) -> list[Mention]:
        if self._read[0] is not draft.text:
            self._read = draft.text, self.reader.mentions(draft.text, draft.lower)
        return self._read[1]
