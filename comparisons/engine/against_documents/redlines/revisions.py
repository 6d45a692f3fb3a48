"""Which parts of an answer revise which of its task's documents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.redlines.changes import (
    MOVED_AWAY,
    Changes,
    Line,
    changes_between,
)
from comparisons.engine.against_documents.redlines.clauses import Clauses, clauses_in, word_pairs
from comparisons.engine.against_documents.redlines.words import CHANGED
from comparisons.engine.turns import DOCUMENT

SHARE_KEPT = 0.5  # of the document's wording, with the answer's marked changes made or not
FEWEST_PAIRS = 10  # of words in the document
LONG_ENOUGH = 200  # letters, to be sure of as many

_PART = re.compile(
    r'(<section class="part[^"]*"><p class="caption">[^<]*</p>)(.*?)</section>', re.S
)


@dataclass
class Revised:
    """An answer, with each revised document taken out of it."""

    rest: str  # as HTML
    redlines: dict[TaskDocument, list[Line]] = field(default_factory=dict)
    # Where it has a document twice: the first copy, and how the second differs from that.
    second_copies: list[tuple[TaskDocument, list[Line]]] = field(default_factory=list)


def revisions_in(answer: str, documents: Sequence[TaskDocument]) -> Revised:
    revised = Revised(answer)
    parts = _PART.findall(answer) or [("", answer)]
    if 'class="follow-up"' in answer:  # each turn of a conversation may have its own version
        return revised
    rest = [markup for _opening, markup in parts]
    firsts: dict[TaskDocument, TaskDocument] = {}
    # Where a product sends both a redline and a clean copy, the redline says more.
    for at in sorted(range(len(parts)), key=lambda at: not re.search("<ins>|<del>", rest[at])):
        is_a_file = DOCUMENT in parts[at][0]
        if not (found := _revision(rest[at], documents, is_a_file)):
            continue
        document, changes, cover = found
        if first := firsts.get(document):
            if not (again := changes_between(first.clauses, clauses_in(rest[at]), "", is_a_file)):
                continue
            if any(line.is_changed or line.comments for line in again.lines):
                revised.second_copies.append((first, again.lines))
        else:
            firsts[document] = TaskDocument("", document.name, rest[at][changes.extent])
            revised.redlines[document] = changes.lines
        rest[at] = cover
    if revised.redlines:
        left = [(part[0], markup) for part, markup in zip(parts, rest, strict=True) if markup]
        sections = (f"{opening}{markup}</section>" for opening, markup in left)
        revised.rest = "".join(sections) if left[1:] else "".join(rest)
    return revised


def _revision(
    markup: str, documents: Sequence[TaskDocument], is_a_file: bool
) -> tuple[TaskDocument, Changes, str] | None:
    """The document, the changes to it, and the rest of the HTML."""
    possible = [each for each in documents if each.html and len(markup) > len(each.html) / 5]
    if not possible:
        return None
    clauses = clauses_in(markup)
    if not (document := _source_among(possible, clauses)):
        return None
    changes = changes_between(document.clauses, clauses, document.margins, is_a_file)
    if changes is None:
        return None
    cover = markup[: changes.extent.start] + markup[changes.extent.stop :]
    is_marked = bool(re.search("<ins>|<del>", markup))
    if not (is_marked or _is_clean_copy(changes.lines, len(cover) / len(markup), markup)):
        return None
    return document, changes, cover.strip()


def _source_among(documents: list[TaskDocument], answer: Clauses) -> TaskDocument | None:
    if len(documents) == 1:  # as a rule most clauses are left whole, which is quick to see
        kept = {clause.key for clause in answer.accepted}
        lengths = Counter[bool]()
        for clause in documents[0].clauses:
            lengths[clause.key in kept] += len(clause.key)
        if lengths[True] > max(LONG_ENOUGH, SHARE_KEPT * lengths.total()):
            return documents[0]
    pairs = word_pairs([*answer.accepted, *(w for w in answer.rejected if w.clause.is_marked)])
    # Of two versions of a contract, it revises the one that it has most in common with.
    best = max(documents, key=lambda each: len(each.pairs & pairs) / (len(each.pairs | pairs) or 1))
    return (
        best if len(best.pairs & pairs) >= max(FEWEST_PAIRS, SHARE_KEPT * len(best.pairs)) else None
    )


def _is_clean_copy(lines: list[Line], share_outside: float, markup: str) -> bool:
    """And not an opinion that quotes a short document, or a table of what it says."""
    pieces = [piece for line in lines if line.move != MOVED_AWAY for piece in line.pieces]
    kept = sum(len(piece.new) for piece in pieces if piece.kind != CHANGED)
    if not any(line.is_changed for line in lines):
        return share_outside < 0.2
    is_quoting = len(re.findall(r"<blockquote>", markup)) > 1
    is_mostly_kept = 2 * kept >= max(
        sum(len(p.old) for p in pieces), sum(len(p.new) for p in pieces)
    )
    return is_mostly_kept and not is_quoting
