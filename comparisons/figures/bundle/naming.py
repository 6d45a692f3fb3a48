"""Puts code names in place of the systems' own."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from comparisons.figures.bundle.files import Contents
from comparisons.figures.protocol import PARTICIPANTS, Change, Protocol

NAMES = ("system", "system_a", "system_b")
# With these, a reader could tell a product by its price, its speed or the day it was tried.
TELLING = ("cost", "seconds", "first_answer", "last_answer")
# The parts of a protocol that are in the organiser's own words.
FREE_SECTIONS, FREE_RULES = ("task_types", "judges", "rubrics"), ("_rule", "guidelines")
ENDING = "(?:ого|его|ому|ему|[аяоеыи][йм]|[аяуюеыиоьй])"

Hide = Callable[[Any], Any]


def _in_any_case(name: str) -> str:
    """«Гарант» is also «Гаранта», and «Алиса» «Алисой»."""
    parts = re.split("(?i)([а-яё]{4,})", name)
    return "".join(
        re.sub(f"(?i){ENDING}$", "", part) + f"{ENDING}?" if number % 2 else re.escape(part)
        for number, part in enumerate(parts)
    )


def _hider(names: Mapping[str, str]) -> Hide:
    ordered = sorted(names, key=len, reverse=True)
    pattern = "|".join(f"({_in_any_case(name)})" for name in ordered)
    any_name = re.compile(rf"(?i)(?<!\w)(?:{pattern or '(?!)'})(?!\w)")

    def hidden(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: hidden(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(hidden, value))
        if isinstance(value, str):
            return any_name.sub(lambda found: names[ordered[(found.lastindex or 1) - 1]], value)
        return value

    return hidden


def _entry(hidden: Hide, section: str, entry: str, *values: Any) -> list[Any]:
    if section in FREE_SECTIONS or entry.endswith(FREE_RULES):
        return [hidden(entry) if section in FREE_SECTIONS[:2] else entry, *map(hidden, values)]
    return [entry, *values]


def masked(protocol: Protocol, names: Iterable[str]) -> Protocol:
    """Those of its sections that have one of these names, without it."""
    hidden = _hider(dict.fromkeys(names, "…"))
    found: Protocol = {section: {} for section in protocol}
    for section, entries in protocol.items():
        for entry, value in (_entry(hidden, section, *each) for each in sorted(entries.items())):
            while entry in found[section]:  # two that differed only in a name
                entry += "…"
            found[section][entry] = value
    return {name: entries for name, entries in found.items() if entries != protocol[name]}


def renamed(contents: Contents, names: Mapping[str, str]) -> Contents:
    """`names` has each name that must go, with what stands for it. A system's own is among them."""
    hidden = _hider(names)

    def cell(column: str, text: str) -> str:
        if column in NAMES:
            return names.get(text, text)
        if column in TELLING:
            return ""
        return str(hidden(text)) if column in ("question", "facts", "tags", "judge") else text

    def change(section: str, *rest: Any) -> Change:
        is_withheld = section == PARTICIPANTS
        return (
            [section, "", None, None] if is_withheld else [section, *_entry(hidden, section, *rest)]
        )

    found, documents = Contents(), contents.documents
    for name, rows in contents.tables.items():
        found.put(name, ([cell(*each) for each in row.items()] for row in rows))
    about = {name: hidden(documents["about"][name]) for name in ("title", "exclusions", "judges")}
    found.documents = {
        "about": documents["about"] | about,
        "protocol": documents["protocol"],  # it names nobody
        "amendments": [
            each
            | {name: hidden(each[name]) for name in ("reason", "withdrawn")}
            | {"changes": [change(*one) for one in each["changes"]]}
            for each in documents["amendments"]
        ],
    }
    return found
