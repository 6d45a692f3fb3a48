"""Leaving a rater or a task out of the results: with a reason, on the record, and reversibly."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.models import Exclusion, Rater, Round, Seat, Task
from comparisons.models.queue import COUNTED_SEATS
from comparisons.rating.exclusions import apply_exclusions
from comparisons.rating.grading.seats import settle_gradings
from comparisons.rating.queue import release_seats
from comparisons.rating.seating import wait_for_raters
from comparisons.studies import log
from comparisons.studies.creating import refuse_if_earlier


@transaction.atomic
def exclude(round: Round, subject: Rater | Task, reason: str, by: str) -> None:
    if not reason.strip():
        raise Refusal(_("An exclusion needs a reason."))
    if _set_excluded(round, subject, True):
        subject.exclusions.create(round=round, reason=reason.strip(), by=by)
        log.add_entry(round.study, by, log.Action.EXCLUDED, _name(subject))


@transaction.atomic
def lift(round: Round, exclusion: Exclusion, by: str) -> None:
    subject = exclusion.rater or exclusion.task
    assert subject
    round.lock()
    if round.exclusions.filter(pk=exclusion.pk, lifted_at=None).update(
        lifted_at=timezone.now(), lifted_by=by
    ):
        _set_excluded(round, subject, False)
        log.add_entry(round.study, by, log.Action.LIFTED, _name(subject))


def _name(subject: Rater | Task) -> str:
    return log.name_of(subject) if isinstance(subject, Rater) else subject.key


def _set_excluded(round: Round, subject: Rater | Task, is_excluded: bool) -> bool:
    """False if it already was so."""
    round.lock()
    refuse_if_earlier(round)
    if round.state == Round.State.DRAFT and round.number == 1:
        raise Refusal(_("Nothing can be excluded before rating starts."))
    wait_for_raters(round)
    subject.refresh_from_db()
    if subject.is_excluded == is_excluded:
        return False
    subject.is_excluded = is_excluded
    subject.save(update_fields=["is_excluded"])
    if isinstance(subject, Rater):
        release_seats(subject)
        apply_exclusions(round, round.comparisons.filter(pk__in=subject.votes.values("comparison")))
        settle_gradings(round, round.gradings.filter(pk__in=subject.grades.values("grading")))
    else:
        if is_excluded:  # a repeat or a practice pair may be in someone's hand
            in_hand = round.seats.filter(task=subject, state=Seat.State.HELD)
            in_hand.exclude(kind__in=COUNTED_SEATS).update(state=Seat.State.CANCELLED)
        apply_exclusions(round, round.comparisons.filter(task=subject))
        settle_gradings(round, round.gradings.filter(task=subject))
    return True
