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
    score: float | None = None  # the mean over the tasks, from 0 to 1
    most: float | None = None  # the same, if every undecided answer is right
    measure: str = ""  # of the score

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

    @property
    def score_labels(self) -> list[str]:
        """A task that lacks the finest score has the next that it does have."""
        covered: set[str] = set()
        labels = []
        for headline in self.headlines:
            tasks = {score.task for score in headline.scores}
            labels += [headline.label] if tasks - covered else []
            covered |= tasks
        return labels

    @cached_property
    def _scores(self) -> list[dict[str, dict[str, list[Score]]]]:
        """For each headline, by system and then by task."""
        found: list[dict[str, dict[str, list[Score]]]] = []
        for headline in self.headlines:
            found.append(defaultdict(lambda: defaultdict(list)))
            for score in headline.scores:
                found[-1][score.system][score.task].append(score)
        return found

    @cached_property
    def systems(self) -> list[str]:
        """In the order of the ranking or, where there is none, of their shares."""
        if self.results.ranking.standings:
            return [standing.system for standing in self.results.standings]
        return sorted(self.results.systems, key=lambda system: -(self.of(system).share or 0))

    def of(self, system: str, tasks: Collection[str] | None = None) -> Outcome:
        tally = self.results.preferences.of(system, tasks)
        # All tasks together have only the finest, or its column would mix two measures.
        headlines = self.headlines[:1] if tasks is None else self.headlines
        for headline, scores in zip(headlines, self._scores, strict=False):
            own = scores[system]
            if scored := [own[task] for task in (own if tasks is None else tasks) if task in own]:
                least = fmean(fmean(each.value for each in runs) for runs in scored)
                most = fmean(fmean(each.most or each.value for each in runs) for runs in scored)
                return Outcome(tally, least, most, headline.label)
        return Outcome(tally)

    def tasks_rated(self, system: str, tasks: Collection[str]) -> int:
        return sum(self.of(system, [task]).share is not None for task in tasks)
