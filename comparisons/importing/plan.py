"""What an import would do, before it does it."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import mode
from typing import NamedTuple
from uuid import UUID

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import Batch
from comparisons.engine.intake.problems import Problems
from comparisons.engine.intake.tasks import TaskList
from comparisons.engine.intake.values import system_key
from comparisons.engine.records import (
    AnswerRecord,
    TaskRecord,
)
from comparisons.engine.scoring.closed.gold import Gold
from comparisons.importing.rubrics_and_grades import Giver, GradingPlan, NewGrade
from comparisons.importing.votes import PlacedVote, Slot

# What a later file may add to an answer that is already there.
LATE_DETAILS = ("author", "cost", "seconds", "answered_at", "retrieved_ids")


class Undecided(Refusal):
    """The import would do something that the organiser has yet to agree to."""


class Stored(NamedTuple):
    answer_id: UUID
    status: str
    digest: bytes  # of its text
    retrieved_ids: list[str]
    author: str


@dataclass
class ImportPlan:
    batch: Batch
    problems: Problems
    tasks: TaskList = field(default_factory=TaskList)
    known_tasks: dict[str, TaskRecord] = field(default_factory=dict)  # as they are stored
    systems: dict[str, str] = field(default_factory=dict)  # each name, by `system_key`
    known_systems: set[str] = field(default_factory=set)
    renamed: dict[str, str] = field(default_factory=dict)  # in earlier previews, by `system_key`
    stored: dict[Slot, Stored] = field(default_factory=dict)
    read_tasks: set[str] = field(default_factory=set)
    spellings: dict[str, str] = field(default_factory=dict)  # each in the files → its system
    new: dict[Slot, AnswerRecord] = field(default_factory=dict)
    replacing: dict[Slot, AnswerRecord] = field(default_factory=dict)
    repeats: dict[Slot, AnswerRecord] = field(default_factory=dict)
    # Answers that differ from one already there, until the organiser says what to do.
    undecided: Problems = field(default_factory=Problems)
    changed: int = 0
    repeated: int = 0  # each time that an answer comes again
    votes_at_stake: int = 0  # if the changed answers were replaced
    own_votes: int = 0  # by the newly named authors, on their own answers, and to be set aside
    edits_at_stake: int = 0  # how many of them the organiser has corrected
    votes: list[PlacedVote] = field(default_factory=list)
    grading: GradingPlan = field(default_factory=GradingPlan)
    # The same for a model's, which are stored as a judge's.
    judged_pairs: list[PlacedVote] = field(default_factory=list)
    judged_answers: dict[Giver, NewGrade] = field(default_factory=dict)
    vote_digests: list[str] = field(default_factory=list)
    golds: dict[str, Gold] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def new_tasks(self) -> list[TaskRecord]:
        return [task for key, task in self.tasks.by_id.items() if key not in self.known_tasks]

    @property
    def changed_tasks(self) -> list[TaskRecord]:
        """Known tasks that gain tags, details or documents."""
        now = self.tasks.by_id
        return [now[key] for key, stored in self.known_tasks.items() if now[key] != stored]

    @property
    def new_systems(self) -> list[str]:
        return [name for name in self.systems.values() if name not in self.known_systems]

    @property
    def new_authors(self) -> dict[UUID, str]:
        """Of answers that are already there. A repeat gives one only to an answer that has none."""
        given = {
            slot: answer.author
            for slot, answer in self.repeats.items()
            if slot in self.stored and not self.stored[slot].author
        }
        given |= {slot: answer.author for slot, answer in self.replacing.items()}
        return {self.stored[slot].answer_id: author for slot, author in given.items() if author}

    @property
    def outside_raters(self) -> list[str]:
        """Who gave each new vote and grade."""
        voters = [placed.source.vote.rater_id for placed in self.votes]
        return voters + [rater for _slot, rater, _kind in self.grading.grades]

    @property
    def twins(self) -> dict[str, str]:
        """Each system whose long answers are mostly those that another has in the study."""
        authors = {(slot.task, each.digest): slot.system for slot, each in self.stored.items()}
        found: dict[str, list[str]] = defaultdict(list)
        for slot, answer in self.new.items() if authors else ():
            if len(answer.text) > 200 and slot.task not in self.golds:
                found[slot.system].append(authors.get((slot.task, text_digest(answer.text)), ""))
        return {name: twin for name, others in found.items() if (twin := mode(others))}

    def system_for(self, spelling: str) -> str:
        if spelling not in self.spellings:
            earlier = self.renamed.get(system_key(spelling))
            name = self.batch.choices.names.get(spelling) or earlier or spelling
            self.spellings[spelling] = self.systems.setdefault(system_key(name), name)
        return self.spellings[spelling]

    def refuse_if_unready(self) -> None:
        questions = [question.text for question in self.batch.account.open_questions]
        if reasons := self.problems.reasons + self.undecided.reasons + questions:
            raise (Undecided if self.undecided or questions else Refusal)(*reasons)


def text_digest(text: str) -> bytes:
    return hashlib.blake2b(text.strip().encode(), digest_size=16).digest()
