"""Which stretches of an answer are copied from its task's documents."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

RUN = 6  # words in a row; fewer may be the same by chance
SHARE_OF_A_REVISION = 0.3  # of a document's runs

# Tags, the targets of links and clause letters differ with the form, and are passed over.
_OF_THE_FORM = r"</?[a-z]+>|(?:\]|&rsqb;)\([^\s)]*\)|&\w+;|^[\W_]*[^\W\d_]{1,4}\)"
# A marker or a picture counts as a word, so that one which the document lacks ends the stretch.
_WORD = re.compile(rf"{_OF_THE_FORM}|([^\W\d_]+|\[[^\w\]]?\d|[【†\ue000-\uf8ff]|!\[)", re.M)


class Copied(NamedTuple):
    spans: tuple[tuple[int, int], ...] = ()
    is_revision: bool = False


def _runs(text: str) -> tuple[list[re.Match[str]], "np.ndarray"]:
    words = [word for word in _WORD.finditer(text) if word[1]]
    lowered = [word[1].lower() for word in words]
    runs = zip(*(lowered[start:] for start in range(RUN)), strict=False)
    return words, np.fromiter(map(hash, runs), np.int64)


class DocumentRuns:
    """A task's documents, kept as digests: a large study's would fill the memory."""

    def __init__(self, documents: Iterable[str]) -> None:
        self._documents = [np.unique(_runs(text)[1]) for text in documents]

    def copied_in(self, answer: str) -> Copied:
        if not self._documents:
            return Copied()
        words, runs = _runs(answer)
        is_copied = np.zeros(len(runs), bool)
        is_revision = False
        for document in self._documents:
            found = np.isin(runs, document)
            is_copied |= found
            is_revision |= len(np.unique(runs[found])) > SHARE_OF_A_REVISION * len(document)
        stretches: list[list[int]] = []
        for first in np.flatnonzero(is_copied).tolist():
            if stretches and first <= stretches[-1][1] + 1:
                stretches[-1][1] = first + RUN - 1
            else:
                stretches.append([first, first + RUN - 1])
        return Copied(tuple(_span(answer, words, *each) for each in stretches), is_revision)


def _span(answer: str, words: list[re.Match[str]], first: int, last: int) -> tuple[int, int]:
    """With the stops and the line's end that close it, but not a marker that follows them."""
    start = words[first].start()
    end = words[last].end()
    before = re.search(r"[^\w\[\]]*\Z", answer[max(0, start - 8) : start])
    after = re.match(r"[^\w\[\]【(]*", answer[end : end + 8])
    return start - len(before[0] if before else ""), end + len(after[0] if after else "")
