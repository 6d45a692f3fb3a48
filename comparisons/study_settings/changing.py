"""Changing a study's settings."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.models import Round, Study
from comparisons.review.flags import nothing_named_while_open
from comparisons.studies import log
from comparisons.studies.matching import find_audiences

# What the votes already cast depend on.
FIXED_AT_OPENING = (
    "pairs_per_task",
    "pair_choice",
    "independent_seats",
    "second_opinion_percent",
    "escalation",
    "style",
    "source_marks",
    "shows_reference",
    "reasons",
    "method",
    "scale_rows",
    "checks_citations",
    "decider",
    "sample_percent",
    "is_sealed",
    "measures_drift",
)


@transaction.atomic
def change_settings(round: Round, by: str = "", **values: Any) -> None:
    """Each is a field of the study or of its round."""
    round.lock()
    of_round = {name: value for name, value in values.items() if hasattr(Round, name)}
    is_changed = (
        getattr(round, name) != values[name] for name in FIXED_AT_OPENING if name in values
    )
    if round.state != Round.State.DRAFT and any(is_changed):
        raise Refusal(_("Some of these settings are fixed once rating has started."))
    stored = Study.objects.get(pk=round.study_id)
    old = {name: getattr(round if name in of_round else stored, name) for name in values}
    if told := [log.change(n, old[n], new) for n, new in values.items() if new != old[n]]:
        log.add_entry(round.study, by, log.Action.SETTINGS, "\n".join(told))
    with nothing_named_while_open(round):
        Round.objects.filter(pk=round.pk).update(**of_round)
        Study.objects.filter(pk=round.study_id).update(
            **{n: values[n] for n in values.keys() - of_round}
        )
        if "matching" in values:
            find_audiences(round)
    round.refresh_from_db()
