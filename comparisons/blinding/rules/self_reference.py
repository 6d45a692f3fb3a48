"""Takes stock clauses out of their sentences, and leaves what remains a sentence."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from comparisons.blinding.context import Context
from comparisons.blinding.draft import Cut, Draft
from comparisons.blinding.masking import FREE_TOOL, masked
from comparisons.blinding.rules import stock_wording as stock
from comparisons.blinding.sentences import sentence_around

Kind = Literal["self_reference", "disclaimer", "companion", "substance"]

_CUE = re.compile(
    r"\b(?:i'm|i’m|i am|as an?|not an?|not your|(?<=general )(?:info|legal info)|legal advice"
    r"|purposes|"
    r"(?:personali[sz]ed|professional|financial|tax) advice|ai-generated|by ai|make mistakes|"
    r"я|как|будучи|не явля|не заменя|характер|сгенерирова|языковые)"
)
_BREAK = re.compile(
    r"(?:[,;:]|(?<![Яя]) [-–](?= )|(?<![Яя] )(?<![Яя])—|(?<![Яя]) —)[*_]{0,3} ?"
    r"(?:(?:and|but|so|yet|и|но|а|поэтому|однако|так что),? )?"
    r"| (?:and|but|so) (?=[*_]{0,3}(?:this|it|I|nothing|the|can|cannot|can['’]t|should|is"
    r"|does|do)\b)"
    r"| (?:и|но) (?=(?:не (?:мог|явля|заменя|вправе)|я\b|это\b|мо[йи]\b))"
)
_STRONG_BREAK = re.compile(r"[;:—–-]|\b(?:and|but|so|yet|и|но|а|поэтому|однако|что)\b")
_DEPENDENT = re.compile(
    r"(?:speaking )?as |while |although |though |since |because |как |будучи |хотя |поскольку "
    r"|так как |в качестве |являясь "
)
_NEW_CLAUSE = re.compile(r"(?:i|you|it|this|here|there|the|we|please|я|вы|это|вам)\b")
_SUBJECTLESS = re.compile(r"(?:can|cannot|can't|am|do|don't|will|have)\b")
_CANNOT_OPEN = re.compile(r"(?:is|isn't|does|should not|may|or|nor|not|which|who|котор\w+|или)\b")
_CONCESSION = re.compile(r"[*_]{0,3}(?:[Ww]hile|[Aa]lthough|[Tt]hough|[Хх]отя) ")
_PROVIDING = re.compile(
    r"(?<=\bI['’]m )an AI(?: language model| assistant)? (?=(?:provid|offer|shar|giv)ing)"
)
_ASIDE = re.compile(r"\(([^()]{5,200})\)")
_SIGNATURE = re.compile(
    rf"^(?:(?:(?:Best|Kind) regards|Regards|Sincerely|С уважением),\s{{1,3}})?[ \t#*_—–-]{{0,9}}"
    rf"(?:Your |Ваш\w? )?{FREE_TOOL}(?: {FREE_TOOL})?(?:[*_ ]{{0,4}}:?[*_ ]{{0,4}}$|(?:\*\*)?:"
    r"(?:\*\*)? (?=[A-ZА-Я]))",
    re.M,
)
_EMPTY_SECTION = re.compile(
    r"^[#*_ ]{1,9}(?:(?:important|legal|critical) )?(?:disclaimer|note|дисклеймер|примечание)"
    r"[:*_ ]{0,6}(?=\s*\Z|\s{1,9}^(?:#|---))",
    re.I | re.M,
)
_DRAFTING_ONE = re.compile(
    r"disclaimer|legal advice|terms of (?:use|service)|дисклеймер|отказ\w* от ответственности", re.I
)
_PLAIN = str.maketrans({"’": "'", "ё": "е", "*": None, "_": None})


class _Clause(NamedTuple):
    start: int
    end: int
    words: str
    kind: Kind


def stock_clauses(draft: Draft, context: Context) -> Iterator[Cut]:
    mentions = context.mentions(draft)
    text = masked(draft.text, mentions)
    cues = sorted([m.start() for m in _CUE.finditer(draft.lower)] + [m.start for m in mentions])
    keeps_disclaimers = bool(cues) and bool(_DRAFTING_ONE.search(context.question))
    done = 0
    for at in cues:
        if at < done:
            continue
        start, end = sentence_around(text, at)
        start, done = max(start, done), max(end, at + 1)
        if not _is_quoted(text, start, at) and not draft.in_code(at):
            yield from _cuts(
                draft.text, text, start, end, keeps_disclaimers and _is_draft(text, start)
            )


def _is_quoted(text: str, start: int, at: int) -> bool:
    """A witness's "I am not a lawyer" is evidence."""
    floor = max(0, at - 600)
    lead = text[text.rfind("\n", floor, at) + 1 or floor : at].rstrip('«"“')
    return (
        lead.count('"') % 2 == 1
        or any(lead.count(a) > lead.count(b) for a, b in ("“”", "«»"))
        or (text[at - 1 : at] in ('"', "“", "«") and text[at].isalpha())
    )


def _is_draft(text: str, start: int) -> bool:
    """Where the task is about disclaimers, only one in the first person is the assistant's own."""
    return not re.search(r"\b(?:I['’]m|I am|I can|[Яя] не)", text[start : start + 80])


def _cuts(original: str, text: str, start: int, end: int, keeps_disclaimers: bool) -> Iterator[Cut]:
    body_end = start + len(text[start:end].rstrip(".!*_ "))
    for aside in _ASIDE.finditer(text, start, end):
        inside = _clauses(text, aside.start(1), aside.end(1), keeps_disclaimers)
        if (rule := _rule(inside)) and all(clause.kind != "substance" for clause in inside):
            yield Cut(*aside.span(), rule)
    if providing := _PROVIDING.search(text, start, end):
        yield Cut(*providing.span(), "self_reference", exact=True)

    clauses = _clauses(text, start, body_end, keeps_disclaimers)
    index = 0
    while index < len(clauses):
        stop = index
        while stop < len(clauses) and clauses[stop].kind != "substance":
            stop += 1
        if rule := _rule(clauses[index:stop]):
            if index == 0 and stop == len(clauses):
                yield Cut(start, end, rule)
            else:
                yield from _cut_run(original, clauses, index, stop, rule)
        index = stop + 1


def _cut_run(text: str, clauses: list[_Clause], first: int, stop: int, rule: str) -> Iterator[Cut]:
    """Remove clauses[first:stop], where that leaves a sentence."""
    run = clauses[first:stop]
    if stop == len(clauses):
        previous = clauses[first - 1]
        if concession := _CONCESSION.match(text, previous.start):
            # "While I can explain the rule, I am not a lawyer" loses its "While" too.
            letter = text[concession.end()]
            yield Cut(
                previous.start, concession.end() + 1, rule, letter.upper() if first == 1 else letter
            )
        elif _DEPENDENT.match(previous.words) or len(previous.words.split()) < 3:
            return
        yield Cut(previous.end, run[-1].end, rule)
        return

    following = clauses[stop]
    joint = text[run[-1].end : following.start]
    is_dependent = any(_DEPENDENT.match(clause.words) for clause in run)
    is_aside = run[0].words in ("я", "i") or (
        first and text[clauses[first - 1].end] == "," == joint[0]
    )
    is_clause = is_dependent or _STRONG_BREAK.search(joint) or _NEW_CLAUSE.match(following.words)
    if not following.words or _CANNOT_OPEN.match(following.words) or not (is_clause or is_aside):
        return
    subject = (
        "I "
        if _SUBJECTLESS.match(following.words)
        and "?" not in text[following.start : following.end + 1]
        else ""
    )
    if first == 0:
        at = following.start + len(re.match(r"[*_]*", text[following.start : following.end])[0])  # type: ignore[index]
        yield Cut(run[0].start, at + 1, rule, subject + (text[at] if subject else text[at].upper()))
    elif is_dependent:
        yield Cut(
            run[0].start,
            following.start,
            rule,
            subject,
            exact="*" not in text[run[0].start : following.start],
        )
    else:
        yield Cut(clauses[first - 1].end, run[-1].end, rule)


def _rule(run: list[_Clause]) -> str | None:
    kinds = {clause.kind for clause in run}
    return next((kind for kind in ("self_reference", "disclaimer") if kind in kinds), None)


def _clauses(text: str, start: int, end: int, keeps_disclaimers: bool) -> list[_Clause]:
    spans, at = [], start
    for joint in _BREAK.finditer(text, start, end):
        if text.count("(", start, joint.start()) <= text.count(")", start, joint.start()):
            spans.append((at, joint.start()))
            at = joint.end()
    spans.append((at, end))
    words = [text[a:b].lower().translate(_PLAIN).strip(" .!") for a, b in spans]
    return [
        _Clause(*span, these, _kind(these, following, keeps_disclaimers))
        for span, these, following in zip(spans, words, [*words[1:], ""], strict=True)
    ]


def _kind(words: str, following: str, keeps_disclaimers: bool) -> Kind:
    if len(words) > 250:
        return "substance"
    bare = words[stock.LEAD_IN.match(words).end() :]  # type: ignore[union-attr]
    if stock.IDENTITY.fullmatch(bare):
        return "self_reference"
    if stock.PERSON_INTRODUCTION.fullmatch(bare) and stock.MACHINE.fullmatch(following):
        return "self_reference"
    if stock.DISCLAIMER.fullmatch(bare):
        return "substance" if keeps_disclaimers else "disclaimer"
    is_companion = not words or stock.COMPANION.fullmatch(bare) or stock.COMPANION.fullmatch(words)
    return "companion" if is_companion else "substance"


def signatures(draft: Draft, context: Context) -> Iterator[Cut]:
    """A name alone on its line, or as the speaker's label."""
    if mentions := context.mentions(draft):
        own = {m.start for m in mentions if m.is_own or m.name.role == "database"}
        for match in _SIGNATURE.finditer(masked(draft.text, mentions)):
            is_edge = match.start() == 0 or not draft.text[match.end() : match.end() + 9].strip()
            if is_edge or any(at in own for at in range(*match.span())):
                yield Cut(*match.span(), "self_reference")


def emptied_sections(draft: Draft, context: Context) -> Iterator[Cut]:
    if any(edit.rule in ("disclaimer", "self_reference") for edit in draft.edits):
        yield from (Cut(*m.span(), "disclaimer") for m in _EMPTY_SECTION.finditer(draft.text))
