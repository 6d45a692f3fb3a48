"""Holds a batch against what the study already has. Nothing here writes."""

import copy
import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import mode
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from comparisons.engine.blinding.scan import names_a_product
from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import ADD_RUN, REPLACE, Batch, Known
from comparisons.engine.intake.limits import MAX_SYSTEMS
from comparisons.engine.intake.problems import Problems, quoted
from comparisons.engine.intake.reading import right_answers
from comparisons.engine.intake.tasks import TaskList, gold_problems, task_name
from comparisons.engine.intake.values import system_key
from comparisons.engine.records import (
    FOR_SCORING,
    MODEL_RATER,
    AnswerRecord,
    DocumentRecord,
    TaskRecord,
)
from comparisons.engine.scoring.closed.gold import Gold, golds_of
from comparisons.importing.authors import count_own_votes
from comparisons.importing.judgments import is_a_models
from comparisons.importing.rubrics_and_grades import Giver, GradingPlan, NewGrade, Planner
from comparisons.importing.votes import PlacedVote, Slot, new_votes, place_votes
from comparisons.models import Document, Judgment, Round
from comparisons.models.tasks import IS_OPEN
from comparisons.review.blind_answers import votes_on
from comparisons.studies.task_texts import in_the_rating, task_records
from comparisons.vault.models import Job, Original, System, Upload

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
                found[slot.system].append(authors.get((slot.task, _digest(answer.text)), ""))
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


def known_to(round: Round | None) -> Known:
    if round is None:
        return Known(is_system=names_a_product)
    keys = set(map(system_key, System.objects.filter(round=round).values_list("name", flat=True)))
    with_ids = Original.objects.filter(round=round, other__has_key="answer_id")
    return Known(
        list(round.tasks.values_list("key", flat=True)),
        lambda name: system_key(name) in keys or names_a_product(name),
        {other["answer_id"]: name for other, name in with_ids.values_list("other", "system__name")},
        right_answers=right_answers(round.tasks.values_list("gold", "accept", "choices")),
    )


def plan_import(round: Round | None, batch: Batch) -> ImportPlan:
    plan = ImportPlan(batch, copy.deepcopy(batch.problems))
    if round:
        _load(plan, round)
    # A file that could not be read may hold the very questions that would be reported missing.
    ids = plan.tasks.add(batch.tasks, plan.problems, expect_questions=not batch.problems)
    plan.read_tasks = set(ids)
    task_of = {id(row): task_id for row, task_id in zip(batch.tasks, ids, strict=True)}
    runs: dict[tuple[str, str, str], dict[int, bytes]] = defaultdict(dict)
    for slot, stored in plan.stored.items():
        runs[slot.task, slot.system, slot.condition][slot.run] = stored.digest
    changed = []
    for answer in batch.answers:
        slot = Slot(
            task_of[id(answer.task)], plan.system_for(answer.system), answer.run, answer.condition
        )
        if not answer.is_missing and not _place(plan, slot, answer):
            changed.append((slot, answer))
        elif slot in plan.new:
            runs[slot.task, slot.system, slot.condition][slot.run] = _digest(plan.new[slot].text)
    for slot, answer in changed:
        _place_changed(plan, slot, answer, runs[slot.task, slot.system, slot.condition])
    for name in batch.systems:
        plan.system_for(name)
    _plan_judgments(plan, round, task_of)
    plan.golds, faults = golds_of(plan.tasks.by_id.values())
    plan.problems.extend(gold_problems(faults, plan.tasks))

    if len(plan.systems) > MAX_SYSTEMS:
        plan.problems.extend(
            [_("A study may have at most %d products. Check the “system” column.") % MAX_SYSTEMS]
        )
    if round:
        _check_state(
            plan,
            round,
            [plan.stored[s].answer_id for s, _a in changed if s in plan.stored],
        )
        _check_authors(plan, round)
    return plan


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.strip().encode(), digest_size=16).digest()


def _load(plan: ImportPlan, round: Round) -> None:
    plan.known_tasks = {task.task_id: task for task in task_records(round)}
    documents = Document.objects.filter(task__in=round.tasks.all())
    for key, name in documents.values_list("task__key", "name"):
        plan.known_tasks[key].documents.append(DocumentRecord(name, b""))
    plan.tasks = TaskList(copy.deepcopy(plan.known_tasks).values())
    plan.known_systems = set(System.objects.filter(round=round).values_list("name", flat=True))
    plan.systems = {system_key(name): name for name in sorted(plan.known_systems)}
    plan.renamed = _earlier_renames(round, plan.systems)
    originals = Original.objects.filter(round=round).values_list(
        "task__key",
        "system__name",
        "run",
        "condition",
        "pk",
        "status",
        "text",
        "retrieved_ids",
        "author",
    )
    for row in originals.iterator():
        plan.stored[Slot(*row[:4])] = Stored(row[4], row[5], _digest(row[6]), *row[7:])


def _earlier_renames(round: Round, systems: dict[str, str]) -> dict[str, str]:
    """Those that still lead to a system of the study, from a name that none has."""
    imported = Upload.objects.filter(
        study=round.study, jobs__kind=Job.Kind.IMPORT, jobs__state=Job.State.DONE
    )
    return {
        system_key(spelling): name
        for choices in imported.order_by("jobs__pk").values_list("choices", flat=True)
        for spelling, name in choices.get("names", {}).items()
        if system_key(name) in systems and system_key(spelling) not in systems
    }


def _place(plan: ImportPlan, slot: Slot, answer: AnswerRecord) -> bool:
    """False if another answer has its place. A failure gives way to a later try that worked."""
    rival = plan.new.get(slot) or plan.replacing.get(slot)
    stored = plan.stored.get(slot)
    status, digest = (
        (rival.status, _digest(rival.text)) if rival else stored[1:3] if stored else ("", b"")
    )
    # A ranking and its text may come in different files.
    ranked = rival.retrieved_ids if rival else stored.retrieved_ids if stored else []
    if answer.status == "no_text" and status:
        if ranked and ranked != answer.retrieved_ids:
            cause = _("“%s” already has another ranking for this task. Give this one its own run.")
            plan.problems.add(answer.task.place, cause % quoted(slot.system))
        elif rival:
            rival.retrieved_ids = answer.retrieved_ids
        else:
            plan.repeats[slot] = answer
        return True
    if status == "no_text":
        answer.retrieved_ids = answer.retrieved_ids or ranked
    is_better = status == "no_text" or (status == "failed" and answer.status != "failed")
    if not status or is_better:
        (plan.replacing if stored else plan.new)[slot] = answer
    elif answer.status == "failed" or digest == _digest(answer.text):
        plan.repeats[slot] = answer
        plan.repeated += 1
    else:
        return False
    return True


def _place_changed(
    plan: ImportPlan, slot: Slot, answer: AnswerRecord, runs: dict[int, bytes]
) -> None:
    choice = plan.batch.choices.changed
    rival = plan.new.get(slot) or plan.replacing.get(slot)
    same = next((run for run, digest in runs.items() if digest == _digest(answer.text)), None)
    if same is not None and choice != REPLACE:  # it was added as a run before
        plan.repeats[slot._replace(run=same)] = answer
        plan.repeated += 1
        return
    plan.changed += 1
    if choice == ADD_RUN:
        slot = slot._replace(run=max(runs) + 1)
        plan.new[slot] = answer
        runs[slot.run] = _digest(answer.text)
    elif choice == REPLACE and not rival:
        plan.replacing[slot] = answer
    else:
        cause = _("“%(system)s” already has a different answer to task “%(task)s” (%(place)s).")
        parts = {
            "system": quoted(slot.system),
            "task": task_name(slot.task, answer.task.question),
            "place": rival.task.place if rival else _("already in the study"),
        }
        plan.undecided.add(answer.task.place, cause % parts)


def _plan_judgments(plan: ImportPlan, round: Round | None, task_of: dict[int, str]) -> None:
    tables = [
        place_votes(votes, lambda task: task_of[id(task)], plan.system_for, plan.problems)
        for votes in plan.batch.votes
    ]
    plan.votes, plan.vote_digests = new_votes(round, tables, plan.warnings)
    planner = Planner(round, plan.batch, lambda t: task_of[id(t)], plan.problems, plan.warnings)
    plan.grading = planner.run(plan.system_for)
    named = [slot for placed in plan.votes for slot in (placed.left, placed.right)]
    for slot in (*named, *(slot for slot, _rater, _kind in plan.grading.grades)):
        if slot not in plan.stored and slot not in plan.new:
            task = plan.tasks.by_id[slot.task]
            plan.new[slot] = AnswerRecord(
                task, slot.system, "", slot.run, slot.condition, status="no_text"
            )
    votes = plan.votes
    grades = plan.grading.grades
    plan.votes = [vote for vote in votes if not is_a_models(vote.source.vote.rater_id)]
    plan.judged_pairs = [vote for vote in votes if is_a_models(vote.source.vote.rater_id)]
    plan.grading.grades = {giver: g for giver, g in grades.items() if not is_a_models(giver[1])}
    plan.judged_answers = {giver: g for giver, g in grades.items() if is_a_models(giver[1])}
    # A study stored before judges existed may hold a model's verdicts as its votes.
    if plan.outside_raters and round and holds_a_models_votes(round):
        cause = _(
            "A model's verdicts cannot be mixed with people's votes. Import them into "
            "separate studies."
        )
        plan.problems.extend([cause])


def holds_a_models_votes(round: Round) -> bool:
    return round.raters.filter(email="", pseudonym__startswith=MODEL_RATER).exists()


def edited_by_hand(answers: list[UUID]) -> int:
    corrected = Original.objects.exclude(by_hand=[], kept=[])
    parts = range(0, len(answers), 5000)
    return sum(corrected.filter(pk__in=answers[start : start + 5000]).count() for start in parts)


def _check_state(plan: ImportPlan, round: Round, changed: list[UUID]) -> None:
    parts = range(0, len(changed), 5000)
    plan.votes_at_stake = sum(votes_on(round, changed[start : start + 5000]) for start in parts)
    choices = plan.batch.choices
    causes = []
    if round.is_final and (plan.new or plan.replacing or plan.new_tasks or plan.new_systems):
        causes.append(_("The study is closed, so no answers can be added."))
    elif plan.outside_raters and round.state != Round.State.DRAFT and not round.is_from_elsewhere:
        causes.append(
            _(
                "Votes or grades from elsewhere cannot be mixed with a study's own. "
                "Import them into a new study."
            )
        )
    elif plan.outside_raters and (
        round.raters.exclude(email="").exists() or round.practices.exists()
    ):
        causes.append(
            _("This study has raters of its own. Import votes from elsewhere into a new study.")
        )
    elif (
        plan.judged_answers
        and round.state != Round.State.DRAFT
        and plan.grading.scales != round.scales
        and not round.is_from_elsewhere
    ):
        causes.append(_("These marks are on scales that the study did not open with."))
    elif choices.changed == REPLACE and (
        (plan.votes_at_stake and round.is_from_elsewhere) or _were_judged_elsewhere(round, changed)
    ):
        causes.append(_("Imported votes were cast on these answers, so they cannot be replaced."))
    elif plan.votes_at_stake and choices.changed == REPLACE and not choices.void_votes:
        cause = _("Replacing these answers would set aside the votes on them: %d.")
        plan.undecided.extend([cause % plan.votes_at_stake])
    plan.edits_at_stake = edited_by_hand(changed)
    if plan.edits_at_stake and choices.changed == REPLACE and not choices.drop_edits:
        cause = _("Replacing these answers would drop your own edits to some of them: %d.")
        plan.undecided.extend([cause % plan.edits_at_stake])
    if round.state != Round.State.DRAFT and not round.is_from_elsewhere:
        for task in plan.changed_tasks:
            was = plan.known_tasks[task.task_id]
            if was.question and (task.facts, task.reference, task.documents) != (
                was.facts,
                was.reference,
                was.documents,
            ):
                causes.append(
                    _(
                        "Rating has started, so change a task's facts, reference answer or "
                        "documents on its own page."
                    )
                )
                break
    closing = {t.task_id for t in plan.changed_tasks if t.task_id in plan.golds}
    if closing and in_the_rating(round, round.tasks.filter(IS_OPEN), closing):
        causes.append(_("A task that lawyers are rating cannot change between open and closed."))
    elif round.is_final and any(
        getattr(task, name) != getattr(plan.known_tasks[task.task_id], name)
        for task in plan.changed_tasks
        for name in FOR_SCORING
    ):
        causes.append(_("The study is closed, so its right answers can no longer be changed."))
    plan.problems.extend(causes)


def _check_authors(plan: ImportPlan, round: Round) -> None:
    count = count_own_votes(round, plan.new_authors)
    if round.state == Round.State.OPEN:
        plan.own_votes = count
    elif count:
        still = _(
            "Votes and grades that lawyers gave on their own answers: %d. The study is closed, so "
            "they still count, unless you exclude those lawyers."
        )
        plan.warnings.append(still % count)


def _were_judged_elsewhere(round: Round, answers: list[UUID]) -> bool:
    judged = Judgment.objects.filter(answer__round=round, version__judge__is_imported=True)
    pairs = judged.values_list("answer", "other") if answers else ()
    return not set(answers).isdisjoint(pk for pair in pairs for pk in pair)
