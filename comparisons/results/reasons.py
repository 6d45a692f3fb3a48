"""How often lawyers marked each fault in each system's answers."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from comparisons.models.study import reason_label
from comparisons.results.figures import Results
from comparisons.studies.votes import originals_of, ranked_votes


@dataclass(frozen=True)
class Faults:
    system: str
    readings: int  # independent votes on its answers
    marks: list[int]  # for each of the round's reasons


def faults_by_system(results: Results) -> list[Faults]:
    """Third votes are left out, or a system would be charged more for being in disputes."""
    round = results.round
    tasks = results.tasks_in_scope
    originals = originals_of(results.round).values_list("pk", "system__name", "task__key")
    author = {pk: system for pk, system, task in originals if tasks is None or task in tasks}
    marked = ranked_votes(round).filter(kind="independent")
    rows = marked.exclude(first_reasons=[], second_reasons=[]).values_list(
        "comparison__first", "first_reasons", "comparison__second", "second_reasons"
    )
    marks = Counter(
        (author.get(answer), reason)
        for row in rows
        for answer, reasons in (row[:2], row[2:])
        for reason in reasons
    )
    votes = results.votes.of_kind("independent")
    readings = Counter([*votes.left.tolist(), *votes.right.tolist()])
    return [
        Faults(
            system, readings[votes.systems.index(system)], [marks[system, r] for r in round.reasons]
        )
        for system in (standing.system for standing in results.standings)
    ]


class MarkedFault(NamedTuple):
    label: str
    marks: int
    readings: int


def commonest_faults(results: Results) -> dict[str, list[MarkedFault]]:
    """For each system, those that were ever marked."""
    found = {}
    for faults in faults_by_system(results):
        marked = zip(results.round.reasons, faults.marks, strict=True)
        own = [MarkedFault(reason_label(name), count, faults.readings) for name, count in marked]
        found[faults.system] = sorted((f for f in own if f.marks), key=lambda f: -f.marks)
    return found
