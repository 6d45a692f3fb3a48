"""The tables of how often each system was preferred: in all, by kind of work and by task."""

from comparisons.engine.spreadsheet import Cell
from comparisons.engine.stats.tables import Rows
from comparisons.results.figures import Results
from comparisons.results.kinds_of_work import kinds_of_work
from comparisons.results.outcomes import Outcome, Outcomes
from comparisons.results.spending import spending_of, tasks_answered

COLUMNS = ("wins", "ties", "losses", "preferred", "score", "score_most", "measure")


def _cells(outcome: Outcome) -> tuple[Cell, ...]:
    tally = outcome.tally
    most = None if outcome.most == outcome.score else outcome.most
    return (
        tally.wins,
        tally.ties,
        tally.losses,
        tally.preferred,
        outcome.score,
        most,
        outcome.measure,
    )


def products(results: Results) -> Rows:
    of_spending = ("answers", "refusals", "failures", "median_seconds", "mean_cost")
    yield ("system", "system_class", *COLUMNS, *of_spending, "tasks_answered")
    outcomes = Outcomes(results)
    spending = spending_of(results)
    (answered, _tasks) = tasks_answered(results.round)
    for system in outcomes.systems:
        spent = (getattr(spending[system], name) for name in of_spending)
        yield (
            system,
            results.classes[system],
            *_cells(outcomes.of(system)),
            *spent,
            answered[system],
        )


def by_kind_of_work(results: Results) -> Rows:
    yield ("kind_of_work", "tasks", "system", *COLUMNS)
    outcomes = Outcomes(results)
    for kind in kinds_of_work(results.round):
        for system in outcomes.systems:
            yield (kind.key, len(kind.tasks), system, *_cells(outcomes.of(system, kind.tasks)))


def by_task(results: Results) -> Rows:
    yield ("task_id", "system", *COLUMNS)
    outcomes = Outcomes(results)
    for task in results.round.tasks.order_by("pk").values_list("key", flat=True):
        for system in outcomes.systems:
            if (outcome := outcomes.of(system, [task])).share is not None:
                yield (task, system, *_cells(outcome))
