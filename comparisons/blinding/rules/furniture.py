"""What interfaces and publishers print around an answer, and canned refusals."""

import re
from collections.abc import Iterator

from comparisons.blinding.catalogue import templates
from comparisons.blinding.context import Context
from comparisons.blinding.draft import Cut, Draft
from comparisons.blinding.sentences import capitalised, opens_sentence

# A longer answer, or one that cites a number, says something besides refusing.
_REFUSAL_LENGTH = 600
_RIGHTS = re.compile(r" All rights reserved\.?", re.I)
_CITATOR_TAIL = (
    r"[®™]?(?: (?:Signal[®™]?|Citations? Service|report|(?:Yellow|Red|Blue|Orange)"
    r"(?:[ -]Striped)? Flag))?"
)
_COMMENTARY_KIND = (
    r"(?: UK| US| Canada)?(?:['’]s|[,:])?(?: (?:[A-Z][a-z]+ (?:& )?){0,2}?"
    r"(?:Practice Note|Standard (?:Document|Clause)s?|Legal Update|Checklist|Toolkit"
    r"|practice note))?"
)


def refusal(draft: Draft, context: Context) -> Iterator[Cut]:
    text = draft.text.strip()
    if len(text) > _REFUSAL_LENGTH or re.search(r"\d", re.sub(r"\(http\S*", "", text)):
        return
    found = [
        m
        for _v, template in templates("refusals", draft.sieve)
        for m in template.find(text, draft.lower)
    ]
    # Stock wording in front of a real answer is left to the rule for stock wording.
    sentences = [s for s in re.split(r"(?<=[.!?])\s+", text) if s]
    others = [s for s in sentences if not any(match[0] in s for match in found)]
    about_itself = re.compile(
        r"(?i)\bтем[аыуе]|ответ|поиск|спасибо|благодар|извин|else|ошибк|разговор"
    )
    is_asked = any(match[0].lower() in context.question.lower() for match in found)
    if found and not is_asked and all(about_itself.search(sentence) for sentence in others):
        yield Cut(0, len(draft.text), "refusal", neutral_refusal(context), exact=True)


REFUSALS = ("I cannot answer this question.", "Я не могу ответить на этот вопрос.")


def neutral_refusal(context: Context) -> str:
    return context.say(*REFUSALS)


def stock_lines(draft: Draft, context: Context) -> Iterator[Cut]:
    text, lower = draft.text, draft.lower
    seen = set()
    for key, whole_line in (("lines", True), ("phrases", False)):
        for vendor, template in templates(key, draft.sieve):
            for match in template.find(text, lower, whole_line):
                if match[0].strip() in context.question or draft.in_code(match.start()):
                    continue
                seen.add(vendor)
                rights = _RIGHTS.match(text, match.end())
                yield Cut(match.start(), (rights or match).end(), "interface")
    # Headings that any lawyer might write go only beside the same publisher's other furniture.
    for vendor, template in templates("beside", draft.sieve) if seen else ():
        if vendor in seen:
            yield from (Cut(*m.span(), "interface") for m in template.find(text, lower, True))


def house_terms(draft: Draft, context: Context) -> Iterator[Cut]:
    """A publisher's own words for its citator, its commentary and its features → neutral ones."""
    text, lower = draft.text, draft.lower
    for vendor, template in templates("replace", draft.sieve):
        for match in template.find(text, lower):
            if match[0] != match[0].lower() and match[0] not in context.question:
                neutral = vendor.replace[template.text].format(**match.groupdict())
                yield Cut(*match.span(), "publisher", _fitted(text, match.start(), neutral))
    for vendor, template in templates("citators", draft.sieve):
        stem = template.text.removesuffix("'s")
        if not _is_substance(stem, vendor.name, text, context):
            yield from _citator(text, template.source, stem)
    for vendor, template in templates("commentary", draft.sieve):
        if not _is_substance(template.text, vendor.name, text, context):
            yield from _commentary(text, template.text, context)


def _is_substance(term: str, vendor: str, text: str, context: Context) -> bool:
    in_caption = re.search(rf"{term},? v\.? | v\.? {term}\b|M[rs]s?\.? {term}", text)
    return (
        term.lower() in context.question.lower()
        or vendor in context.reader.asked_families
        or bool(in_caption)
    )


def _citator(text: str, source: str, stem: str) -> Iterator[Cut]:
    verbs = {"": "cite-check", "d": "cite-checked", "ing": "cite-checking"}
    pattern = (
        rf"\b(?:{stem}iz(?:e|(?=ing))(?P<form>d|ing|)\b"
        rf"|(?P<article>(?:an?|the) )?(?:{source})(?P<past>d)?\b{_CITATOR_TAIL})"
    )
    for match in re.finditer(pattern, text, re.I):
        after = text[match.end() : match.end() + 12]
        if match["form"] is not None or match["past"]:
            neutral = verbs[match["past"] or match["form"]]
        elif (
            re.match(r" (?:it|them|the|this|each|all|every|these|any)\b", after)
            and "'" not in source
        ):
            neutral = verbs[""]
        elif match["article"]:
            neutral = match["article"].lower().replace("an", "a") + "citator"
        else:
            neutral = "citator" if re.match(r"[*_]*(?::| [-–—]|\n|$)", after) else "the citator"
        yield Cut(*match.span(), "publisher", _fitted(text, match.start(), neutral))


def _commentary(text: str, name: str, context: Context) -> Iterator[Cut]:
    if name.isascii():
        pattern, neutral = rf"\b(?:[Aa] |[Tt]he )?{name}\b{_COMMENTARY_KIND}", "a secondary source"
    else:  # these are also everyday words, so only a title counts
        stems = (re.sub("[аеиоыя]+$", "", word) + r"\w{0,3}" for word in name.split())
        pattern, neutral = rf"\b{' '.join(stems)}(?=[:.] ?[«\"А-Я]| [«\"(])", "вторичный источник"
    for match in re.finditer(pattern, text):
        line = text[text.rfind("\n", max(0, match.start() - 200), match.start()) + 1 : match.end()]
        if re.fullmatch(r"[#*\d. ]+(?:\w+ ){0,3}Practical Guidance:?", line):
            continue  # a heading that anyone might write
        end = match.end() - match[0].endswith((",", ":"))
        yield Cut(match.start(), end, "publisher", _fitted(text, match.start(), neutral))


def _fitted(text: str, at: int, words: str) -> str:
    return capitalised(words) if opens_sentence(text, at) else words
