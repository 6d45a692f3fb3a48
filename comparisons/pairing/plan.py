"""Makes a round's comparisons and gradings, and plans afresh those that nobody has seen."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from comparisons.database.bulk import delete_rows, insert_rows
from comparisons.database.query_plans import refresh_query_plans
from comparisons.database.turns import in_turns
from comparisons.engine.pairing.plan import SITTING, count_pairs, plan_pairs
from comparisons.engine.stats.bradley_terry import shrunken_strengths
from comparisons.engine.stats.observations import observe
from comparisons.models import (
    Answer,
    Comparison,
    Grading,
    Judgment,
    Round,
    Route,
    Seat,
    Skip,
    Vote,
)
from comparisons.models.tasks import OF_OPEN_TASK
from comparisons.pairing.drift_pairs import drift_pairs_to_make, new_and_old
from comparisons.pairing.gradings import gradings_to_make
from comparisons.pairing.lawyers_sample import draw_routes
from comparisons.rating.exclusions import apply_exclusions
from comparisons.rating.grading.seats import seat_gradings, settle_gradings
from comparisons.rating.seating import Pair, seat_comparisons, wait_for_raters
from comparisons.studies.features import Progress
from comparisons.studies.jobs import latest_job, start_job, unfinished_jobs
from comparisons.studies.last_answers import last_answers
from comparisons.studies.locks import one_long_change_at_a_time
from comparisons.studies.long_acts import round_of
from comparisons.studies.matching import bar_authors_and_ties
from comparisons.studies.votes import load_votes
from comparisons.vault.models import Job, Original

# Pairs chosen by information are planned again when the votes have grown by both of these.
REPLAN_VOTES = 20
REPLAN_GROWTH = 1.15
MAX_INFORMED_PAIRS = 20_000  # raters wait while pairs are planned
MOST_PLANNED_AT_ONCE = 1000  # pairs and answers, which take a moment
AT_ONCE = 500

Tasks = dict[tuple[int, str], dict[str, list[UUID]]]


def waiting_originals(round: Round) -> QuerySet[Original]:
    """Answers that have not entered the rating yet."""
    return Original.objects.filter(round=round, is_paired=False, status__in=Original.RATED)


def planned_pairs(round: Round) -> int:
    if round.method == Round.Method.GRADINGS:
        return 0
    tasks = _by_task(Original.objects.filter(round=round))
    return count_pairs(list(tasks.values()), round.pairs_per_task) + len(new_and_old(round))


def pair_answers(round: Round) -> None:
    """Bring the waiting answers into the rating. The caller holds the round's lock."""
    new = set(waiting_originals(round).values_list("pk", flat=True))
    waiting_originals(round).update(is_paired=True)
    last_answers(round).update(is_paired=True)
    bar_authors_and_ties(round)
    plan_work(round, new)


def steer_open_rounds() -> None:
    """For the worker to call now and then: the queue is blind, so it cannot do this itself."""
    informed = Round.objects.filter(
        state=Round.State.OPEN, pair_choice=Round.PairChoice.INFORMATION, is_being_planned=False
    )
    # A plan that waited behind another job would leave lawyers with no work meanwhile.
    busy = unfinished_jobs().values("study")
    for round in informed.exclude(study__in=busy).select_related("study"):
        before = round.planned_at_votes
        now = _counted_votes(round)
        if now >= max(before + REPLAN_VOTES, before * REPLAN_GROWTH):
            with transaction.atomic():
                round.lock()
                if round.state == Round.State.OPEN:
                    plan_work(round, set())


def _counted_votes(round: Round) -> int:
    return round.seats.filter(state=Seat.State.VOTED, kind=Seat.Kind.INDEPENDENT).count()


def plan_work(round: Round, new: set[UUID]) -> None:
    """The caller holds the round's lock. `new` are the answers that have just come in.

    A large plan is left to a job, which writes it in turns. No new work is given out meanwhile.
    """
    wait_for_raters(round)
    tasks = _paired_tasks(round)
    ranked = round.comparisons.filter(practice=None, is_drift=False)
    budgets = _budgets(round, tasks, new, ranked.values_list("first", flat=True))
    if round.is_being_planned and (cut_short := latest_job(round.study, Job.Kind.PLAN)):
        # It may have removed the pairs by which a late product's share could be told.
        for place, pairs in cut_short.arguments["budgets"].items():
            budgets[place] = max(pairs, budgets.get(place, 0))
    size = count_pairs(list(tasks.values()), round.pairs_per_task) + round.answers.count()
    if size <= MOST_PLANNED_AT_ONCE:
        _plan(round, budgets, lambda _done, _total: None)
        return
    round.is_being_planned = True
    round.save(update_fields=["is_being_planned"])
    start_job(round.study, Job.Kind.PLAN, arguments={"round": round.number, "budgets": budgets})


def plan_job(job: Job, progress: Progress) -> None:
    with one_long_change_at_a_time(job.study.slug):
        if (round := round_of(job)).state == Round.State.OPEN:
            Round.objects.filter(pk=round.pk).update(is_being_planned=True)
            _plan(round, job.arguments["budgets"], progress)


def _paired_tasks(round: Round) -> Tasks:
    if round.method == Round.Method.GRADINGS:
        return {}
    return _by_task(Original.objects.filter(round=round, is_paired=True))


def _remove_unseen(round: Round) -> None:
    shown = round.seats.filter(kind=Seat.Kind.INDEPENDENT).exclude(shown_at=None)
    reached = shown.aggregate(last=Max("priority"))["last"] or 0
    seen = Seat.objects.filter(comparison=OuterRef("pk")).exclude(shown_at=None)
    # An automatic tie that raters have not reached goes too, or each plan would add to the ties.
    tied = Vote.objects.filter(comparison=OuterRef("pk"), comparison__priority__lte=reached)
    judged = Judgment.objects.filter(answer=OuterRef("first"), other=OuterRef("second"))
    unseen = Comparison.objects.filter(~Exists(seen), ~Exists(tied), ~Exists(judged), practice=None)
    for some in in_turns(list(unseen.filter(round=round).values_list("pk", flat=True)), AT_ONCE):
        with transaction.atomic():
            still = list(unseen.filter(pk__in=some).values_list("pk", flat=True))
            for model in (Vote, Skip, Seat):
                delete_rows(model, "comparison", still)
            delete_rows(Comparison, "id", still)


def _plan(round: Round, budgets: dict[str, int], progress: Progress) -> None:
    """Safe to cut short and call again."""
    _remove_unseen(round)
    tasks = _paired_tasks(round)
    comparisons = round.comparisons.filter(practice=None)
    ranked = comparisons.filter(is_drift=False)
    gradings = gradings_to_make(round)
    kept = (
        rows.aggregate(last=Max("priority"))["last"] or 0 for rows in (comparisons, round.gradings)
    )
    start = 1 + max(kept)
    sitting = _sitting(round, tasks)
    order = plan_pairs(
        list(tasks.values()),
        [budgets.get(str(place), usual) for place in tasks]
        if (usual := round.pairs_per_task)
        else None,
        round.seed + start,
        made=list(ranked.order_by("priority").values_list("first", "second")),
        strengths=_strengths(round),
        sitting=sitting,
    )
    planned = list(order) if tasks else []
    task_of = {}
    reading_of = {}
    drifts = drift_pairs_to_make(round)
    for answer, task, text in (
        Answer.objects.filter(round=round).values_list("pk", "task", "text").iterator()
    ):
        task_of[answer] = task
        reading_of[answer] = hashlib.sha256(text.encode()).digest()
    of_pairs, of_gradings, of_drifts = _in_turn(
        start,
        _sittings([task_of[first] for first, _second in planned], sitting),
        _sittings([grading.task_id for grading in gradings], SITTING),
        _sittings([task_of[first] for first, _second in drifts], sitting),
    )
    places = zip(planned, of_pairs, draw_routes(round, len(planned), start), strict=True)
    rows = [(task_of[a], *place, route, a, b, False) for (a, b), place, route in places]
    rows += [
        (task_of[a], *place, Route.LAWYERS.value, a, b, True)
        for (a, b), place in zip(drifts, of_drifts, strict=True)
    ]
    for done, some in enumerate(in_turns(rows, AT_ONCE)):
        _store_pairs(round, some, reading_of)
        progress(done * AT_ONCE, len(rows))
    routes = draw_routes(round, len(gradings), -start)
    for grading, place, route in zip(gradings, of_gradings, routes, strict=True):
        (grading.priority, grading.sitting) = place
        grading.route = route
    for some_gradings in in_turns(gradings, AT_ONCE):
        with transaction.atomic():
            seat_gradings(round, Grading.objects.bulk_create(some_gradings))
    refresh_query_plans()
    with transaction.atomic():
        excluded = list(round.tasks.filter(is_excluded=True).values_list("pk", flat=True))
        apply_exclusions(round, Comparison.objects.filter(task__in=excluded, practice=None))
        settle_gradings(round, Grading.objects.filter(task__in=excluded))
        round.planned_at_votes = _counted_votes(round)
        round.is_being_planned = False
        round.save(update_fields=["planned_at_votes", "is_being_planned"])


@transaction.atomic
def _store_pairs(round: Round, rows: Sequence[Any], reading_of: dict[UUID, bytes]) -> None:
    names = ("round", "task", "priority", "sitting", "route", "first", "second", "is_drift")
    last = Comparison.objects.aggregate(last=Max("pk"))["last"] or 0
    insert_rows(Comparison, names, ((round.pk, *row) for row in rows))
    made = Comparison.objects.filter(pk__gt=last).values_list("round", "priority", "pk")
    ids = {priority: pk for of_round, priority, pk in made if of_round == round.pk}
    pairs = []
    identical = set()
    for task, priority, sitting, route, first, second, _is_drift in rows:
        pairs.append(Pair(ids[priority], task, priority, sitting, route))
        if reading_of[first] == reading_of[second]:
            identical.add(ids[priority])
    seat_comparisons(round, pairs, identical)


def _by_task(originals: QuerySet[Original]) -> Tasks:
    """Answers meet only if they were given to the same task under the same condition."""
    tasks: Tasks = defaultdict(lambda: defaultdict(list))
    rated = originals.filter(
        OF_OPEN_TASK, task__is_practice=False, status__in=Original.RATED
    ).order_by("task", "condition", "run")
    for task, condition, system, answer in rated.values_list(
        "task", "condition", "system__name", "pk"
    ):
        tasks[task, condition][system].append(answer)
    return {place: dict(systems) for place, systems in tasks.items()}


def _budgets(round: Round, tasks: Tasks, new: set[UUID], firsts: Iterable[UUID]) -> dict[str, int]:
    """A task keeps as many pairs as it has, and a new answer adds as many as each answer had."""
    if (budget := round.pairs_per_task) is None:
        return {}
    pairs = Counter(firsts)
    budgets = {}
    owed = 0.0
    for place, systems in tasks.items():
        has = sum(pairs[answer] for runs in systems.values() for answer in runs)
        answers = {answer for runs in systems.values() for answer in runs}
        # Fractions are carried from task to task, or a small budget would be doubled.
        owed += len(answers & new) * 2 * has / max(2, len(answers - new))
        more, owed = divmod(owed + 1e-9, 1)
        budgets[str(place)] = max(budget, has + int(more))
    return budgets


def _strengths(round: Round) -> dict[str, float] | None:
    if round.pair_choice != Round.PairChoice.INFORMATION:
        return None
    data = observe(load_votes(round).votes, "verdicts")
    return dict(zip(data.systems, shrunken_strengths(data.wins()).tolist(), strict=True))


def _sitting(round: Round, tasks: Tasks) -> int:
    """With one seat to a pair it is about half of a task at most, or one person would judge it."""
    if round.independent_seats > 1 and not round.has_single_votes:
        return SITTING
    usual = count_pairs(list(tasks.values()), round.pairs_per_task) / max(1, len(tasks))
    return max(1, min(SITTING, math.ceil(usual / 2)))


def _sittings(tasks: list[int], longest: int) -> list[int]:
    """The length of each, from the task of each piece of work in order."""
    runs = (divmod(len(list(run)), longest) for _task, run in groupby(tasks))
    return [length for whole, rest in runs for length in (*[longest] * whole, rest) if length]


def _in_turn(start: int, *kinds: list[int]) -> list[list[tuple[int, int]]]:
    """A priority and a sitting for each piece of each kind of work, from their sittings' lengths.

    The kinds advance evenly, so that a study that stops early has its share of both.
    """
    order = sorted(
        (number / len(lengths), kind, length)
        for kind, lengths in enumerate(kinds)
        for number, length in enumerate(lengths)
    )
    places: list[list[tuple[int, int]]] = [[] for _kind in kinds]
    for _share, kind, length in order:
        places[kind] += [(start + offset, start) for offset in range(length)]
        start += length
    return places
