"""The changes inside one clause, word by word."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from comparisons.engine.against_documents.redlines.alignment import common
from comparisons.engine.against_documents.redlines.clauses import CELL_BREAK, Word, Wording

SAME = "same"
CHANGED = "changed"
RENUMBERED = "renumbered"  # a reference that follows its clause to a new number
LAID_OUT = "laid out"  # the same words, which differ only in how they fell on a page

_REFERS = re.compile(
    r"(?i)(?:sub)?(?:clause|section|article|paragraph)s?|cl|§|пп?|ст"
    r"|(?:под)?пункт\w*|стать\w+|раздел\w*"
)
_IN_A_LIST = re.compile(r"(?i)[\d.]+|\w|[ivx]+|[,()§-]|and|or|to|through|или")
_SEVERAL = re.compile(r"(?i)(?:s|пп|ы|ов|ами|ах|ам)$")
_OF_ANOTHER_TEXT = re.compile(
    r"(?:\( \w+ \) )*(?:of (?!this|the (?:Agreement|Lease|Contract))|[А-Я]{2}"
    r"|(?i:закон|кодекс|федерал))"
)
_SHORTEST_KEPT = 12  # letters between two long changes


class Stretch(NamedTuple):
    kind: str
    old: list[Word]
    new: list[Word]


def has_another_figure(one: Wording, other: Wording) -> bool:
    """At its start, where that only looks like a clause's number."""
    is_same = one.label.rstrip(".") == other.label.rstrip(".")
    return not is_same and not (one.is_in_sequence and other.is_in_sequence)


def _words_of(clauses: list[Wording], others: list[Wording], with_cells: bool) -> list[Word]:
    """Only the first one's number is a label: where clauses are joined, the rest are words."""
    words: list[Word] = []
    for clause in clauses:
        if words:
            words[-1] = words[-1]._replace(text=words[-1].text.rstrip(" ") + "\n")
        words += clause.words(with_label=bool(words) or has_another_figure(clauses[0], others[0]))
    if with_cells:
        return words
    kept: list[Word] = []
    for word in words:
        if word.key != CELL_BREAK:
            kept.append(word)
        elif kept:
            kept[-1] = kept[-1]._replace(text=kept[-1].text + word.text)
    return kept


def compare(
    source: list[Wording], answer: list[Wording], numbers: Mapping[str, set[str]]
) -> list[Stretch]:
    """`numbers` has what each clause number of the source has become."""
    # Where cells were lost, as in running text or in a PDF, their edges are only layout.
    had, has = (sum(each.text.count(CELL_BREAK) for each in side) for side in (source, answer))
    old = _words_of(source, answer, with_cells=0 < had <= has)
    new = _words_of(answer, source, with_cells=0 < had <= has)
    old_keys = [word.key for word in old]
    new_keys = [word.key for word in new]
    if len(old) < 12 and (_is_in_capitals(old_keys) or _is_in_capitals(new_keys)):
        # A style may set a heading in capitals, which only some forms of a file keep.
        old_keys = [key.lower() for key in old_keys]
        new_keys = [key.lower() for key in new_keys]
    stretches = []
    done = (0, 0)
    for start, end in _changes(old_keys, new_keys):
        stretches.append(Stretch(SAME, old[done[0] : start[0]], new[done[1] : start[1]]))
        taken = old[start[0] : end[0]]
        given = new[start[1] : end[1]]
        is_number = _is_renumbering(taken, given, numbers) and _is_reference(old_keys, start[0])
        kind = (
            RENUMBERED if is_number else LAID_OUT if had and _is_broken(taken, given) else CHANGED
        )
        stretches.append(Stretch(kind, taken, given))
        done = end
    stretches.append(Stretch(SAME, old[done[0] :], new[done[1] :]))
    return [stretch for stretch in stretches if stretch.old or stretch.new]


def _is_in_capitals(keys: list[str]) -> bool:
    return "".join(keys).isupper()


Corner = tuple[int, int]  # a place in the old words, and in the new


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[Corner, Corner]]:
    """A "the" or a comma that two rewritten sentences happen to share does not part them."""
    changes: list[tuple[Corner, Corner]] = []
    done = (0, 0)
    for here in [*common(old, new), (len(old), len(new))]:
        if here != done:
            changes.append((done, here))
            while changes[1:] and _belong_together(old, new, *changes[-2:]):
                changes[-2:] = [(changes[-2][0], changes[-1][1])]
        done = (here[0] + 1, here[1] + 1)
    for start, end in changes:
        yield _trimmed(old, new, start, end)


def _belong_together(
    old: list[str], new: list[str], first: tuple[Corner, Corner], second: tuple[Corner, Corner]
) -> bool:
    between = old[first[1][0] : second[0][0]]
    if len(between) > 3 or sum(map(len, between)) > _SHORTEST_KEPT or CELL_BREAK in between:
        return False
    sizes = (max(end[0] - start[0], end[1] - start[1]) for start, end in (first, second))
    is_one_way = any(start[side] == end[side] for start, end in (first, second) for side in (0, 1))
    least = min(sizes)
    return least > len(between) or (least == len(between) and is_one_way)


def _trimmed(old: list[str], new: list[str], start: Corner, end: Corner) -> tuple[Corner, Corner]:
    while start[0] < end[0] and start[1] < end[1] and old[start[0]] == new[start[1]]:
        start = (start[0] + 1, start[1] + 1)
    while start[0] < end[0] and start[1] < end[1] and old[end[0] - 1] == new[end[1] - 1]:
        end = (end[0] - 1, end[1] - 1)
    return start, end


def _is_broken(old: list[Word], new: list[Word]) -> bool:
    """One word, which a narrow column has cut in two."""
    whole, cut = sorted((old, new), key=len)
    letters = "".join(word.key for word in cut)
    return len(whole) == 1 and whole[0].key == letters and letters.isalpha()


def _is_renumbering(old: list[Word], new: list[Word], numbers: Mapping[str, set[str]]) -> bool:
    return len(old) == len(new) == 1 and new[0].key in numbers.get(old[0].key, ())


def _is_reference(keys: list[str], at: int) -> bool:
    """As in "clauses 7.2 and 7.3", and unlike "clause 7, 2 months" or "section 2 of the Act"."""
    if _OF_ANOTHER_TEXT.match(" ".join(keys[at + 1 : at + 8])):
        return False
    is_listed = False
    for key in reversed(keys[max(0, at - 12) : at]):
        if _REFERS.fullmatch(key):
            return not is_listed or bool(_SEVERAL.search(key))
        if not _IN_A_LIST.fullmatch(key):
            break
        is_listed |= key == ","
    return False
