"""Russian citations: articles with their acts, and the higher courts' rulings."""

import re
from functools import lru_cache
from typing import NamedTuple

from comparisons.scoring.wording import tidy

Cited = tuple[str, str]  # an act, and an article of it

_CODES = {
    "гпк": r"гражданск\w+[ -]процессуальн\w+ кодекс\w*",
    "апк": r"арбитражн\w+[ -]процессуальн\w+ кодекс\w*",
    "упк": r"уголовн\w+[ -]процессуальн\w+ кодекс\w*",
    "уик": r"уголовн\w+[ -]исполнительн\w+ кодекс\w*",
    "кас": r"кодекс\w* административного судопроизводства",
    "коап": r"кодекс\w* (?:рф |российской федерации )?об административных правонарушениях",
    "ктм": r"кодекс\w* торгового мореплавания",
    **{
        short: rf"{stem}\w+ кодекс\w*"
        for short, stem in {
            "гк": "гражданск",
            "тк": "трудов",
            "нк": "налогов",
            "ск": "семейн",
            "жк": "жилищн",
            "зк": "земельн",
            "бк": "бюджетн",
            "ук": "уголовн",
            "грк": "градостроительн",
            "лк": "лесн",
        }.items()
    },
    "конституция": r"конституци(?:[июя]|ей)",
    "зозпп": r"ззпп|(?:закон\w* (?:рф |российской федерации )?)?"
    r"(?:от [\d.]+ )?(?:[№n] ?)?2300-[1i]",
}
# Laws that lawyers name by their subject.
_SUBJECTS = {
    "зозпп": "защите прав потреб",
    "фз-127": "банкротстве|несостоятельности",
    "фз-152": "персональных данных|пдн",
    "фз-14": "ооо|обществах с ограниченной",
    "фз-208": r"ао\b|акционерных обществах",
    "фз-44": "контрактной системе",
    "фз-223": "закупках товаров",
    "фз-115": "противодействии легализации|под/фт",
    "фз-114": "противодействии экстремистской",
    "фз-273": "противодействии коррупции",
    "фз-149": "информации(?:, информационных|$)",
    "фз-214": "(?:участии в )?долевом строительстве",
    "фз-39": "рынке ценных бумаг",
    "фз-63": "адвокатской деятельности|адвокатуре",
    "фз-248": "государственном контроле",
    "фз-229": "исполнительном производстве",
    "фз-135": "защите конкуренции",
    "фз-38": "рекламе",
    "фз-40": "осаго",
}
_LAW = r"(?:федеральн\w+ )?(?:закон\w*|фз)(?: рф| российской федерации| россии)?"
_DATE = r"от (?:\d{1,2}\.\d{1,2}\.|\d{1,2} [а-я]{3,8} )(?P<year>\d{4})(?: года| ?г\.?)?"
_ON = _DATE.replace("?P<year>", "?:")
_TITLE = r"[«\"“„'][^»\"”“'\n]{3,250}[»\"”“']"
_STATE = r"(?: рф| российской федерации| россии)?"
_CODE = "|".join(f"(?P<c{n}>{short}|{full})" for n, (short, full) in enumerate(_CODES.items()))
_ACT = re.compile(
    rf"(?<![\w-])(?:(?:{_CODE})"
    rf"\b{_STATE}(?: {_TITLE})?"
    rf"|(?:{_LAW} (?:{_ON} )?(?:{_TITLE} (?:{_ON} )?)?)?"
    r"(?:(?:[№n] ?)?(?P<number>\d{1,4}) ?- ?фз|фз(?: ?- ?| (?:[№n] ?)?)(?P<after>\d{1,4}))\b"
    rf"(?: {_ON})?(?: {_TITLE})?"
    rf"|{_LAW} (?:{_ON} )?[№n] ?(?P<bare>\d{{1,4}})(?![\d-])(?: {_TITLE})?"
    rf"|{_LAW} (?:(?P<title>{_TITLE})|(?P<subject>об? (?:{'|'.join(_SUBJECTS.values())})\w*)))"
)
_NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,3}(?:-\d{1,4}(?:\.\d{1,3})?)?(?!\d)"
_PART = r"(?:(?:пп?|ч|абз|подп)\b\.?|(?:под)?пункт\w*|част\w+|абзац\w*)"
_LISTED = (
    rf"(?: ?, ?| и | или ){_NUMBER}"
    rf"(?= ?(?:$|[,;:)\n(]|\.(?!\d)|(?:и|или)\b|\d{{1,4}}-фз|{_PART}|[а-я-]+ (?:\w+ )?кодекс"
    rf"|(?:{'|'.join(_CODES)}|ззпп|фз)\b|закон|федеральн|кодекс|конституц))"
)
_ARTICLES = re.compile(
    rf"(?<![а-я])(?:(?:ст\.? ?){{1,2}}|стать[а-я]{{1,3}}:? |статей )(?:[№n] ?)?"
    rf"(?P<list>{_NUMBER}(?:{_LISTED}){{0,30}})"
    rf"|(?<![\w.])(?P<before>{_NUMBER})(?:-?(?:я|й|ю|ой|ая|ую))? стать[а-я]{{1,2}}(?![а-я]| ?[№\d])"
)
_PARTS = (
    rf"(?:\(?{_PART} ?(?:[\d.]+|\W?[а-я]\b\W?|перв\w+|втор\w+|трет\w+|четверт\w+)\)?[ ,]*){{0,4}}"
)
_THEN_ACT = re.compile(rf"[ (]*{_PARTS}(?:глав\w+ [\d.]+ |\([^()]{{1,80}}\) )?")
_THEN_ARTICLE = re.compile(rf"[ ,:(-]*(?:в |см\.? )?{_PARTS}")
_THEN_MORE = re.compile(rf"[ ,]*{_PARTS}(?:и |или |а также )?{_PARTS}")
_SENTENCE_END = re.compile(r"[;\n]|(?<=[а-я)]{3})[.!?] |рф\. ")
_RULING = re.compile(
    r"(?P<court>\bп?кс\b|конституционного суда|\bвас\b|высшего арбитражного суда"
    rf"|\b(?:пп)?вс\b|верховного суда){_STATE},?(?: {_DATE})?,? [№n] ?(?P<number>\d[\w/-]*)"
    rf"(?: {_DATE.replace('year', 'late')})?"
)


class _Mention(NamedTuple):
    start: int
    end: int
    names: list[str]  # an act, or some articles


def _plain(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", re.sub("[‐-―−]", "-", tidy(text)))


def _acts(text: str) -> list[_Mention]:
    return [_Mention(*found.span(), [_act_named(found)]) for found in _ACT.finditer(text)]


def _act_named(found: re.Match[str]) -> str:
    if number := found["number"] or found["after"] or found["bare"]:
        return f"фз-{number}"
    if title := (found["title"] or found["subject"] or "").strip("«»\"“”„'"):
        known = (act for act, words in _SUBJECTS.items() if re.match(f"об? (?:{words})", title))
        return next(known, title)
    return next(short for n, short in enumerate(_CODES) if found[f"c{n}"])


def _numbers(listed: str) -> list[str]:
    """309-311 is a range, and 431-2 is how some write 431.2."""
    numbers: list[str] = []
    for first, _dash, last in (each.partition("-") for each in re.findall(_NUMBER, listed)):
        if first.isdigit() and last.isdigit() and 0 < int(last) - int(first) <= 30:
            numbers += map(str, range(int(first), int(last) + 1))
        elif last and float(last) > float(first.partition(".")[0]):
            numbers += [first, last]
        else:
            numbers.append(f"{first}.{last}" if last else first)
    return numbers


@lru_cache(maxsize=20_000)
def acts_in(text: str) -> frozenset[str]:
    return frozenset(act.names[0] for act in _acts(_plain(text)))


def articles_in(text: str, implied: str = "") -> set[Cited]:
    """`implied` is the act that the question named, for an article that is given with none."""
    text = _plain(text)
    groups = [
        _Mention(*m.span(), _numbers(m["list"] or m["before"]))
        for m in _ARTICLES.finditer(text)
        if m["list"] or not re.search(rf"{_PART} ?$", text[max(0, m.start() - 12) : m.start()])
    ]
    if not groups:
        return set()
    acts = _acts(text)
    owners = _owners(text, groups, acts)
    return {
        (act, number)
        for group, owner in zip(groups, owners, strict=True)
        if (act := owner.names[0] if owner else implied)
        and not re.search(r"\bне (?:по |в )?$", text[max(0, group.start - 8) : group.start])
        for number in group.names
    }


def _owners(text: str, groups: list[_Mention], acts: list[_Mention]) -> list[_Mention | None]:
    """An act that stands right beside; else that of the list that it is in; else the nearest."""

    def joined(one: _Mention | None, by: re.Pattern[str], other: _Mention | None) -> bool:
        is_near = one and other and 0 <= other.start - one.end < 120
        return bool(is_near and one and other and by.fullmatch(text, one.end, other.start))

    sides, at = [], 0
    for group in groups:
        while at < len(acts) and acts[at].start < group.start:
            at += 1
        sides.append((acts[at - 1] if at else None, acts[at] if at < len(acts) else None))
    owners: list[_Mention | None] = []
    has_taken_right = False
    for group, later, (left, right) in zip(groups, [*groups[1:], None], sides, strict=True):
        is_free = not (has_taken_right and owners[-1] is left)
        fits_left = is_free and joined(left, _THEN_ARTICLE, group)
        fits_right = joined(group, _THEN_ACT, right)
        has_taken_right = fits_right and not (fits_left and joined(right, _THEN_ARTICLE, later))
        owners.append(right if has_taken_right else left if fits_left else None)
    for n in range(len(groups) - 2, -1, -1):
        if not owners[n] and owners[n + 1] is sides[n][1]:
            owners[n] = owners[n + 1] if joined(groups[n], _THEN_MORE, groups[n + 1]) else None
    for n, (group, (left, right)) in enumerate(zip(groups, sides, strict=True)):
        is_left_apart = not left or _SENTENCE_END.search(text, left.end - 3, group.start)
        is_right_near = right and not _SENTENCE_END.search(text, group.end, right.start)
        owners[n] = owners[n] or (right if is_left_apart and is_right_near else left or right)
    return owners


def rulings_in(text: str) -> set[tuple[str, str, str]]:
    """The court, the number, and the year if it is given."""
    found = set()
    for each in _RULING.finditer(_plain(text)):
        name = each["court"]
        court = (
            "кс" if re.match("п?кс|конс", name) else "вас" if re.match("вас|выс", name) else "вс"
        )
        found.add((court, each["number"], each["year"] or each["late"] or ""))
    return found
