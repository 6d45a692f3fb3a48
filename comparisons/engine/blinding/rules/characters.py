"""Characters that a reader cannot see, or cannot tell from ordinary ones."""

import html
import re
from collections.abc import Iterator

from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Cut, Doubt

_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_INVISIBLE = (
    "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200c\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufdd0-\ufdef\ufe00-\ufe0e\ufeff\ufff9-\ufffc"
    "\U000e0000-\U000e01ef\U000f0000-\U000fffff"
)
# A joiner or emoji selector is only hidden text when it follows a letter, not a pictograph.
_ODD = re.compile(
    f"(?P<space>[{_SPACES}])|(?P<hyphen>[\u2010\u2011])|(?P<line>\r\n?|[\x0b\x0c\x85\u2028\u2029])"
    r"|\x1b\[[\d;]{0,12}m"  # a terminal's colour code
    f"|[{_INVISIBLE}]+|(?<![\u2190-\u2bff\ufe0f\U0001f000-\U0001faff])[\u200d\ufe0f]+"
)
_ANY_ODD = re.compile(f"[{_SPACES}{_INVISIBLE}\u2010\u2011\r\x0b\x0c\x85\u2028\u2029\u200d\ufe0f]")
_PLAIN = {"space": " ", "hyphen": "-", "line": "\n"}
# Those that are left would otherwise be read as Markdown or HTML.
_ENTITY = re.compile(
    r"&(?!lt;|gt;|amp;|bsol;|[lr]sqb;)(?:[a-zA-Z][a-zA-Z0-9]{1,10}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"
)
_HAN = "\u4e00-\u9fff"
_CHINESE = re.compile(f"[{_HAN}](?:[\\s\\d,.]{{0,6}}[{_HAN}\u3001-\u303f\uff01-\uff1f])*+")
_ABOUT_CHINESE = re.compile(f"(?i)[{_HAN}]|chinese|japanese|китайск|японск|иероглиф")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]+")


def entities(draft: Draft, context: Context) -> Iterator[Cut]:
    for match in _ENTITY.finditer(draft.text):
        meant = html.unescape(match[0])
        if len(meant) == 1 and meant not in "<>&" and not draft.in_code(match.start()):
            yield Cut(*match.span(), "markup", meant, exact=True)


def invisible(draft: Draft, context: Context) -> Iterator[Cut]:
    if first := _ANY_ODD.search(draft.text):
        for match in _ODD.finditer(draft.text, first.start()):
            yield Cut(*match.span(), "invisible", _PLAIN.get(match.lastgroup or "", ""), exact=True)


def private_use(draft: Draft, context: Context) -> Iterator[Cut]:
    """What is left of them once the markers that they delimit are gone."""
    for match in () if draft.text.isascii() else _PRIVATE_USE.finditer(draft.text):
        is_word_bullet = match[0] in ("\uf0b7", "\uf0a7")
        yield Cut(*match.span(), "invisible", "-" if is_word_bullet else "", exact=True)


def stray_script(draft: Draft, context: Context) -> Iterator[Cut]:
    """Some models slip into Chinese. That is a fault of the answer too, so a person decides."""
    if draft.text.isascii() or _ABOUT_CHINESE.search(context.question):
        return
    for match in _CHINESE.finditer(draft.text):
        is_gloss = len(match[0]) < 30 and draft.text[match.start() - 1 : match.start()] in '(«"“'
        if not is_gloss and not draft.in_code(match.start()):
            yield Cut(*match.span(), "stray", doubt=Doubt("stray_script"))
