"""An organiser's rewrite of one answer, as replacements in its original."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

Replacement = tuple[int, int, str]

# Comparing word by word takes quadratic time, so a longer change is recorded whole.
MAX_WORDS_COMPARED = 4000


def replacements(original: str, rewritten: str) -> list[Replacement]:
    old, new = (re.findall(r"\w+|\W", text) for text in (original, rewritten))
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    at = list(accumulate(map(len, old), initial=0))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > MAX_WORDS_COMPARED:
        return [(at[head], at[head + len(old)], "".join(new))]
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
    return [
        (at[head + start], at[head + end], "".join(new[first:last]))
        for change, start, end, first, last in matcher.get_opcodes()
        if change != "equal"
    ]


def rewritten(original: str, changes: list[Replacement]) -> str:
    pieces, at = [], 0
    for start, end, words in changes:
        pieces += [original[at:start], words]
        at = end
    return "".join([*pieces, original[at:]])


def _common(old: list[str], new: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
