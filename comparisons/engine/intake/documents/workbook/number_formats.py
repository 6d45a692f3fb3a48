"""A cell's value as its number format shows it (ECMA-376 part 1, 18.8.31)."""

import calendar
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel

_TOKEN = re.compile(
    r'(?i)"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|AM/PM|A/P|y+|m+|d+|h+|s+|e[+-]0+|.', re.S
)
_CONDITION = re.compile(r"\[([<>]=?|<>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PLACES = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
# Excel draws these in the reader's own regional order, so here they are written in full.
_REGIONAL = {"mm-dd-yy": "d mmm yyyy", "m/d/yy h:mm": "d mmm yyyy h:mm"}
_RUSSIAN = re.compile(r"(?i)\[\$-(?:\w*419|FC19|ru)")
_RUSSIAN_MONTHS = [
    "января",
    "февраля",
    "марта",
    "апреля",
    "мая",
    "июня",
    "июля",
    "августа",
    "сентября",
    "октября",
    "ноября",
    "декабря",
]
_ENGLISH_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def as_formatted(value: object, pattern: str) -> str:
    sections = _sections(_REGIONAL.get(pattern, pattern))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and is_date_format(pattern) and 0 <= value < 2_958_466:
        value = from_excel(value, timedelta=is_timedelta_format(pattern))
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), sections)  # Excel keeps fifteen digits
    if isinstance(value, date | time | timedelta):
        return _moment(value, sections[0], bool(_RUSSIAN.search(pattern)))
    for tokens in sections:
        if "@" in tokens:
            return "".join(str(value) if token == "@" else _literal(token) for token in tokens)
    return str(value)


def _sections(pattern: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency and a language, as in [$€-407]
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


def _number(number: Decimal, sections: list[list[str]]) -> str:
    tokens, writes_own_sign = _section_for(number, sections[:3])
    sign = "-" if number < 0 and not writes_own_sign else ""
    number = abs(number) * 100 ** tokens.count("%")
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    if not places:
        general = ("general", "@")
        written = (_general(number) if t.lower() in general else _literal(t) for t in tokens)
        return sign + "".join(written).strip()
    start = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    end = places[-1] + 1
    while tokens[end : end + 1] == [","]:  # thousands, or millions
        number /= 1000
        end += 1
    body = tokens[start : places[-1] + 1]
    after = "".join(map(_literal, tokens[end:]))
    if over := re.search(r"\?/(\?+|[1-9]\d*)", "".join(tokens)):
        digits = _fraction(number, over[1])
        after = after.lstrip("/0123456789")
    elif exponent := re.match(r"(?i)e[+-]0+", after):
        power = number.adjusted() if number else 0
        digits = _digits(number.scaleb(-power), body) + f"E{power:+0{len(exponent[0]) - 1}}"
        after = after[exponent.end() :]
    else:
        digits = _digits(number, body)
    sign *= bool(re.search("[1-9]", digits))
    return (sign + "".join(map(_literal, tokens[:start])) + digits + after).strip()


def _section_for(number: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    conditions = [_CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        for tokens, found in zip(sections, conditions, strict=True):
            if not found or _COMPARISONS[found[1]](number, Decimal(found[2])):
                return tokens, bool(found and found[0] == "[<0]")
        return ["General"], False
    if number < 0 and sections[1:] and "@" not in sections[1]:
        # A loss that only its red colour tells from a gain needs its sign here.
        literals = ["".join(map(_literal, tokens)).strip() for tokens in sections[:2]]
        return sections[1], literals[0] != literals[1]
    return sections[2] if number == 0 and sections[2:] else sections[0], False


def _general(number: Decimal) -> str:
    return f"{Context(prec=max(10, number.adjusted() + 3)).plus(number).normalize(_EXACT):f}"


def _digits(number: Decimal, body: list[str]) -> str:
    point = body.index(".") if "." in body else len(body)
    decimals = [token for token in body[point + 1 :] if token in _PLACES]
    rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    whole, _point, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return _whole(whole.lstrip("0"), body[:point]) + (f".{fraction}" if fraction else "")


def _whole(digits: str, body: list[str]) -> str:
    digits = digits.rjust(body.count("0"), "0")
    if "," in body:
        return re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits)
    written = ""
    for token in reversed(body):  # as in 000-00-0000
        written = (digits[-1:] if token in _PLACES else _literal(token)) + written
        digits = digits[:-1] if token in _PLACES else digits
    return digits + written


def _fraction(number: Decimal, over: str) -> str:
    whole, rest = divmod(Fraction(number), 1)
    if over.isdecimal():
        parts = (round(rest * int(over)), int(over))
    else:
        parts = rest.limit_denominator(10 ** len(over) - 1).as_integer_ratio()
    if parts[0] in (0, parts[1]):
        return str(whole + bool(parts[0]))
    return f"{whole or ''} {parts[0]}/{parts[1]}".strip()


def _moment(value: date | time | timedelta, tokens: list[str], is_russian: bool) -> str:
    if isinstance(value, timedelta):
        moment = WINDOWS_EPOCH + value
    elif isinstance(value, time):
        moment = datetime.combine(WINDOWS_EPOCH, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    kinds = [token.lower().strip("[]")[:1] if token[0] not in '"\\' else "" for token in tokens]
    if not set(kinds) & set("ymdhs"):
        return value.isoformat() if not isinstance(value, timedelta) else str(value)
    is_twelve_hour = any(token.upper() in ("AM/PM", "A/P") for token in tokens)
    month = (_RUSSIAN_MONTHS if is_russian else _ENGLISH_MONTHS)[moment.month - 1]
    day = _DAYS[calendar.weekday(moment.year, moment.month, moment.day)]
    hour = (moment.hour % 12 or 12) if is_twelve_hour else moment.hour
    seconds = round((moment - WINDOWS_EPOCH).total_seconds())
    named = {
        "yy": f"{moment.year % 100:02}",
        "yyyy": str(moment.year),
        "mmm": month[:3],
        "mmmm": month,
        "mmmmm": month[0],
        "ddd": day[:3],
        "dddd": day,
        "am/pm": "AM" if moment.hour < 12 else "PM",
        "a/p": "A" if moment.hour < 12 else "P",
    }
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    figures = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    written = []
    for index, (token, kind) in enumerate(zip(tokens, kinds, strict=True)):
        if token.lower() in named:
            written.append(named[token.lower()])
        elif re.fullmatch(r"(?i)\[(?:h+|m+|s+)\]", token):
            written.append(str(elapsed[kind]))
        elif kind in figures and token[0] != "[":
            figure = moment.minute if _is_minute(kinds, index) else figures[kind]
            written.append(str(figure).zfill(len(token)))
        else:
            written.append(_literal(token))
    return "".join(written).strip()


def _is_minute(kinds: list[str], index: int) -> bool:
    """An m means minutes after hours or before seconds, and the month anywhere else."""
    before = [kind for kind in kinds[:index] if kind and kind in "ymdhs"]
    after = [kind for kind in kinds[index + 1 :] if kind and kind in "ymdhs"]
    return kinds[index] == "m" and (before[-1:] == ["h"] or after[:1] == ["s"])
