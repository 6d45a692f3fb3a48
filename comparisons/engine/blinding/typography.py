"""The house style's characters. An explicit map: NFKC would turn ст. 431² into 4312."""

import re
import unicodedata

_CHARACTERS = {
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‒–−", "-"),
    "…": "...",
}
_ANY = re.compile(f"[{''.join(_CHARACTERS)}]")
_LONG_DASH = re.compile(r"(?<=\d)[—―](?=\d)|(?P<spaced> ?[—―] ?|(?<=[^\W_])--(?=[^\W\d_])| -- )")
_SPACES = re.compile(r"[ \t]{2,}|\t")

_TICKS = "✅✔☑✓🗸"
_CROSSES = "❌✗✘✖❎☒🚫⛔"
_GRADES = "🔴🟠🟡🟢"
_PICTOGRAPHS = (
    "\u231a\u231b\u23e9-\u23fa\u25b6\u25c0\u2600-\u260f\u2611-\u2767\u2795-\u2797\u27a1\u27b0"
    "\u2b05-\u2b07\u2b1b\u2b1c\u2b50\u2b55\u2139\u203c\u2049\U0001f000-\U0001faff"
)
_EMOJI = re.compile(f"(?:[{_PICTOGRAPHS}][\ufe0f\u200d]*)+|\ufe0f?\u20e3|\ufe0f")
_EMOJI_LINES = re.compile(f"(?:^ {{0,8}}[{_PICTOGRAPHS}]\ufe0f? .*\n?){{2,}}+\n?", re.M)
_ARROWS = "➡➔➜"


def emoji_bullets_as_list(source: str) -> str:
    """Lines that each start with an emoji are a list, and must stay one when the emoji go."""
    if source.isascii():
        return source
    return _EMOJI_LINES.sub(lambda run: re.sub(r"(?m)^( *)(?=\S)", r"\1- ", run[0]) + "\n", source)


def signs_contrast(text: str) -> bool:
    """Whether ticks stand against crosses, or one colour against another, and so mean something."""
    return any(cross in text for cross in _CROSSES + "☐") or sum(c in text for c in _GRADES) > 1


def unify(text: str) -> str:
    if not text.isascii():
        text = _ANY.sub(lambda match: _CHARACTERS[match[0]], unicodedata.normalize("NFC", text))
    if "—" in text or "―" in text or "--" in text:
        text = _LONG_DASH.sub(lambda match: " - " if match["spaced"] else "-", text)
    return _SPACES.sub(" ", text) if "  " in text or "\t" in text else text


def without_emoji(text: str, signs_matter: bool, is_cell: bool) -> str:
    """Decoration goes. A tick or cross that says yes or no stays, in one form."""
    if text.isascii() or not _EMOJI.search(text):
        return text

    def plain(match: re.Match[str]) -> str:
        sign = match[0][0]
        if match[0] in ("☑", "☒"):  # a form's boxes, and no emoji
            return sign
        if sign in _GRADES and signs_matter:
            return sign
        if sign in _CROSSES:
            return "✗"
        if sign in _TICKS:
            # Before a line or after a sentence, it is an ornament unless a cross contrasts with it.
            before = (
                text[max(0, match.start() - 9) : match.start()].rpartition("\n")[2].strip("*_ ")
            )
            is_ornament = not before or before[-1] in ".!"
            return "✓" if signs_matter or is_cell or not is_ornament else ""
        if sign in _ARROWS and match.start():
            return "→"
        return "\x00"

    # The space after a leading emoji goes with it, or the emphasis around it would break.
    result = re.sub(
        "(?:(?<![^\\s*_(])\x00 ?| ?\x00)", "", _EMOJI.sub(lambda m: plain(m) or "\x00", text)
    )
    return result if result.strip("*_ ") or not is_cell else text
