"""Holds a batch against what the study already has. Nothing here writes."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from comparisons.errors import Refusal
from comparisons.intake.answers import Batch
from comparisons.intake.limits import MAX_SYSTEMS
from comparisons.intake.problems import Problems, quoted
from comparisons.intake.tasks import TaskList, task_name
from comparisons.intake.values import system_key
from comparisons.models import Round, Study
from comparisons.records import AnswerRecord, TaskRecord
from comparisons.studies.grid import Cell, Grid, make_grid
from comparisons.vault.models import Original, System

GAPS_NAMED = 10


class Slot(NamedTuple):
    """The place of one answer in a round."""

    task: str
    system: str
    run: int
    condition: str


class Summary(TypedDict):
    read: dict[str, int]
    new: dict[str, int]
    warnings: list[str]
    columns: list[tuple[str, list[tuple[str, str]]]]
    grid: Grid


@dataclass
class ImportPlan:
    batch: Batch
    tasks: TaskList
    known_tasks: dict[str, tuple[str, str]]  # with the facts and the reference answer stored
    systems: dict[str, str]  # by `system_key`: "ChatGPT" and "chatgpt" are one system
    known_systems: set[str]
    stored: dict[Slot, str]
    read_tasks: set[str] = field(default_factory=set)
    new: dict[Slot, AnswerRecord] = field(default_factory=dict)
    respelled: dict[str, str] = field(default_factory=dict)
    repeats: int = 0
    empty: int = 0

    @property
    def new_tasks(self) -> list[TaskRecord]:
        return [task for key, task in self.tasks.by_id.items() if key not in self.known_tasks]

    @property
    def filled_in(self) -> list[TaskRecord]:
        """Known tasks that gain their facts or their reference answer."""
        known = ((self.tasks.by_id[key], texts) for key, texts in self.known_tasks.items())
        return [task for task, texts in known if (task.facts, task.reference) != texts]

    @property
    def new_systems(self) -> list[str]:
        return [name for name in self.systems.values() if name not in self.known_systems]

    def summary(self) -> Summary:
        grid = make_grid(
            {key: task.question for key, task in self.tasks.by_id.items()},
            self.systems.values(),
            (Cell(slot.task, slot.system) for slot in [*self.stored, *self.new]),
        )
        return Summary(
            read={
                "tasks": len(self.read_tasks),
                "systems": len({system_key(answer.system) for answer in self.batch.answers}),
                "answers": len(self.batch.answers) - self.empty,
            },
            new={
                "tasks": len(self.new_tasks),
                "systems": len(self.new_systems),
                "answers": len(self.new),
            },
            warnings=self._warnings(grid),
            columns=[(name, list(used.items())) for name, used in self.batch.columns.items()],
            grid=grid,
        )

    def _warnings(self, grid: Grid) -> list[str]:
        warnings = [
            _("%s was not read: it has no columns of answers.") % s for s in self.batch.skipped
        ]
        warnings += [
            _("“%(spelling)s” is taken to be “%(name)s”.") % {"spelling": spelling, "name": name}
            for spelling, name in self.respelled.items()
        ]
        if not self.batch.answers:
            warnings.append(
                _(
                    "Only tasks were found. Answers need a row each, with “system” and "
                    "“answer” columns."
                )
            )
        if self.repeats:
            repeats = ngettext(
                "%d answer is already there, and is not added again.",
                "%d answers are already there, and are not added again.",
                self.repeats,
            )
            warnings.append(repeats % self.repeats)
        if self.empty:
            empty = ngettext(
                "%d row has an empty answer, which counts as missing.",
                "%d rows have an empty answer, which counts as missing.",
                self.empty,
            )
            warnings.append(empty % self.empty)
        return warnings + missing_warning(grid)


def missing_warning(grid: Grid) -> list[str]:
    if not grid["missing"]:
        return []
    gaps = [
        f"{system} × {task_name(row['task'], row['question'])}"
        for row in grid["rows"][:GAPS_NAMED]
        for system, count in zip(grid["systems"], row["counts"], strict=True)
        if not count
    ]
    message = ngettext(
        "%(count)d answer is missing, and its pairs are skipped: %(gaps)s",
        "%(count)d answers are missing, and their pairs are skipped: %(gaps)s",
        grid["missing"],
    )
    listed = ", ".join(gaps[:GAPS_NAMED]) + ("…" if grid["missing"] > GAPS_NAMED else ".")
    return [message % {"count": grid["missing"], "gaps": listed}]


def plan_import(study: Study | None, batch: Batch) -> ImportPlan:
    plan, problems = _starting_point(study, batch), Problems()
    ids = plan.tasks.add(batch.tasks, problems)
    plan.read_tasks = set(ids)
    task_of = {id(row): task_id for row, task_id in zip(batch.tasks, ids, strict=True)}
    for answer in batch.answers:
        system = plan.systems.setdefault(system_key(answer.system), answer.system)
        if system != answer.system:
            plan.respelled[answer.system] = system
        slot = Slot(task_of[id(answer.task)], system, answer.run, answer.condition)
        _place(plan, slot, answer, problems)
    problems.refuse_if_any()
    if len(plan.systems) > MAX_SYSTEMS:
        raise Refusal(
            _("A study may have at most %d systems. Check the “system” column.") % MAX_SYSTEMS
        )
    state = study.current_round.state if study else Round.State.DRAFT
    if state == Round.State.CLOSED and (plan.new or plan.new_tasks or plan.new_systems):
        raise Refusal(_("The study is closed, so no answers can be added."))
    if state != Round.State.DRAFT and plan.filled_in:
        raise Refusal(
            _("Rating has started, so change a task's facts or reference answer on its own page.")
        )
    return plan


def _starting_point(study: Study | None, batch: Batch) -> ImportPlan:
    if study is None:
        return ImportPlan(batch, TaskList(), {}, {}, set(), {})
    rows = study.tasks.order_by("pk").values_list("key", "question", "tags", "facts", "reference")
    tasks = TaskList(TaskRecord(_("already in the study"), *row) for row in rows)
    names = list(System.objects.filter(study=study).values_list("name", flat=True))
    originals = Original.objects.filter(round=study.current_round).values_list(
        "task__key", "system__name", "run", "condition", "text"
    )
    stored = {Slot(*row[:4]): row[4] for row in originals.iterator()}
    systems = {system_key(name): name for name in names}
    known = {key: (task.facts, task.reference) for key, task in tasks.by_id.items()}
    return ImportPlan(batch, tasks, known, systems, set(names), stored)


def _place(plan: ImportPlan, slot: Slot, answer: AnswerRecord, problems: Problems) -> None:
    rival = plan.new.get(slot)
    there = rival.text if rival else plan.stored.get(slot)
    if not answer.text:
        plan.empty += 1
    elif there is None:
        plan.new[slot] = answer
    elif there.strip() == answer.text.strip():
        plan.repeats += 1
    else:
        cause = _(
            "“%(system)s” already has a different answer to task “%(task)s” (%(place)s). "
            "To keep both, give them different numbers in a “run” column."
        )
        place = rival.task.place if rival else _("already in the study")
        parts = {
            "system": quoted(slot.system),
            "task": task_name(slot.task, answer.task.question),
            "place": place,
        }
        problems.add(answer.task.place, cause % parts)
