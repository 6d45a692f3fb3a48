"""A Markdown parser set up for legal text, in which most punctuation means itself."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Blanks to fill in, star pages, arithmetic and masked digits: none of these is emphasis.
_LITERAL = re.compile(
    r"_{3,}|\*{4,}|~{3,}|(?<=\d)_+|(?<=[«\"“])_+(?=[»\"”])"
    r"|(?<![^\s(№$£€])_+(?=[/.,:;)%-])|(?<=_[./:-])_+"
    r"|(?<=[^\W_])\*{1,2}(?=[^\W_])|(?<=[\d)])\*(?=[\d(])|(?<=[\"/])\*(?=\.\w)"
    r"|(?<=\bat )\*{1,3}(?=\d{1,4}(?:[,.;)–-]| \(|$))(?!\d+[.,]\d)|(?<=\[)\*{1,3}(?=\d)"
    # A backslash escapes only what Markdown would otherwise obey; in a path or a formula it stays.
    r"|\\\\|\\(?![*_#`|~$<>+-]|(?<=\d\\)[.)]|\[[^\W\d_]{2}|(?<=[^\W_]\\)\])"
)
_PLAIN = re.compile(r"[^\n*_~`\\&<]+")
_TAG = re.compile(r"<(?:br|/?ins)>")
_STRUCK = re.compile(r"~~(?![\s~])(?:\\.|[^~\\]|~(?!~))*+(?<!\s)~~", re.S)
_RULE = re.compile(r"(?:-{3,}|\*{3,}|={3,}|[─━═—]{3,}|(?:[-*] ){2,}[-*])[ \t]*")
_TABLE_RULE = re.compile(r"[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t]*")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_BULLETS = "•●▪◦‣·"
_BULLET = re.compile(rf"^([ \t]{{0,12}})[{_BULLETS}] ", re.M)


def _text(state: StateInline, silent: bool) -> bool:
    match = _PLAIN.match(state.src, state.pos, state.posMax) or _LITERAL.match(state.src, state.pos)
    if not match:
        return False
    if not silent:
        if len(state.pending) > 1000:  # appending to one ever longer string takes quadratic time
            state.pushPending()
        state.pending += match[0]
    state.pos = match.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """The three tags that `rules/markup.py` leaves, having no Markdown form."""
    match = _TAG.match(state.src, state.pos)
    if not match:
        return False
    if not silent:
        state.push("tag", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _struck(state: StateInline, silent: bool) -> bool:
    """Markdown's own rule leaves the tildes where a change starts with a comma or in a word."""
    if silent or not state.src.startswith("~~", state.pos):
        return False
    is_open = state.env.get("is_struck", False)
    if not (is_open or _STRUCK.match(state.src, state.pos)):
        return False
    state.env["is_struck"] = not is_open
    state.push("tag", "", 0).content = "</del>" if is_open else "<del>"
    state.pos += 2
    return True


def _rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """As Markdown's own, except that a line of underscores is a blank to sign on."""
    match = _RULE.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if match and not silent:
        state.line = line + 1
        state.push("hr", "hr", 0).markup = match[0].strip()
    return bool(match)


# Links and HTML have been dealt with by the rules, and what is indented is a clause, not code.
PARSER = MarkdownIt("zero", {"maxNesting": 40}).enable(
    [
        "blockquote",
        "fence",
        "heading",
        "hr",
        "list",
        "table",
        "backticks",
        "emphasis",
        "entity",
        "escape",
        "newline",
    ]
)
PARSER.block.ruler.at("hr", _rule, {"alt": ["paragraph", "blockquote", "list"]})
PARSER.inline.ruler.at("text", _text)
PARSER.inline.ruler.before("text", "struck", _struck)
PARSER.inline.ruler.push("tag", _tag)
PARSER.core.ruler.disable(["inline", "text_join"])  # `render` parses only the lines that need it


def parse_blocks(source: str) -> list[Token]:
    return PARSER.parse(_prepared(source))


def _prepared(source: str) -> str:
    """With typed bullets made real, and table headers as wide as their widest row.

    Markdown silently drops the cells that have no heading.
    """
    if any(bullet in source for bullet in _BULLETS):
        source = _BULLET.sub(r"\1- ", source)
    if "|" not in source:
        return source
    lines = source.split("\n")
    index = 1
    while index < len(lines):
        end = index + 1
        if "|" in lines[index - 1] and _TABLE_RULE.fullmatch(lines[index]):
            while end < len(lines) and "|" in lines[end]:
                end += 1
            heading = _cells(lines[index - 1])
            width = max(len(heading), *(len(_cells(line)) for line in lines[index:end]))
            indent = lines[index - 1][: len(lines[index - 1]) - len(lines[index - 1].lstrip())]
            lines[index - 1] = f"{indent}|{'|'.join(heading)}|" + " |" * (width - len(heading))
            lines[index] = f"{indent}|" + "-|" * width
            if end < len(lines) and lines[end].strip():  # or the next paragraph becomes a row
                lines[end] = "\n" + lines[end]
        index = end
    return "\n".join(lines)


def _cells(line: str) -> list[str]:
    return _CELL_BREAK.split(line.strip().removeprefix("|").removesuffix("|"))
