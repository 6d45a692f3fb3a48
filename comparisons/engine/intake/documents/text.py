"""What a reader gives: a document's text, and what could not be shown of it."""

from dataclasses import dataclass, field
from enum import Enum

from comparisons.engine.language import gettext as _
from comparisons.engine.language import gettext_noop, is_russian


@dataclass
class Text:
    markdown: str
    warnings: list[str] = field(default_factory=list)
    is_whole: bool = True  # every word that a person would see in its pages was read
    margins: str = ""  # its headers and footers, which often name a vendor and are never shown


class Gap(Enum):
    """The mark that stands in its place, in English and Russian, and what the organiser is told."""

    PICTURE = (
        "[picture]",
        "[рисунок]",
        gettext_noop("pictures are not shown. The place of each is marked."),
    )
    DIAGRAM = (
        "[diagram]",
        "[схема]",
        gettext_noop("a diagram or a chart is shown as its words and figures alone."),
    )
    SYMBOL = (
        "[symbol]",
        "[символ]",
        gettext_noop("some symbols could not be read. The place of each is marked."),
    )
    UNREAD = (
        "[not readable]",
        "[не прочитано]",
        gettext_noop("something in it could not be read. The place is marked."),
    )


class Gaps:
    """Nothing is dropped in silence: it gives its text or leaves a mark."""

    def __init__(self) -> None:
        self._met: set[Gap] = set()
        self._warnings: dict[str, None] = {}

    def mark(self, gap: Gap) -> str:
        self._met.add(gap)
        return gap.value[0]

    def tell(self, warning: str) -> None:
        self._warnings[warning] = None

    def text(self, markdown: str, margins: str = "") -> Text:
        met = [gap.value for gap in Gap if gap in self._met]
        words = markdown
        for english, _russian, _warning in met:
            words = words.replace(english, "")
        if is_russian(words):
            for english, russian, _warning in met:
                markdown = markdown.replace(english, russian)
        if any(map(str.isalpha, margins)):
            self.tell(_("headers and footers are left out."))
        warnings = [_(warning) for _english, _russian, warning in met]
        return Text(markdown, [*warnings, *self._warnings], not met, margins)
