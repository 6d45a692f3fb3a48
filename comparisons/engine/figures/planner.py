"""What a study would cost in lawyers' time, and how small a gap it could find."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit, stdtrit

from comparisons.engine.stats.intervals import t_quantile
from comparisons.engine.stats.observations import Observations
from comparisons.engine.stats.ranking import RATING_SCALE, rank_observed
from comparisons.engine.stats.significance import LEVEL
from comparisons.engine.stats.tastes import MIN_LAWYERS
from comparisons.engine.stats.votes import NO_RATER, Floats

# Until there are answers to go by.
USUAL_SECONDS = 120
USUAL_GRADING_SECONDS = 300
# Adults read non-fiction silently at about this rate (Brysbaert 2019). The other two are assumed.
WORDS_A_MINUTE = 240
SECONDS_TO_CHOOSE = 30
SECONDS_TO_MARK = 180
DISPUTES = (0.25, 0.5)  # the share of work that goes to one more lawyer
POWER = 0.8
# What is supposed of the systems, in log-odds. The luck of a task and of a run add up to SD 1.
MERIT_RANGE = 1.0
LUCK = math.sqrt(0.5)
TIE_BAND = 0.3
CRITERIA = 10
TASTE = 0.4  # the SD of lawyers' liking for a system
LUCK_OF_VOTES = 1 / 4  # of a gap's variance, as against the luck of the tasks
STUDIES = 20
MOST_ROWS = 20_000


class Pace(NamedTuple):
    pair_seconds: float = USUAL_SECONDS
    grading_seconds: float = USUAL_GRADING_SECONDS
    disputes: tuple[float, float] = DISPUTES

    @property
    def pair_minutes(self) -> float:
        return self.pair_seconds / 60

    @property
    def grading_minutes(self) -> float:
        return self.grading_seconds / 60


def pace_for_reading(task_words: float, answer_words: float) -> Pace:
    task, answer = (60 * words / WORDS_A_MINUTE for words in (task_words, answer_words))
    return Pace(SECONDS_TO_CHOOSE + task + 2 * answer, SECONDS_TO_MARK + task + answer)


@dataclass(frozen=True)
class Design:
    systems: int
    tasks: int
    runs: int = 1
    method: str = "pairs"  # or "gradings" or "both"
    seats: int = 2
    pairs_per_task: int | None = None
    repeat_percent: int = 0
    decider: str = "lawyers"
    sample_percent: int = 20
    lawyers: int = 0

    @property
    def pairs(self) -> int:
        every = math.comb(self.systems, 2) * self.runs
        return self.tasks * min(every, self.pairs_per_task or every) * (self.method != "gradings")

    @property
    def gradings(self) -> int:
        return self.tasks * self.systems * self.runs * (self.method != "pairs")


def hours_of(design: Design, pace: Pace, pairs: int = 0, gradings: int = 0) -> tuple[float, float]:
    """The least and the most. Judges that refer their doubts are taken to refer as many."""
    sample = 1 if design.decider == "lawyers" else design.sample_percent / 100
    referring = (1 - sample) * (design.decider in ("recheck", "dispute"))
    seconds = pairs * pace.pair_seconds * (1 + design.repeat_percent / 100)
    seconds += gradings * pace.grading_seconds
    low, high = (
        seconds / 3600 * (sample * (design.seats + own * (design.seats > 1)) + referring * usual)
        for own, usual in zip(pace.disputes, DISPUTES, strict=True)
    )
    return low, high


class Precision(NamedTuple):
    """In rating points for pairs, and as a share of the criteria for gradings."""

    width: float  # of one system's interval
    gap: float  # that four studies in five would call real, allowing for all pairs of systems
    gap_error: float

    @property
    def chance(self) -> float:
        """That a system so far ahead in rating wins a pair."""
        return float(expit(self.gap / RATING_SCALE))


def _precision(design: Design, own_error: float, gap_error: float) -> Precision:
    freedom = design.tasks - 1
    times = _errors_needed(design, freedom)
    return Precision(2 * own_error * float(t_quantile(freedom)), times * gap_error, gap_error)


class InGeneral(NamedTuple):
    """What a study of pairs could show about lawyers in general."""

    precision: Precision
    needs_lawyers_most: bool  # twice the lawyers would help more than twice the tasks


def precision_in_general(design: Design, panel: Precision) -> InGeneral | None:
    if design.lawyers < MIN_LAWYERS or design.decider != "lawyers":
        return None

    def gap(more_tasks: int = 1, more_lawyers: int = 1) -> float:
        lawyers = design.lawyers * more_lawyers
        of_tasks = panel.gap_error**2 / more_tasks
        of_tastes = 2 * (TASTE * RATING_SCALE) ** 2 / lawyers
        # The lawyers' part is measured together with the luck of their votes.
        measured_on = of_tastes + LUCK_OF_VOTES * of_tasks
        doubt = of_tasks**2 / (design.tasks * more_tasks - 1)
        doubt += measured_on**2 / ((lawyers - 1) * (design.systems - 1))
        total = of_tasks + of_tastes
        return _errors_needed(design, total**2 / doubt) * math.sqrt(total)

    return InGeneral(panel._replace(gap=gap()), gap(more_lawyers=2) < gap(more_tasks=2))


def _errors_needed(design: Design, freedom: float) -> float:
    level = LEVEL / math.comb(design.systems, 2)
    return float(stdtrit(freedom, 1 - level / 2) + stdtrit(freedom, POWER))


def _merits(random: np.random.Generator, design: Design, tasks: int) -> Floats:
    """By task, system and run."""
    usual = np.linspace(-MERIT_RANGE / 2, MERIT_RANGE / 2, design.systems)[:, None]
    on_task = random.normal(0, LUCK, (tasks, design.systems, 1))
    return np.asarray(
        usual + on_task + random.normal(0, LUCK, (tasks, design.systems, design.runs))
    )


def pairs_precision(design: Design) -> Precision | None:
    """From simulated studies, ranked as a real one is. None if they could seldom be ranked."""
    if not design.pairs or design.tasks < 2:
        return None
    each = design.pairs // design.tasks
    random = np.random.default_rng(0)
    errors = []
    # A large study is simulated in part: errors fall with the square root of the tasks.
    tasks = min(design.tasks, max(10, MOST_ROWS // each))
    for _ in range(STUDIES):
        cores = rank_observed(_simulated(random, design, tasks, each)).cores
        if cores and len(cores[0].strengths) == design.systems and (found := cores[0].uncertainty):
            gaps = found.of_gaps().std_error[np.triu_indices(design.systems, k=1)]
            errors.append((found.of_parameters().std_error.mean(), gaps.mean()))
    if len(errors) < STUDIES / 2:
        return None
    own, gap = np.mean(errors, axis=0) * RATING_SCALE * math.sqrt(tasks / design.tasks)
    return _precision(design, float(own), float(gap))


def _simulated(random: np.random.Generator, design: Design, tasks: int, each: int) -> Observations:
    pairs = np.array(list(combinations(range(design.systems), 2)))
    # Going round the pairs in one shuffled order keeps a limited number of them balanced.
    turn = np.arange(tasks * each)
    first, second = random.permutation(pairs)[turn % len(pairs)].T
    task = turn // each
    run = turn % each // len(pairs)
    merits = _merits(random, design, tasks)
    lead = merits[task, first, run] - merits[task, second, run]
    draws = random.random((design.seats + 1, len(turn)))
    votes = ((draws < expit(lead - TIE_BAND)) * 1.0 + (draws < expit(lead + TIE_BAND))) / 2
    own = np.median(votes[:-1], axis=0)
    is_settled = 2 * (votes[:-1] == own).sum(axis=0) > design.seats
    score = np.where(is_settled, own, np.median(votes, axis=0))
    names = [f"{n:03}" for n in range(design.systems)]
    nobody = np.full(len(turn), NO_RATER)
    return Observations(names, first, second, score, task, nobody, turn, np.zeros(len(turn)))


def gradings_precision(design: Design) -> Precision | None:
    """Of the share of ten criteria passed, where a usual system passes about seven."""
    if not design.gradings or design.tasks < 2:
        return None
    random = np.random.default_rng(0)
    tasks = max(100, MOST_ROWS // design.systems // design.runs)
    ease = 1 + random.normal(size=(tasks, 1, 1)) + _merits(random, design, tasks)
    passed = (random.binomial(CRITERIA, expit(ease)) / CRITERIA).mean(axis=2)
    own, gap = (each.std(axis=0).mean() for each in (passed, np.diff(passed, axis=1)))
    found = _precision(design, own / math.sqrt(design.tasks), gap / math.sqrt(design.tasks))
    return found._replace(gap=max(0.01, found.gap)) if found.gap < 1 else None
