"""Finding words in a document, whatever their case, punctuation, spacing or clause numbers."""

import html
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from comparisons.engine.against_documents.redlines.labels import LABEL

Span = tuple[int, int]  # the first word, and the one after the last

# A number keeps its point and its unit. Raised figures are the marks of footnotes.
WORD = r"\d+(?:[.,]\d+)*|[$£€₽%]|[^\W_\d⁰¹²³⁴-⁹]+"
_IN_HTML = re.compile(rf"<[^>]*>|&#?\w+;|({WORD})")
_BEFORE_A_CLAUSE = re.compile(r"<(?:p|br|h\d|li|t[dh])>|</span>")
_OUT_OF_THE_TEXT = re.compile(r'<del>|<span class="comment">')


def folded(text: str) -> str:
    return text.lower().replace("ё", "е")


def squeezed(text: str) -> str:
    return "".join(re.findall(WORD, folded(text)))


class Haystack:
    """A document's words run together, so that a word broken at a line's end is still found."""

    def __init__(self, markup: str) -> None:
        self.markup = markup
        found = list(_words(markup))
        words = [folded(word[0]) for word in found]
        self._text = "".join(words)
        self._edges = array("l", accumulate(map(len, words), initial=0))
        self._starts = array("l", (word.start() for word in found))
        self._ends = array("l", (word.end() for word in found))

    def find(self, needle: str, after: int = 0, whole_words: bool = True) -> Iterator[Span]:
        """`needle` is `squeezed`."""
        at = self._text.find(needle, self._edges[after]) if needle else -1
        while at >= 0:
            first = bisect_left(self._edges, at)
            last = bisect_left(self._edges, at + len(needle))
            is_whole = self._edges[last] == at + len(needle)
            if self._edges[first] == at and (is_whole or not whole_words):
                yield first, last
            at = self._text.find(needle, at + 1)

    def marked(self, spans: Iterable[Span]) -> str:
        """The HTML with each span in `<mark>`. The first part of each has the class `hit`."""
        pieces = []
        done = 0
        for first, last in spans:
            if not first < last <= len(self._starts) or self._starts[first] < done:
                continue
            start = self._starts[first]
            end = self._ends[last - 1]
            inside = re.sub(r"(^|>)([^<\n][^<]*)", r"\1<mark>\2</mark>", self.markup[start:end])
            named = '<mark class="hit">' if done else '<mark class="hit" id="found">'
            pieces += [self.markup[done:start], inside.replace("<mark>", named, 1)]
            done = end
        return "".join([*pieces, self.markup[done:]])


def _words(markup: str) -> Iterator[re.Match[str]]:
    skip_to = 0
    for piece in _IN_HTML.finditer(markup):
        if piece.start() < skip_to:
            continue
        if piece[1]:
            yield piece
        elif _OUT_OF_THE_TEXT.fullmatch(piece[0]):
            skip_to = markup.find("</del>" if piece[0] == "<del>" else "</span>", piece.end())
        elif _BEFORE_A_CLAUSE.fullmatch(piece[0]) and piece[0][1] != "t":
            label = LABEL.match(markup, piece.end(), piece.end() + 40)
            skip_to = label.end() if label else 0


def words_in(markup: str) -> str:
    """All of them, with the deleted ones and the comments."""
    return html.unescape(
        re.sub(r"<[^>]*>", "", re.sub(r"</(?:p|li|h\d|t[dh])>|<br>", "\n", markup))
    )
