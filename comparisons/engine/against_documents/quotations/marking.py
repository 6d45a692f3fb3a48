"""Each quotation in an answer: found at a place, not found, or no concern of the documents."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.quotations.attribution import (
    DocumentNames,
    Surroundings,
    is_given_as_a_documents,
)
from comparisons.engine.against_documents.quotations.searching import (
    WORD,
    Span,
    squeezed,
    words_in,
)
from comparisons.engine.language import is_russian

FEWEST_WORDS = 3  # fewer are a defined term
LONGEST_LABEL = 4  # words
MOST_LEFT_OUT = 400  # words, at one ellipsis
MOST_QUOTATIONS = 1000  # in one answer

_TAG = r"</?(?:em|strong|br|span[^>]*)>"  # those that a quotation may run across
_FORMS = (
    r"<blockquote>(?P<block>(?:(?!</?blockquote>).)*+)</blockquote>",
    r"<[^>]*>",  # passed over, with any quotation marks in it
    r'(?<![^\s(\[>:/-])"(?![\s,.;)])'
    rf'(?P<straight>(?:(?<=[\s(])"(?=\w)[^"<]{{1,80}}"|[^<"]|{_TAG}){{1,5000}}+)"',
    rf"[“„](?P<curly>(?:(?<= )“[^“”<]*”|[^<“”]|{_TAG}){{1,5000}}+)[”“]",
    rf"«(?P<angle>(?:«[^«»<]*»(?=[^«<]*»)|[^<»]|{_TAG}){{1,5000}}+)»",
    r"(?<![^\s(>:])['‘](?=[\w\[])(?P<single>(?:\b['’]\b|[^<'’]){1,5000}+)['’](?!\w)",
)
_QUOTATION = re.compile("|".join(_FORMS), re.S)
# What the quoter left out or adapted, and clause letters, which are not among a document's words.
_BREAK = re.compile(
    r"\w*\[[^\]]*\]\w*|(?:\. ?){3,}|…|\([^\W\d]{1,4}\)(?= )|(?:^"
    r"|(?<=[.;:] ))\(\d+\)|(?:^|(?<=[.;:] )|\n)\d+(?:\.\d+)*\.? "
)
_CREDIT = re.compile(r"\n[-—–(] ?[^\n]{1,60}\s*\Z")  # as in "— clause 5", under a quotation
_BLOCK_START = re.compile(r"<(?:p|li|h\d|t[dh])[ >]")
_OPENS_A_LETTER = re.compile(r">Dear |Уважаем|(?i:>(?:досудебная )?претензия)")
_NO_NAME = re.compile("(?!)")


class Quotation(NamedTuple):
    start: int  # in the answer's HTML
    end: int
    document: TaskDocument | None = None  # none if it is not found
    span: Span = (0, 0)


def quotations_in(
    answer: str, documents: Sequence[TaskDocument], setting: str = ""
) -> Iterator[Quotation]:
    """`setting` is the HTML of the question and the facts, which may be quoted as well."""
    readable = [document for document in documents if document.html]
    may_be_missing = all(document.html and document.is_whole for document in documents)
    names = _names(readable)
    languages = {is_russian(words_in(document.html[:4000])) for document in readable}
    of_the_task = squeezed(words_in(setting))
    found = (each for each in _QUOTATION.finditer(answer) if each.lastgroup)
    for _count, quoted in zip(range(MOST_QUOTATIONS), found, strict=False):
        assert quoted.lastgroup
        start, end = quoted.span(quoted.lastgroup)
        text = words_in(answer[start:end])
        text = _CREDIT.sub("", text) if quoted["block"] else text
        if quoted["block"] and re.search(r'\w.*["“«].{20,}["”»]|["”»].*\w', text.strip()[1:], re.S):
            # It holds a remark as well, so only what is in quotation marks inside it counts.
            inner = quotations_in(answer[start:end], documents, setting)
            yield from (
                each._replace(start=each.start + start, end=each.end + start) for each in inner
            )
            continue
        parts = [part for part in _BREAK.split(text) if squeezed(part)]
        if len(re.findall(WORD, " ".join(parts))) < FEWEST_WORDS:
            continue
        needles = list(map(squeezed, parts))
        places = ((document, _place(needles, document)) for document in readable)
        if place := next(((document, span) for document, span in places if span), None):
            yield Quotation(start, end, *place)
        elif (
            may_be_missing
            and is_russian(text) in languages  # or it is a translation
            and is_given_as_a_documents(_surroundings(answer, quoted, readable, text), names)
            and not _is_elsewhere(needles, readable, of_the_task)
        ):
            yield Quotation(start, end)


def _place(needles: list[str], document: TaskDocument) -> Span | None:
    for first, last in document.haystack.find(needles[0]):
        for needle in needles[1:]:
            later = next(document.haystack.find(needle, last), None)
            if later is None:
                return None
            if later[0] - last > MOST_LEFT_OUT:
                break
            last = later[1]
        else:
            return first, last
    return None


def _is_elsewhere(needles: list[str], documents: Sequence[TaskDocument], of_the_task: str) -> bool:
    """In a header, a comment or struck text, in another order, or in the task."""
    others = [of_the_task, *(document.other_words for document in documents)]
    return all(
        any(_has_whole(text, needle) for text in others)
        or any(any(document.haystack.find(needle)) for document in documents)
        for needle in needles
    )


def _is_near(text: str, documents: Sequence[TaskDocument]) -> bool:
    pairs = {hash(pair) for pair in pairwise(re.findall(r"\w+", text.lower()))}
    return len(pairs) >= 4 and any(len(pairs & each.pairs) >= len(pairs) / 2 for each in documents)


def _has_whole(squeezed_text: str, needle: str) -> bool:
    """Without spaces to go by, "30" must at least not be found in "300"."""
    start = squeezed_text.find(needle)
    end = start + len(needle)
    edges = (squeezed_text[start - 1 : start + 1], squeezed_text[end - 1 : end + 1])
    return start >= 0 and not any(len(edge) == 2 and edge.isdigit() for edge in edges)


def _surroundings(
    answer: str, quoted: re.Match[str], documents: Sequence[TaskDocument], text: str
) -> Surroundings:
    above = answer[max(0, quoted.start() - 1500) : quoted.start()]
    starts = [0, *(block.start() for block in _BLOCK_START.finditer(above))]
    before = words_in(above[starts[-1] :]).strip()
    column = _column_heading(answer, quoted.start())
    if not re.search(r"\w", before) and not column:  # what leads to it is in the paragraph above
        earlier = words_in(above).strip().rpartition("\n")[2]
        before = earlier if earlier.endswith(":") else ""
    after = words_in(answer[quoted.end() : quoted.end() + 400]).partition("\n")[0]
    if quoted["block"] and (credit := _CREDIT.search(words_in(quoted["block"]))):
        after = credit[0].strip()
    is_long = len(text.split()) > LONGEST_LABEL
    return Surroundings(before, after, column, _is_near(text, documents), is_long)


def _column_heading(answer: str, at: int) -> str:
    table = answer.rfind("<table>", 0, at)
    if table < 0 or answer.rfind("</table>", 0, at) > table:
        return ""
    headings = re.findall(r"<th>(.*?)</th>", answer[table : answer.find("</tr>", table)], re.S)
    column = answer.count("<td>", answer.rfind("<tr>", 0, at), at) - 1
    return words_in("".join(headings[column : column + 1])) or "?"


def _names(documents: Sequence[TaskDocument]) -> DocumentNames:
    stems = (PurePosixPath(document.name).stem for document in documents)
    words = sorted({word[:7] for stem in stems for word in re.findall(r"[^\W\d_]{4,}", stem)})
    pattern = re.compile(rf"(?i)\b(?:{'|'.join(words)})\w*") if words else _NO_NAME
    return DocumentNames(pattern, any(_OPENS_A_LETTER.search(d.html, 0, 1500) for d in documents))


def with_quotations(
    answer: str,
    quotations: Iterator[Quotation],
    address: Callable[[TaskDocument, Span], str],
    not_found: str,
) -> str:
    """One that is found is a link, if it has an address. One that is not is tagged `not_found`."""
    pieces = []
    done = 0
    for start, end, document, span in quotations:
        if document and not (link := address(document, span)):
            continue
        if document:
            opening = f'<a class="quotation" href="{html.escape(link)}">'
            closing = "</a>"
        else:
            opening = '<span class="not-found">'
            closing = "</span>"
        inside = re.sub(r"(^|>)([^<\n][^<]*)", rf"\1{opening}\2{closing}", answer[start:end])
        pieces += [answer[done:start], inside]
        done = end
        if not document:
            done += answer[end] != "<"  # the tag follows the closing quotation mark
            pieces += [answer[end:done], f'<span class="tag">{html.escape(not_found)}</span>']
    return "".join([*pieces, answer[done:]])
