"""An answer is one text, however many turns or files it has. A line marks where each starts.

`[[user]]` and `[[assistant]]` start a turn of a conversation. `[[document]]` and `[[sheet]]` start
what came in a file, and in an original they have its name, as in `[[sheet: Leases.xlsx]]`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

DOCUMENT = "document"
SHEET = "sheet"
FILES = (DOCUMENT, SHEET)

_MARK = re.compile(r"^\[\[(user|assistant|document|sheet)(: [^\n]*)?\]\][ \t]*$\n?", re.M)


class Turn(NamedTuple):
    role: str
    start: int  # in the whole text
    text: str


def split_turns(text: str) -> list[Turn]:
    """An ordinary answer is one turn of the assistant's."""
    turns = []
    role = "assistant"
    start = 0
    for mark in _MARK.finditer(text) if "[[" in text else ():
        if mark[2] and mark[1] not in FILES:
            continue
        turns.append(Turn(role, start, text[start : mark.start()]))
        role = mark[1]
        start = mark.end()
    turns.append(Turn(role, start, text[start:]))
    return [turn for turn in turns if turn.text.strip()] or [Turn(role, start, text[start:])]


def join_turns(turns: Iterable[tuple[str, str]]) -> str:
    """From each turn's role and text."""
    marked = "\n\n".join(f"{part_mark(role)}\n{text.strip(chr(10))}" for role, text in turns)
    return marked.removeprefix("[[assistant]]\n")


def part_mark(role: str, file_name: str = "") -> str:
    name = " ".join(file_name.split())
    return f"[[{role}: {name}]]" if name else f"[[{role}]]"


def file_names(text: str) -> list[tuple[int, int]]:
    """Where they stand in an original."""
    return [mark.span(2) for mark in _MARK.finditer(text) if mark[2] and mark[1] in FILES]
