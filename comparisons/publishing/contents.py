"""A round's record, with lawyers and tasks under codes. It leaves only through the `gate`."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from django.db.models import Q

from comparisons.closed.scores import ClosedScores
from comparisons.engine.figures.bundle.files import NAMES, SHAPE, TABLES, Contents
from comparisons.engine.records import PROFILE_LISTS
from comparisons.engine.spreadsheet import Cell
from comparisons.engine.stats.means import Score
from comparisons.engine.stats.tables import yes_no
from comparisons.gradings.scores import StudyScores
from comparisons.importing.judgments import holds_a_models_votes
from comparisons.models import Round, Task, Vote
from comparisons.progress.counts import (
    grading_progress,
    not_blind,
    progress_of,
    raters_and_their_counts,
)
from comparisons.publishing.protocol import (
    amendments_of,
    derived,
    documents_of,
    shared_tags,
    task_code,
)
from comparisons.repeating.drift import StudyDrift
from comparisons.results.all_scores import scores_in
from comparisons.results.figures import Results
from comparisons.studies.canary import canary_of
from comparisons.studies.features import features
from comparisons.studies.votes import named_votes, originals_of
from comparisons.vault.models import System
from comparisons.vault.published import Amendment, Registration

Table = Iterable[Sequence[Cell]]


def contents_of(round: Round, registration: Registration) -> Contents:
    results = Results(round)
    documents = documents_of(registration)
    contents = Contents()
    drift = StudyDrift(results)
    scores, bounds = scores_in(results)
    units = StudyScores(results).units["criteria"] if round.has_gradings else []
    dropped, dropped_before = (_dropped(round, round.number - n) for n in (0, 1))
    still_shown = {score.system for some in scores.values() for score in some} - dropped_before
    tables: dict[str, Table] = {
        # A late vote counts for nothing, so one that comes after closing is no correction.
        "votes": (vote.record for vote in named_votes(round) if vote.record.kind != "late"),
        "tasks": _tasks(round, registration.secret),
        "systems": _systems(round),
        "answers": _answers(round),
        "scores": _scores(scores),
        "marks": ((u.task, " ".join(map(str, u.categories)), yes_no(u.is_disputed)) for u in units),
        "closed": _closed(results),
        "judged": (),
        "judge_checks": (),
        "task_parts": (),
        "vendors": (),
        "drift_votes": (
            v for v in drift.votes if v.kind != "late" and v.system not in dropped_before
        ),
        "earlier_scores": (row for row in _scores(drift.before) if row[1] in still_shown),
    }
    added: dict[str, Any] = {"judges": []}
    for feature in features():
        if part := feature.report_part(round):
            tables |= part.tables
            added |= part.about
    codes = {
        # In the ids' own order, so that the bootstrap draws the same and no figure moves.
        "task_id": _codes("task", sorted(round.tasks.values_list("key", flat=True))),
        "rater_id": _codes("rater", _raters(round, registration.secret)),
    }
    for name, rows in tables.items():
        contents.put(
            name, _coded(TABLES[name], rows, codes, dropped if name != "systems" else set())
        )
    documents["about"] |= _about(round, codes) | {
        "seed": {"salt": derived(registration.secret, "seed"), "content": round.seed},
        "measures": [
            [name, *(x if math.isfinite(x) else None for x in ends)]
            for name, ends in bounds.items()
        ],
        "is_unfinished": {
            "pairs": results.is_unfinished,
            "gradings": results.are_gradings_unfinished,
            "drift": drift.is_unfinished,
        },
        **added,
        "breaks": drift.breaks,
    }
    contents.documents = documents
    return contents


def _dropped(round: Round, number: int) -> set[str]:
    withdrawals = Amendment.objects.filter(round__study=round.study, round__number=number)
    latest = dict(withdrawals.order_by("pk").values_list("withdrawn", "drops_results"))
    return {name for name, is_dropped in latest.items() if is_dropped}


def _raters(round: Round, secret: str) -> list[str]:
    """Those who have a part in the round, in a secret order."""
    votes = Vote.objects.filter(comparison__round=round).exclude(kind="late")
    took_part = Q(pk__in=votes.values("rater")) | Q(pk__in=round.exclusions.values("rater"))
    rows = round.raters.filter(took_part).values_list("pk", "pseudonym")
    return [
        name for _code, name in sorted((derived(secret, "rater", pk), name) for pk, name in rows)
    ]


def _codes(kind: str, ordered: Sequence[str]) -> dict[str, str]:
    return {name: f"{kind}-{n:0{len(str(len(ordered)))}}" for n, name in enumerate(ordered, 1)}


def _coded(
    columns: Sequence[str], rows: Table, codes: Mapping[str, Mapping[Any, str]], dropped: set[str]
) -> Table:
    for row in rows:
        cells = list(zip(columns, row, strict=True))
        if not any(column in NAMES and cell in dropped for column, cell in cells):
            yield [
                codes[column][cell] if cell and column in codes else cell for column, cell in cells
            ]


def _tasks(round: Round, secret: str) -> Table:
    shared = shared_tags(round)
    for task in round.tasks.only("round", "key", "split", "tags", "question", "reworded", "facts"):
        tags = {
            name: kept
            for name in sorted(task.tags)
            if (kept := [v for v in task.tags[name] if (name, v) in shared])
        }
        texts = (task.wording, task.facts) if task.split == Task.Split.DEMO else ("", "")
        yield (
            task.key,
            task_code(secret, task.key),
            task.split,
            json.dumps(tags, ensure_ascii=False),
            *texts,
        )


def _systems(round: Round) -> Table:
    dates: dict[int, list[str]] = defaultdict(list)
    for system, day in originals_of(round).values_list("system", "answered_at"):
        dates[system] += [day[:10]] * bool(day)
    gone = set(amendments_of(round).values_list("withdrawn", flat=True))
    for s in System.objects.filter(round=round):
        if s.pk in dates or s.name in gone:
            span = (min(dates[s.pk], default=""), max(dates[s.pk], default=""))
            yield (s.name, s.kind, yes_no(bool(s.model)), *span, yes_no(s.name in gone))


def _answers(round: Round) -> Table:
    fields = ("task__key", "system__name", "run", "condition", "status", "shape", "cost", "seconds")
    for *place, shape, cost, seconds in originals_of(round).values_list(*fields):
        yield (*place, *(shape.get(name, 0) for name in SHAPE), cost, seconds)


def _scores(scores: Mapping[str, Sequence[Score]]) -> Table:
    return ((measure, *score) for measure, some in scores.items() for score in some)


def _closed(results: Results) -> Table:
    """A class is a right answer, so it goes under a code. So does the name of a set of labels."""
    rows = list(ClosedScores(results).marks.marked("corrected"))
    families = _codes("type", sorted({row.family for row in rows}))
    order = list(
        dict.fromkeys((row.family, name) for row in rows for name in (*row.right, *row.said))
    )
    classes = {key: f"c{number}" for number, key in enumerate(order, 1)}
    for row in rows:
        right, said = (
            " ".join(classes[row.family, n] for n in names) for names in (row.right, row.said)
        )
        yield (*row[:4], families[row.family], right, said, row.score, row.status, row.most)


def _about(round: Round, codes: Mapping[str, Mapping[str, str]]) -> dict[str, Any]:
    days = sorted(
        {day[:10] for day in originals_of(round).values_list("answered_at", flat=True) if day}
    )
    return {
        "answer_dates": days[:1] + days[-1:],
        "title": round.study.public_title or round.study.title,
        "is_sample": round.study.is_sample,
        "is_from_elsewhere": round.is_from_elsewhere,
        "is_by_model": holds_a_models_votes(round),
        "closed_on": str(round.closed_at.date()) if round.closed_at else "",
        "unfinished": progress_of(round).unfinished + grading_progress(round).unfinished,
        "canary": canary_of(round),
        "panel": _panel(round),
        "exclusions": list(_exclusions(round, codes)),
    }


def _panel(round: Round) -> dict[str, Any]:
    """What only one lawyer has could name them."""
    raters = [
        rater for rater in raters_and_their_counts(round) if rater.vote_count or rater.grade_count
    ]
    years = [rater.years for rater in raters if rater.years is not None]
    counts = {
        name: Counter(v for rater in raters for v in getattr(rater, name)) for name in PROFILE_LISTS
    }
    return {
        "raters": len(raters),
        "arbiters": sum(rater.is_arbiter for rater in raters),
        "not_blind": not_blind(round).filter(pk__in=[rater.pk for rater in raters]).count(),
        "years": median(years) if len(years) > 2 else None,
        **{name: {value: n for value, n in each.items() if n > 1} for name, each in counts.items()},
    }


def _exclusions(round: Round, codes: Mapping[str, Mapping[str, str]]) -> Iterator[dict[str, str]]:
    for row in round.exclusions.select_related("rater", "task").order_by("pk"):
        if row.lifted_at and round.opened_at and row.lifted_at < round.opened_at:
            continue
        yield {
            "rater": codes["rater_id"][row.rater.pseudonym] if row.rater else "",
            "task": codes["task_id"][row.task.key] if row.task else "",
            "date": str(row.created_at.date()),
            "lifted": str(row.lifted_at.date()) if row.lifted_at else "",
            "reason": row.reason * round.shows_exclusion_reasons,
        }
