"""How each system fared on any set of tasks, by its pairs and by its finest score."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from comparisons.engine.figures.preferences import Tally
from comparisons.engine.stats.means import Score
from comparisons.results.figures import Results
from comparisons.studies.features import Headline, features

SHADES = 5


class Outcome(NamedTuple):
    tally: Tally
    score: float | None  # the mean over the tasks, from 0 to 1
    most: float | None  # the same, if every undecided answer is right
    scored_tasks: int

    @property
    def share(self) -> float | None:
        """By which outcomes are compared. The two are never merged: a score serves for no pairs."""
        return self.tally.preferred if self.tally.pairs else self.score

    @property
    def shade(self) -> int:
        return round((self.share or 0) * (SHADES - 1))

    @property
    def written_score(self) -> str:
        ends = (self.score, self.most) if self.score is not None else ()
        return " … ".join(dict.fromkeys(map(percent, ends)))


def percent(share: float | None) -> str:
    return "—" if share is None else f"{share:.0%}"


class Outcomes:
    def __init__(self, results: Results) -> None:
        self.results = results

    @cached_property
    def headlines(self) -> list[Headline]:
        return [each for feature in features() for each in feature.headlines(self.results)]

    @property
    def score_label(self) -> str:
        return self.headlines[0].label if self.headlines else ""

    @cached_property
    def _scores(self) -> dict[str, dict[str, list[Score]]]:
        found: dict[str, dict[str, list[Score]]] = defaultdict(lambda: defaultdict(list))
        for score in self.headlines[0].scores if self.headlines else ():
            found[score.system][score.task].append(score)
        return found

    @cached_property
    def systems(self) -> list[str]:
        """In the order of the ranking or, where there is none, of their shares."""
        if self.results.ranking.standings:
            return [standing.system for standing in self.results.standings]
        return sorted(self.results.systems, key=lambda system: -(self.of(system).share or 0))

    def of(self, system: str, tasks: Collection[str] | None = None) -> Outcome:
        tally = self.results.preferences.of(system, tasks)
        own = self._scores[system]
        scored = [own[task] for task in (own if tasks is None else tasks) if task in own]
        if not scored:
            return Outcome(tally, None, None, 0)
        least = fmean(fmean(each.value for each in runs) for runs in scored)
        most = fmean(fmean(each.most or each.value for each in runs) for runs in scored)
        return Outcome(tally, least, most, len(scored))
