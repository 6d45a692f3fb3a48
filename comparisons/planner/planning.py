"""Planning a study: its pace so far, what would earn outside trust, and ready sets of settings."""

from statistics import fmean
from typing import Any

from django.db.models import Count

from comparisons.engine.figures.planner import Pace
from comparisons.models import Grade, Round, Seat, Task, Vote
from comparisons.models.queue import THIRD_SEATS, WAITING
from comparisons.progress.counts import ENOUGH, not_blind
from comparisons.publishing.protocol import registration_of
from comparisons.studies.features import features
from comparisons.studies.votes import participants
from comparisons.vault.models import System
from comparisons.vault.published import Registration

_PLAIN = {
    "arbiters_only": False,
    "is_sealed": False,
    "rerun_months": None,
    "escalation": "any",
    "second_opinion_percent": 100,
}
PRESETS: dict[str, dict[str, Any]] = {
    "quick": _PLAIN | {"independent_seats": 1, "runs": 1, "repeat_percent": 0},
    "public": _PLAIN
    | {"independent_seats": 2, "runs": 3, "repeat_percent": 10, "arbiters_only": True}
    | {"is_sealed": True, "rerun_months": 6},
}


def pace_of(round: Round, expected: Pace) -> Pace:
    """The study's own, from any round, as far as it has one. The rest is as expected."""
    timed = (
        ("pair_seconds", Vote.objects.filter(comparison__round__study=round.study)),
        ("grading_seconds", Grade.objects.filter(grading__round__study=round.study)),
    )
    own: dict[str, Any] = {}
    for name, rows in timed:
        latest = rows.filter(kind="independent", seconds__gt=0).order_by("-pk")[:500]
        if len(seconds := list(latest.values_list("seconds", flat=True))) >= ENOUGH:
            own[name] = max(1, fmean(each or 0 for each in seconds))
    seats = Seat.objects.filter(round__study=round.study)
    seconds_voted = seats.filter(kind="independent", position=2, state=Seat.State.VOTED).count()
    if seconds_voted >= ENOUGH:
        thirds = seats.filter(THIRD_SEATS, state__in=[*WAITING, "voted"])
        own["disputes"] = (min(1, thirds.count() / seconds_voted),) * 2
    return expected._replace(**own)


def trust_of(round: Round) -> dict[str, bool | None]:
    """None for what cannot be said, or does not arise."""
    registration = registration_of(round)
    classes = set(participants(round).values_list("kind", flat=True))
    people = round.raters.filter(is_active=True, is_excluded=False)
    splits = dict(round.tasks.values_list("split").annotate(Count("pk")))
    is_all_seconded = round.independent_seats > 1 and not round.has_single_votes
    return {
        "chatbot": System.Kind.CHATBOT in classes,
        "lawyer": System.Kind.LAWYER in classes,
        "rationale": bool(round.rationale),
        "registered": registration is not None and registration.stage == Registration.Stage.EARLY,
        "blind": not (round.is_from_elsewhere or not_blind(round).filter(is_active=True).exists()),
        "panel": is_all_seconded and people.count() > round.independent_seats,
        "repeats": round.runs > 1,
        "judge": _are_judges_validated(round),
        "private": bool(splits.get("") or splits.get(Task.Split.PRIVATE)),
        "withdrawal": bool(round.withdrawal_rule),
        "rerun": bool(round.rerun_months),
    }


def _are_judges_validated(round: Round) -> bool | None:
    if not round.is_judged or round.is_under_seal:
        return None
    parts = (feature.report_part(round) for feature in features())
    checks = [check for part in parts if part for check in part.about.get("judges", ())]
    deciding = set(round.judges.filter(decides=True).values_list("name", flat=True))
    are_all_checked = {check["name"] for check in checks} == deciding
    return are_all_checked and all(check["status"] == "validated" for check in checks)
