"""The organiser's own phrases and protected terms."""

import re
from collections.abc import Iterator
from functools import lru_cache

from comparisons.blinding.context import Context
from comparisons.blinding.draft import Cut, Draft
from comparisons.blinding.sentences import opens_sentence

_LOOSE = {"'": "['’]", "’": "['’]", '"': '["“”«»]', "е": "[её]", "ё": "[её]", "-": "[-‐‑–—]"}
_LEAD_IN_END = re.compile(r"[*_]{0,3}[:,]?[*_]{0,3} *(?:[-–—] *)?([^\W\d_])?")


@lru_cache(maxsize=1024)
def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """The phrase as the organiser read it: whatever its case, emphasis, spacing or quotes."""
    words = ["".join(_LOOSE.get(c) or re.escape(c) for c in word) for word in phrase.split()]
    edge = r"(?<![^\W_])" if phrase[:1].isalnum() else ""
    return re.compile(edge + r"[*_]{0,3}\s{0,9}[*_]{0,3}".join(words) + r"(?!(?<=\w)[^\W_])", re.I)


def phrases(draft: Draft, context: Context) -> Iterator[Cut]:
    text = draft.text
    for phrase, replacement in context.policy.phrases:
        for match in phrase_pattern(phrase).finditer(text):
            start, end = match.span()
            if not replacement and opens_sentence(text, start):
                # The sentence now starts with its next word.
                rest = _LEAD_IN_END.match(text, end)
                if rest and rest[1]:
                    yield Cut(start, rest.end(), "phrase", rest[1].upper())
                    continue
                end += text.startswith(":", end)
            yield Cut(start, end, "phrase", replacement)
