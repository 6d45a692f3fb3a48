"""Finds a phrase in a text as a reader would: in any case ending, and with whole numbers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from comparisons.morphology import morphology

Span = tuple[int, int]  # of tokens

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SUPERSCRIPT = re.compile(r"(?<=\d)(?:([⁰¹²³⁴-⁹]+)|\^\{?(\d+)\}?|<sup>(\d+)</sup>)")
_TOKEN = re.compile(
    r"\d{1,3}(?:(?: \d{3})+|(?:,\d{3})+(?!,\d))(?!\d)(?:[.,]\d+)?|\d+(?:[.,/]\d+)*"
    r"|[^\W\d_]+|[%₽$€£№§]|[.,;:!?()\n—]"
)
_IN_RUSSIAN = "янв фев мар апр мая июн июл авг сен окт ноя дек"
_MONTHS = f"{_IN_RUSSIAN} jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"({'|'.join(_MONTHS)})[a-zа-я]{{0,6}}\.?"
_DATE = re.compile(
    rf"\b(?:(\d\d?)(?:(?:st|nd|rd|th)?(?: of)? {_MONTH},? |\.(\d\d?)\.)(\d{{4}})(?: ?г(?:ода|\.))?"
    rf"|{_MONTH} (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})"
    rf"|(\d{{4}})-(\d\d)-(\d\d)(?:[t ]00:00(?::00)?)?)(?!\d)"
)
_CYRILLIC = re.compile("[а-яА-Я]")
_SAME = {
    word: meaning
    for meaning, words in {
        "статья": "ст",
        "пункт": "п пп",
        "№": "n номер",
        "%": "процент percent",
        "₽": "рубль руб",
        "день": "дн",
        "месяц": "мес",
        "§": "section",
        "v": "vs versus",
    }.items()
    for word in words.split()
}
_SMALL = (
    "ноль один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать "
    "тринадцать четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
)
_TENS = (
    "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто",
    "twenty thirty forty fifty sixty seventy eighty ninety",
)
_HUNDREDS = ("сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот",)
_NUMERALS = {
    word: first + step * place
    for lists, first, step in ((_SMALL, 0, 1), (_TENS, 20, 10), (_HUNDREDS, 100, 100))
    for words in lists
    for place, word in enumerate(words.split())
}
_TIMES = {
    word: times
    for times, words in {
        100: "hundred",
        10**3: "тысяча тыс thousand k",
        10**6: "миллион млн million m",
        10**9: "миллиард млрд billion bn",
    }.items()
    for word in words.split()
}
_NOT = frozenset({"не", "ни", "not", "never", "t", "nor", "neither", "вместо"})  # "t" ends "isn't"
# What can stand between "not" and the thing that it denies.
_BETWEEN = frozenset(
    [
        "в",
        "на",
        "по",
        "с",
        "о",
        "за",
        "через",
        "это",
        "являться",
        "составлять",
        "равный",
        "быть",
        "статья",
        "№",
        "§",
        "постановление",
        "пленум",
        "верховный",
        "конституционный",
        "суд",
        "вс",
        "вас",
        "кс",
        "рф",
        "пункт",
        "закон",
        "федеральный",
        "a",
        "an",
        "the",
        "be",
        "in",
        "under",
        "by",
        "within",
        "of",
        "article",
    ]
)
_WRONG = re.compile(
    r"(?:[(—] |is |это )*(?:неверн|неправильн|ошиб|wrong|incorrect"
    r"|(?:здесь |тут )?не (?:примен|подход)|does(?: not|n t) apply)"
)


class Token(NamedTuple):
    text: str
    forms: frozenset[str] = frozenset()  # what it may be a form of; none for punctuation
    number: float | None = None


def tidy(text: str) -> str:
    """Lower case, with no emphasis. A raised article number, as in 431², becomes 431.2."""
    text = _SUPERSCRIPT.sub(lambda m: "." + m[m.lastindex or 0].translate(_RAISED), text)
    text = unicodedata.normalize("NFKC", text.replace("№", "\0")).replace("\0", "№")
    return re.sub("[*`\u00ad\u200b]", "", text).lower().replace("ё", "е")


def has_russian(text: str) -> bool:
    return bool(_CYRILLIC.search(text))


def _in_digits(date: re.Match[str]) -> str:
    """So that a date is one token, however it was written."""
    parts = [part for part in date.groups() if part]
    day, month, year = (
        parts[::-1] if date[8] else (parts[1], parts[0], parts[2]) if date[5] else parts
    )
    number = _MONTHS.index(month) % 12 + 1 if month in _MONTHS else int(month)
    return f"{int(day):02}.{number:02}.{year}"


def tokens_of(text: str, is_russian: bool) -> list[Token]:
    """The language says whether 1,250 has a decimal comma. A number in words is one token."""
    tokens: list[Token] = []
    room = 0.0  # for a smaller numeral after the last
    for word in _TOKEN.findall(_DATE.sub(_in_digits, tidy(text))):
        token, last = _token(word, is_russian), tokens[-1] if tokens else Token("")
        times = _TIMES.get(next(iter(token.forms & _TIMES.keys()), "")) if last.number else None
        if times and last.number:
            head, tail = divmod(last.number, times * 1000) if room else (0, last.number)
            tokens[-1], room = _number(last.text, head * times * 1000 + tail * times), times
            continue
        is_spelled = token.number is not None and not word[0].isdigit()
        if token.number is not None and last.number and token.number < room:
            tokens[-1] = _number(last.text, last.number + token.number)
        elif is_spelled and last.text == "(" and tokens[-2:-1] and tokens[-2].forms == token.forms:
            tokens.pop()  # as in 5 (пять)
        else:
            tokens.append(token)
        size = token.number if is_spelled and token.number else 0
        room = 100 if size >= 100 else 10 if size >= 20 else 0
    return tokens


@lru_cache(maxsize=200_000)
def _token(word: str, is_russian: bool) -> Token:
    if word[0].isdigit():
        is_decimal = is_russian and word.count(",") == 1 and "." not in word
        has_groups = not is_decimal and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", word)
        digits = word.replace(" ", "").replace(",", "" if has_groups else ".")
        if len(digits) > 30 or not re.fullmatch(r"[0-9]+(\.[0-9]+)?", digits):
            return Token(word, frozenset([digits]))  # a date, a fraction, or 4.1.1
        # Article 18.10 is not 18.1, but 500,00 is 500.
        return Token(word, frozenset([re.sub(r"\.0+$", "", digits)]), float(digits))
    if word in ".,;:!?()\n—":
        return Token(word)
    forms = {word}
    if has_russian(word) and len(word) > 2 and word not in _SAME:
        forms |= {form.replace("ё", "е") for form in morphology().normal_forms(word)}
    elif len(word) > 3:
        forms.add(word.removesuffix("s"))
    for numeral in forms & _NUMERALS.keys() if word != "семью" else ():
        return _number(word, _NUMERALS[numeral])
    return Token(word, frozenset(_SAME.get(form, form) for form in forms))


def _number(text: str, value: float) -> Token:
    return Token(text, frozenset([f"{value:.15g}"]), value)


@lru_cache(maxsize=50_000)
def _phrase(text: str, is_russian: bool) -> tuple[tuple[Token, ...], str]:
    """Its words, and its last one if that is cut short to stand for all its endings."""
    words = tuple(token for token in tokens_of(text, is_russian) if token.forms)
    last = words[-1].text if words else ""
    is_stem = len(last) > 4 and has_russian(last) and not morphology().word_is_known(last)
    return words, last * is_stem


def spans_of(phrase: str, tokens: Sequence[Token], is_russian: bool) -> Iterator[Span]:
    words, stem = _phrase(phrase, is_russian)

    def fits(word: Token, token: Token) -> bool:
        is_begun = stem and word is words[-1] and token.text.startswith(stem)
        return bool(is_begun) or not word.forms.isdisjoint(token.forms)

    for start, token in enumerate(tokens if words else ()):
        if not fits(words[0], token):
            continue
        at = start + 1
        for word in words[1:]:
            while at < len(tokens) and not tokens[at].forms:
                at += 1
            if at == len(tokens) or not fits(word, tokens[at]):
                break
            at += 1
        else:
            if not _is_part_of_another(words, tokens, start):
                yield start, at


def _is_part_of_another(words: Sequence[Token], tokens: Sequence[Token], start: int) -> bool:
    """“Три месяца” is not “месяц”, and “п. 3” is not the answer “3”."""
    before = [token for token in tokens[max(0, start - 2) : start] if token.text != "."]
    if not before:
        return False
    if words[0].number is not None:
        return len(words) == 1 and not before[-1].forms.isdisjoint({"пункт", "часть", "ч"})
    is_unit = not words[0].forms.isdisjoint({"год", "месяц", "неделя", "year", "month", "week"})
    return is_unit and tokens[start - 1].number not in (None, 1)


def is_denied(span: Span, tokens: Sequence[Token]) -> bool:
    """By a "not" just before it. “Не более 3 месяцев” denies nothing."""
    at = span[0] - 1
    while at >= 0 and (
        not tokens[at].forms.isdisjoint(_BETWEEN)
        or (at and tokens[at].text == "." and tokens[at - 1].text in _SAME)
    ):
        at -= 1
    after = " ".join(token.text for token in tokens[span[1] : span[1] + 5])
    # "No 25" is a number, and "no penalty" a denial.
    words = _NOT | {"no"} if tokens[span[0]].number is None else _NOT
    is_set_aside = any(t.text in ("rather", "instead") for t in tokens[max(0, at - 1) : at + 1])
    return (at >= 0 and tokens[at].text in words) or is_set_aside or bool(_WRONG.match(after))


def asserted(phrases: Iterable[str], tokens: Sequence[Token], is_russian: bool) -> dict[str, Span]:
    """Those that the text says, each at its first place. Denying a phrase denies its parts."""
    found = [(span, p) for p in phrases for span in spans_of(p, tokens, is_russian)]
    denied: set[int] = set()
    for (start, end), _phrase in sorted(found):
        is_next = start - 2 in denied and tokens[start - 1].text in ("or", "или")
        denied.update(range(start, end) if is_next or is_denied((start, end), tokens) else ())
    return {p: span for span, p in sorted(found, reverse=True) if span[0] not in denied}
