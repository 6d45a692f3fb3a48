"""The language of a text, and translation for the packages that do not import Django.

Messages are English until the site plugs its own translator in.
"""

import re
from collections.abc import Callable

_translate: Callable[[str], str] = str


def gettext(message: str) -> str:
    return _translate(message)


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext_noop(message: str) -> str:
    """Marks a text that is translated later, where it is shown."""
    return message


def is_russian(text: str) -> bool:
    sample = text[:2000]
    if sample.isascii():
        return False
    sample = re.sub(r"://\S+", "", sample)  # addresses are in Latin letters in any language
    russian = sum(map(sample.count, "оеаинт"))
    return russian > sum(map(sample.count, "etaoin")) / 3
