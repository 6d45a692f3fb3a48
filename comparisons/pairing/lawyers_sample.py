"""The random sample of the work that gets a second opinion, or that tests the judges."""

import math
import random

from comparisons.models import Round, Route


def draw_routes(round: Round, count: int, salt: int) -> list[str]:
    """For new work. The sample is drawn before anyone has seen it, so it is a fair one."""
    if round.is_judged:
        percent = round.sample_percent
        rest = Route.JUDGES
    elif round.has_single_votes:
        percent = round.second_opinion_percent
        rest = Route.SINGLE
    else:
        return [Route.LAWYERS.value] * count
    size = math.ceil(count * percent / 100)
    drawn = set(random.Random(f"{round.seed}:sample:{salt}").sample(range(count), size))
    return [(Route.LAWYERS if n in drawn else rest).value for n in range(count)]
