"""The products' shares, with each kind of work counted as much as it matters."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from comparisons.engine.stats.significance import NO_SPREAD
from comparisons.engine.stats.tables import Rows, yes_no
from comparisons.memo.editing import memo_of
from comparisons.results.figures import Results
from comparisons.results.findings import joined
from comparisons.results.kinds_of_work import KindOfWork, kinds_of_work
from comparisons.results.outcomes import Outcomes, percent
from comparisons.vault.trials import Memo


@dataclass(frozen=True)
class Weighing:
    weights: list[tuple[KindOfWork, int]]
    shares: dict[str, float]  # empty if no kind that matters has a result for every product
    # Both of these are left out.
    unweighted: list[KindOfWork]
    unrated: list[KindOfWork]  # for some product


def share_of(outcomes: Outcomes, system: str, tasks: set[str] | None = None) -> float | None:
    """One measure for the whole memo: pairs if there are any, and else the score."""
    outcome = outcomes.of(system, tasks)
    return outcome.tally.preferred if len(outcomes.results.votes) else outcome.score


def rated_systems(outcomes: Outcomes) -> list[str]:
    return [system for system in outcomes.systems if share_of(outcomes, system) is not None]


def weigh(outcomes: Outcomes, weights: Mapping[str, int]) -> Weighing:
    systems = rated_systems(outcomes)
    kinds = kinds_of_work(outcomes.results.round)
    totals = dict.fromkeys(systems, 0.0)
    counted = 0
    unrated = []
    for kind in kinds:
        weight = weights.get(kind.key, 0)
        shares = {system: share_of(outcomes, system, kind.tasks) for system in systems}
        if weight and None in shares.values():
            unrated.append(kind)
            continue
        counted += weight
        for system, share in shares.items():
            totals[system] += weight * (share or 0)
    return Weighing(
        [(kind, weights[kind.key]) for kind in kinds if kind.key in weights],
        {system: total / counted for system, total in totals.items()} if counted else {},
        [kind for kind in kinds if kind.key not in weights],
        unrated,
    )


def leaders(shares: Mapping[str, float]) -> list[str]:
    return [system for system, share in shares.items() if share > max(shares.values()) - NO_SPREAD]


def effect_of_weights(outcomes: Outcomes, memo: Memo) -> str:
    weighing = weigh(outcomes, memo.weights)
    if not weighing.shares:
        return _("No kind of work that has a weight has results for every product.")
    plain = {system: share_of(outcomes, system) or 0 for system in weighing.shares}
    before = leaders(plain)
    after = leaders(weighing.shares)
    parts = {"before": joined(before), "after": joined(after)}
    if set(before) == set(after):
        said = _("The weights do not change who comes first: %(after)s.") % parts
    else:
        said = _("The weights change who comes first: %(after)s instead of %(before)s.") % parts
    ordered = sorted(weighing.shares.items(), key=lambda item: -item[1])
    figures = ", ".join(f"{system} {percent(share)}" for system, share in ordered)
    said += " " + _("Weighted shares: %s. They prove no lead.") % figures
    first = [each.system for each in outcomes.results.ranking.standings if each.rank == 1]
    if not set(first) <= set(before):
        rated = _("The ratings, which allow for whom each product met, put first: %s.")
        said += " " + rated % joined(first)
    for cause, kinds in (
        (_("Left out, since they have no weight: %s."), weighing.unweighted),
        (_("Left out, since some product has no result in them: %s."), weighing.unrated),
    ):
        if kinds:
            said += " " + cause % ", ".join(kind.label for kind in kinds)
    return said


def has_weights(results: Results) -> bool:
    return bool(memo_of(results.round).weights)


def weighted_rows(results: Results) -> Rows:
    yield ("system", "weighted_share", "weights", "set_after_results")
    memo = memo_of(results.round)
    weighing = weigh(Outcomes(results), memo.weights)
    weights = "; ".join(f"{kind.key}: {weight}" for kind, weight in weighing.weights)
    for system, share in weighing.shares.items():
        yield (system, share, weights, yes_no(memo.weighed_after_results))
