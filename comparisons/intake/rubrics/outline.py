"""A rubric written as free text → criteria. It follows BigLaw Bench, and takes a plain list too."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from comparisons.records import Criterion

_AMOUNT = r"(?P<amount>[-+−–]? ?\d{1,4}(?:[.,]\d{1,3})?|[-+−–]?\.\d{1,3})"
_POINTS = r"(?:points?|pts?\.?|балл(?:а|ов)?)"
_EACH = r"(?:(?:for|per) (?:each|every?)|per|each(?: time)?|за кажд[а-я]{2,3}(?: случай)?)"
# A bare [45] is a paragraph of a judgment, and "3 points of appeal" are no weight.
_AT_THE_END = re.compile(
    rf"[(\[] ?(?=[-+−–]|[\d.,]+ ?{_POINTS}){_AMOUNT} ?{_POINTS}?"
    rf"(?P<each> ?{_EACH}[^()\[\]]{{0,40}})? ?[)\]]\.?$",
    re.I,
)
_AT_THE_START = re.compile(
    rf"{_AMOUNT} ?{_POINTS}(?:[:,]? (?:(?P<each>{_EACH})|for|if|за|если) |: | [-–—] )", re.I
)
_NUMBERING = re.compile(
    r"(?:(?P<digits>\d{1,3}(?:\.\d{1,3})*)[.)]|\(?(?:[a-zа-я]|[ivxl]{1,6})[.)]|[a-z](?= [A-Z])"
    r"|[-*•–](?! ?[\d.]+ ?(?:p|б))) "
)
_SECTION = re.compile(
    r"(?:(?P<negative>negative|penalt\w+|deductions?|штраф\w*|отрицательные)"
    r"|affirmative|positive|положительные)(?: (?:points?|criteria|баллы|критерии))?:?",
    re.I,
)
_HEADING = re.compile(r"(?P<name>.{1,200}?):(?: ?(?:n/?a|none|нет|—)\.?)?", re.I)
_CRITICAL = re.compile(r" ?[(\[](?:critical|критич\w+)[)\]]", re.I)


class Outline(NamedTuple):
    criteria: list[Criterion]
    unweighted: list[str]  # lines that gave no points where others did, and so count for one


def has_points(text: str) -> bool:
    return any(_points(line) for _indent, _is_top, line in _lines(text, joins=False))


def read_outline(text: str) -> Outline:
    """A top heading is the group, and a lower one is shown to the grader as guidance."""
    found, is_weighted = Outline([], []), has_points(text)
    group, is_negative, group_indent, topic, topic_indent = "", False, 0, "", 0
    lines = list(_lines(text, joins=is_weighted))
    for (indent, is_top, written), following in zip_longest(lines, lines[1:]):
        line, is_critical = _CRITICAL.subn("", written)
        points = _points(line)
        if is_weighted and not points and following and following[0] > indent:
            line += ":" * (
                line[-1:].isalnum() and not _HEADING.fullmatch(line)
            )  # it lacks its colon
        if section := _SECTION.fullmatch(line):
            is_negative, topic = bool(section["negative"]), ""
            group = line.rstrip(":") * is_negative
        elif not points and (heading := _HEADING.fullmatch(line)):
            if not group or (is_top and indent <= group_indent):
                group, group_indent, topic = heading["name"], indent, ""
            else:
                topic, topic_indent = heading["name"], indent
        elif line:
            topic = "" if indent <= topic_indent and topic_indent else topic
            weight = _amount(points["amount"]) if points else 1
            weight = -abs(weight) if is_negative else weight
            words = (line.replace(points[0], "") if points else line).strip() or line
            each = bool(points and points["each"] and weight < 0)
            found.criteria.append(
                Criterion(
                    "",
                    words[0].upper() + words[1:],
                    group,
                    weight,
                    bool(is_critical),
                    each,
                    guidance=topic,
                )
            )
            found.unweighted.extend([line] * (is_weighted and not points))
    return found


def _points(line: str) -> re.Match[str] | None:
    return _AT_THE_START.match(line) or _AT_THE_END.search(line[-100:])


def _amount(text: str) -> float:
    return float(re.sub("[−–]", "-", text).replace(",", ".").replace(" ", ""))


def _lines(text: str, joins: bool) -> Iterator[tuple[int, bool, str]]:
    """Each one's indent, whether it may be a top heading, and its words without their number."""
    held: tuple[int, bool, str] | None = None
    for raw in text.expandtabs().splitlines():
        line, indent = " ".join(raw.split()), len(raw) - len(raw.lstrip())
        number = _NUMBERING.match(line)
        is_unfinished = held and not (_points(held[2]) or held[2].endswith((":", "N/A")))
        if joins and held and is_unfinished and not number and line[:1].islower():
            held = (*held[:2], f"{held[2]} {line}")  # it was wrapped
        elif line:
            yield from [held] if held else ()
            is_top = not number or "." not in (number["digits"] or ".")
            held = indent, is_top, line[number.end() if number else 0 :]
    yield from [held] if held else ()
