"""Where the sentence around a position starts and ends, in text full of legal abbreviations."""

import re

# Looking no further keeps the time linear when a text has no full stops.
REACH = 600

_SHORTENED = """
v vs inc corp co ltd llc bros mr mrs ms dr prof st art arts sec secs para paras cf cal civ crim proc
fed supp app cir ct ed stat gen bus tex fla ill del ch dist div rev ann dept jan feb mar apr aug sep
sept oct nov dec al id etc approx ass'n int'l ст п пп ч см г гл абз подп ред утв руб им т напр pp
reg sch fig cl pt vol
"""
_ABBREVIATIONS = frozenset(_SHORTENED.split())
SOURCE_MARK = r"\[(?:sources?|источники?)(?: \d{1,5}(?:, \d{1,5})*)?\]"
_STOP = re.compile(
    rf"[.!?…]+[\"”»')*_]*(?: {SOURCE_MARK})?(?= +[\"“«(*_\[]*[A-ZА-ЯЁ\d\ufdd0-\ufdef])"
)
_LAST_WORD = re.compile(r"[\w.']{0,12}\Z")
_LINE_LEAD = re.compile(r"[ \t>]*(?:(?:[-*+•]|#{1,6}|\d{1,3}[.)]) +)?")


def sentence_around(text: str, at: int) -> tuple[int, int]:
    floor = max(0, at - REACH)
    start = text.rfind("\n", floor, at) + 1 or floor
    start = min(at, _LINE_LEAD.match(text, start).end())  # type: ignore[union-attr]
    line_end = text.find("\n", at, at + REACH)
    end = line_end if line_end >= 0 else min(len(text), at + REACH)
    for stop in _STOP.finditer(text, start, end):
        if is_abbreviation(text, stop.start()):
            continue
        if stop.end() > at:
            end = stop.end()
            break
        start = stop.end()
    while start < at and text[start] == " ":
        start += 1
    return start, start + len(text[start:end].rstrip())


def is_abbreviation(text: str, stop: int) -> bool:
    if text[stop] != ".":
        return False
    word = _LAST_WORD.search(text[max(0, stop - 12) : stop])[0]  # type: ignore[index]
    if word.lower() in ("no", "nos"):  # a number follows, or it is the answer "No."
        return bool(re.match(r" \S{0,6}\d", text[stop + 1 : stop + 10]))
    last = word.rpartition(".")[2]
    return word.lower() in _ABBREVIATIONS or (len(last) == 1 and last.isalpha())


def opens_sentence(text: str, at: int) -> bool:
    return not text[sentence_around(text, at)[0] : at].strip('*_"“«( ')


def excerpt_around(text: str, start: int, end: int) -> tuple[str, int]:
    """A place with the words around it, for the organiser to judge by, and where it starts."""
    lead = _tidy(text[max(0, start - 140) : start])
    tail = _tidy(text[end : end + 140])
    if start > 140:
        lead = "…" + lead.partition(" ")[2]
    if end + 140 < len(text):
        tail = tail.rpartition(" ")[0] + "…"
    return lead + text[start:end] + tail, len(lead)


def _tidy(words: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"[*#]+|[\U000f0000-\U000fffff]", "", words))


def lowered(text: str) -> str:
    """In lower case, with every letter where it was: İ alone would become two."""
    return text.replace("İ", "i").lower()


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]
