"""The end of a study: archiving it, or deleting it for good."""

import logging
import secrets
import shutil
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotators.models import Invitation
from comparisons.database.turns import delete_in_turns
from comparisons.engine.errors import Refusal
from comparisons.models import (
    Answer,
    Comparison,
    Grade,
    Grading,
    Judgment,
    LeaderboardFile,
    Round,
    Seat,
    Study,
    Task,
    Vote,
    latest_round,
)
from comparisons.rating.seating import wait_for_raters
from comparisons.studies import log
from comparisons.studies.locks import one_long_change_at_a_time
from comparisons.vault.models import Call, Job, Run, Upload

AT_ONCE = 500  # rows, so that raters of other studies get SQLite's write lock in between
ANSWERS_AT_ONCE = 100  # they may be long


@transaction.atomic
def set_archived(study: Study, is_archived: bool, by: str = "") -> None:
    """An archived study can be read and downloaded, but not changed, and raters' links stop."""
    round = latest_round(study)
    round.lock()
    if is_archived and round.state == Round.State.OPEN:
        raise Refusal(_("Close the study before you archive it."))
    if is_archived and Run.objects.filter(round__study=study, state__in=Run.GOING).exists():
        raise Refusal(_("A model is still being called. Pause that first."))
    row = Study.objects.filter(pk=study.pk, archived_at__isnull=is_archived)
    if row.update(archived_at=timezone.now() if is_archived else None):
        log.add_entry(study, by, log.Action.ARCHIVED if is_archived else log.Action.UNARCHIVED)


def refuse_if_archived(study: Study | None) -> None:
    if study and study.archived_at:
        raise Refusal(_("The study is archived. Take it out of the archive to change it."))


def delete_study(study: Study, by: str = "") -> None:
    """Put it beyond everyone's reach at once. `purge_deleted` then removes what it held."""
    with one_long_change_at_a_time(study.slug, wait=False), transaction.atomic():
        round = latest_round(study)
        round.lock()
        wait_for_raters(round)
        study.rounds.update(state=Round.State.CLOSED)
        study.organisers.clear()
        study.letters.all().delete()
        Invitation.objects.filter(study=study).delete()
        Job.objects.filter(study=study).delete()
        LeaderboardFile.objects.filter(benchmark__study=study).delete()
        Run.objects.filter(round__study=study).update(state=Run.State.CANCELLED)
        log.add_entry(study, by, log.Action.DELETED)
        hidden = {"slug": secrets.token_hex(20), "deleted_at": timezone.now()}
        Study.objects.filter(pk=study.pk).update(**hidden)
    # The study's own log goes with it.
    logging.getLogger(__name__).warning("The study %s was deleted by %s.", study.slug, by)


def purge_deleted() -> bool:
    """Safe to cut short and call again. True if there was anything to remove."""
    deleted = list(Study.objects.exclude(deleted_at=None))
    for study in deleted:
        for upload in Upload.objects.filter(study=study):
            shutil.rmtree(upload.folder, ignore_errors=True)
        _remove(Call.objects.filter(run__round__study=study))
        _remove(Judgment.objects.filter(version__judge__round__study=study))
        for round in study.rounds.all():
            _remove(Vote.objects.filter(comparison__round=round))
            _remove(Grade.objects.filter(grading__round=round))
            for model in (Seat, Comparison, Grading):
                _remove(model.objects.filter(round=round))
            _remove(Answer.objects.filter(round=round), ANSWERS_AT_ONCE)
        _remove(Task.with_staged.filter(round__study=study))
        _remove(log.entries(study).exclude(action=log.Action.DELETED))
        study.delete()
    return bool(deleted)


def _remove(rows: QuerySet[Any], at_once: int = AT_ONCE) -> None:
    ids = list(rows.values_list("pk", flat=True))
    delete_in_turns(rows.model._base_manager.all(), ids, at_once)
