"""Where things go in the interval plot. `templates/organiser/_plot.svg` draws it."""

import math
from dataclasses import dataclass
from itertools import groupby

from comparisons.stats.ranking import Standing

WIDTH, ROW, TOP, AXIS, RIGHT = 860, 34, 10, 34, 30
LABEL_CHARACTERS, CHARACTER_WIDTH = 34, 8.5


@dataclass(frozen=True)
class Row:
    label: str
    y: int
    x: int
    low: int | None
    high: int | None


@dataclass(frozen=True)
class Plot:
    group: int
    width: int
    height: int
    left: int
    bottom: int
    ticks: list[tuple[int, int]]  # position and rating
    rows: list[Row]


def interval_plots(standings: list[Standing]) -> list[Plot]:
    """One for each group: ratings in different groups are not on one scale."""
    groups = groupby(standings, lambda standing: standing.group)
    return [_plot(group, list(members)) for group, members in groups if group]


def _plot(group: int, standings: list[Standing]) -> Plot:
    labels = [_shortened(standing.system) for standing in standings]
    left = round(max(map(len, labels)) * CHARACTER_WIDTH) + 30
    values = [
        v for s in standings for v in (s.rating, s.rating_low, s.rating_high) if v is not None
    ]
    step = _round_step(max(max(values) - min(values), 50) / 7)
    start, end = math.ceil(min(values) / step - 1) * step, math.floor(max(values) / step + 1) * step

    def x(rating: float) -> int:
        return round(left + (rating - start) / (end - start) * (WIDTH - RIGHT - left))

    rows = [
        Row(
            label,
            TOP + ROW * index + ROW // 2,
            x(standing.rating or 0),
            None if standing.rating_low is None else x(standing.rating_low),
            None if standing.rating_high is None else x(standing.rating_high),
        )
        for index, (label, standing) in enumerate(zip(labels, standings, strict=True))
    ]
    bottom = TOP + ROW * len(rows)
    ticks = [(x(rating), rating) for rating in range(start, end + 1, step)]
    return Plot(group, WIDTH, bottom + AXIS, left, bottom, ticks, rows)


def _round_step(least: float) -> int:
    power = int(10 ** math.floor(math.log10(least)))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def _shortened(name: str) -> str:
    return name if len(name) <= LABEL_CHARACTERS else name[: LABEL_CHARACTERS - 1] + "…"
