"""What an import would do, as plain data for the preview and the command line."""

import re
from collections import Counter
from dataclasses import asdict
from itertools import islice
from typing import Any, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from comparisons.engine.blinding.policy import KnownSystem
from comparisons.engine.blinding.scan import names_in_path
from comparisons.engine.intake.tasks import task_name
from comparisons.engine.records import DocumentRecord
from comparisons.importing.grid import Cell, Grid, make_grid, missing_warning
from comparisons.importing.plan import ImportPlan

WARNINGS_SHOWN = 30
RUBRICS_SHOWN = 10
RUBRIC_TEXTS_SHOWN = 200
DOCUMENTS_SHOWN = 500


class Summary(TypedDict):
    read: dict[str, int]
    new: dict[str, int]
    problems: list[str]
    undecided: list[str]
    changed: int
    votes_at_stake: int
    own_votes: int
    edits_at_stake: int
    documents: list[tuple[str, str]]  # each file's path, and its task
    warnings: list[str]
    unread: list[str]
    questions: list[dict[str, Any]]
    sources: list[dict[str, Any]]
    layout: str | None
    spellings: list[tuple[str, str]]
    rubrics: list[dict[str, Any]]
    grid: Grid


def summarise(plan: ImportPlan) -> Summary:
    batch = plan.batch
    statuses = {
        slot: each.status for slot, each in (plan.stored | plan.new | plan.replacing).items()
    }
    grid = make_grid(
        {key: task.question for key, task in plan.tasks.by_id.items()},
        plan.systems.values(),
        (Cell(slot.task, slot.system, status) for slot, status in statuses.items()),
    )
    documents = [
        (key, document)
        for key, task in plan.tasks.by_id.items()
        for document in task.documents
        if document.path
    ]
    warnings = [*batch.warnings, *plan.warnings, *_misfiled(plan, documents)]
    if len(warnings) > WARNINGS_SHOWN:
        warnings[WARNINGS_SHOWN:] = [
            _("Further warnings not shown: %d.") % (len(warnings) - WARNINGS_SHOWN)
        ]
    return Summary(
        read={
            "tasks": len(plan.read_tasks),
            "systems": len(set(plan.spellings.values())),
            "answers": sum(not answer.is_missing for answer in batch.answers),
            "votes": sum(map(len, batch.votes)),
            "rubrics": len(plan.grading.read),
            "criteria": sum(map(len, plan.grading.read.values())),
            "marks": len(batch.marks),
            "tools": len(batch.tools),
        },
        new={
            "tasks": len(plan.new_tasks),
            "systems": len(plan.new_systems),
            "answers": sum(
                a.status != "no_text" or bool(a.retrieved_ids) for a in plan.new.values()
            ),
            "replaced": len(plan.replacing),
            "repeated": plan.repeated,
            "votes": len(plan.votes),
            "rubrics": len(plan.grading.rubrics),
            "grades": len(plan.grading.grades),
            "judgments": len(plan.judged_pairs)
            + sum(len(grade.marks) for grade in plan.judged_answers.values()),
        },
        problems=plan.problems.reasons,
        undecided=plan.undecided.reasons,
        changed=plan.changed,
        votes_at_stake=plan.votes_at_stake,
        own_votes=plan.own_votes,
        edits_at_stake=plan.edits_at_stake,
        documents=[(document.path, key) for key, document in documents[:DOCUMENTS_SHOWN]],
        warnings=warnings + ([] if plan.problems else _warnings(plan, grid)),
        unread=batch.account.unread_lines(),
        questions=[asdict(question) for question in batch.account.questions.values()],
        sources=[asdict(source) for source in batch.sources],
        layout=batch.layout,
        spellings=sorted(plan.spellings.items(), key=lambda pair: pair[0].casefold()),
        rubrics=_rubrics(plan),
        grid=grid,
    )


def _misfiled(plan: ImportPlan, documents: list[tuple[str, DocumentRecord]]) -> list[str]:
    systems = tuple(map(KnownSystem, plan.systems.values()))
    cause = _(
        "%(file)s is read as a document of task “%(task)s”, which every rater will see. But it "
        "lies "
        "in a folder named for “%(name)s”. If it is that product's work, move it."
    )
    return [
        cause % {"file": document.path, "task": key, "name": found.text}
        for key, document in documents
        for found in names_in_path(document.path, systems)[:1]
    ]


def _rubrics(plan: ImportPlan) -> list[dict[str, Any]]:
    """Those that came as free text, which can be corrected, and a few of the others."""
    texts = {
        task.task_id or plan.tasks.id_for(task.question): {"name": name, "text": text}
        for name, (task, text) in islice(plan.batch.rubric_texts.items(), RUBRIC_TEXTS_SHOWN)
    }
    read = plan.grading.read
    tasks = plan.tasks.by_id
    return [
        {
            "task": task_name(key, tasks[key].question if key in tasks else ""),
            "criteria": [
                each._asdict() | {"is_fault": each.is_fault} for each in read.get(key, [])
            ],
            **texts.get(key, {}),
        }
        for key in dict.fromkeys([*texts, *islice(read, RUBRICS_SHOWN)])
    ]


def _warnings(plan: ImportPlan, grid: Grid) -> list[str]:
    warnings = [
        _("“%(spelling)s” is taken to be “%(name)s”.") % {"spelling": spelling, "name": name}
        for spelling, name in plan.spellings.items()
        if spelling != name
    ]
    alike = dict[str, str]()
    twins = plan.twins
    for name in plan.systems.values():
        other = twins.get(name) or alike.setdefault(re.sub(r"[\s_-]", "", name.casefold()), name)
        if other != name and name not in plan.known_systems:
            cause = _(
                "“%(name)s” and “%(other)s” are kept as two products. If they are one, give them "
                "one name."
            )
            warnings.append(cause % {"name": name, "other": other})
    totals = zip(grid["systems"], grid["totals"], strict=True) if len(grid["rows"]) > 1 else ()
    if plan.batch.layout and (rare := [name for name, total in totals if total == 1]):
        cause = _("Each of these has only one answer. Is it a product? %s")
        warnings.append(cause % ", ".join(rare[:10]))
    batch = plan.batch
    if batch.tasks and not (
        batch.answers or batch.votes or batch.systems or batch.criteria or batch.marks
    ):
        warnings.append(_("Only tasks were found, and no answers."))
    golds = [plan.golds[key] for key in plan.read_tasks if key in plan.golds]
    if types := Counter(gold.type for gold in golds):
        listed = ", ".join(f"{name} ({count})" for name, count in sorted(types.items()))
        warnings.append(_("These closed questions are scored with no lawyer: %s.") % listed)
    if count := sum(not gold.is_known for gold in golds):
        warnings.append(_("Closed questions with no right answer to score by: %d.") % count)
    if count := plan.repeated:
        repeats = ngettext(
            "%d answer is already there, and is not added again.",
            "%d answers are already there, and are not added again.",
            count,
        )
        warnings.append(repeats % count)
    if plan.judged_pairs or plan.judged_answers:
        warnings.append(
            _("A model's verdicts are kept as a judge's, and stay out of the lawyers' results.")
        )
    if plan.outside_raters:
        warnings.append(
            _(
                "These are marked as collected elsewhere. The study will show their results, "
                "and cannot be rated here."
            )
        )
        return warnings
    if count := sum(not (t.question or t.relevant_ids) for t in plan.tasks.by_id.values()):
        warnings.append(
            _("Tasks with no question yet: %d. Upload their questions, or write them under Tasks.")
            % count
        )
    if plan.golds and grid["missing"]:
        warnings.append(
            _(
                "A missing answer to a closed question scores 0, if another product answered it. "
                "A question that none answered is left out."
            )
        )
    return warnings + missing_warning(grid) * (len(plan.golds) < len(plan.tasks.by_id))
