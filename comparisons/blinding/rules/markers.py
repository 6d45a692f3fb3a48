"""The citation markers of general assistants → one unnumbered source mark."""

import re
from collections.abc import Iterator

from comparisons.blinding.context import SOURCE_MARKS, Context
from comparisons.blinding.draft import Cut, Draft

_TURN = r"turn\d{1,6}[a-z]{2,12}\d{1,6}"
_P = "[\ue200-\ue20f]"  # OpenAI's delimiters, which copying may or may not keep

# Each form comes with a short pattern that it must hold, so that most answers are never searched.
_CITATIONS = [
    (re.compile(needle), re.compile(pattern))
    for needle, pattern in (
        ("【", r"【(?:[^【】\n]{0,300}†[^【】\n]{0,300}|[\d:, -]{1,20})】"),
        ("†", r"\[[\w:/.-]{1,100}†[^\[\]\n]{0,200}\]"),
        (
            r"turn\d",
            rf"{_P}?(?:(?:file)?cite|navlist|i(?={_P}))?(?:{_P}?{_TURN}(?:{_P}?L\d+(?:-L\d+)?)?)+{_P}?",
        ),
        ("oaicite", r"(?::{1,2}contentReference)?\[oaicite:\d+\](?:\{index=\d+\})?"),
        ("oai_citation", r"\[oai_citation:[^\]\n]{0,200}\](?:\([^\s()]{0,2000}\))?"),
        (
            r"\[",
            (
                r"(?i)\[\^?(?:cite|citation|reference|ref|web|file|page|source|doc|attached_file"
                r"|conversation_history|memory|code|chart|image|post|news"
                r"|источник)[:_] ?\d[\d, :_–-]{0,60}\]|\[doc\d{1,3}\]"
            ),
        ),
        (r"\^\]", r"\[\^\d{1,3}\^\](?:\[\d{1,3}\])?"),
        (r"\[\^", r"\[\^\d{1,3}_\d{1,3}\](?!:)"),
        (
            "<grok",
            r"<grok[:-]?\w{0,12}\b[^<>]{0,600}(?:/>|>(?:\s{0,9}<argument[^<>]{0,99}>[^<>]{0,200}</argument>){0,9}(?:\s{0,9}</grok[:-]?\w{0,12}>)?)",
        ),
    )
]
# Markers that wrap or stand before words: those in the group `keep` are content.
_WRAPPERS = [
    (re.compile(needle), re.compile(pattern))
    for needle, pattern in (
        (
            "entity",
            (
                rf"{_P}?(?:product_)?entity{_P}?\[\"[^\"\n]{{0,60}}\", ?\"(?P<keep>(?:[^\"\\\n]"
                rf"|\\.){{1,300}})\"[^\]\n]{{0,400}}\]{_P}?"
            ),
        ),
        ("\ue200", "\ue200(?!(?:file)?cite|entity)[^\ue200\ue201]{0,2000}\ue201"),
        ("cite_", r"\[cite_(?:start|end)\]"),
        ("span_", r"\[span_\d+\]\((?:start|end)_span\)"),
        (r"\(\^", r"\[(?P<keep>[^\[\]\n]{0,300})\]\(\^\d{1,3}\^\)"),
        (":cite", r"</?[a-z]{2,12}:cite\b[^<>]{0,200}>"),
        ("<co", r"</?co: ?[\d,:\[\] ]{1,30}>"),
    )
]

_NUMBERS = re.compile(
    r"(?:\[\d{1,3}(?:(?:, ?|[-–])\d{1,3}){0,9}\] ?){0,20}\[\d{1,3}(?:, ?\d{1,3}){0,9}\](?![(:])"
)
_FOOTNOTE = re.compile(r"\[\^([\w-]{1,20})\](?!:)")
_ENTRY = re.compile(
    r"^[ \t]{0,8}(?:[-*] )?(?:\[\^?([\w-]{1,20}?)\^?\]:?|\((\d{1,3})\)|(\d{1,3})\.|"
    r"([⁰¹²³⁴-⁹]{1,3})) ?([^\n]*)",
    re.M,
)
_ADDRESS = re.compile(r"https?://|www\.")
_NUMBERED_THING = re.compile(
    r"(?:\b(?:at|and|to|of|in|see|also|paras?|paragraphs?|clauses?|sections?|articles?|rules?|exhibit|"
    r"schedule|annex|appendix|item|note|footnote|no|page|within|for|is|be|than|by|"
    r"ст|п|пп|ч|пункт\w{0,3}|стать\w{1,2}|приложени\w|течение)\.?|[¶§№$£€,:&(\]–-]|\d|\A|\n) ?\Z",
    re.I,
)
_SUPERSCRIPTS = re.compile(r"[⁰¹²³⁴-⁹]{1,9}(?:[,˒ ][⁰¹²³⁴-⁹]{1,3}){0,9}")
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_AFTER_PROSE = re.compile(
    r"(?:[^\W\d_]{4}|[А-ЯA-Z]{2}|[^\W\d_]{2}\)?[.,;]|[\"”»]|\d\)?\.)[*_]{0,2}\Z"
)
_ARTICLE = re.compile(
    r"(?:ст|стать\w{1,2}|п|пункт\w{0,3}|ч|част\w{1,2}|глав\w{1,2})\.? ?[\d.]+\Z", re.I
)
_UNIT = re.compile(
    r"(?:met(?:er|re)s?|miles?|feet|inch(?:es)?|метр\w{0,2}|\b(?:[kcm]?m|ft|[ксмд]?м))\Z", re.I
)
_MARK = "|".join(map(re.escape, SOURCE_MARKS))
_MARK_RUN = re.compile(rf"(?P<open>\( ?)?(?:{_MARK})(?:[ ,;]{{0,3}}(?:{_MARK}))*(?(open) ?\))")


def wrappers(draft: Draft, context: Context) -> Iterator[Cut]:
    for needle, pattern in _WRAPPERS:
        for match in pattern.finditer(draft.text) if needle.search(draft.text) else ():
            keep = (match.groupdict().get("keep") or "").replace('\\"', '"')
            yield Cut(*match.span(), "marker", keep, exact=True)


def citations(draft: Draft, context: Context) -> Iterator[Cut]:
    for needle, pattern in _CITATIONS:
        for match in pattern.finditer(draft.text) if needle.search(draft.text) else ():
            yield Cut(*match.span(), "marker", context.source_mark, exact=True)


def numbers(draft: Draft, context: Context) -> Iterator[Cut]:
    """[1], [^1] and ¹, told from paragraph numbers, blanks, real footnotes and ст. 431²."""
    text, mark = draft.text, context.source_mark
    brackets = list(_NUMBERS.finditer(text)) if "[" in text else []
    footnotes = list(_FOOTNOTE.finditer(text)) if "[^" in text else []
    raised = list(_SUPERSCRIPTS.finditer(text)) if not text.isascii() else []
    if not (brackets or footnotes or raised or "://" in text):
        return
    linked, noted = set(), set()
    for entry in _ENTRY.finditer(text):
        label = (entry[1] or entry[2] or entry[3] or entry[4]).translate(_PLAIN_DIGITS)
        is_list_item = bool(entry[2] or entry[3])
        if _ADDRESS.search(entry[5]) and (entry[1] or entry[2] or raised or brackets):
            linked.add(label)
            if (entry[1] and re.fullmatch(r"[\d_]+", label)) or (
                entry[2] and (raised or footnotes or mark in text)
            ):
                yield Cut(entry.start(), entry.start(5), "marker", "- ", exact=True)
        elif not is_list_item:
            noted.add(label)
            if "[^" in entry[0][:12]:
                yield Cut(entry.start(), entry.start(5), "markup", f"[{label}] ", exact=True)

    for match in footnotes:
        yield Cut(*match.span(), "marker", f"[{match[1]}]" if match[1] in noted else mark, True)
    for match in brackets:
        cited = set(re.findall(r"\d+", match[0]))
        if draft.in_code(match.start()) or cited & noted:
            continue
        if _is_marker(text, match, is_listed=cited <= linked):
            yield Cut(*match.span(), "marker", mark, exact=True)
    for match in raised:
        before = text[max(0, match.start() - 20) : match.start()]
        number = match[0].translate(_PLAIN_DIGITS)
        if number in noted or _ARTICLE.search(before) or _UNIT.search(before):
            continue
        is_listed = set(number) <= linked and ("§" in before or before[-2:].isalpha())
        if is_listed or _AFTER_PROSE.search(before):
            yield Cut(*match.span(), "marker", mark, exact=True)


def _is_marker(text: str, match: re.Match[str], is_listed: bool) -> bool:
    before, after = (
        text[max(0, match.start() - 30) : match.start()],
        text[match.end() : match.end() + 3],
    )
    if re.search(r"(?:\bat|paras?\.?|paragraphs?|¶) ?\Z|\[[a-z]\] ?\Z|(?:\A|\n)[ -]*\Z", before):
        return False
    if is_listed:
        return True
    if "[0]" in match[0] or re.match(r"\.[a-z]| ?=", after):  # an index in a program
        return False
    if re.search(r"(?:[^\W\d_]{2}|[^\W_]\)|[.;:!?\"”»%]|[^\W\d],)[*_]{0,2}\Z", before):
        return not re.search(r"\d\([a-z\d]+\)\Z", before) or "][" in match[0]
    if "][" in match[0]:  # § 125.25[1][2] would be a subdivision; a chain after a year is not
        return not re.search(r"\d\.\d+\Z", before)
    ends_clause = not after.strip() or after[0] in ".,;\n" or bool(re.search(r"[.!?] \Z", before))
    is_small = all(int(number) <= 50 for number in re.findall(r"\d+", match[0]))
    return ends_clause and is_small and not _NUMBERED_THING.search(before)


def settle_marks(draft: Draft, context: Context) -> Iterator[Cut]:
    """Marks that stand together become one, set off by a space; or none, if the study says so."""
    text = draft.text
    if not any(mark in text for mark in SOURCE_MARKS):
        return
    for match in _MARK_RUN.finditer(text):
        if not context.policy.source_marks:
            yield Cut(*match.span(), "marker")
            continue
        before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
        lead = " " if before.strip() and before not in "([" else ""
        mark = lead + context.source_mark + (" " if after.isalnum() else "")
        yield Cut(*match.span(), "marker", mark, exact=True)
