"""A round's settings, as the estimates of its hours and its precision take them."""

from typing import Any

from comparisons.engine.figures.planner import Design
from comparisons.models import Round

SETTINGS = (
    "runs",
    "pairs_per_task",
    "second_opinion_percent",
    "repeat_percent",
    "decider",
    "sample_percent",
)


def design_of(round: Round, systems: int = 0, tasks: int = 0, **more: Any) -> Design:
    own = {name: getattr(round, name) for name in SETTINGS}
    return Design(systems, tasks, **own | {"seats": round.independent_seats} | more)
