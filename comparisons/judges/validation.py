"""A judge's record against the lawyers and the other judges. docs/judges.md has each method."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from statistics import median
from typing import NamedTuple
from uuid import UUID

import numpy as np

from comparisons.engine.scoring.checklist import Item, passes
from comparisons.engine.stats import judges as stats
from comparisons.engine.stats.judges import Case
from comparisons.engine.stats.means import Mean, corrected
from comparisons.judges.families import are_related, own_systems
from comparisons.judges.judged_round import JudgedRound
from comparisons.judges.versions import is_outdated
from comparisons.judges.work import held_out_tasks
from comparisons.models import Judge, JudgeVersion
from comparisons.models.queue import CHOSEN_FOR_LAWYERS

KINDS = ("pairs", "criteria", "scales")
MARGIN = 0.10  # by which a validated judge may fall short of a lawyer, at the interval's low end
MIN_TASKS = 10
MAX_FAILURES = 0.10
LONGER = 1.1  # times the other's length

Key = tuple[UUID, UUID | str]  # two answers, or an answer and an item


class Lawyers(NamedTuple):
    independent: list[float]
    verdict: float | None


def kind_of(item: Item) -> str:
    return "criteria" if item.criterion else "scales"


def score_of(item: Item, value: float) -> float:
    if scale := item.scale:
        return (value - scale.lowest) / (scale.highest - scale.lowest)
    assert item.criterion
    return float(passes(item.criterion, int(value)))


def scores_by(
    judged_round: JudgedRound, version: JudgeVersion, kind: str
) -> dict[Key, float | None]:
    """None where the call failed."""
    said = judged_round.said_by(version)
    if kind == "pairs":
        return {pair: said.pairs[pair].score for pair in judged_round.in_study(said.pairs)}
    return {
        key: None if verdict.value is None else score_of(item, verdict.value)
        for key, verdict in said.items.items()
        if (item := judged_round.item_of(*key)) and kind_of(item) == kind
    }


def lawyers_on(judged_round: JudgedRound, kind: str) -> dict[Key, Lawyers]:
    """Not what a judge referred to them: that was picked for being wrong, and is no fair test."""
    if kind == "pairs":
        rated = (item for item in judged_round.rated.items() if item[1].route in CHOSEN_FOR_LAWYERS)
        return {pair: Lawyers(r.independent, r.verdict) for pair, r in rated if r.independent}
    found: dict[Key, Lawyers] = {}
    for answer in (
        each for each in judged_round.graded.values() if each.route in CHOSEN_FOR_LAWYERS
    ):
        for item, panel, verdict in answer.judged:
            values = [m.value for m in panel.independent.values() if m.value is not None]
            if item.is_required and kind_of(item) == kind and values:
                settled = verdict and (
                    score_of(item, verdict.value) if item.scale else verdict.passed
                )
                found[answer.answer, item.id] = Lawyers(
                    [score_of(item, v) for v in values], settled
                )
    return found


class Check:
    """One version of a judge, on one kind of work. `part` is "all", "held_out" or "tuning"."""

    def __init__(
        self, judged_round: JudgedRound, version: JudgeVersion, kind: str, part: str = ""
    ) -> None:
        self.judged_round = judged_round
        self.version = version
        self.judge = version.judge
        self.kind = kind
        self.part = part or ("held_out" if version.is_tuned else "all")
        self.every_score = scores_by(judged_round, version, kind)
        tasks = {author.task_pk for author in judged_round.authors.values()}
        if self.part != "all":
            held_out = held_out_tasks(judged_round.round)
            tasks = tasks & held_out if self.part == "held_out" else tasks - held_out
        self.asked = [
            key for key in self.every_score if judged_round.authors[key[0]].task_pk in tasks
        ]
        self.scores = {k: s for k in self.asked if (s := self.every_score[k]) is not None}

    @cached_property
    def lawyers(self) -> dict[Key, Lawyers]:
        every = lawyers_on(self.judged_round, self.kind) if self.scores else {}
        return {key: every[key] for key in self.scores if key in every}

    def category(self, score: float) -> float:
        """A win in one order and a tie in the other is a win, as in any tally."""
        return float(np.sign(score - 0.5) + 1) / 2 if self.kind == "pairs" else score

    def _task(self, key: Key) -> str:
        return self.judged_round.authors[key[0]].task

    def _both_ways(self, cases: list[Case]) -> list[Case]:
        return stats.mirrored(cases) if self.kind == "pairs" else cases

    def _counted(self, mean: Mean) -> Mean:
        return mean._replace(answers=mean.answers // 2) if self.kind == "pairs" else mean

    @cached_property
    def cases(self) -> list[Case]:
        return [
            Case(self._task(key), self.category(self.scores[key]), said.independent)
            for key, said in self.lawyers.items()
        ]

    @cached_property
    def disagreements(self) -> dict[Key, float]:
        """With the lawyers' verdict on each."""
        return {
            key: said.verdict
            for key, said in self.lawyers.items()
            if said.verdict is not None
            and self.category(said.verdict) != self.category(self.scores[key])
        }

    @cached_property
    def agreement(self) -> Mean:
        return stats.agreement(self.cases)

    @cached_property
    def left_out(self) -> stats.LeftOut:
        return stats.leave_one_out(self.cases)

    @cached_property
    def kappa(self) -> Mean:
        return self._counted(stats.kappa(self._both_ways(self.cases)))

    @cached_property
    def precision_and_recall(self) -> dict[str, Mean]:
        cases = [
            Case(self._task(key), self.scores[key], [said.verdict])
            for key, said in self.lawyers.items()
            if said.verdict is not None and said.verdict != 0.5
        ]
        found = {}
        for name, positive in (("pass", 1), ("fail", 0)) if self.kind == "criteria" else ():
            both = stats.precision_and_recall(cases, positive)
            found[f"precision_{name}"], found[f"recall_{name}"] = both
        return found

    @cached_property
    def correlation(self) -> Mean:
        """Of the systems' order by this judge and by the lawyers, on the work that both did."""
        both = {k: said.verdict for k, said in self.lawyers.items() if said.verdict is not None}
        if not both:
            return stats.nothing()
        if self.kind != "pairs":
            system = {key: self.judged_round.authors[key[0]].system for key in both}
            rows = [(self._task(key), system[key], self.scores[key], both[key]) for key in both]
            return stats.correlation_of_means(rows)
        pairs = [(one, other) for one, other in both if isinstance(other, UUID)]
        ours, theirs = ({pair: each[pair] for pair in pairs} for each in (self.scores, both))
        return stats.correlation_of_rankings(
            self.judged_round.observed(ours), self.judged_round.observed(theirs)
        )

    @cached_property
    def _rivals(self) -> dict[Judge, dict[Key, float]]:
        others = (judge for judge in self.judged_round.judges if judge != self.judge)
        said = {judge: scores_by(self.judged_round, judge.version, self.kind) for judge in others}
        return {
            judge: {key: s for key, s in scores.items() if s is not None and key in self.scores}
            for judge, scores in said.items()
        }

    @cached_property
    def with_judges(self) -> dict[str, tuple[Mean, Mean]]:
        """Raw agreement and κ with each other judge."""
        found = {}
        for judge, theirs in self._rivals.items():
            cases = [
                Case(self._task(key), self.category(self.scores[key]), [self.category(score)])
                for key, score in theirs.items()
            ]
            if cases:
                kappa = self._counted(stats.kappa(self._both_ways(cases)))
                found[judge.name] = (stats.agreement(cases), kappa)
        return found

    @cached_property
    def own_systems(self) -> list[str]:
        return own_systems(self.judge)

    def _is_own(self, key: Key) -> float:
        own = [
            self.judged_round.authors[a].system in self.own_systems
            for a in key
            if isinstance(a, UUID)
        ]
        return own[0] - sum(own[1:])

    @cached_property
    def _usual_length(self) -> dict[int, float]:
        lengths = defaultdict[int, list[int]](list)
        for author in self.judged_round.authors.values():
            lengths[author.task_pk] += [author.length] * bool(author.length)
        return {task: median(some or [0]) for task, some in lengths.items()}

    def _is_longer(self, key: Key) -> float:
        one = self.judged_round.authors[key[0]]
        if not isinstance(key[1], UUID):
            return one.length > self._usual_length[one.task_pk]
        other = self.judged_round.authors[key[1]].length
        return (one.length > other * LONGER > 0) - (other > one.length * LONGER > 0)

    def _bias(self, trait: Callable[[Key], float], others: dict[Key, list[float]]) -> Mean:
        cases = [Case(self._task(k), self.scores[k], some, trait(k)) for k, some in others.items()]
        return self._counted(stats.bias(self._both_ways(cases)))

    @cached_property
    def biases(self) -> dict[str, Mean]:
        """Those that can be measured. Their p-values allow for how many there are."""
        by_judges = defaultdict(list)
        for judge, theirs in self._rivals.items():
            for key, score in theirs.items() if not are_related(self.judge, judge) else ():
                by_judges[key].append(score)
        by_lawyers = {key: said.independent for key, said in self.lawyers.items()}
        found = {"side": stats.gap([(task, lean - 0.5) for task, lean, _flip in self._orders()])}
        for name, trait in (("length", self._is_longer), ("favouritism", self._is_own)):
            found[name] = self._bias(trait, by_lawyers)
            found[f"{name}_against_judges"] = self._bias(trait, by_judges)
        return corrected({name: mean for name, mean in found.items() if mean.value is not None})

    def _orders(self) -> Iterator[tuple[str, float, bool]]:
        pairs = self.judged_round.said_by(self.version).pairs if self.kind == "pairs" else {}
        for pair, verdict in pairs.items():
            if pair in self.scores and verdict.lean is not None:
                yield self._task(pair), verdict.lean, verdict.is_flip

    @cached_property
    def flips(self) -> Mean:
        return stats.share([(task, float(is_flip)) for task, _lean, is_flip in self._orders()])

    @cached_property
    def longer_wins(self) -> Mean:
        """No bias by itself: the longer answers may be the better ones."""
        signs = {key: self._is_longer(key) for key in self.scores if self.kind == "pairs"}
        return stats.share(
            [(self._task(k), 0.5 + s * (self.scores[k] - 0.5)) for k, s in signs.items() if s]
        )

    @cached_property
    def failures(self) -> Counter[str]:
        """Of calls, on all tasks."""
        said = self.judged_round.said_by(self.version)
        failed: dict[Key, tuple[str, ...]] = {key: v.failures for key, v in said.pairs.items()}
        failed |= {key: verdict.failures for key, verdict in said.items.items()}
        return Counter(failure for key in self.every_score for failure in failed[key])

    @cached_property
    def status(self) -> str:
        """Only "validated" is a pass. Each other is the first reason against."""
        gap = self.left_out.gap
        is_latest = self.version == self.judge.version
        if is_latest and is_outdated(self.judge):
            return "outdated"
        if len(self.judged_round.said_by(self.version).models) > 1:
            return "mixed"
        if len(self.asked) - len(self.scores) > MAX_FAILURES * len(self.asked):
            return "failing"
        if gap.value is None:
            return "one_lawyer" if self.lawyers else "unchecked"
        if gap.tasks < MIN_TASKS:
            return "too_few"
        low = gap.low or 0
        high = gap.high or 0
        if low < -MARGIN and high < 0:
            return "worse"
        if any(mean.is_real for name, mean in self.biases.items() if name in AGAINST_LAWYERS):
            return "biased"
        kappa = self.kappa.value if self.kappa.low is None else self.kappa.low
        if low < -MARGIN:
            return "unclear"
        return "validated" if (kappa or 0) > 0 else "chance"


# A side's advantage cancels out over the two orders, and another judge may be the one at fault.
AGAINST_LAWYERS = ("length", "favouritism")


def checks_of(judged_round: JudgedRound, version: JudgeVersion, part: str = "") -> Sequence[Check]:
    """For each kind of work on which it has said something."""
    checks = (Check(judged_round, version, kind, part) for kind in KINDS)
    return [check for check in checks if check.every_score]
