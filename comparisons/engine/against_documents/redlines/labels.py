"""The number at the start of a clause, and whether it really is one."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

_LETTER = r"(?:(?P<letter>[^\W\d_])(?P=letter)?|[ivxl]{2,6}|[IVXL]{2,6})"
LABEL = re.compile(
    r"\s*(?P<label>(?:(?i:article|section|clause|статья|раздел|глава|пункт) |§ ?)"
    r"(?:\d{1,3}(?:\.\d{1,3})*|[IVXL]{1,6})(?:[.:]|(?= (?:- )?[A-ZА-Я])|$)"
    r"|\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}[A-Z]?[.)]|\(\d{1,3}\)"
    rf"|\(?{_LETTER}\)|(?:[a-zA-Z]|[ivxl]{{2,6}}|[IVXL]{{2,6}})\.|[•-](?! \d))(?:\s+|$)"
)
_AN_INITIAL = re.compile(r"[A-Z]\.")


@lru_cache(maxsize=8)  # most answers have their source's labels
def in_sequence(labels: tuple[str, ...]) -> list[bool]:
    """For each, whether it counts on from the one before it, or the next counts on from it.

    "2.50 a unit", "(30) days" and "J. Smith" start like clauses, but do neither. A change to such
    a figure is a change, and no renumbering.
    """
    found = [True] * len(labels)
    kinds: dict[object, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    for at, label in enumerate(labels):
        if figures := re.findall(r"\d+", label):
            numbers = tuple(map(int, figures))
            kinds[")" in label, label[0].isalpha()].append((at, numbers))
            kinds[")" in label].append((at, numbers))  # as "Article 2" follows "1.4"
        elif _AN_INITIAL.fullmatch(label) and label not in ("I.", "V.", "X."):
            numbers = (ord(label[0]) - ord("@"),)
            kinds["letters"].append((at, numbers))
        else:
            continue
        found[at] = set(numbers) == {1}
    for alike in kinds.values():
        for (first, before), (second, after) in pairwise(alike):
            if _follows(before, after):
                found[first] = found[second] = True
    return found


def _follows(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """As 2.2, 2.1.1, 3 and 3.1 may each follow 2.1."""
    steps = [before, *((*before[:depth], before[depth] + 1) for depth in range(len(before)))]
    return any(after[: len(step)] == step and set(after[len(step) :]) <= {1} for step in steps)
