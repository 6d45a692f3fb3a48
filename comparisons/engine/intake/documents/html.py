"""A saved page, or rich text from the clipboard, → Markdown."""

import re
import warnings
from collections import Counter
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import CData, Declaration, NavigableString, PageElement, ProcessingInstruction
from markdownify import MarkdownConverter

from comparisons.engine.intake.documents.markdown import (
    escaped,
    escaped_starts,
    formula,
    lettered,
    lowered,
    raised,
    roman,
    table,
)
from comparisons.engine.intake.documents.symbols import as_drawn, is_symbol_font
from comparisons.engine.intake.documents.text import Gap, Gaps, Text
from comparisons.engine.wrapping import DELETED_MARKS, INSERTED_MARKS, wrapped

_UNREAD = [
    "head",
    "title",
    "script",
    "style",
    "template",
    "noscript",
    "svg",
    "button",
    "nav",
    "xml",
    "annotation",
]
_BLOCKS = {"details", "summary", "aside", "footer", "header", "main", "address", "figure", "center"}
_FORMULAS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{} ",
    "munderover": "{}_{}^{} ",
    "mroot": "{}^(1/{})",
}
_EMBEDDED = ("iframe", "object", "embed", "canvas", "video", "audio")
_WITHIN_A_LINE = ("a", "b", "strong", "i", "em", "u", "span", "font", "ins", "del", "s", "strike")
_STRUCK = ["del", "s", "strike"]
DEEPEST = 100  # tags inside tags. Old editors open one for each paragraph, and never close it
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden|mso-hide:\s*all", re.I)
# The editors that put rich text on the clipboard say much with styles and little with tags.
_STYLES = {
    "sup": re.compile(r"vertical-align:\s*super", re.I),
    "b": re.compile(r"font-weight:\s*(?:bold|[6-9]00)", re.I),
    "i": re.compile(r"font-style:\s*italic", re.I),
}
_LINES = {
    "del": re.compile(r"text-decoration[\w-]*:[^;]*line-through", re.I),
    "u": re.compile(r"text-decoration[\w-]*:[^;]*underline", re.I),
}
_CLASS_RULE = re.compile(r"(?:^|(?<=\}))([^{}@]{1,500})\{([^{}]*)\}")
_LIST_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_LIST_TYPES |= {"lower-roman": "i", "upper-roman": "I"}


def html_text(html: str, keep_links: bool) -> Text:
    gaps = Gaps()
    return gaps.text(html_markdown(html, keep_links, gaps))


def html_markdown(html: str, keep_links: bool, gaps: Gaps) -> str:
    with warnings.catch_warnings(action="ignore"):  # that a short text looks like a file's name
        page = BeautifulSoup(html, "lxml")
    for junk in page.find_all(
        string=lambda s: isinstance(s, CData | Declaration | ProcessingInstruction)
    ):
        junk.extract()
    _apply_classes(page)
    _prepare(page, gaps)
    # An underline is an insertion only on a page that also strikes text out.
    for underlined in page.find_all("u") if page.find(_STRUCK) else ():
        if not underlined.find_parent(["a", "h1", "h2", "h3", "h4", "h5", "h6"]):
            underlined.name = "ins"
    text = _Converter(
        heading_style="atx",
        bullets="-",
        strip=[] if keep_links else ["a"],
        autolinks=False,
        wrap=True,
        wrap_width=None,
    ).convert_soup(page)
    text = re.sub(r"(?m)^[·§•▪]\s{2,}", "- ", text.replace("\xa0\xa0", "  "))  # Word's bullets
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)[ \t\xa0]+$", "", text)).strip("\n")


def _apply_classes(page: BeautifulSoup) -> None:
    """Of a style sheet, only what plain classes say about lines through or under the text."""
    styles: dict[str, str] = {}
    for sheet in page.find_all("style"):
        for selectors, style in _CLASS_RULE.findall(re.sub(r"<!--|/\*[^*]*\*/", "", sheet.text)):
            plain = (re.fullmatch(r"\s*\w*\.([\w-]+)\s*", each) for each in selectors.split(","))
            if "text-decoration" in style:
                styles |= {found[1]: style for found in plain if found}
    for element in page.find_all(class_=True) if styles else ():
        given = [styles.get(name, "") for name in element.get_attribute_list("class")]
        element["style"] = ";".join([*given, str(element.get("style", ""))])


def _prepare(page: BeautifulSoup, gaps: Gaps) -> None:
    """Leaves what a browser would show, under tags that say what its styles meant."""
    waiting: list[tuple[Tag, int, str]] = [(page, 0, "")]
    while waiting:
        parent, depth, line = waiting.pop()
        elements = parent.find_all(True, recursive=False)
        # A style may draw its line through a whole table, and Markdown only through words.
        for text in list(parent.children) if line else ():
            if type(text) is NavigableString and text.strip():
                text.wrap(Tag(name=line))
        for element in elements:
            if _is_unseen(element):
                element.extract()
            elif (words := _in_place_of(element, gaps)) is not None:
                element.replace_with(words)
            elif depth > DEEPEST:
                _flatten(element)
            else:
                _rename(element)
                style = str(element.get("style", ""))
                own = next((tag for tag in _LINES if _LINES[tag].search(style)), line)
                waiting.append((element, depth + 1, own * (element.name not in (*_STRUCK, "ins"))))


def _is_unseen(element: Tag) -> bool:
    if element.name in _UNREAD or element.has_attr("hidden"):
        return True
    # A formula is drawn a second time.
    is_again = element.get("aria-hidden") == "true" and element.find_parent(class_="katex")
    return bool(is_again or _HIDDEN.search(str(element.get("style", ""))))


def _in_place_of(element: Tag, gaps: Gaps) -> str | None:
    if element.name == "img":
        width = _whole(element.get("width"), 100)
        is_icon = width <= 32 or "icon" in f"{element.get('src', '')!s:.200}{element.get('class')}"
        return "" if is_icon else gaps.mark(Gap.PICTURE)
    if element.name in _EMBEDDED:
        return gaps.mark(Gap.UNREAD)
    if element.name == "input":
        if element.get("type") in ("checkbox", "radio"):
            return "☒" if element.has_attr("checked") else "☐"
        return str(element.get("value", "")) if element.get("type", "text") == "text" else ""
    if element.name == "select":
        option = element.find("option", selected=True) or element.find("option")
        return option.get_text() if option else ""
    family = re.search(r"font-family:\W*([\w ]+)", str(element.get("style", "")))
    font = family[1] if family else str(element.get("face", ""))
    return as_drawn(element.string, font, gaps) if is_symbol_font(font) and element.string else None


def _rename(element: Tag) -> None:
    style = str(element.get("style", ""))
    if element.name in _BLOCKS:
        element.name = "div"
    elif element.name == "span":
        element.name = next((tag for tag in _STYLES if _STYLES[tag].search(style)), "span")
    elif element.name == "b" and re.search(r"font-weight:\s*(?:normal|400)", style):
        element.name = "span"
    elif element.name == "ol":
        _number(element)


def _flatten(element: Tag) -> None:
    """Its words, with their breaks and changes, and no tag left inside another."""
    pieces: list[PageElement] = []
    waiting: list[tuple[PageElement, str]] = [(element, "")]
    while waiting:
        node, change = waiting.pop()
        if isinstance(node, Tag) and not _is_unseen(node):
            if node.name not in _WITHIN_A_LINE:
                breaks = [Tag(name="br"), Tag(name="br")][: 1 if node.name == "br" else 2]
                pieces += [NavigableString(" ")] if node.name in ("td", "th") else breaks
            change = node.name if node.name in (*_STRUCK, "ins") else change
            waiting += [(child, change) for child in reversed(node.contents)]
        elif type(node) is NavigableString:
            pieces.append(piece := Tag(name=change or "span"))
            piece.string = str(node)
    element.clear()
    element.extend(pieces)


def _starts_a_line(text: PageElement) -> bool:
    while text.previous_sibling is None and text.parent and text.parent.name in _WITHIN_A_LINE:
        text = text.parent
    before = text.previous_sibling
    return not (isinstance(before, Tag) and before.name in _WITHIN_A_LINE and before.get_text())


def _number(ordered: Tag) -> None:
    """Give each item the label that a browser shows."""
    items = ordered.find_all("li", recursive=False)
    step = -1 if ordered.has_attr("reversed") else 1
    number = _whole(ordered.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = _whole(item.get("value"), number)
        styles = f"{item.get('style', '')} {ordered.get('style', '')}"
        named = (sign for name, sign in _LIST_TYPES.items() if name in styles)
        sign = str(next(named, ordered.get("type", "1")))
        label = {"a": lettered, "i": roman}.get(sign.lower(), str)(number)
        item["label"] = f"{label.upper() if sign.isupper() else label}."
        number += step


def _whole(given: object, default: int) -> int:
    return int(str(given)) if re.fullmatch(r"[0-9]{1,8}", str(given)) else default


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaped(text)

    def process_text(self, el: NavigableString, parent_tags: set[str] | None = None) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        is_prose = "_noformat" not in (parent_tags or ())
        return escaped_starts(text) if is_prose and _starts_a_line(el) else text

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if parent_tags & {"b", "strong"} else _emphasised(el, text, "**")

    def convert_i(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if parent_tags & {"i", "em"} else _emphasised(el, text, "*")

    convert_strong = convert_b
    convert_em = convert_i

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return lowered(text)

    def convert_msqrt(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return formula("√{}", text)

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not (text := text.strip()):
            return ""
        return f"{el.get('label', '-')} " + re.sub(r"\n(?=.)", "\n    ", text) + "\n"

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if el.find("a") else raised(text)

    def convert_ins(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return wrapped(text, *INSERTED_MARKS)

    def convert_del(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if parent_tags.intersection(_STRUCK) else wrapped(text, *DELETED_MARKS)

    convert_s = convert_strike = convert_del

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags and "table" not in parent_tags else "\n"

    def process_tag(self, node: Tag, parent_tags: set[str] | None = None) -> Any:
        inner = {*(parent_tags or ()), node.name}
        if pattern := _FORMULAS.get(node.name):
            parts = node.find_all(True, recursive=False)
            if len(parts) == pattern.count("{}"):
                return formula(pattern, *(self.process_tag(part, inner) for part in parts))
        if node.name != "table":
            return super().process_tag(node, parent_tags)  # type: ignore[misc]
        rows = []
        spanned = Counter[int]()  # for how many more rows each column is taken
        for row in (row for row in node.find_all("tr") if row.find_parent("table") is node):
            cells: list[str] = []
            for cell in row.find_all(["td", "th"], recursive=False):
                while spanned[len(cells)] > 0:
                    cells.append("")
                cell.name = "div"
                width = min(63, max(1, _whole(cell.get("colspan"), 1)))
                for column in range(len(cells), len(cells) + width):
                    spanned[column] = _whole(cell.get("rowspan"), 1)
                cells += [self.process_tag(cell, inner), *[""] * (width - 1)]
            spanned -= Counter(spanned.keys())
            rows.append(cells)
        caption = node.find("caption", recursive=False)
        title = self.process_tag(caption, inner).strip() if caption else ""
        return f"\n\n{title}\n\n{table(rows)}\n\n"


def _emphasised(element: Tag, text: str, mark: str) -> str:
    """Around part of a word, or around whole blocks, Markdown would show the asterisks."""
    before = element.previous_sibling.get_text()[-1:] if element.previous_sibling else ""
    after = element.next_sibling.get_text()[:1] if element.next_sibling else ""
    is_in_a_word = (before.isalnum() and text[:1].strip()) or (
        after.isalnum() and text[-1:].strip()
    )
    is_safe = not is_in_a_word and "\n" not in text.strip() and any(map(str.isalnum, text))
    return wrapped(text, mark, mark) if is_safe else text
