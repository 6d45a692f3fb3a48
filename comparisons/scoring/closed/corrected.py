"""Reads a reply as a lawyer would. What says two things is unreadable, and is not guessed at."""

import re
from collections.abc import Callable

from comparisons.morphology import morphology
from comparisons.scoring.citations.russian import articles_in
from comparisons.scoring.closed.gold import (
    CYRILLIC,
    TO_LATIN,
    UNREADABLE,
    YES_OR_NO,
    Gold,
    Reading,
    f1,
    implied_act,
)
from comparisons.scoring.closed.tools import read_call
from comparisons.scoring.wording import Span, Token, asserted, is_denied, tidy, tokens_of

# As in "Ответ:" or "The correct option is". What follows the last of these is the conclusion.
_CONCLUSION = re.compile(
    r"(?i)(?:\b(?:ответ|вывод|итого?|answer|conclusion|total|label|category|категория)\b"
    r"(?: is| будет| к \w+)?[*_ ]*[:—–=-]|\b(?:answer|option|choice) is\b"
    r"|\b(?:правильный|верный) (?:ответ|вариант)\b[*_ ]*[:—–-]?|\\boxed)[*_\s{]*"
)
_ECHO = re.compile(r"\W?\b(?:да|yes)\W? ?(?:или|or|/|и|and) ?\W?(?:нет|no)\b\W?")
_ALONE = re.compile(
    r"(?:^|[.,;:!?—–(«\"\n-]|\b(?:ответ|скорее|всего|то|is)) ?(да|нет|yes|no|true|false)"
    r"(?= ?(?:$|[.,;:!)»\"(\n}—–]|- ))"
)
_LETTER = re.compile(r"(?<![\w./’'-])([A-ZА-ЯЁ])(?![\w/’'-]|\. ?[A-ZА-Я]\.)")
_NAMED = re.compile(r"(?i)(?:вариант\w*|ответ\w*|букв\w+|option|choice|answer)\W{1,4}$")
_DENIAL = re.compile(r"(?i)\b(?:не|not) (?:вариант\w* |option )?\W?$")
_WRONG = re.compile(
    r"(?i)[).]? ?(?:[—–-] )?(?:неверн|неправильн|не подход|is (?:wrong|incorrect|not))"
)
_CITATION = re.compile(
    r"(?i)(?:\b(?:ст|пп?|ч|s|art)\b\.?|стать\w+|пункт\w*|част\w+|section|article|[§№]) ?[\d.]*\d"
    r"|\d+-фз|\bAct (?:of )?\d{4}|\d\d?\.\d\d\.\d{4}"
)
_AROUND = ' \n.()«»"}'
_SUM = re.compile(r"[\d .,$€£₽]+(?:руб\w*\.?)?$")
_NO_LABEL = re.compile(r"\W*(?:none|no labels?|нет|ни одн\w+|никак\w+|\[\])(?:\W|$)")


def _parts(reply: str) -> list[str]:
    """In the order to be tried: the conclusion, the whole, and the one thing that is in bold."""
    bold = re.findall(r"\*\*(.{1,200}?)\*\*", reply)
    return [*_conclusion(reply), reply, *bold * (len(bold) == 1)]


def _conclusion(reply: str) -> list[str]:
    return _CONCLUSION.split(reply)[1:][-1:]


def _chosen(gold: Gold, said: str) -> Reading:
    return Reading(float(gold.values == (said,)), (said,))


def _binary(gold: Gold, reply: str) -> Reading:
    for part in _parts(reply):
        text = _ECHO.sub(" ", re.sub(r"\bда нет\b", "нет", tidy(part))).strip(" \n#>_«\"'(")
        words = list(_ALONE.finditer(text))
        if words and (words[0].start(1) == 0 or len({YES_OR_NO[w[1]] for w in words}) == 1):
            return _chosen(gold, YES_OR_NO[words[0][1]])
        opening = re.match(r"(да|нет|yes|no) (\w+)", text)
        if opening and not words and not _says_there_is_none(*opening.groups()):
            return _chosen(gold, YES_OR_NO[opening[1]])
    return UNREADABLE


def _says_there_is_none(word: str, then: str) -> bool:
    """As in “Нет оснований” or "No court would"."""
    if word == "нет":
        return then.startswith("ни") or any(p.tag.case == "gent" for p in morphology().parse(then))
    return word == "no" and then not in ("it", "the", "he", "she", "they", "you", "this", "because")


def _multiple_choice(gold: Gold, reply: str) -> Reading:
    letters, options = gold.letters, gold.options
    table = str.maketrans("A", "А") if letters[0] in CYRILLIC else TO_LATIN
    texts = {
        tidy(text).strip(_AROUND): letter
        for some in (options, gold.choices)
        for text, letter in zip(some, letters, strict=False)
    }
    numbers = {str(number): letter for number, letter in enumerate(letters, 1)}
    for part in _parts(reply):
        whole, part = tidy(part).strip(_AROUND), part.replace("*", "").strip()
        short = whole.upper().translate(table) if len(whole) == 1 else ""
        if letter := texts.get(whole) or numbers.get(whole) or (short in letters and short):
            return _chosen(gold, letter)
        if opening := re.match(r"\(?([a-zа-к])\) ", part):
            part = opening[1].upper() + part[opening.end(1) :]
        marks = [
            (m.start(), m[1].translate(table)) for m in _LETTER.finditer(part) if _is_a_choice(m)
        ]
        marks = [(at, letter) for at, letter in marks if letter in letters]
        said = {letter for _at, letter in marks}
        # One that opens the reply is the answer, unless it opens a list of them all, or "A or B".
        is_listing = len(re.findall(r"(?m)^\W*\w[.)] ", part)) > 1 or re.match(
            r"\W*\w\W?(?:,| или| и| or| and) \W?[A-ZА-Я]\b(?! \w)", part
        )
        if len(said) == 1 or (marks and marks[0][0] < 2 and not is_listing):
            return _chosen(gold, marks[0][1])
        quoted = _mentioned(options, part, gold.is_russian)
        if len(quoted) == 1 and not said:
            return _chosen(gold, letters[options.index(quoted[0])])
    return UNREADABLE


def _is_a_choice(found: re.Match[str]) -> bool:
    """And not the word “В”, “С” or "A" at the start of a sentence."""
    before = found.string[max(0, found.start() - 20) : found.start()]
    after = found.string[found.end() : found.end() + 20]
    if _DENIAL.search(before) or _WRONG.match(after):
        return False
    is_a_word = found[1] in "AIАВСКИ" and re.match(r" (?!или\b|и\b|or\b|and\b|is\b)\w", after)
    return not is_a_word or bool(_NAMED.search(before) and not before.rstrip().endswith(":"))


def _mentioned(labels: list[str] | tuple[str, ...], text: str, is_russian: bool) -> list[str]:
    """In their order in the text. One that is only a part of a longer one does not count."""
    found = asserted(labels, tokens_of(text, is_russian), is_russian)

    def is_inside(span: Span) -> bool:
        return any(o != span and o[0] <= span[0] and span[1] <= o[1] for o in found.values())

    return sorted((label for label in found if not is_inside(found[label])), key=lambda n: found[n])


def _label(gold: Gold, reply: str) -> Reading:
    for part in (*_parts(reply), re.split(r"[.\n]", reply.strip())[0]):
        same = [label for label in gold.choices if tidy(label) == tidy(part).strip(" \n.")]
        if len(said := same or _mentioned(gold.choices, part, gold.is_russian)) == 1:
            return _chosen(gold, said[0])
    return UNREADABLE


def _multi_label(gold: Gold, reply: str) -> Reading:
    for part in _parts(reply):
        if (said := _mentioned(gold.choices, part, gold.is_russian)) or _NO_LABEL.match(tidy(part)):
            return Reading(f1(set(said), set(gold.values)), tuple(sorted(said)))
    return UNREADABLE


def _extraction(gold: Gold, reply: str) -> Reading:
    # A sum that was only a step on the way to another is not the answer.
    totals = [
        part for part in _conclusion(reply) if _SUM.match(gold.text) and re.match(r"\W*\d", part)
    ]
    tokens = tokens_of((*totals, reply)[0], gold.is_russian)
    found = asserted((*gold.values, *gold.accept), tokens, gold.is_russian)
    said = [
        form
        for form, span in found.items()
        if tidy(form) not in YES_OR_NO or _binary(gold, reply).said == (YES_OR_NO[tidy(form)],)
    ]
    return Reading(float(bool(said)), tuple(said[-1:]))


def _terms(gold: Gold, reply: str) -> Reading:
    found = asserted(gold.values, tokens_of(reply, gold.is_russian), gold.is_russian)
    return Reading(len(found) / len(set(gold.values)), tuple(sorted(found)))


def _norm_citation(gold: Gold, reply: str) -> Reading:
    if not (said := articles_in(reply, implied_act(gold))):
        return UNREADABLE
    right = set().union(*map(articles_in, gold.values))
    return Reading(f1(said, right), tuple(sorted(map(" ".join, said))))


def _number(gold: Gold, reply: str) -> Reading:
    """The only number of its conclusion, or of the whole reply, that the question did not give."""
    given = {token.number for token in tokens_of(gold.question, gold.is_russian)}
    for part in (*_conclusion(reply), reply.rpartition("=")[2], *_parts(reply)[1:]):
        text = re.sub(
            r"(?<![\w)] )(?<![\w)])[-−](?=[$€£]?\d)|(?<=[a-zа-я] )[-−](?=\d)", " minus ", part
        )
        numbers = _numbers(tokens_of(_CITATION.sub(" ", text), gold.is_russian))
        if len(said := (numbers if len(numbers) == 1 else numbers - given)) == 1:
            (number,), right = said, float(gold.values[0])
            is_close = abs(number - right) <= gold.tolerance + 1e-9 * max(1, abs(right))
            return Reading(float(is_close), (f"{number:.15g}",))
    return UNREADABLE


def _numbers(tokens: list[Token]) -> set[float]:
    found = set()
    for at, token in enumerate(tokens):
        if token.number is not None and not is_denied((at, at + 1), tokens):
            is_negative = any(t.text in ("minus", "минус") for t in tokens[max(0, at - 2) : at])
            found.add(-token.number if is_negative else token.number)
    return found


READERS: dict[str, Callable[[Gold, str], Reading]] = {
    "binary": _binary,
    "multiple_choice": _multiple_choice,
    "extraction": _extraction,
    "terms": _terms,
    "norm_citation": _norm_citation,
    "tool_call": read_call,
    "number": _number,
    "label": _label,
    "multi_label": _multi_label,
}
