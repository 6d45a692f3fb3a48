"""Insertions that are shown by their type alone, as in a redline made by hand or printed to PDF.

An underline may as well be a heading or a total. So a look means "inserted" only where the
document shows that it does, by setting it right beside struck text.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from comparisons.engine.intake.documents.markdown import INSERTED, Run

Look = tuple[str, str]  # the kind of underline, and the colour


def vivid(red: int, green: int, blue: int) -> str:
    """Black, grey and navy are colours of ordinary text, and count as none."""
    is_vivid = max(red, green, blue) - min(red, green, blue) > 96
    return f"{red:02x}{green:02x}{blue:02x}" if is_vivid else ""


def looks_of_insertions(paragraphs: Iterable[Sequence[Run]]) -> set[Look]:
    lengths = Counter[Look]()
    looks = set[Look]()
    struck_colours = set[str]()
    for paragraph in paragraphs:
        runs = [run for run in paragraph if run.text.strip()]
        for run in runs:
            if run.is_struck:
                struck_colours.add(run.colour)
            elif not run.change:
                lengths[run.underline, run.colour] += len(run.text)
        for pair in pairwise(runs):
            for struck, run in (pair, pair[::-1]):
                if struck.is_struck and not run.change and (run.underline or run.colour):
                    looks.add((run.underline, run.colour))
    for underline, colour in lengths:
        # Comparison programs underline twice in colour; Word prints both changes in one colour.
        if colour and underline and (underline == "double" or colour in struck_colours):
            looks.add((underline, colour))
    return {look for look in looks if look[0] or lengths[look] < lengths.total() / 2}


def with_insertions(runs: Iterable[Run], looks: set[Look]) -> list[Run]:
    return [
        run._replace(change=run.change or INSERTED) if (run.underline, run.colour) in looks else run
        for run in runs
    ]
