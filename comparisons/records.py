"""What files and the database are both turned into before any work is done on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# What each outcome is worth to `system_a`.
OUTCOME_SCORES = {"a": 1.0, "b": 0.0, "tie": 0.5, "both_bad": 0.5}

VOTE_KINDS = (
    "independent",
    "escalation",
    "automatic",
    "practice",
    "repeat",
    "late",
    "superseded",
    "excluded",
    "void",
)


# The parts of a lawyer's profile that tasks can be matched on.
PROFILE_LISTS = ("jurisdictions", "practice_areas", "languages")
MAX_YEARS = 80  # in practice


@dataclass
class PersonRecord:
    email: str
    role: str = ""  # none: a newcomer is a rater, and anyone else stays what they were
    details: dict[str, object] = field(default_factory=dict)  # the profile, and a quota


class VoteRecord(NamedTuple):
    task_id: str
    system_a: str
    system_b: str
    outcome: str
    rater_id: str = ""
    kind: str = "independent"
    round: str = ""
    run_a: str = ""
    run_b: str = ""
    condition: str = ""


# The same, with a list for each field: a million votes as objects take too much time and memory.
VoteColumns = dict[str, list[str]]


def as_columns(votes: Sequence[VoteRecord]) -> VoteColumns:
    return {name: [vote[index] for vote in votes] for index, name in enumerate(VoteRecord._fields)}


@dataclass
class TaskRecord:
    place: str  # file and row, for messages
    task_id: str  # empty when the question identifies the task
    question: str  # empty when the task is known from elsewhere
    tags: dict[str, list[str]] = field(default_factory=dict)
    facts: str = ""
    reference: str = ""


def setting_of(question: str, facts: str) -> str:
    """All that a system was told. A name in it belongs to the matter, and is not blinded."""
    return f"{question}\n\n{facts}" if facts else question


@dataclass
class AnswerRecord:
    task: TaskRecord
    system: str
    text: str
    run: int = 1
    condition: str = ""
    cost: float | None = None
    seconds: float | None = None
    answered_at: str = ""
    author: str = ""
    contexts: list[str] = field(default_factory=list)
    other: dict[str, str] = field(default_factory=dict)  # columns with no meaning of their own
