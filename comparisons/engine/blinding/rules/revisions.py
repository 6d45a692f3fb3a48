"""An answer that revises a task's document. However it marks its changes, they get one form."""

import re
from collections.abc import Iterator

from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Cut
from comparisons.engine.blinding.sources.forms import TARGET, WORDS

_INSERTED = ("<ins>", "</ins>")
_DELETED = ("~~", "~~")
_IN_BRACKETS = r"((?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){1,5000}+)"
# CriticMarkup, wdiff, and the words that chatbots use.
_MARKED = [
    (re.compile(pattern), marks)
    for pattern, marks in (
        (r"\{\+\+?([^{}]{1,5000}?)\+?\+\}", _INSERTED),
        (r"\[\+([^\[\]]{1,5000}?)\+\]", _INSERTED),
        (r"\{--([^{}]{1,5000}?)--\}", _DELETED),
        (r"\[-([^\[\]]{1,5000}?)-\]", _DELETED),
        (rf"\[(?:INSERT(?:ED|ION)?|ADD(?:ED)?|ВСТАВ\w+|ДОБАВ\w+): ?{_IN_BRACKETS}\]", _INSERTED),
        (rf"\[(?:DELET(?:ED?|ION)|REMOVED?|УДАЛ\w+|ИСКЛЮЧ\w+): ?{_IN_BRACKETS}\]", _DELETED),
    )
]
_REPLACED = re.compile(r"\{~~([^{}]{0,5000}?)~>([^{}]{0,5000}?)~~\}")
_BOLD = re.compile(r"(?<![\\*])\*\*(?![\s*])([^*\n]{1,5000})(?<![\s\\])\*\*")
_LINK = re.compile(rf"(?<!!){WORDS}{TARGET}")


def change_marks(draft: Draft, context: Context) -> Iterator[Cut]:
    if not context.evidence.is_revision:
        return
    text = draft.text
    found = [(match, marks) for pattern, marks in _MARKED for match in pattern.finditer(text)]
    # Markdown has no underline, so beside struck text a chatbot sets its insertions in bold.
    if not found and "~~" in text and "<ins>" not in text and "{~~" not in text:
        found = [(match, _INSERTED) for match in _BOLD.finditer(text)]
    for match, marks in found:
        if not context.copied.holds(*draft.in_original(*match.span(1))) or match[0][0] != "*":
            yield from _around(match, marks)
    for match in _REPLACED.finditer(text):
        words = _marked(match[1], _DELETED) + _marked(match[2], _INSERTED)
        yield Cut(*match.span(), "markup", words, exact=True)


def _around(match: re.Match[str], marks: tuple[str, str]) -> Iterator[Cut]:
    if "\n" in match[1] or match[1] != match[1].strip():
        yield Cut(*match.span(), "markup", _marked(match[1], marks), exact=True)
    else:
        yield Cut(match.start(), match.start(1), "markup", marks[0], exact=True)
        yield Cut(match.end(1), match.end(), "markup", marks[1], exact=True)


def _marked(words: str, marks: tuple[str, str]) -> str:
    return re.sub(r"\S(?:.*\S)?", lambda line: marks[0] + line[0] + marks[1], words)


def copied_links(draft: Draft, context: Context) -> Iterator[Cut]:
    """A link in the document's own words is no source of the product's."""
    for link in _LINK.finditer(draft.text) if context.copied and "](" in draft.text else ():
        if context.copied.holds(*draft.in_original(*link.span("words"))):
            yield Cut(*link.span(), "markup", link["words"], exact=True)
