"""An answer on its way to being blind. Every change goes through `apply`, so each is logged."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from comparisons.blinding.mending import mend
from comparisons.blinding.sentences import lowered
from comparisons.blinding.sieve import Sieve
from comparisons.blinding.spans import Spans

_FENCE = re.compile(r"^[ \t]{0,12}(`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]{0,12}\1|\Z)", re.M)
_CODE_SPAN = re.compile(r"`[^`\n]{1,300}`")


class Cut(NamedTuple):
    """A change that a rule asks for, by position in the draft's present text."""

    start: int
    end: int
    rule: str
    replacement: str = ""
    exact: bool = False  # leave the spacing and punctuation around it alone


@dataclass(frozen=True)
class Edit:
    """A change that was made. `start` and `end` are positions in the original text."""

    rule: str
    start: int
    end: int
    before: str
    after: str


@dataclass(frozen=True)
class Flag:
    """Words that may or may not be a give-away. Flags with one key are decided together."""

    key: str
    reason: str
    start: int
    end: int
    text: str
    context: str
    proposal: str  # "remove" or "keep"


class _Step(NamedTuple):
    new_start: int
    new_end: int
    old_start: int
    old_end: int


class Draft:
    def __init__(self, original: str, kept: Iterable[tuple[int, int]] = ()) -> None:
        self.text = original
        self.edits: list[Edit] = []
        self.flags: list[Flag] = []
        self.protected = Spans(kept)  # in the original
        self._passes: list[list[_Step]] = []

    @cached_property
    def lower(self) -> str:
        return lowered(self.text)

    @cached_property
    def sieve(self) -> Sieve:
        return Sieve(self.lower)

    @cached_property
    def _code(self) -> tuple[Spans, Spans]:
        blocks, spans = (
            Spans(m.span() for m in p.finditer(self.text)) for p in (_FENCE, _CODE_SPAN)
        )
        return blocks, spans

    def in_code(self, at: int, blocks_only: bool = False) -> bool:
        blocks, spans = self._code
        return blocks.overlaps(at, at + 1) or (not blocks_only and spans.overlaps(at, at + 1))

    def is_protected(self, start: int, end: int) -> bool:
        return bool(self.protected) and self.protected.overlaps(*self.in_original(start, end))

    def in_original(self, start: int, end: int) -> tuple[int, int]:
        for steps in reversed(self._passes):
            start, end = _earlier(steps, start, False), _earlier(steps, end, True)
        return start, max(start, end)

    def apply(self, cuts: Iterable[Cut]) -> None:
        """Make the cuts. Of two that overlap, the one that starts first wins."""
        pieces: list[str] = []
        steps: list[_Step] = []
        edits: list[Edit] = []
        at = length = 0
        for cut in self._joined(cuts):
            start, end, replacement = cut.start, cut.end, cut.replacement
            if not cut.exact:
                start, end, replacement = mend(self.text, start, end, replacement)
            start = max(start, at)
            before = self.text[start:end]
            if end < start or before == replacement:
                continue
            edits.append(Edit(cut.rule, *self.in_original(start, end), before, replacement))
            pieces += [self.text[at:start], replacement]
            length += start - at
            steps.append(_Step(length, length + len(replacement), start, end))
            length += len(replacement)
            at = end
        if steps:
            self.text = "".join([*pieces, self.text[at:]])
            self.edits += edits
            self._passes.append(steps)
            for derived in ("lower", "sieve", "_code"):
                vars(self).pop(derived, None)

    def _joined(self, cuts: Iterable[Cut]) -> list[Cut]:
        """In order, without overlaps, and with neighbouring deletions made one."""
        joined: list[Cut] = []
        for cut in sorted(cuts, key=lambda cut: (cut.start, -cut.end)):
            if self.is_protected(cut.start, cut.end):
                continue
            last = joined[-1] if joined else None
            if last and cut.start < last.end:
                continue
            if (
                last
                and not (last.replacement or last.exact or cut.exact)
                and not self.text[last.end : cut.start].strip(" \t")
                and (not cut.replacement or cut.rule == last.rule)
            ):
                joined[-1] = last._replace(end=cut.end, replacement=cut.replacement)
            else:
                joined.append(cut)
        return joined


def _earlier(steps: list[_Step], at: int, is_end: bool) -> int:
    """Where a position stood before one pass of cuts."""
    index = bisect_right(steps, at - is_end, key=lambda step: step.new_start) - 1
    if index < 0:
        return at
    step = steps[index]
    if at - is_end < step.new_end:
        return step.old_end if is_end else step.old_start
    return step.old_end + at - step.new_end
