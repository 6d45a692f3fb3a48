"""A design, and what it can and cannot show, in a lawyer's words."""

import math

from django.utils.translation import gettext as _

from comparisons.engine.figures.planner import Design, pairs_precision, precision_in_general
from comparisons.engine.stats.tastes import MIN_LAWYERS


def in_100(chance: float) -> int:
    return math.ceil(100 * chance)


def what_it_can_show(design: Design) -> list[str]:
    precision = pairs_precision(design)
    if precision is None:
        return [
            _(
                "It can show which answers lawyers preferred, task by task. It is too small to be "
                "likely to prove that any product is better."
            )
        ]
    can = _(
        "It can prove a lead if lawyers prefer one product to another in %d pairs of 100 or more, "
        "but will often miss a smaller one."
    )
    said = [can % in_100(precision.chance)]
    in_general = precision_in_general(design, precision)
    if in_general is None:
        only = _(
            "That is only for this study's lawyers. To speak for lawyers in general takes at "
            "least %d, and for that more lawyers would help more than more tasks."
        )
        return said + [only % MIN_LAWYERS] * (design.decider == "lawyers")
    if in_general.chance is None:
        said.append(_("That is for this study's lawyers. It is too small to speak for others."))
    else:
        wider = _(
            "That is for this study's lawyers. For lawyers in general, it would take %d pairs in "
            "100."
        )
        said.append(wider % in_100(in_general.chance))
    if in_general.needs_lawyers_most:
        helps = _(
            "If their tastes differ only moderately, more lawyers would help more than more tasks."
        )
    else:
        helps = _(
            "If their tastes differ only moderately, more tasks would help more than more lawyers."
        )
    return [*said, helps]


def who_rates(design: Design) -> str:
    if design.seats == 1:
        return _("One lawyer rates every pair, so agreement cannot be measured.")
    if design.second_opinions < 1:
        said = _(
            "One lawyer rates each pair. Some, drawn by lot, get a second opinion, so that "
            "agreement is still measured."
        )
    else:
        said = _("Two lawyers rate each pair.")
    if design.lawyers > design.seats:
        return f"{said} " + _("A third settles any dispute.")
    return f"{said} " + _("With no third lawyer, a dispute counts as halfway.")
