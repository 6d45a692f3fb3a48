"""Holds a batch against what the study already has. Nothing here writes."""

import copy
from collections import defaultdict

from django.utils.translation import gettext as _

from comparisons.engine.blinding.scan import names_a_product
from comparisons.engine.intake.batch import ADD_RUN, REPLACE, Batch, Known
from comparisons.engine.intake.limits import MAX_SYSTEMS
from comparisons.engine.intake.problems import quoted
from comparisons.engine.intake.reading import right_answers
from comparisons.engine.intake.tasks import TaskList, gold_problems, task_name
from comparisons.engine.intake.values import system_key
from comparisons.engine.records import (
    AnswerRecord,
    DocumentRecord,
)
from comparisons.engine.scoring.closed.gold import golds_of
from comparisons.importing.judgments import holds_a_models_votes, is_a_models
from comparisons.importing.plan import ImportPlan, Stored, text_digest
from comparisons.importing.rubrics_and_grades import Planner
from comparisons.importing.state_checks import check_authors, check_state
from comparisons.importing.votes import Slot, new_votes, place_votes
from comparisons.models import Document, Round
from comparisons.studies.task_texts import task_records
from comparisons.vault.models import Job, Original, System, Upload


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
            runs[slot.task, slot.system, slot.condition][slot.run] = text_digest(
                plan.new[slot].text
            )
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
        check_state(
            plan,
            round,
            [plan.stored[s].answer_id for s, _a in changed if s in plan.stored],
        )
        check_authors(plan, round)
    return plan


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
        plan.stored[Slot(*row[:4])] = Stored(row[4], row[5], text_digest(row[6]), *row[7:])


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
        (rival.status, text_digest(rival.text)) if rival else stored[1:3] if stored else ("", b"")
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
    elif answer.status == "failed" or digest == text_digest(answer.text):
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
    same = next((run for run, digest in runs.items() if digest == text_digest(answer.text)), None)
    if same is not None and choice != REPLACE:  # it was added as a run before
        plan.repeats[slot._replace(run=same)] = answer
        plan.repeated += 1
        return
    plan.changed += 1
    if choice == ADD_RUN:
        slot = slot._replace(run=max(runs) + 1)
        plan.new[slot] = answer
        runs[slot.run] = text_digest(answer.text)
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
