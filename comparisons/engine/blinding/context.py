"""What the rules know about the answer in hand."""

from bisect import bisect_left

from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Flag
from comparisons.engine.blinding.mentions import Mention, Reader
from comparisons.engine.blinding.names import name_book
from comparisons.engine.blinding.policy import Corrections, Evidence, Policy
from comparisons.engine.blinding.sources.register import Register
from comparisons.engine.blinding.spans import Spans
from comparisons.engine.blinding.voice import Voices
from comparisons.engine.turns import Turn


class Context:
    def __init__(
        self,
        question: str,
        system: str,
        policy: Policy,
        corrections: Corrections,
        evidence: Evidence,
        turn: Turn,
    ) -> None:
        self.question = question
        self.role = turn.role
        self.policy = policy
        self.evidence = evidence
        self.reader = Reader(name_book(policy.systems), system, question, evidence)
        self.sources = Register()
        self.is_russian = False
        # These four go by position in the original.
        self.copied = Spans(
            (start - turn.start, end - turn.start) for start, end in evidence.copied
        )
        self.protected = Spans()
        self.decisions = {(start, end): remove for start, end, remove in corrections.decisions}
        self.flags: dict[tuple[int, int, int], Flag] = {}
        self._mentions: tuple[str, list[Mention]] = ("", [])
        self._voices = Voices("", question)

    def say(self, english: str, russian: str) -> str:
        """Neutral wording goes in the answer's language, whoever is reading."""
        return russian if self.is_russian else english

    def mentions(self, draft: Draft) -> list[Mention]:
        if self._mentions[0] is not draft.text:
            self._mentions = draft.text, self.reader.mentions(draft.text, draft.lower)
        return self._mentions[1]

    def names_within(self, draft: Draft, start: int, end: int) -> list[str]:
        mentions = self.mentions(draft)
        first = bisect_left(mentions, start, key=lambda mention: mention.start)
        last = bisect_left(mentions, end, key=lambda mention: mention.start)
        return [draft.text[mention.start : mention.end] for mention in mentions[first:last]]

    def voices(self, draft: Draft) -> Voices:
        if self._voices.text is not draft.text:
            self._voices = Voices(draft.text, self.question)
        return self._voices
