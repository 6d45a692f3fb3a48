"""Word stores a clause's place in a list, and not its number. This works the number out."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.markdown import RUSSIAN, lettered, roman
from comparisons.engine.intake.documents.office.package import is_on, value
from comparisons.engine.intake.documents.symbols import BOXES, sign_at
from comparisons.engine.intake.documents.word.number_words import cardinal, ordinal, with_suffix

FORMATS: dict[str, Callable[[int], str]] = {
    "lowerLetter": lettered,
    "upperLetter": lambda n: lettered(n).upper(),
    "lowerRoman": roman,
    "upperRoman": lambda n: roman(n).upper(),
    "russianLower": lambda n: lettered(n, RUSSIAN),
    "russianUpper": lambda n: lettered(n, RUSSIAN).upper(),
    "decimalZero": lambda n: f"{n:02}",
    "ordinal": with_suffix,
    "cardinalText": cardinal,
    "ordinalText": ordinal,
    "chicago": lambda n: lettered(n, "*†‡§"),
    "none": lambda n: "",
}
BULLET = "-"

# The lists that a LISTNUM field can name without the document defining them.
_BUILT_IN = {
    "NumberDefault": ["1)", "a)", "i)", "(1)", "(a)", "(i)", "1.", "a.", "i."],
    "OutlineDefault": ["I.", "A.", "1.", "a)", "(1)", "(a)", "(i)", "(a)", "(i)"],
    "LegalDefault": ["1." * depth for depth in range(1, 10)],
}
_BY_EXAMPLE = {
    "1": "decimal",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
}


class _Level(NamedTuple):
    format: str
    pattern: str  # as in "%1.%2"
    start: int = 1
    restarts_after: int | None = None
    style: str = ""
    is_legal: bool = False  # the levels above it are written in figures
    is_hidden: bool = False
    font: str = ""
    indent: int = 0


def _level(element: Element) -> _Level:
    restart = value(element, "lvlRestart")
    fonts = element.find("rPr/rFonts")
    indent = element.find("pPr/ind")
    left = "" if indent is None else indent.get("left", indent.get("start", ""))
    return _Level(
        format=value(element, "numFmt") or value(element, ".//Fallback/numFmt"),
        pattern=value(element, "lvlText"),
        start=int(value(element, "start", "0")),
        restarts_after=int(restart) if restart else None,
        style=value(element, "pStyle"),
        is_legal=is_on(element.find("isLgl")),
        is_hidden=is_on(element.find("rPr/vanish")),
        font="" if fonts is None else fonts.get("ascii", ""),
        indent=int(left) if left.isdecimal() else 0,
    )


def _built_in(example: str, depth: int) -> _Level:
    signs = re.findall(r"\w", example)
    places = iter(range(depth + 2 - len(signs), depth + 2))
    return _Level(_BY_EXAMPLE[signs[-1]], re.sub(r"\w", lambda _sign: f"%{next(places)}", example))


class Numbering:
    def __init__(self, root: Element) -> None:
        abstracts = {part.get("abstractNumId"): part for part in root.findall("abstractNum")}
        # A list may only name a list style, which another list defines.
        by_style = {value(part, "styleLink"): key for key, part in abstracts.items()}
        self._levels = {
            name: {depth: _built_in(example, depth) for depth, example in enumerate(examples)}
            for name, examples in _BUILT_IN.items()
        }
        self._restarts: dict[str, dict[int, int]] = defaultdict(dict)
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)
        self._named = {name.lower(): name for name in _BUILT_IN}
        self._last = ("NumberDefault", 0)  # the list and the level that a field goes on with
        shared: dict[str | None, dict[int, int]] = defaultdict(dict)
        for num in root.findall("num"):
            name = num.get("numId", "")
            key = value(num, "abstractNumId") or None
            if link := value(abstracts.get(key), "numStyleLink"):
                key = by_style.get(link, key)
            own = abstracts[key].findall("lvl") if key in abstracts else []
            levels = [*own, *num.findall("lvlOverride/lvl")]
            self._levels[name] = {int(level.get("ilvl", 0)): _level(level) for level in levels}
            self._restarts[name] = {
                int(change.get("ilvl", 0)): int(start)
                for change in num.findall("lvlOverride")
                if (start := value(change, "startOverride"))
            }
            self._counters[name] = shared[key]  # lists of one design count on from each other
            if title := value(abstracts.get(key), "name"):
                self._named[title.lower()] = name
        self._levels.pop("0", None)  # which means "not in a list"

    def level_of_style(self, name: str, style: str) -> int:
        levels = self._levels.get(name, {}).items()
        return next((depth for depth, level in levels if level.style == style), 0)

    def indent(self, name: str, depth: int) -> int:
        level = self._levels.get(name, {}).get(depth)
        return level.indent if level else 0

    def next_of_paragraph(self, name: str, depth: int, counts: bool) -> str:
        """A deleted paragraph shows a number, but does not use it up."""
        label = self._next(name, depth, counts)
        if label and self._levels[name][depth].format != "bullet":
            self._last = (name, min(depth + 1, 8))
        return label

    def next_in_line(
        self, title: str, depth: int | None, start: int | None, counts: bool
    ) -> str | None:
        """For a LISTNUM field. None if the list that it names is not known."""
        name = self._named.get(title.lower(), "") if title else self._last[0]
        if depth is None:
            depth = self._last[1] if name == self._last[0] else 0
        if depth not in self._levels.get(name, {}):
            return None
        if start is not None:
            self._restarts[name][depth] = start
        self._last = (name, depth)
        return self._next(name, depth, counts)

    def _next(self, name: str, depth: int, counts: bool) -> str:
        levels = self._levels.get(name, {})
        if depth not in levels:
            return ""
        counters = self._counters[name] if counts else dict(self._counters[name])
        restarts = self._restarts[name] if counts else dict(self._restarts[name])

        def start(of: int) -> int:
            return restarts.pop(of, levels[of].start if of in levels else 0)

        for above in range(depth):
            if above not in counters:
                counters[above] = start(above)
        is_new = depth in restarts or depth not in counters
        counters[depth] = start(depth) if is_new else counters[depth] + 1
        for below in [below for below in counters if below > depth]:
            after = levels[below].restarts_after if below in levels else None
            if after is None or depth < after:
                del counters[below]
        return _label(levels, depth, counters)


def _label(levels: dict[int, _Level], depth: int, counters: dict[int, int]) -> str:
    level = levels[depth]
    if level.is_hidden:
        return ""
    if level.format == "bullet":
        sign = level.pattern[:1]
        drawn = sign and (sign_at(ord(sign), level.font) if sign not in BOXES else sign)
        # A box or a tick says something, where any other bullet is only a bullet.
        return f"{BULLET} {drawn}" if drawn and drawn in BOXES else BULLET

    def number(place: re.Match[str]) -> str:
        of = int(place[1]) - 1
        kind = levels[of].format if of in levels else "decimal"
        if level.is_legal and kind != "decimalZero":
            kind = "decimal"
        return FORMATS.get(kind, str)(counters.get(of, 1))

    return re.sub(r"%([1-9])", number, level.pattern).strip()
