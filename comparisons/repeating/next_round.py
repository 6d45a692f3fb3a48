"""A new round takes over the last one's tasks, rubrics, people and settings, but no answers."""

from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.closed.scores import ClosedScores
from comparisons.engine.errors import Refusal
from comparisons.models import Round, Seat
from comparisons.models.queue import COUNTED_SEATS
from comparisons.progress.counts import not_blind
from comparisons.repeating.copying_tasks_and_people import copy_into
from comparisons.results.figures import Results
from comparisons.studies import log
from comparisons.studies.changes import note_change
from comparisons.studies.features import Progress, features
from comparisons.studies.locks import one_long_change_at_a_time
from comparisons.studies.long_acts import round_of
from comparisons.studies.rubric_versions import has_a_checklist
from comparisons.vault.models import Job, Ruling, Run

BEGUN_AFRESH = (
    "id",
    "number",
    "is_latest",
    "state",
    "is_from_elsewhere",
    "seed",
    "planned_at_votes",
    "has_rulings",
    "opened_at",
    "closed_at",
    "ended_early",
)


def start_round(last: Round, by: str = "") -> Round:
    if last.state != Round.State.CLOSED:
        raise Refusal(_("Close this round before you start the next."))
    with one_long_change_at_a_time(last.study.slug, wait=False):
        note_change(last)
        for feature in features():
            # An earlier round can take no reply and no exclusion, so it could never be published.
            if found := feature.why_not_public(last):
                raise Refusal(*(blocker.message for blocker in found))
            feature.before_next_round(last)
        rulings = ClosedScores(Results(last)).marks.rulings
        with transaction.atomic():
            last.lock()
            if not last.is_latest:
                raise Refusal(_("The next round has already been started."))
            _end(last)
            fields = (field.name for field in Round._meta.fields)
            kept = {name: getattr(last, name) for name in fields if name not in BEGUN_AFRESH}
            round = Round.objects.create(**kept, number=last.number + 1)
            copy_into(round, last)
            if round.method == Round.Method.PAIRS and not has_a_checklist(round):
                round.method = Round.Method.BOTH  # so that a rubric can still be added
                round.save(update_fields=["method"])
            # Or the same reply could score otherwise than last time, and pass for drift.
            Ruling.objects.bulk_create(
                Ruling(round=round, key=key, score=score) for key, score in rulings.items()
            )
            log.add_entry(round.study, by, log.Action.NEW_ROUND, str(round.number))
    return round


def next_round_job(job: Job, _progress: Progress) -> None:
    last = round_of(job)
    if last.is_latest or job.attempts < 2:  # or it was done, and then cut short
        start_round(last, job.by)


def _end(last: Round) -> None:
    held = last.seats.filter(state=Seat.State.HELD)
    held.filter(kind__in=COUNTED_SEATS).update(state=Seat.State.OPEN, rater=None, held_until=None)
    held.update(state=Seat.State.CANCELLED)
    Run.objects.filter(round=last).exclude(state__in=Run.ENDED).update(state=Run.State.CANCELLED)
    not_blind(last).update(was_organiser=True)
    last.is_latest = False
    last.save(update_fields=["is_latest"])
