"""Simulated raters do most of the demo's work, through the real queue, and leave the rest."""

import random
import re
from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Any

from django.db.models import Q
from django.utils import timezone

from comparisons.engine.scoring.checklist import Item, Mark, passes
from comparisons.models import Comparison, Grading, Rater, Round, Seat
from comparisons.rating.arrivals import is_theirs
from comparisons.rating.grading.form import Sheet
from comparisons.rating.grading.saving import give_grade
from comparisons.rating.tokens import Ticket
from comparisons.rating.voting import Ballot, cast_vote
from comparisons.vault.models import Original

SIMULATED_PAIRS = 68  # of 84. Those left start with the table, and soon reach the redline
SLIPS = 0.06  # the share of criteria that a simulated grader gets wrong
INVENTED = ("Tessaly Mills", "Harlan Advisory")


Tasks = list[dict[str, Any]]


def simulate(
    round: Round,
    tasks: Tasks,
    rubrics: dict[str, Any],
    is_whole: bool = False,
    earlier: Tasks | None = None,
) -> None:
    """Unless it does the whole, it stops before a sitting, so the visitor meets a pair first."""
    panel = _Panel(round, [earlier or tasks, tasks], rubrics)
    raters = [_simulated_rater(round, number) for number in (1, 2, 3)]
    waiting = round.seats.filter(state=Seat.State.OPEN).order_by("priority", "position")
    if not is_whole:
        end = round.comparisons.filter(is_drift=False).order_by("priority")[SIMULATED_PAIRS].sitting
        waiting = waiting.filter(Q(priority__lt=end) | Q(comparison__is_drift=True))
    while seat := waiting.first():
        rater = next(each for each in raters if is_theirs(each, seat))
        raters.append(raters.pop(raters.index(rater)))
        if seat.comparison:
            cast_vote(rater, seat.pk, panel.ballot(seat.comparison, seat))
        elif seat.grading:
            give_grade(rater, Ticket(seat.pk), partial(panel.sheet, seat.grading))


def _simulated_rater(round: Round, number: int) -> Rater:
    """They stay in the study, or the visitor would be alone with pairs that need two lawyers."""
    name = f"simulated-{number}"
    joined = {"pseudonym": name, "consented_at": timezone.now()}
    return round.raters.get_or_create(email=f"{name}@example.org", defaults=joined)[0]


class _Panel:
    """It sees each answer's merit through noise."""

    def __init__(self, round: Round, rounds: list[Tasks], rubrics: dict[str, Any]) -> None:
        merits = [{task["id"]: task["merit"] for task in tasks} for tasks in rounds]
        originals = Original.with_last_round.filter(round=round)
        rows = originals.values_list("pk", "is_of_last_round", "task__key", "system__name")
        self.places = {
            pk: (round.number - is_old, task, system) for pk, is_old, task, system in rows
        }
        self.merit = {
            pk: merits[n - 1][task][system] for pk, (n, task, system) in self.places.items()
        }
        self.rubrics = rubrics
        self.noise = random.Random(round.seed)

    def ballot(self, pair: Comparison, seat: Seat) -> Ballot:
        """The same on every run, whichever side and turn each answer happened to get."""
        first, second = (
            self.merit[pk]
            + random.Random(f"{self.places[pk]}{self.places[other]}{seat.position}").gauss(0, 0.7)
            for pk, other in permutations((pair.first_id, pair.second_id))
        )
        lead = first - second
        choice = "tie" if abs(lead) < 0.3 else "left" if (lead > 0) != seat.swapped else "right"
        return Ballot(choice, seconds=self.noise.uniform(50, 190))

    def sheet(self, grading: Grading, items: Sequence[Item]) -> Sheet:
        marks = {item.id: self._mark(grading, item) for item in items if item.subject != "other"}
        return Sheet(marks, seconds=self.noise.uniform(150, 420))

    def _mark(self, grading: Grading, item: Item) -> Mark:
        if item.criterion:
            sign = self.rubrics[grading.task.key]["criteria"][int(item.criterion.key) - 1][2]
            found = re.search(rf"[^.\n]*(?:{sign})[^.\n]*", grading.answer.text)
            value = int(bool(found) != (self.noise.random() < SLIPS))
            severity = 3 if item.criterion.is_critical else 2 if item.criterion.is_fault else 1
            evidence = found[0].strip() if found and value else ""
            return Mark(value, 0 if passes(item.criterion, value) else severity, evidence)
        if item.scale:
            level = 1.6 + 0.4 * self.merit[grading.answer_id] + self.noise.gauss(0, 0.5)
            return Mark(min(3, max(1, round(level))))
        return Mark(0 if item.authority.startswith(INVENTED) else 2)
