"""A study's figures."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from comparisons.models import Study
from comparisons.stats.ranking import Standing, rank_systems
from comparisons.stats.verdicts import COUNTED_KINDS, Tally, tally_votes
from comparisons.studies.guesses import scored_guesses
from comparisons.studies.votes import named_votes
from comparisons.vault.models import System


def standings_of(study: Study, tallies: list[Tally]) -> list[Standing]:
    """The ranking, followed by the systems that have no verdict to be ranked on."""
    standings = rank_systems(tallies)
    ranked = {standing.system for standing in standings}
    names = System.objects.filter(study=study).values_list("name", flat=True)
    return standings + [
        Standing(name, notes=[_("Not ranked: none of its answers has been rated.")])
        for name in sorted(set(names) - ranked)
    ]


@dataclass(frozen=True)
class GuessReport:
    guesses: int
    right: int
    pairs: int
    # Each system with its standing in all pairs, in those not guessed at, and not guessed rightly.
    rows: list[tuple[Standing, Standing | None, Standing | None]]


def guess_report(study: Study, standings: list[Standing]) -> GuessReport | None:
    guesses = [guess for guess in scored_guesses(study) if guess.kind in COUNTED_KINDS]
    if not guesses:
        return None
    guessed = {guess.comparison for guess in guesses}
    rightly = {guess.comparison for guess in guesses if guess.is_right}
    votes = list(named_votes(study))

    def without(comparisons: set[int]) -> dict[str, Standing]:
        kept = tally_votes(vote.record for vote in votes if vote.comparison not in comparisons)
        return {standing.system: standing for standing in rank_systems(kept)}

    unguessed, not_found_out = without(guessed), without(rightly)
    return GuessReport(
        guesses=len(guesses),
        right=sum(guess.is_right for guess in guesses),
        pairs=len(guessed),
        rows=[(s, unguessed.get(s.system), not_found_out.get(s.system)) for s in standings],
    )
