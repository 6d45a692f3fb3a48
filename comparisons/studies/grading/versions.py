"""Reading a study's rubrics, and adding a version."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count

from django.db.models import Exists, OuterRef, QuerySet

from comparisons.models import Round, Rubric, Study, Task
from comparisons.records import Criterion


def latest_rubrics(study: Study) -> QuerySet[Rubric]:
    later = Rubric.objects.filter(task=OuterRef("task"), version__gt=OuterRef("version"))
    return Rubric.objects.filter(~Exists(later), task__study=study, task__is_staged=False)


def has_a_checklist(study: Study, round: Round) -> bool:
    """Whether there is anything to grade against. Until there is, no page speaks of gradings."""
    if round.state != Round.State.DRAFT:
        return round.has_gradings
    return bool(
        round.scale_rows
        or round.checks_citations
        or latest_rubrics(study).exclude(rows=[]).exists()
    )


def will_grade(study: Study, round: Round) -> bool:
    return round.method != Round.Method.PAIRS and has_a_checklist(study, round)


def with_keys(criteria: Sequence[Criterion], earlier: Sequence[Criterion]) -> list[Criterion]:
    """One that has no key takes that of the same wording in an earlier version, or a new number."""
    given = {criterion.key for criterion in criteria}
    known = {each.text: each.key for each in earlier if each.key not in given}
    taken = given | {each.key for each in earlier}
    free = (key for key in map(str, count(1)) if key not in taken)
    return [c._replace(key=c.key or known.pop(c.text, "") or next(free)) for c in criteria]


def are_alike(one: Iterable[Criterion], other: Iterable[Criterion]) -> bool:
    return [c._replace(since=0) for c in one] == [c._replace(since=0) for c in other]


def next_version(
    task: Task, last: Rubric | None, criteria: Sequence[Criterion], again: Collection[str] = ()
) -> Rubric:
    """Unsaved. Marks hold on a criterion that asks the same, unless its key is in `again`."""
    version, before = (last.version + 1, last.criteria) if last else (1, [])
    holding = {(c.key, c.question): c.since for c in before if c.key not in again}
    rows = [c._replace(since=holding.get((c.key, c.question), version))._asdict() for c in criteria]
    since = last.scales_since if last else 1
    return Rubric(
        task=task, version=version, rows=rows, reference=task.reference, scales_since=since
    )
