"""Puts code names in place of the systems' own."""

import re
from collections.abc import Mapping
from typing import Any

from comparisons.figures.bundle.files import Contents
from comparisons.figures.protocol import PARTICIPANTS, Change, digest_of

NAMES = ("system", "system_a", "system_b")
# With these, a reader could tell a product by its price, its speed or the day it was tried.
TELLING = ("cost", "seconds", "first_answer", "last_answer")
PROSE = ("_rule", "guidelines")  # the rules that are in the organiser's own words


def renamed(contents: Contents, names: Mapping[str, str]) -> Contents:
    """`names` has each name that must go, with what stands for it. A system's own is among them."""
    folded = {name.casefold(): code for name, code in names.items()}
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    any_name = re.compile(rf"(?i)(?<!\w)(?:{pattern or '(?!)'})(?!\w)")

    def hidden(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: hidden(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(hidden, value))
        if isinstance(value, str):
            return any_name.sub(lambda found: folded.get(found[0].casefold(), "…"), value)
        return value

    def cell(column: str, text: str) -> str:
        if column in NAMES:
            return names.get(text, text)
        if column in TELLING:
            return ""
        return str(hidden(text)) if column in ("question", "facts", "tags", "judge") else text

    found = Contents()
    for name, rows in contents.tables.items():
        found.put(name, ([cell(*each) for each in row.items()] for row in rows))

    def masked(section: str, entry: str, value: Any) -> Any:
        """Alike for every reader, so that they all have a protocol with the same digest."""
        is_prose = section == "rules" and entry.endswith(PROSE) and value
        return any_name.sub("…", value) if is_prose else value

    def change(section: str, entry: str, *values: Any) -> Change:
        if section == PARTICIPANTS:
            return [section, "", None, None]
        return [section, entry, *(masked(section, entry, value) for value in values)]

    documents = contents.documents
    protocol = {
        section: {entry: masked(section, entry, value) for entry, value in entries.items()}
        for section, entries in documents["protocol"].items()
    }
    about = {name: hidden(documents["about"][name]) for name in ("title", "exclusions", "judges")}
    found.documents = {
        "about": documents["about"] | about | {"protocol_digest": digest_of(protocol)},
        "protocol": protocol,
        "amendments": [
            each
            | {name: hidden(each[name]) for name in ("reason", "withdrawn")}
            | {"changes": [change(*one) for one in each["changes"]]}
            for each in documents["amendments"]
        ],
    }
    return found
