"""An answer that revises a task's document. However it marks its changes, they get one form."""

import re
from collections.abc import Iterator

from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Cut
from comparisons.engine.blinding.sources.forms import TARGET, WORDS
from comparisons.engine.wrapping import DELETED_MARKS, INSERTED_MARKS, wrapped

_IN_BRACKETS = r"((?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){1,5000}+)"
# CriticMarkup, wdiff, and the words that chatbots use.
_MARKED = [
    (re.compile(pattern), marks)
    for pattern, marks in (
        (r"\{\+\+?([^{}]{1,5000}?)\+?\+\}", INSERTED_MARKS),
        (r"\[\+([^\[\]]{1,5000}?)\+\]", INSERTED_MARKS),
        (r"\{--([^{}]{1,5000}?)--\}", DELETED_MARKS),
        (r"\[-([^\[\]]{1,5000}?)-\]", DELETED_MARKS),
        (
            rf"\[(?:INSERT(?:ED|ION)?|ADD(?:ED)?|ВСТАВ\w+|ДОБАВ\w+): ?{_IN_BRACKETS}\]",
            INSERTED_MARKS,
        ),
        (rf"\[(?:DELET(?:ED?|ION)|REMOVED?|УДАЛ\w+|ИСКЛЮЧ\w+): ?{_IN_BRACKETS}\]", DELETED_MARKS),
    )
]
_REPLACED = re.compile(r"\{~~([^{}]{0,5000}?)~>([^{}]{0,5000}?)~~\}")
_BOLD = re.compile(r"(?<![\\*])\*\*(?![\s*])([^*\n]{1,5000})(?<![\s\\])\*\*")
_CLAUSE = re.compile(r"\W*\d+\.\d")
_LINK = re.compile(rf"(?<!!){WORDS}{TARGET}")


def in_one_form(draft: Draft, context: Context) -> Iterator[Cut]:
    if not context.copied:
        return
    text = draft.text
    found = [
        (match, marks)
        for pattern, marks in _MARKED
        for match in pattern.finditer(text)
        if not (match[0][1].isalpha() and _may_be_a_blank(match, draft, context))
    ]
    has_other_insertions = (
        "<ins>" in text or "{~~" in text or any(m is INSERTED_MARKS for _f, m in found)
    )
    for match, marks in found:
        yield from _around(match, marks)
    for match in _BOLD.finditer(text) if "~~" in text else ():
        if _is_inserted(match, has_other_insertions, draft, context):
            yield from _around(match, INSERTED_MARKS)
    for match in _REPLACED.finditer(text):
        words = wrapped(match[1], *DELETED_MARKS) + wrapped(match[2], *INSERTED_MARKS)
        yield Cut(*match.span(), "markup", words, exact=True)


def _may_be_a_blank(mark: re.Match[str], draft: Draft, context: Context) -> bool:
    """As "[INSERT: name]" is in a new draft, or in the document itself."""
    is_the_documents = _is_copied(mark.start() + 1, mark.end(1), draft, context)
    return is_the_documents or not context.evidence.is_revision


def _is_copied(start: int, end: int, draft: Draft, context: Context) -> bool:
    return context.copied.holds(*draft.in_original(start, end))


def _is_inserted(bold: re.Match[str], has_others: bool, draft: Draft, context: Context) -> bool:
    """Markdown has no underline, so a chatbot that strikes text out sets its insertions in bold."""
    text = draft.text
    if "~~" in text[max(0, bold.start() - 3) : bold.start()] + text[bold.end() : bold.end() + 3]:
        return True
    if _is_copied(*bold.span(1), draft, context):
        return False
    start, end = draft.in_original(*bold.span())
    is_in_the_document = context.copied.overlaps(0, start) and context.copied.overlaps(
        end, len(draft.original)
    )
    line_start = text.rfind("\n", 0, bold.start()) + 1
    is_in_a_clause = _CLAUSE.match(text, line_start) or context.copied.overlaps(start - 9, end + 9)
    is_a_title = (
        line_start == bold.start() and len(bold[1]) < 40 and not _CLAUSE.match(text, line_start)
    )
    return not has_others and bool(
        (is_in_the_document and context.evidence.is_revision) or (is_in_a_clause and not is_a_title)
    )


def _around(match: re.Match[str], marks: tuple[str, str]) -> Iterator[Cut]:
    if "\n" in match[1] or match[1] != match[1].strip():
        yield Cut(*match.span(), "markup", wrapped(match[1], *marks), exact=True)
    else:
        yield Cut(match.start(), match.start(1), "markup", marks[0], exact=True)
        yield Cut(match.end(1), match.end(), "markup", marks[1], exact=True)


def copied_links(draft: Draft, context: Context) -> Iterator[Cut]:
    """A link in the document's own words is no source of the product's."""
    for link in _LINK.finditer(draft.text) if context.copied and "](" in draft.text else ():
        if re.search(r"[^\W\d]", link["words"]) and _is_copied(*link.span("words"), draft, context):
            yield Cut(*link.span(), "markup", link["words"], exact=True)
