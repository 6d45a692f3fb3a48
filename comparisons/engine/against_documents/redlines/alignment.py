"""Which clauses of an answer stand for which clauses of its source.

Equal clauses are matched first. The rest find each other by wording that they share, so the time
grows with the length of the document and not with its square.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from comparisons.engine.against_documents.redlines.clauses import Wording

ALIKE_IN_PLACE = 0.4  # share of words, for a clause that stands where the other did
ALIKE_ELSEWHERE = 0.7  # and for one to count as moved
SHORTEST_MOVED = 4  # words, unless it is unchanged
ALL_COMPARED = 400  # pairs of clauses between two matches
MOST_JOINED = 40  # clauses, in a paragraph that was split or merged


@dataclass
class Match:
    source: range
    answer: range
    is_moved: bool = False


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The places of a longest common subsequence."""
    blocks = LCSseq.editops(*_numbered(old, new)).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def _numbered(*lists: Sequence[Hashable]) -> list[list[int]]:
    """rapidfuzz compares anything else by its hash, and is fastest on small numbers."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(item, len(numbers)) for item in items] for items in lists]


def _shared(old: list[str], new: list[str]) -> int:
    return LCSseq.similarity(*_numbered(old, new))


def _likeness(old: list[str], new: list[str]) -> float:
    return 2 * _shared(old, new) / max(1, len(old) + len(new))


def align(source: list[Wording], answer: list[Wording]) -> list[Match]:
    """In the answer's order."""
    if not answer:
        return []
    equal = common([clause.key for clause in source], [clause.key for clause in answer])
    pairs = dict(equal) | _similar(source, answer, equal)
    in_order = _in_order(pairs)
    matches = [
        Match(range(old, old + 1), range(new, new + 1), old not in in_order)
        for old, new in pairs.items()
        if old in in_order or _may_have_moved(source[old], answer[new])
    ]
    matches.sort(key=lambda match: match.answer.start)
    joiner = _Joiner(source, answer, matches)
    for match in matches:
        joiner.widen(match)
    return sorted([*matches, *joiner.regrouped()], key=lambda match: match.answer.start)


def _gaps(matches: list[Match], olds: int, news: int) -> Iterator[tuple[range, range]]:
    edges = [Match(range(0), range(0)), *matches, Match(range(olds, olds), range(news, news))]
    for before, after in pairwise(edges):
        yield (
            range(before.source.stop, after.source.start),
            range(before.answer.stop, after.answer.start),
        )


def _may_have_moved(old: Wording, new: Wording) -> bool:
    if old.key == new.key:
        return bool(old.key)
    is_long = len(old.plain_words) >= SHORTEST_MOVED
    return is_long and _likeness(old.plain_words, new.plain_words) >= ALIKE_ELSEWHERE


def _similar(
    source: list[Wording], answer: list[Wording], equal: list[tuple[int, int]]
) -> dict[int, int]:
    anchors = [Match(range(old, old + 1), range(new, new + 1)) for old, new in equal]
    gaps = [gap for gap in _gaps(anchors, len(source), len(answer)) if any(gap)]
    gap_of = {old: news for olds, news in gaps for old in olds}
    holders = defaultdict(list)
    for old in gap_of:
        for phrase in _phrases(source[old]):
            holders[phrase].append(old)
    scored = []
    for olds, news in gaps:
        for new in news:
            phrases = (holders.get(phrase, ()) for phrase in _phrases(answer[new]))
            votes = Counter(old for found in phrases if len(found) <= 5 for old in found)
            near = olds if len(olds) * len(news) <= ALL_COMPARED else ()
            for old in {*near, *(old for old, _count in votes.most_common(3))}:
                likeness = _likeness(source[old].plain_words, answer[new].plain_words)
                if new in gap_of[old] and likeness >= ALIKE_IN_PLACE:
                    scored.append((-likeness - 0.1, abs(old - new), old, new))
                elif _may_have_moved(source[old], answer[new]):
                    scored.append((-likeness, abs(old - new), old, new))
    pairs: dict[int, int] = {}
    taken = set()
    for *_order, old, new in sorted(scored):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    _uncross(source, answer, pairs)
    return pairs


def _uncross(source: list[Wording], answer: list[Wording], pairs: dict[int, int]) -> None:
    """Twin clauses, one for each party, are not taken to have changed places without good cause."""

    def likeness(old: int, new: int) -> float:
        return _likeness(source[old].plain_words, answer[new].plain_words)

    for first, second in pairwise(sorted(pairs)):
        later = pairs[first]
        earlier = pairs[second]
        if later < earlier or source[first].key == answer[later].key:
            continue
        crossed = likeness(first, later) + likeness(second, earlier)
        if likeness(first, earlier) + likeness(second, later) > crossed - 0.2:
            pairs[first] = earlier
            pairs[second] = later


def _phrases(clause: Wording) -> set[tuple[str, ...]]:
    words = clause.plain_words
    return {tuple(words), *zip(words, words[1:], words[2:], strict=False)}


def _in_order(pairs: dict[int, int]) -> set[int]:
    """As many as can keep their order. The others have moved."""
    olds = sorted(pairs)
    as_answered = sorted(pairs, key=pairs.__getitem__)
    return {olds[at] for at, _there in common(olds, as_answered)}


class _Joiner:
    """A paragraph that was split, or several that were merged, keep their words."""

    def __init__(self, source: list[Wording], answer: list[Wording], matches: list[Match]) -> None:
        self.sides = (source, answer)
        self.matches = matches
        self.free = (set(range(len(source))), set(range(len(answer))))
        for match in matches:
            self.free[0].difference_update(match.source)
            self.free[1].difference_update(match.answer)

    def _words(self, side: int, span: range) -> list[str]:
        return [word for at in span for word in self.sides[side][at].plain_words]

    def widen(self, match: Match) -> None:
        while len(match.source) + len(match.answer) < MOST_JOINED and self._widen_once(match):
            pass

    def _widen_once(self, match: Match) -> bool:
        spans = [match.source, match.answer]
        for side, span in enumerate(spans):
            for neighbour in self.free[side].intersection((span.stop, span.start - 1)):
                wider = range(min(span.start, neighbour), max(span.stop, neighbour + 1))
                other = self._words(1 - side, spans[1 - side])
                had = _shared(self._words(side, span), other)
                gain = _shared(self._words(side, wider), other) - had
                if gain and gain >= 0.7 * len(self.sides[side][neighbour].plain_words):
                    self.free[side].remove(neighbour)
                    spans[side] = wider
                    match.source, match.answer = spans
                    return True
        return False

    def regrouped(self) -> Iterator[Match]:
        """Stretches in which no clause is like any one other, but the whole is like the whole."""
        in_order = [match for match in self.matches if not match.is_moved]
        for olds, news in _gaps(in_order, *map(len, self.sides)):
            is_free = self.free[0].issuperset(olds) and self.free[1].issuperset(news)
            if not (olds and news and is_free) or min(len(olds), len(news)) > MOST_JOINED:
                continue
            old = self._words(0, olds)
            new = self._words(1, news)
            # One short clause in place of another, such as a party's name or a sum.
            is_replaced = len(olds) == len(news) == 1 and max(len(old), len(new)) <= 6
            if is_replaced or _likeness(old, new) >= 0.6:
                yield Match(olds, news)
