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

# Only a sentence with a name or one of these is examined.
_CUES = (
    *(
        "i'm ",
        "i’m ",
        "i am ",
        "as an ",
        "as a l",
        "as a v",
        "as your ",
        "general info",
        "general legal",
        "general edu",
    ),
    *(
        "advice",
        "purposes",
        "my knowledge",
        "my training",
        "my last",
        "substitute for",
        "ai-generated",
        "by ai",
        "by an ai",
        "make mistakes",
    ),
    *("я ", "я,", "как ", "будучи", "не явля", "не заменя", "характер", "сгенерирова", "языковые"),
    *("консультаци", "в качестве", "являясь"),
)
_BREAK = re.compile(
    r"(?:[;:]|(?<![Сс]пасибо),(?! (?:or )?(?:financial|tax|professional)(?:,| advice| or))|"
    r"(?<![Яя]) [-–]"
    r"(?= )|(?<![Яя] )(?<![Яя])—|(?<![Яя]) —)[*_]{0,3} ?"
    r"(?:(?:and|but|so|yet|и|но|а|поэтому|однако|так что),? )?"
    r"| (?:and|but|so) (?=[*_]{0,3}(?:this|it|I|nothing|the|can|cannot|can['’]t|should|is"
    r"|does|do|may|not|NOT)\b)"
    r"| (?:и|но) (?=(?:не (?:мог|явля|заменя|вправе)|я\b|это\b|мо[йи]\b|у меня))"
)
_STRONG_BREAK = re.compile(r"[;:—–-]|\b(?:and|but|so|yet|и|но|а|поэтому|однако|что)\b")
_DEPENDENT = re.compile(
    r"(?:speaking )?as |while |although |though |since |because |как |будучи |хотя |поскольку "
    r"|так как |в качестве |являясь "
)
_NEW_CLAUSE = re.compile(r"(?:i|you|it|this|here|there|the|we|please|я|вы|это|вам)\b")
_SUBJECTLESS = re.compile(r"(?:can|cannot|can't|am|do|don't|will|have)\b")
_FRAGMENT = re.compile(r"(?:just|only) (?:an?|general|some) ")
_SHARES_SUBJECT = re.compile(r"(?:is|isn't|does|should|may)\b(?! (?:you|i|we|it|there|the)\b)")
_SUBJECT = re.compile(r"(?:[Tt]his|[Tt]he|[Ii]t) (?:[a-z]+ ){0,3}?(?=(?:is|does|should)\b)")
_CANNOT_OPEN = re.compile(r"(?:or|nor|not|which|who|котор\w+|или)\b")
_CONNECTOR = re.compile(
    r" (?:However,|That said,|But|Still,|Therefore,|As such,|This means(?: that)?|Instead,|"
    r"Однако,?|Но|Тем не менее,?|Поэтому) ([*_]{0,3})([^\W_])"
)
_LABEL_END = re.compile(r":[*_]{0,3} ")
_SUBORDINATOR = re.compile(r"(?i:while|although|though|since|because|хотя|поскольку|так как) ")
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
_SIGN_OFF = re.compile(rf"(?<=[.!?]) [—–-]{{1,2}} ?{FREE_TOOL}\.?$", re.M)
_EMPTY_SECTION = re.compile(
    r"^[#*_ ]{1,9}(?:(?:important|legal|critical) )?(?:disclaimer|note|дисклеймер|примечание)"
    r"[:*_ ]{0,6}(?=\s*\Z|\s{1,9}^(?:#|---))",
    re.I | re.M,
)
_INTRODUCER = (
    r"\b(?:insert|add|include|clause|wording|language|letter|notice|footer|sa(?:ys?|id)|tells?|told|states?|"
    r"stated|reads?|wrote|testified|включите|добавьте|укажите|оговорк\w+|формулировк\w+|сказала?|"
    r"заявила?|указала?|пояснила?|показала?)\b(?<!\bI say)(?<!\bmust say)(?<!\bto say)"
    r"(?<!\bThat said)[^.:\n]{0,80}:"
    r"(?<!ortant notice:)(?<!egal notice:)"
)
_INTRODUCTION = re.compile(_INTRODUCER, re.I)
_INTRODUCED_BEFORE = re.compile(
    rf"{_INTRODUCER}[*_]{{0,2}}\s{{1,4}}(?:> ?)?(?:[^\n]{{0,200}}[.!?] )?\Z", re.I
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
    cues = sorted([*_cues(draft), *(mention.start for mention in mentions)])
    keeps_disclaimers = bool(cues) and bool(_DRAFTING_ONE.search(context.question))
    done = 0
    for at in cues:
        if at < done:
            continue
        start, end = sentence_around(text, at)
        start, done = max(start, done), max(end, at + 1)
        if not _is_quoted(text, start, at) and not draft.in_code(at):
            is_wording = _is_introduced(text, start, end) or (
                keeps_disclaimers and _is_draft(text, start)
            )
            yield from _cuts(draft.text, text, start, end, is_wording)


def _cues(draft: Draft) -> Iterator[int]:
    lower, sieve = draft.lower, draft.sieve
    for cue in _CUES:
        at = lower.find(cue) if cue in sieve else -1
        while at >= 0:
            if not lower[at - 1 : at].isalpha():
                yield at
            at = lower.find(cue, at + len(cue))


def _is_quoted(text: str, start: int, at: int) -> bool:
    """A witness's "I am not a lawyer" is evidence."""
    floor = max(0, at - 600)
    lead = text[text.rfind("\n", floor, at) + 1 or floor : at].rstrip('«"“')
    return (
        lead.count('"') % 2 == 1
        or any(lead.count(a) > lead.count(b) for a, b in ("“”", "«»"))
        or (text[at - 1 : at] in ('"', "“", "«") and text[at].isalpha())
    )


def _is_introduced(text: str, start: int, end: int) -> bool:
    """What follows "Insert this clause:" or "The witness said:" is not the writer's own voice."""
    lead = text[max(0, start - 300) : start]
    return bool(_INTRODUCTION.search(text, start, end) or _INTRODUCED_BEFORE.search(lead))


def _is_draft(text: str, start: int) -> bool:
    """Where the task is about disclaimers, only one in the first person is the assistant's own."""
    return not re.search(r"\b(?:I['’]m|I am|I can|[Яя] не)", text[start : start + 80])


def _cuts(original: str, text: str, start: int, end: int, keeps_disclaimers: bool) -> Iterator[Cut]:
    body_end = start + len(text[start:end].rstrip(".!:*_ "))
    for aside in _ASIDE.finditer(text, start, end):
        inside = _clauses(text, aside.start(1), aside.end(1), keeps_disclaimers)
        if (rule := _rule(inside)) and all(clause.kind != "substance" for clause in inside):
            yield Cut(*aside.span(), rule)
        else:
            yield from _cut_runs(
                original,
                inside,
                opens=original[aside.start(1)].isupper() and aside.start() == start,
            )
    if providing := _PROVIDING.search(text, start, end):
        yield Cut(*providing.span(), "self_reference", exact=True)

    clauses = _clauses(text, start, body_end, keeps_disclaimers)
    if (rule := _rule(clauses)) and all(clause.kind != "substance" for clause in clauses):
        # "However," has nothing to answer once the sentence before it is gone.
        if link := _CONNECTOR.match(original, end):
            yield Cut(start, link.end(), rule, link[1] + link[2].upper())
        else:
            yield Cut(start, end, rule)
    else:
        yield from _cut_runs(original, clauses, opens=True)


def _cut_runs(text: str, clauses: list[_Clause], opens: bool) -> Iterator[Cut]:
    """Remove each run of stock clauses, where that leaves a sentence."""
    first = 0
    while first < len(clauses):
        stop = first
        while stop < len(clauses) and clauses[stop].kind != "substance":
            stop += 1
        if (rule := _rule(clauses[first:stop])) and stop == len(clauses):
            yield from _cut_ending(text, clauses[:first], clauses[-1], rule)
        elif rule:
            previous = clauses[first - 1] if first else None
            yield from _cut_before(text, previous, clauses[first:stop], clauses[stop], rule, opens)
        first = stop + 1


def _cut_ending(text: str, kept: list[_Clause], last: _Clause, rule: str) -> Iterator[Cut]:
    previous = kept[-1]
    if label := _LABEL_END.match(text, previous.end):  # "Seek advice: this is not legal advice."
        yield Cut(label.end(), last.end + text.startswith(".", last.end), rule)
        return
    if concession := _CONCESSION.match(text, previous.start):
        # "While I can explain the rule, I am not a lawyer" loses its "While" too.
        letter = text[concession.end()]
        yield Cut(
            previous.start, concession.end() + 1, rule, letter if kept[1:] else letter.upper()
        )
    elif _DEPENDENT.match(previous.words):
        return
    yield Cut(previous.end, last.end, rule)


def _cut_before(
    text: str,
    previous: _Clause | None,
    run: list[_Clause],
    following: _Clause,
    rule: str,
    opens: bool,
) -> Iterator[Cut]:
    start, joint = run[0].start, text[run[-1].end : following.start]
    is_dependent = any(_DEPENDENT.match(clause.words) for clause in run)
    is_aside = previous and text[previous.end] == "," == joint[0]
    if _SHARES_SUBJECT.match(following.words):
        # "This draft is not legal advice and should be reviewed" keeps its subject.
        if subject := _SUBJECT.match(text, start, run[0].end):
            yield Cut(subject.end(), following.start, rule, exact=True)
        elif previous and _SHARES_SUBJECT.match(run[0].words):
            yield Cut(previous.end, run[-1].end, rule)
        return
    if not following.words or _CANNOT_OPEN.match(following.words):
        return
    if not (
        is_dependent
        or is_aside
        or _STRONG_BREAK.search(joint)
        or _NEW_CLAUSE.match(following.words)
    ):
        return
    is_question = text.startswith("?", following.end - 1)
    lead = "I " if _SUBJECTLESS.match(following.words) and not is_question else ""
    lead = "This is " if _FRAGMENT.match(following.words) else lead
    conjunction = _SUBORDINATOR.match(text, start)
    if conjunction and (
        joint.strip() in ("and", "и") or text.startswith(("as ", "как "), conjunction.end())
    ):
        # "Although I am an AI and cannot file it, ..." still needs its "Although".
        yield Cut(conjunction.end(), following.start, rule, lead, exact=True)
    elif previous is None:
        at = following.end - len(text[following.start : following.end].lstrip("*_"))
        yield Cut(
            start, at + 1, rule, lead + (text[at].upper() if opens and not lead else text[at])
        )
    elif is_dependent or lead == "I ":
        yield Cut(
            start, following.start, rule, lead, exact="*" not in text[start : following.start]
        )
    else:
        yield Cut(previous.end, run[-1].end, rule)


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
        text = masked(draft.text, mentions)
        yield from (Cut(*match.span(), "self_reference") for match in _SIGN_OFF.finditer(text))
        for match in _SIGNATURE.finditer(text):
            is_edge = match.start() == 0 or not draft.text[match.end() : match.end() + 9].strip()
            if is_edge or any(at in own for at in range(*match.span())):
                yield Cut(*match.span(), "self_reference")


def emptied_sections(draft: Draft, context: Context) -> Iterator[Cut]:
    if any(edit.rule in ("disclaimer", "self_reference") for edit in draft.edits):
        yield from (Cut(*m.span(), "disclaimer") for m in _EMPTY_SECTION.finditer(draft.text))
