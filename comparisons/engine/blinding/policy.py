"""What a study tells the engine."""

from dataclasses import dataclass
from typing import Literal

# Raise this with any change that can alter a blind text. A draft is then blinded again, and in a
# study that has been opened the organiser decides.
RULES_VERSION = 2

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


@dataclass(frozen=True)
class Corrections:
    """What the organiser changed in one answer. Positions are in the original text."""

    kept: tuple[tuple[int, int], ...] = ()  # undone edits
    by_hand: tuple[tuple[int, int, str], ...] = ()
    decisions: tuple[tuple[int, int, bool], ...] = ()  # a flag's place, and whether the words go


@dataclass(frozen=True)
class Evidence:
    """What the rest of the study says about one answer. See `evidence.py`."""

    in_documents: tuple[str, ...] = ()  # names in it that its task's documents have too
    in_others: tuple[str, ...] = ()  # and those that other vendors' answers to the task have
    # The digest of each line that only its system keeps repeating, and of the passage that it is
    # in.
    recurring: tuple[tuple[int, int], ...] = ()
    cited_documents: tuple[str, ...] = ()  # the task's documents that it refers to by name
    copied: tuple[tuple[int, int], ...] = ()  # its stretches that are word for word a document's
    is_revision: bool = False  # it repeats most of one of those documents
