"""A study's figures."""

from django.utils.translation import gettext as _

from comparisons.models import Study
from comparisons.stats.ranking import Standing, rank_systems
from comparisons.stats.verdicts import Tally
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
