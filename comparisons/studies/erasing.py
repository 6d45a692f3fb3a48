"""Erases a rater's personal data. Their votes stay, under a pseudonym."""

import re
import shutil
from itertools import count

from axes.utils import reset as forget_sign_in_attempts
from django.db import transaction
from django.db.models import Q

from annotators.models import Invitation, Letter
from comparisons.models import Guess, Rater, Task
from comparisons.rating.queue import release_seats
from comparisons.studies import log
from comparisons.studies.people import not_blind
from comparisons.vault.models import Import, Job, Original, Upload

PERSONAL = (
    *("email", "password", "language", "consented_at"),
    *("jurisdictions", "practice_areas", "languages", "years"),
)


@transaction.atomic
def erase_rater(rater: Rater, with_comments: bool, by: str = "") -> None:
    study = rater.study
    study.current_round.lock()
    rater.refresh_from_db(from_queryset=Rater.objects.select_for_update(no_key=True))
    if with_comments:
        rater.votes.update(comment="")
        rater.skips.update(comment="")
        Guess.objects.filter(vote__rater=rater).update(words="")
    if not rater.is_erased:
        _forget(rater)
    log.record(study, by, log.Action.ERASED, rater.pseudonym)


def _forget(rater: Rater) -> None:
    study, email, is_from_elsewhere = rater.study, rater.email, not rater.email
    rater.was_organiser = not_blind(study).filter(pk=rater.pk).exists()
    if is_from_elsewhere:  # another tool's id for them may be their name
        taken = set(study.raters.values_list("pseudonym", flat=True))
        rater.pseudonym = next(name for n in count(1) if (name := f"R{n}") not in taken)
    blank = Rater()
    for field in PERSONAL:
        setattr(rater, field, getattr(blank, field))
    rater.is_active, rater.is_erased = False, True
    rater.save()
    release_seats(rater)
    Invitation.objects.filter(rater=rater).delete()
    Letter.objects.filter(rater=rater).delete()
    if email:
        forget_sign_in_attempts(username=email)
    if is_from_elsewhere or _rename_mentions(rater, email):
        _discard_imported_files(rater)


def _rename_mentions(rater: Rater, email: str) -> bool:
    """True if an imported file named them, as the author of an answer or a task."""
    study, is_author = rater.study, False
    address = re.compile(rf"(?<![\w.+-]){re.escape(email)}(?![\w-]|\.\w)", re.I)
    for rows, field in (
        (Original.with_staged.filter(round__study=study), "author"),
        (Task.with_staged.filter(study=study), "author"),
        (study.exclusions.all(), "reason"),
    ):
        for text in set(rows.values_list(field, flat=True).distinct()):
            if address.search(text):
                rows.filter(Q((field, text))).update(**{field: address.sub(rater.pseudonym, text)})
                is_author |= field == "author"
    for record in Import.objects.filter(study=study) if is_author else ():
        changes = record.undo.get("changes", [])
        record.undo["changes"] = [each for each in changes if not address.search(repr(each))]
        record.save(update_fields=["undo"])
    return is_author


def _discard_imported_files(rater: Rater) -> None:
    """They cannot be edited, and all that was read from them is in the study."""
    imported = Upload.objects.filter(
        study=rater.study, jobs__kind=Job.Kind.IMPORT, jobs__state=Job.State.DONE
    )
    for upload in imported.distinct():
        shutil.rmtree(upload.folder, ignore_errors=True)
        upload.delete()
