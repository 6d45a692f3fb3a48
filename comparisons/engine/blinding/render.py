"""Markdown → the HTML that a rater sees, and the same words as plain text."""

import html
import re
from dataclasses import dataclass

import nh3
from markdown_it.token import Token

from comparisons.engine.blinding import typography
from comparisons.engine.blinding.markdown import PARSER, parse_blocks
from comparisons.engine.blinding.policy import Style
from comparisons.engine.blinding.sentences import SOURCE_MARK

_CLEANER = nh3.Cleaner(
    tags={
        "p",
        "br",
        "hr",
        "h3",
        "h4",
        "h5",
        "ul",
        "ol",
        "li",
        "blockquote",
        "pre",
        "code",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "strong",
        "em",
        "del",
        "ins",
        "span",
    },
    attributes={"*": set(), "li": {"value"}},
    allowed_classes={"span": {"source", "indent", "comment"}, "ol": {"bracketed", "under"}},
)
_SOURCE_MARK = re.compile(SOURCE_MARK)
_NEEDS_PARSING = re.compile(r"[*_~`\\&<]")
_SIMPLE_BOLD = re.compile(r"\*\*(?<![\w*]\*\*)(?=[^\W_])([^*_~`\\&<\n]*[^\s*_~`\\&<])\*\*(?![\w*])")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{2,80}(?<![.!])\*\*:?")
_BRACKETED_NUMBER = re.compile(r"\n(\d{1,3})\) ")
_LINE_EDGE = re.compile(r" \n ?|\n |\n[-*]\Z")  # the last: a bullet whose item was cut off
_ENTITY = re.compile(r"&#?\w{1,31};|</?ins>|<br>")
# All bytes but ASCII letters and digits, and those that start an accented or a Cyrillic letter.
_NOT_LETTERS = bytes(b for b in range(256) if not bytes([b]).isalnum() and b not in b"\xc3\xd0\xd1")
_UNPAIRED_BOLD = re.compile(
    r"(?<![*\w])\*\*(?=[^\s*\d])|(?<=[^\s*\d])\*\*(?![*\d])|\A\*\*(?: |\Z)|(?<= )\*\*\Z"
)
_PLAIN_HEADING = re.compile(r"[A-ZА-ЯЁ][^\n*]{2,90}(?<![.!:;,])")
# Markdown has no (a)(i) lists, and would set every level flush left.
_INDENTED_CLAUSE = re.compile(r"\n([ \t]{1,16})(?=\(?(?:[^\W_]{1,4}\)|[^\W_]{1,4}\.[ \d]))")
_COMMENT_MARK = "⁽⁺[⁰¹²³⁴-⁹]+⁾"
_COMMENT = re.compile(rf"<p>({_COMMENT_MARK}) ((?:(?!</p>).)*+)</p>", re.S)
_INDENT = "\ufdef"
_LIKE_AN_ITEM = re.compile(r"\n(?=(?:[-+*]|\d{1,9}[.)]) )")


@dataclass(frozen=True)
class Rendered:
    html: str
    text: str


def render(source: str, style: Style = "as-written") -> Rendered:
    writer = _Writer(style == "house", typography.signs_contrast(source))
    writer.write(
        parse_blocks(typography.emoji_bullets_as_list(source) if style == "house" else source)
    )
    markup = "".join(writer.html)
    text = "\n\n".join(writer.blocks)
    if _letters(_ENTITY.sub("", source)) > _letters(text):
        # The parser gave up on something, such as a list nested too deep. So show it plain.
        text = source.strip()
        markup = "<p>" + html.escape(text, quote=False).replace("\n", "<br>") + "</p>"
    markup = _SOURCE_MARK.sub(r'<span class="source">\g<0></span>', markup)
    if "⁽⁺" in markup:
        markup = _with_comments_in_the_margin(markup)
    return Rendered(_CLEANER.clean(markup), text)


def _with_comments_in_the_margin(markup: str) -> str:
    """A document's reader marks a comment's place, and gives its text in a paragraph at the end."""
    if not (comments := {found[1]: found for found in _COMMENT.finditer(markup)}):
        return markup
    # A paragraph of the text may start with a mark too, so the last with each is the comment.
    starts = {found.start() for found in comments.values()}
    rest = _COMMENT.sub(lambda found: "" if found.start() in starts else found[0], markup)

    def in_place(mark: re.Match[str]) -> str:
        found = comments.pop(mark[0], None)
        return f'<span class="comment">{found[2]}</span>' if found else ""

    rest = re.sub(_COMMENT_MARK, in_place, rest)
    return rest + "".join(f'<p><span class="comment">{c[2]}</span></p>' for c in comments.values())


def _letters(text: str) -> int:
    return len(text.encode().translate(None, _NOT_LETTERS))


class _Writer:
    def __init__(self, is_house: bool, signs_matter: bool) -> None:
        self.is_house = is_house
        self.signs_matter = signs_matter
        self.html: list[str] = []
        self.blocks: list[str] = []
        self.margins: list[str] = []  # what each open list item or quotation puts before a line
        self.rows: list[list[str]] | None = None

    def write(self, tokens: list[Token]) -> None:
        for index, token in enumerate(tokens):
            if token.type == "inline":
                self._text_block(tokens[index - 1], token.content, tokens[index + 2 : index + 3])
            elif token.type == "fence":
                self.html.append(f"<pre><code>{html.escape(token.content)}</code></pre>")
                self._block(f"{token.markup}\n{token.content.rstrip()}\n{token.markup}")
            elif token.type == "hr":
                self._rule(token)
            elif token.type == "ordered_list_open":
                self._ordered_list(token, tokens[index - 1])
            elif not token.type.startswith(("paragraph", "heading", "th_", "td_")):
                self._container(token)

    def _container(self, token: Token) -> None:
        value = ""
        if token.type == "list_item_open":
            delimiter = "." if self.is_house else token.markup
            self.margins.append(f"{token.info}{delimiter} " if token.info else "- ")
            value = f' value="{int(token.info)}"' if token.info else ""
        elif token.type == "blockquote_open":
            self.margins.append("> ")
        elif token.type in ("list_item_close", "blockquote_close"):
            if self.margins[-1].strip(
                "> -"
            ):  # a numbered item with nothing in it is still a number
                self._block("")
            self.margins.pop()
        elif token.type == "table_open":
            self.rows = []
        elif token.type == "tr_open" and self.rows is not None:
            self.rows.append([])
        elif token.type == "table_close" and self.rows is not None:
            self._block("\n".join(" | ".join(row).strip() for row in self.rows))
            self.rows = None
        self.html.append(f"<{token.tag}{value}>" if token.nesting > 0 else f"</{token.tag}>")

    def _ordered_list(self, token: Token, previous: Token) -> None:
        classes = []
        if token.markup == ")":
            # In statutes, 1) 2) after 1. are its sub-items, and the house style must still show it.
            if previous.type == "ordered_list_close":
                classes.append("under")
            if not self.is_house:
                classes.append("bracketed")
        self.html.append(f'<ol class="{" ".join(classes)}">' if classes else "<ol>")

    def _rule(self, token: Token) -> None:
        if token.markup == "* * *":  # words left out of a quotation
            self.html.append("<p>* * *</p>")
            self._block(token.markup)
        elif not self.is_house:
            self.html.append("<hr>")

    def _text_block(self, opening: Token, source: str, following: list[Token]) -> None:
        tag = opening.tag
        if opening.type == "heading_open":
            tag = "h3" if self.is_house else f"h{min(max(int(tag[1]) + 1, 3), 5)}"
        elif self.is_house and tag == "p" and not self.margins:
            # Headings in all but name: left as they are, they would mark out who writes them so.
            leads_list = bool(following) and following[0].type.endswith("list_open")
            if _BOLD_LINE.fullmatch(source) or (leads_list and _PLAIN_HEADING.fullmatch(source)):
                tag = "h3"
        if self.is_house:
            source = typography.without_emoji(source, self.signs_matter, tag in ("th", "td"))
            source = _BRACKETED_NUMBER.sub(r"\n\1. ", source)
        if "\n " in source or "\n\t" in source:
            source = _INDENTED_CLAUSE.sub(
                lambda m: "\n" + _INDENT * len(m[1].expandtabs(4)[1::2]), source
            )
        markup, text = self._inline(source)
        markup = markup.replace(_INDENT, '<span class="indent"></span>')
        text = text.replace(_INDENT, "")
        if self.rows is not None:
            self.rows[-1].append(text.replace("\n", " "))
        elif not text:
            return
        else:
            self._block(_LIKE_AN_ITEM.sub("\n\n", text) if "\n" in text else text)
        self.html.append(f"<{tag}>{markup}</{tag}>")

    def _inline(self, source: str) -> tuple[str, str]:
        if self.is_house and "**" in source:
            # Most lines hold no other markup, and so need not be parsed at all.
            unbolded = _SIMPLE_BOLD.sub(r"\1", source)
            source = source if _NEEDS_PARSING.search(unbolded) else unbolded
        if not _NEEDS_PARSING.search(source):
            text = self._words("\n".join(line.strip() for line in source.split("\n"))).strip()
            return html.escape(text, quote=False).replace("\n", "<br>"), text
        markup: list[str] = []
        plain: list[str] = []
        words: list[str] = []  # held back, so that spacing is unified across dropped emphasis
        for token in [*PARSER.inline.parse(source, PARSER, {}, []), Token("end", "", 0)]:
            if token.type == "text":  # an answer cut off at its limit leaves bold type open
                words.append(
                    _UNPAIRED_BOLD.sub("", token.content)
                    if "**" in token.content
                    else token.content
                )
            elif token.type == "text_special":
                words.append(token.content)
            elif token.type in ("softbreak", "hardbreak") or token.content == "<br>":
                words.append("\n")
            elif not (self.is_house and token.tag in ("em", "strong")):
                text = self._words("".join(words))
                words.clear()
                tag, sign = _inline_tag(token)
                markup += [html.escape(text, quote=False).replace("\n", "<br>"), tag]
                plain += [text, sign]
        return "".join(markup).strip(), "".join(plain).strip()

    def _words(self, text: str) -> str:
        text = typography.unify(text) if self.is_house else text
        return _LINE_EDGE.sub("\n", text) if "\n" in text else text

    def _block(self, text: str) -> None:
        if not self.margins:
            self.blocks.append(text)
            return
        later = [margin if margin == "> " else " " * len(margin) for margin in self.margins]
        first, *rest = text.split("\n")
        # Later lines are not indented, so that the text reads the same if it is blinded again.
        is_code = text.startswith(("```", "~~~"))
        lead = "".join(later) if is_code or set(later) == {"> "} else ""
        lines = ["".join(self.margins) + first, *(lead + line for line in rest)]
        self.blocks.append("\n".join(line.rstrip() for line in lines))
        self.margins = later


def _inline_tag(token: Token) -> tuple[str, str]:
    """A token as HTML and as plain text. Redline marks stay in both: they change the meaning."""
    if token.type == "code_inline":
        ticks = token.markup if _NEEDS_PARSING.search(token.content) else ""
        return f"<code>{html.escape(token.content)}</code>", ticks + token.content + ticks
    if token.type == "tag":
        return token.content, "~~" if "del" in token.content else token.content
    if token.tag:
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>", ""
    return "", ""
