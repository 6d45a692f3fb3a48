"""What a study tells the engine."""

from dataclasses import dataclass
from typing import Literal

Style = Literal["house", "as-written"]


@dataclass(frozen=True)
class KnownSystem:
    name: str
    aliases: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()


@dataclass(frozen=True)
class Policy:
    systems: tuple[KnownSystem, ...] = ()
    style: Style = "house"
    source_marks: bool = True
    phrases: tuple[tuple[str, str], ...] = ()  # the organiser's own, each with its replacement
    stock_phrases: tuple[str, ...] = ()  # these go only where they stand alone
    domains: tuple[str, ...] = ()
    protected: tuple[str, ...] = ()
    decisions: tuple[tuple[str, bool], ...] = ()  # a flag's key, and whether the words go


@dataclass(frozen=True)
class Corrections:
    """What the organiser changed in one answer. Positions are in the original text."""

    kept: tuple[tuple[int, int], ...] = ()  # undone edits
    by_hand: tuple[tuple[int, int, str], ...] = ()
