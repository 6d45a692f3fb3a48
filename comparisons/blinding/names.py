"""The names to look for, from the catalogue and from the study's own systems."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from comparisons.blinding import spellings
from comparisons.blinding.catalogue import catalogue
from comparisons.blinding.policy import KnownSystem
from comparisons.blinding.sentences import lowered
from comparisons.blinding.sieve import Sieve

Role = Literal["product", "database", "maker"]
# How sure a sighting is: a coined name; also a person's or place's; also an everyday word.
Clarity = Literal["distinct", "ambiguous", "ordinary"]

_CATALOGUE_KEYS: dict[str, tuple[Role, Clarity]] = {
    "products": ("product", "distinct"),
    "databases": ("database", "distinct"),
    "makers": ("maker", "distinct"),
    "ambiguous": ("product", "ambiguous"),
    "ordinary": ("database", "ordinary"),
}


@dataclass(frozen=True)
class Name:
    text: str
    family: str  # the vendor, or the system where the catalogue doesn't know it
    role: Role
    clarity: Clarity
    needles: tuple[str, ...]  # none for a transliteration
    source: str
    from_study: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source + (spellings.VERSION if self.role == "product" else ""))


class Sighting(NamedTuple):
    start: int
    end: int
    name: Name


class NameBook:
    def __init__(self, systems: tuple[KnownSystem, ...]) -> None:
        self.names = list(_catalogue_names())
        self._transliterated: list[Name] = []
        # The families that each system belongs to: its own, and any vendor that its names reveal.
        self.families = {system.name: self._families_of(system) for system in systems}
        self.names += [name for system in systems for name in self._new_names(system)]
        self._transliterated = [name for name in self.names if not name.needles]
        self.in_study = frozenset(f for families in self.families.values() for f in families)

    def find(self, text: str, lower: str) -> list[Sighting]:
        """Every name in the text, in order. Of two that overlap, the longer is taken."""
        folded = spellings.fold(lower)
        words, has_cyrillic = (
            Sieve(folded),
            not lower.isascii() and spellings.is_cyrillic(lower),
        )
        names = [name for name in self.names if name.needles and name.needles[0] in words]
        names = [name for name in names if all(needle in words for needle in name.needles)]
        names += [n for n in self._transliterated if has_cyrillic or not n.text.isascii()]
        found = [
            Sighting(*match.span(), name)
            for name in names
            for match in name.pattern.finditer(folded)
            if _stands_alone(text, *match.span(), name)
        ]
        sightings: list[Sighting] = []
        for sighting in sorted(found, key=lambda found: (found.start, -found.end)):
            if not sightings or sighting.start >= sightings[-1].end:
                sightings.append(sighting)
        return sightings

    def _families_of(self, system: KnownSystem) -> frozenset[str]:
        labels = " ; ".join((system.name, *system.aliases))
        return frozenset(
            [system.name, *(s.name.family for s in self.find(labels, lowered(labels)))]
        )

    def _new_names(self, system: KnownSystem) -> Iterator[Name]:
        is_catalogued = len(self.families[system.name]) > 1
        for label in (system.name, *system.aliases):
            for index, text in enumerate(spellings.shorter_names(label)):
                needles, source = spellings.spelling(text)
                folded = spellings.fold(text.lower())
                is_later_word = index and " " not in text
                if any(name.pattern.fullmatch(folded) for name in _catalogue_names()) or (
                    is_catalogued and is_later_word
                ):
                    continue
                clarity = _clarity(text)
                yield Name(text, system.name, "product", clarity, needles, source, True)
                if other_script := spellings.transliteration(text):
                    yield Name(text, system.name, "product", "ambiguous", (), other_script, True)


def _clarity(text: str) -> Clarity:
    if spellings.is_russian_word(text):
        return "ordinary"
    # One plain word may be anything; several, a digit or an inner capital make a coined name.
    is_plain = text.isalpha() and (len(text) < 6 or text.islower() or text.istitle())
    return "ambiguous" if is_plain else "distinct"


def _stands_alone(text: str, start: int, end: int, name: Name) -> bool:
    """Not part of a longer word, unless capitals or its sheer length set it off."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if name.from_study and name.clarity == "distinct" and end - start > 7:
        return True
    camel = name.clarity == "distinct" and end - start > 5
    return (not before.isalpha() or (camel and before.islower() and text[start].isupper())) and (
        not after.isalpha() or (camel and after.isupper() and text[end - 1].islower())
    )


@lru_cache(maxsize=1)
def _catalogue_names() -> tuple[Name, ...]:
    return tuple(
        Name(text, vendor.name, role, clarity, *spellings.spelling(text))
        for vendor in catalogue().vendors
        for key, (role, clarity) in _CATALOGUE_KEYS.items()
        for text in getattr(vendor, key)
    )


@lru_cache(maxsize=16)
def name_book(systems: tuple[KnownSystem, ...]) -> NameBook:
    return NameBook(systems)
