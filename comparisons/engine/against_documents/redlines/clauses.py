"""Stored HTML → clauses, each of which reads one way with its changes and another without."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from comparisons.engine.against_documents.redlines.labels import LABEL, in_sequence
from comparisons.engine.blinding.typography import unify

HEADING = "heading"
ROW = "table-row"
CELL_BREAK = "\t"

_COMMENT = r'<span class="comment">((?:[^<]|<span[^>]*>[^<]*</span>|<(?!/?span)[^>]*>)*+)</span>'
_PIECE = re.compile(rf"{_COMMENT}|<(/?)(\w+)([^>]*)>|([^<]+)")
_BLOCKS = ("p", "li", "h3", "h4", "h5", "tr", "pre", "ol", "ul", "blockquote", "table", "div")
_UNSEEN = str.maketrans("", "", "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_PLAIN = {"\u2010": "-", "\u2011": "-", "✔": "✓", "✅": "✓", "✖": "✗", "✘": "✗", "❌": "✗"}
_OTHER_FORMS = re.compile("|".join(_PLAIN))
_WORD = re.compile(r"(\d+(?:[.,]\d+)*%?|[^\W_]+(?:'[^\W_]+)?|_+|\.{3,}|\t|\S)( *)")


class Word(NamedTuple):
    key: str  # what is compared
    text: str  # with the space after it
    clause: int
    at: int  # in the clause's text with all its changes, so the same in both of its readings


@dataclass
class Clause:
    number: int
    element: int  # which of the outermost elements of the HTML it is in
    kind: str = ""
    runs: list[tuple[str, str]] = field(default_factory=list)  # a text, and "ins", "del" or ""
    comments: list[str] = field(default_factory=list)  # as HTML
    is_quoted: bool = False

    @property
    def is_marked(self) -> bool:
        return any(change for _text, change in self.runs)


class Wording:
    """A clause with its insertions or its deletions left out."""

    def __init__(self, clause: Clause, without: str) -> None:
        self.clause = clause
        self._without = without
        self.text = "".join(text for text, change in clause.runs if change != without)
        found = (
            None
            if clause.kind == ROW and not _is_numbered_row(self.text)
            else LABEL.match(self.text)
        )
        self.label = found["label"] if found else ""
        self.is_in_sequence = True  # its label is, so it is a clause's number
        self._start = found.end() if found else 0
        self.key = self.text[self._start :].strip(" ")
        if "  " in self.key:
            self.key = re.sub(" {2,}", " ", self.key)

    @cached_property
    def plain_words(self) -> list[str]:
        return re.findall(r"\w+", self.key.lower())

    def words(self, with_label: bool = False) -> list[Word]:
        places: list[int] = []
        at = 0
        for text, change in self.clause.runs:
            if change != self._without:
                places += range(at, at + len(text))
            at += len(text)
        return [
            Word(_key(word[1]), word[1] + word[2][:1], self.clause.number, places[word.start()])
            for word in _WORD.finditer(self.text, self._start if self.key and not with_label else 0)
        ]


def _is_numbered_row(text: str) -> bool:
    """A row may as well start with a figure that matters, such as a rate of 1.5."""
    return bool(re.match(r"\s*\(?\w{1,3}[.)]\s", text))


def _key(word: str) -> str:
    """The length of a blank means nothing."""
    return word[0] * 3 if word.startswith(("_", "...")) else word


@dataclass
class Clauses:
    all: list[Clause]
    starts: list[int]  # where each outermost element starts in the HTML
    length: int  # of the HTML

    @cached_property
    def accepted(self) -> list[Wording]:
        return _with_words(Wording(clause, "del") for clause in self.all)

    @cached_property
    def rejected(self) -> list[Wording]:
        return _with_words(Wording(clause, "ins") for clause in self.all)


def _with_words(wordings: Iterable[Wording]) -> list[Wording]:
    """Word leaves an inserted or a deleted clause's number unmarked, and that alone is nothing."""
    kept = [
        wording
        for wording in wordings
        if wording.key.strip() or (wording.label and not _has_other_words(wording))
    ]
    for wording, is_number in zip(
        kept, in_sequence(tuple(each.label for each in kept)), strict=True
    ):
        wording.is_in_sequence = is_number
    return kept


def _has_other_words(wording: Wording) -> bool:
    return any(change and re.search(r"[^\W\d]{2}", text) for text, change in wording.clause.runs)


def clauses_in(markup: str) -> Clauses:
    found = Clauses([], [], len(markup))
    depth = 0
    kind = ""
    label = ""
    changes: list[str] = []
    quotes = 0
    is_new = True
    is_after_a_break = False

    def clause() -> Clause:
        nonlocal is_new, label
        if is_new:
            runs = [(label, "")] if label else []
            element = max(0, len(found.starts) - 1)
            found.all.append(Clause(len(found.all), element, kind, runs, is_quoted=quotes > 0))
            is_new = False
            label = ""
        return found.all[-1]

    for piece in _PIECE.finditer(markup):
        comment, closing, tag, attributes, text = piece.groups()
        if comment is not None:
            clause().comments.append(comment)
        elif text is not None:
            text = _evened(html.unescape(text))
            if is_after_a_break and not is_new and text.strip():
                is_new = kind != ROW and _starts_anew(found.all[-1], text)
                is_after_a_break = False
            if text.strip() or not is_new:
                change = "del" if "del" in changes else "".join(changes[:1])
                clause().runs.append((text, change))
        elif tag in ("ins", "del"):
            changes = changes[:-1] if closing else [*changes, tag]
        elif tag == "br" and not is_new:
            clause().runs.append((" ", ""))
            is_after_a_break = True
        elif tag in ("td", "th") and closing:
            clause().runs.append((CELL_BREAK, ""))
        elif tag in _BLOCKS:
            if not (closing or depth):
                found.starts.append(piece.start())
            depth += -1 if closing else 1
            quotes += (tag == "blockquote") * (-1 if closing else 1)
            kind = "" if closing else ROW if tag == "tr" else HEADING if tag[0] == "h" else ""
            is_new = True
            is_after_a_break = False
            if tag == "li" and not closing:
                number = re.search(r"\d+", attributes)
                label = f"{number[0]}. " if number else "• "
    for each in found.all:
        if each.runs[-1:] == [(CELL_BREAK, "")]:
            each.runs.pop()
    return found


def _evened(text: str) -> str:
    """Quotation marks, dashes and spaces differ with the form of a file, and are no change."""
    if not text.isprintable():  # it has a space of another kind, or something unseen
        text = re.sub(r"\s", " ", text).translate(_UNSEEN)
    return unify(text) if text.isascii() else _OTHER_FORMS.sub(lambda s: _PLAIN[s[0]], unify(text))


def _starts_anew(before: Clause, line: str) -> bool:
    """Or the line was only wrapped."""
    above = "".join(text for text, _change in before.runs[-9:]).rstrip()
    has_ended = above.endswith((".", ":", ";", " and", " or", " и", " или"))
    if LABEL.match(line):
        return has_ended or not line.lstrip()[0].isdigit() or len(above) < 50
    return not line.lstrip()[0].islower() and (has_ended or len(above) < 50)


def word_pairs(wordings: Iterable[Wording]) -> set[int]:
    return {hash(pair) for wording in wordings for pair in pairwise(wording.plain_words)}
