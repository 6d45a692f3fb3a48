"""A round's budget of lawyers' hours, and the plan that is made from it.

`Round.budget` has the answers to `BudgetForm`, and "applied" once its plan has been taken.
"""

import math
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.figures.budget import Budget, Proposal, most_hours, propose
from comparisons.engine.figures.planner import Design, Pace
from comparisons.models import Round
from comparisons.models.tasks import IS_OPEN
from comparisons.pairing.design import design_of
from comparisons.planner.planning import pace_of
from comparisons.rating.reading_time import expected_pace
from comparisons.studies.features import Step
from comparisons.studies.rubric_versions import has_a_checklist, will_grade
from comparisons.studies.votes import originals_of, participants
from comparisons.study_settings.changing import change_settings

USUAL_SYSTEMS = 4
USUAL_TASKS = 30
MOST_RUNS = 3
OVERRUN = 1.1  # of the hours, before the organiser is asked to plan again
ROUGHLY = 0.8  # of the hours, below which a plan that could be stronger is said to waste them


def rated_tasks(round: Round) -> int:
    return round.tasks.filter(IS_OPEN, is_excluded=False, is_practice=False).count()


def runs_so_far(round: Round) -> int:
    """0 while there is no answer, so that the plan may still choose."""
    most = originals_of(round).aggregate(run=Max("run"))["run"]
    return most or 0


def budget_of(round: Round, given: dict[str, Any]) -> Budget:
    """What the study has already counts for more than what was supposed."""
    systems = participants(round).count()
    tasks = rated_tasks(round)
    runs = runs_so_far(round)
    return Budget(
        systems=systems if systems > 1 else USUAL_SYSTEMS,
        lawyers=given["lawyers"],
        hours_each=given["hours_each"],
        most_tasks=max(given.get("most_tasks") or 0, tasks if tasks > 1 else 0) or USUAL_TASKS,
        least_tasks=tasks,
        method="both" if given.get("with_gradings") and has_a_checklist(round) else "pairs",
        runs=runs or 1,
        most_runs=runs or MOST_RUNS,
    )


def pace_for(round: Round) -> Pace:
    return pace_of(round, expected_pace(round))


def set_budget(round: Round, **given: Any) -> None:
    round.budget = given
    round.save(update_fields=["budget"])


def settings_for(design: Design) -> dict[str, Any]:
    return {
        "method": design.method,
        "runs": design.runs,
        "pairs_per_task": design.pairs_per_task,
        "independent_seats": design.seats,
        "second_opinion_percent": design.second_opinion_percent,
        "repeat_percent": 0,
    }


def is_in_use(round: Round, design: Design) -> bool:
    wanted = settings_for(design)
    method = wanted.pop("method")
    is_same = all(getattr(round, name) == value for name, value in wanted.items())
    return is_same and will_grade(round) == (method == "both")


@transaction.atomic
def apply_plan(round: Round, proposal: Proposal, by: str = "") -> None:
    if round.is_judged:
        raise Refusal(_("This plan is for a study that lawyers decide, and judges decide this."))
    settings = settings_for(proposal.design)
    if not has_a_checklist(round):  # or a rubric that is written later would be passed over
        settings["method"] = Round.Method.BOTH
    change_settings(round, by, **settings)
    set_budget(round, **round.budget | {"applied": True})


def misfit(round: Round) -> str:
    """Why the settings no longer suit the budget, now that the answers are in. Often nothing."""
    if (
        not round.budget
        or round.state != Round.State.DRAFT
        or round.is_judged
        or not round.answers.exists()
    ):
        return ""
    budget = budget_of(round, round.budget | {"most_tasks": None})
    pace = pace_for(round)
    method = round.method if will_grade(round) else "pairs"
    design = design_of(round, budget.systems, rated_tasks(round), method=method, runs=budget.runs)
    hours = most_hours(design, pace)
    parts = {"hours": written_hours(hours), "budget": written_hours(budget.hours)}
    if hours > OVERRUN * budget.hours:
        over = _("Rating may take %(hours)s of the lawyers' hours, and they have %(budget)s.")
        return over % parts
    better = propose(budget, pace)
    if better and hours < ROUGHLY * most_hours(better.design, pace):
        under = _("Rating would use %(hours)s of the lawyers' hours, and they have %(budget)s.")
        return under % parts
    return ""


def written_hours(hours: float) -> str:
    return floatformat(math.ceil(10 * hours - 1e-9) / 10, "-1g")


def opening_warnings(round: Round) -> list[str]:
    cause = misfit(round)
    return [f"{cause} " + _("The Planner has a plan that fits.")] if cause else []


def plan_to_choose(round: Round) -> Step | None:
    """Once there are tasks, for a study that began with a budget."""
    is_due = round.state == Round.State.DRAFT and round.budget and "applied" not in round.budget
    if is_due and round.tasks.exists() and not round.answers.exists():
        return Step("plan", _("Choose the plan"))
    return None
