"""Simulated raters do most of the demo's work, through the real queue, and leave the rest."""

import random
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from comparisons.models import Comparison, Grading, Rater, Seat, Study
from comparisons.rating.grading.form import Sheet
from comparisons.rating.grading.saving import give_grade
from comparisons.rating.tokens import Ticket
from comparisons.rating.voting import Ballot, cast_vote, is_theirs
from comparisons.scoring.checklist import Item, Mark, passes
from comparisons.studies import people
from comparisons.vault.models import Original

SIMULATED_PAIRS = 56  # of 72
SLIPS = 0.06  # the share of criteria that a simulated grader gets wrong
INVENTED = ("Tessaly Mills", "Harlan Advisory")


def simulate(study: Study, tasks: list[dict[str, Any]], rubrics: dict[str, Any]) -> None:
    """It stops just before a sitting of pairs, so the visitor meets a pair first."""
    round, panel = study.current_round, _Panel(study, tasks, rubrics)
    raters = [
        Rater.objects.create(
            study=study, email=f"simulated-{n}@example.org", pseudonym=f"simulated-{n}"
        )
        for n in (1, 2, 3)
    ]
    end = round.comparisons.order_by("priority")[SIMULATED_PAIRS].sitting
    waiting = round.seats.filter(state=Seat.State.OPEN, priority__lt=end).order_by(
        "priority", "position"
    )
    while seat := waiting.first():
        rater = next(each for each in raters if is_theirs(round, each, seat))
        raters.append(raters.pop(raters.index(rater)))
        if seat.comparison:
            cast_vote(rater, seat.pk, panel.ballot(seat.comparison, seat.swapped))
        elif seat.grading:
            give_grade(rater, Ticket(seat.pk), partial(panel.sheet, seat.grading))
    for rater in raters:
        people.withdraw(rater)


class _Panel:
    """It sees each answer's merit through noise."""

    def __init__(self, study: Study, tasks: list[dict[str, Any]], rubrics: dict[str, Any]) -> None:
        merits = {task["id"]: task["merit"] for task in tasks}
        originals = Original.objects.filter(round=study.current_round)
        self.merit = {
            answer: merits[task][system]
            for answer, task, system in originals.values_list("pk", "task__key", "system__name")
        }
        self.rubrics, self.noise = rubrics, random.Random(study.current_round.seed)

    def ballot(self, pair: Comparison, swapped: bool) -> Ballot:
        lead = self.merit[pair.first_id] - self.merit[pair.second_id] + self.noise.gauss(0, 1)
        choice = "tie" if abs(lead) < 0.3 else "left" if (lead > 0) != swapped else "right"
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
