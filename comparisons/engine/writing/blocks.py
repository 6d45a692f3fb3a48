"""What a document is made of. All their text is plain, and none of it is markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 0 for the title
    kind = "heading"


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # words in bold before it
    is_note: bool = False  # in small type
    kind = "paragraph"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Paragraph]
    kind = "bullets"


@dataclass(frozen=True)
class Quotation:
    text: str
    source: str
    kind = "quotation"


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    kind = "table"


@dataclass(frozen=True)
class Bars:
    """A bar for each label, parted among the series in proportion to their counts."""

    description: str
    labels: Sequence[str]
    series: Sequence[tuple[str, Sequence[int]]]
    kind = "bars"


Block = Heading | Paragraph | Bullets | Quotation | Table | Bars


def blocks_in(text: str) -> Iterator[Block]:
    """Of our own texts, which have only headings, paragraphs and pipe tables."""
    for part in re.split(r"\n\s*\n", text.strip()):
        if part.startswith("|"):
            lines = (line.strip().strip("|").split("|") for line in part.splitlines())
            headings, _rule, *rows = ([cell.strip() for cell in cells] for cells in lines)
            yield Table(headings, rows)
            continue
        for line in part.splitlines():
            marks = re.match(r"(#+) (.*)", line)
            yield Heading(marks[2], len(marks[1])) if marks else Paragraph(line)
