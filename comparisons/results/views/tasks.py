"""The results task by task, and by kind of task."""

from collections.abc import Collection

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from comparisons.models import Round, Task
from comparisons.rating.shown_answers import for_an_organiser
from comparisons.results.comments import comments_in
from comparisons.results.figures import Results
from comparisons.results.frame import link_to_pairs, results_for, results_page
from comparisons.results.outcomes import Outcome, Outcomes
from comparisons.results.plots import MAX_SLICES_SHOWN, slices_plot
from comparisons.studies.access import log_look, organiser_view
from comparisons.studies.votes import originals_of, participants
from comparisons.web import listing

OPEN_ANSWERS = 6  # of more, each has a page of its own


def _row(outcomes: Outcomes, tasks: Collection[str]) -> list[Outcome]:
    return [outcomes.of(system, tasks) for system in outcomes.systems]


def _columns(outcomes: Outcomes) -> list[tuple[str, int]]:
    ids = dict(participants(outcomes.results.round).values_list("name", "pk"))
    return [(system, ids[system]) for system in outcomes.systems]


def by_task(request: HttpRequest, results: Results) -> HttpResponse:
    outcomes = Outcomes(results)
    in_scope = results.tasks_in_scope
    every = results.round.tasks.filter(is_practice=False).order_by("pk")
    tasks = every.only("round", "key", "question", "reworded", "is_excluded")
    found = listing.matching(
        request,
        (task for task in tasks if in_scope is None or task.key in in_scope),
        lambda task: f"{task.key} {task.wording}",
    )
    page = listing.page_of(request, found)
    unusual = originals_of(results.round).filter(task__in=list(page)).exclude(status="answered")
    statuses = {row[:2]: row[2] for row in unusual.values_list("task", "system__name", "status")}
    columns = _columns(outcomes)
    context = {
        "page": page,
        "columns": columns,
        "score_labels": outcomes.score_labels,
        "has_any": bool(len(results.votes) or outcomes.headlines),
        "rows": [
            (
                task,
                [
                    (system_id, outcomes.of(system, [task.key]), statuses.get((task.pk, system)))
                    for system, system_id in columns
                ],
            )
            for task in page
        ],
    }
    return results_page(request, results, "by-task", "results/by_task.html", context)


@organiser_view
def task(request: HttpRequest, round: Round, task_id: int) -> HttpResponse:
    task = get_object_or_404(Task, round__study=round.study, pk=task_id)
    round = task.round  # whose seal is the one that counts
    results = results_for(request, round, of_all_tasks=True)
    log_look(request, round, task.key)
    outcomes = Outcomes(results)
    order = {system: number for number, system in enumerate(outcomes.systems)}
    given = originals_of(round).filter(task=task).select_related("system", "answer__task")
    originals = [each for each in given if results.covers(task.key, each.condition)]
    originals.sort(key=lambda each: (order[each.system.name], each.condition, each.run))
    is_inline = len(originals) <= OPEN_ANSWERS
    answers = [
        {
            "original": each,
            "outcome": outcomes.of(each.system.name, [task.key]),
            "shown": for_an_organiser(each.answer) if is_inline else None,
        }
        for each in originals
    ]
    context = {
        "task": task,
        "answers": answers,
        "score_labels": outcomes.score_labels,
        "comments": [each for each in comments_in(results) if each.task == task.key],
    }
    return results_page(request, results, "by-task", "results/task.html", context)


def by_kind(request: HttpRequest, results: Results) -> HttpResponse:
    everything = results_for(request, results.round, of_all_tasks=True)
    outcomes = Outcomes(everything)
    rated = [part for part in everything.slices if part.tasks]
    page = listing.page_of(request, listing.matching(request, rated, lambda part: str(part.tag)))
    enough = sum(part.is_enough for part in rated)
    context = {
        "page": page,
        "columns": _columns(outcomes),
        "rows": [(part, _row(outcomes, everything.tags[part.tag])) for part in page],
        "score_labels": outcomes.score_labels,
        "plot": slices_plot(everything, link_to_pairs(request, everything)) if enough else "",
        "left_off": max(0, enough - MAX_SLICES_SHOWN),
    }
    return results_page(request, results, "by-kind", "results/by_kind.html", context)
