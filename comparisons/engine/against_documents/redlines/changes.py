"""An answer's changes against a source, and which of them it did not track.

What is shown is always worked out from the two texts, so every answer's changes look alike. The
answer's own marks serve one purpose: with them rejected, it should read as the source does, and
wherever it does not, a change was made in silence.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from comparisons.engine.against_documents.redlines.alignment import Match, align
from comparisons.engine.against_documents.redlines.clauses import (
    ROW,
    Clause,
    Clauses,
    Word,
    Wording,
)
from comparisons.engine.against_documents.redlines.extent import (
    STANDS_FOR_THE_REST,
    document_elements,
)
from comparisons.engine.against_documents.redlines.words import (
    CHANGED,
    LAID_OUT,
    SAME,
    Stretch,
    compare,
    has_another_figure,
)

MOVED_AWAY = "away"
MOVED_HERE = "here"


class Piece(NamedTuple):
    kind: str  # as in `words.py`
    old: str
    new: str
    is_untracked: bool = False


@dataclass
class Line:
    """One clause of the source as the answer has it, or one that the answer adds after it."""

    place: int  # among the source's clauses; -1 is before the first
    pieces: list[Piece]
    is_added: bool = False
    kind: str = ""
    old_label: str = ""
    label: str = ""
    move: str = ""
    is_move_untracked: bool = False
    comments: list[str] = field(default_factory=list)

    @property
    def is_changed(self) -> bool:
        return bool(self.move) or any(piece.kind == CHANGED for piece in self.pieces)

    @property
    def is_untracked(self) -> bool:
        return self.is_move_untracked or any(piece.is_untracked for piece in self.pieces)


@dataclass
class Changes:
    lines: list[Line]
    extent: slice  # of the answer's HTML that holds the document; the rest is its cover note


class _Untracked(NamedTuple):
    """By their clauses and places."""

    deleted: set[tuple[int, int]]
    inserted: set[tuple[int, int]]
    moved: set[int]


def changes_between(
    source: list[Wording], answer: Clauses, margins: str = "", is_a_file: bool = False
) -> Changes | None:
    """`margins` are the source's headers and footers, which a PDF of it may have in its text.
    A file that came beside a note is the document from end to end."""
    is_marked = any(clause.is_marked for clause in answer.all)
    accepted = answer.accepted
    rejected = answer.rejected if is_marked else []
    # A note may quote a clause, which is then neither kept nor moved.
    is_quoting = 2 * sum(clause.is_quoted for clause in answer.all) < len(answer.all)
    is_quoting &= not any(clause.clause.is_quoted for clause in source)
    readings = [
        [each for each in reading if not (is_quoting and each.clause.is_quoted)]
        for reading in (accepted, rejected)
    ]
    found = [align(source, reading) for reading in readings]
    if not found[0]:
        return None
    kept = [
        reading[at].clause
        for reading, matches in zip(readings, found, strict=True)
        for match in matches
        if not match.is_moved
        for at in match.answer
    ]
    elements = (
        range(len(answer.starts)) if is_a_file else document_elements(answer.all, kept, source)
    )
    for side, reading in enumerate((accepted, rejected)):
        within = [each for each in reading if each.clause.element in elements]
        if within != readings[side]:
            readings[side] = within
            found[side] = align(source, within)
    inside = [clause for clause in answer.all if clause.element in elements]
    untracked = _Untracked(set(), set(), set())
    # A clean copy tracks nothing, and claims to track nothing.
    if any(clause.is_marked for clause in inside):
        untracked = _untracked(source, readings[1], found[1])
    writer = _Writer(source, readings[0], found[0], untracked)
    lines = list(writer.lines())
    _pass_over_layout(lines, margins)
    _restore_what_was_not_repeated(lines, is_marked)
    _place_comments(inside, writer.lines_of, lines, source)
    starts = [*answer.starts, answer.length]
    return Changes(lines, slice(starts[elements.start], starts[elements.stop]))


def _new_numbers(
    source: list[Wording], answer: list[Wording], matches: list[Match]
) -> dict[str, set[str]]:
    numbers = defaultdict(set)
    for match in matches:
        clauses = (source[match.source.start], answer[match.answer.start])
        old, new = (re.findall(r"\w+(?:\.\d+)*", each.label)[-1:] for each in clauses)
        if old and new and old != new and not has_another_figure(*clauses):
            numbers[old[0]].add(new[0])
    return numbers


def _compared(
    source: list[Wording], answer: list[Wording], match: Match, numbers: dict[str, set[str]]
) -> list[Stretch] | None:
    """None if they are one clause with the same words, as nearly all are."""
    old = source[match.source.start : match.source.stop]
    new = answer[match.answer.start : match.answer.stop]
    is_same = len(old) == len(new) == 1 and old[0].key == new[0].key
    return (
        None if is_same and not has_another_figure(old[0], new[0]) else compare(old, new, numbers)
    )


def _places(words: Iterable[Word]) -> set[tuple[int, int]]:
    return {(word.clause, word.at) for word in words}


def _untracked(source: list[Wording], rejected: list[Wording], matches: list[Match]) -> _Untracked:
    found = _Untracked(set(), set(), set())
    numbers = _new_numbers(source, rejected, matches)
    for match in matches:
        found.moved.update(match.source if match.is_moved else ())
        for stretch in _compared(source, rejected, match, numbers) or ():
            if stretch.kind == CHANGED:
                found.deleted.update(_places(stretch.old))
                found.inserted.update(_places(stretch.new))
    for at in set(range(len(source))).difference(*(match.source for match in matches)):
        found.deleted.update(_places(source[at].words()))
    for at in set(range(len(rejected))).difference(*(match.answer for match in matches)):
        found.inserted.update(_places(rejected[at].words()))
    return found


class _Writer:
    def __init__(
        self,
        source: list[Wording],
        answer: list[Wording],
        matches: list[Match],
        untracked: _Untracked,
    ) -> None:
        self.source = source
        self.answer = answer
        self.matches = matches
        self.untracked = untracked
        self.numbers = _new_numbers(source, answer, matches)
        self.lines_of: dict[int, Line] = {}  # by the number of the answer's clause

    def lines(self) -> Iterator[Line]:
        starting = {match.answer.start: match for match in self.matches}
        matched = {at for match in self.matches for at in match.answer}
        moved = {at: match for match in self.matches if match.is_moved for at in match.source}
        kept = {at for match in self.matches if not match.is_moved for at in match.source}
        done = 0

        def gone() -> Iterator[Line]:
            """What stood next in the source comes before what replaces it."""
            nonlocal done
            while done < len(self.source) and done not in kept:
                yield self._gone(done, moved.get(done))
                done += 1

        for at, clause in enumerate(self.answer):
            yield from gone()
            if match := starting.get(at):
                lines = self._moved(match, done - 1) if match.is_moved else self._kept(match)
                self.lines_of |= {self.answer[n].clause.number: lines[0] for n in match.answer}
                done = done if match.is_moved else match.source.stop
                yield from lines
            elif at not in matched:
                piece = self._piece(Stretch(CHANGED, [], clause.words()))
                line = Line(
                    done - 1,
                    [piece],
                    True,
                    clause.clause.kind,
                    label=clause.label * bool(clause.key),
                )
                self.lines_of[clause.clause.number] = line
                yield line
        yield from gone()

    def _piece(self, stretch: Stretch) -> Piece:
        is_untracked = stretch.kind == CHANGED and not (
            self.untracked.deleted.isdisjoint(_places(stretch.old))
            and self.untracked.inserted.isdisjoint(_places(stretch.new))
        )
        old, new = ("".join(word.text for word in words) for words in stretch[1:])
        return Piece(stretch.kind, old, new, is_untracked)

    def _gone(self, at: int, move: Match | None) -> Line:
        clause = self.source[at]
        line = Line(at, [], kind=clause.clause.kind, old_label=clause.label * bool(clause.key))
        if move:
            line.pieces = [Piece(CHANGED, clause.key or clause.label, "")]
            line.move = MOVED_AWAY
            line.label = self.answer[move.answer.start].label
        else:
            line.pieces = [self._piece(Stretch(CHANGED, clause.words(), []))]
        return line

    def _moved(self, match: Match, place: int) -> list[Line]:
        line, *rest = self._kept(match)
        line.pieces += [piece for later in rest for piece in later.pieces]
        line.place = place
        line.is_added = True
        line.move = MOVED_HERE
        line.is_move_untracked = match.source.start in self.untracked.moved
        return [line]

    def _kept(self, match: Match) -> list[Line]:
        """A line for each of the source's clauses, however the answer divides their words."""
        first = self.source[match.source.start]
        new = self.answer[match.answer.start]
        lines = {
            self.source[at].clause.number: Line(at, [], kind=self.source[at].clause.kind)
            for at in match.source
        }
        line = lines[first.clause.number]
        if not has_another_figure(first, new):  # or it is among the words
            line.old_label = first.label
            line.label = new.label
        stretches = _compared(self.source, self.answer, match, self.numbers)
        if stretches is None:
            line.pieces = [Piece(SAME, first.key, new.key)]
        for stretch in stretches or ():
            for part in _by_clause(stretch):
                line = lines[part.old[0].clause] if part.old else line
                line.pieces.append(self._piece(part))
        return list(lines.values())


def _by_clause(stretch: Stretch) -> Iterator[Stretch]:
    groups = [list(words) for _clause, words in groupby(stretch.old, lambda word: word.clause)]
    rest = stretch.new
    for words in groups[:-1]:
        share = len(words) if stretch.kind == SAME else 0
        yield Stretch(stretch.kind, words, rest[:share])
        rest = rest[share:]
    yield Stretch(stretch.kind, groups[-1] if groups else [], rest)


def _pass_over_layout(lines: list[Line], margins: str) -> None:
    """A table that is printed or pasted may give the very same words in another order."""
    running = {" ".join(line.lower().split()) for line in margins.split("\n")}
    for line in lines:
        if line.is_added and not line.move and line.pieces[0].new.strip().lower() in running:
            line.pieces = [line.pieces[0]._replace(kind=LAID_OUT, is_untracked=False)]
    for _is_changed, alike in groupby(lines, lambda line: line.is_changed and not line.move):
        block = list(alike)
        changed = [piece for line in block for piece in line.pieces if piece.kind == CHANGED]
        old, new = (
            Counter(re.findall(r"\w+", " ".join(side)))
            for side in ([p.old for p in changed], [p.new for p in changed])
        )
        is_unravelled = all(line.kind == ROW or line.is_added for line in block) and any(
            line.is_added and line.kind != ROW for line in block
        )
        if is_unravelled and old == new:
            for line in block:
                line.pieces = [
                    Piece(LAID_OUT, p.old, p.new) if p.kind == CHANGED else p for p in line.pieces
                ]


def _restore_what_was_not_repeated(lines: list[Line], is_marked: bool) -> None:
    """Beside "[The rest is unchanged.]", clauses that are missing were not deleted."""
    for at, line in enumerate(lines):
        if not (line.is_added and STANDS_FOR_THE_REST.fullmatch(line.pieces[0].new.strip())):
            continue
        line.pieces = [line.pieces[0]._replace(is_untracked=False)]
        for before in range(at - 1, -1, -1):
            missing = lines[before]
            if missing.move or any(piece.new for piece in missing.pieces):
                break
            if missing.is_untracked or not is_marked:
                missing.pieces = [Piece(SAME, piece.old, piece.old) for piece in missing.pieces]


def _place_comments(
    clauses: list[Clause], lines_of: dict[int, Line], lines: list[Line], source: list[Wording]
) -> None:
    """Those that the source came with are not the product's."""
    given = {_bare(comment) for clause in source for comment in clause.clause.comments}
    following = {id(line): after for line, after in pairwise(lines)}
    line = None
    for clause in clauses:
        if clause.number in lines_of:
            line = lines_of[clause.number]
        elif clause.is_marked:  # it is deleted, so it is the next line
            after = following.get(id(line)) if line else lines[0]
            line = after if after and not any(piece.new for piece in after.pieces) else line
        own = [comment for comment in clause.comments if _bare(comment) not in given]
        (line or lines[0]).comments += own


def _bare(markup: str) -> str:
    return re.sub(r"<[^>]*>|&\w+;|\W", "", markup)
