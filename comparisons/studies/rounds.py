"""Opening and closing a study."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from comparisons.errors import Refusal
from comparisons.models import Comparison, Round, Study
from comparisons.pairing.balanced import count_pairs, plan_pairs
from comparisons.rating.seating import seat_comparisons, wait_for_raters
from comparisons.studies import blinding
from comparisons.studies.flags import flag_groups
from comparisons.studies.grid import study_grid
from comparisons.studies.import_plan import missing_warning
from comparisons.studies.progress import progress_of
from comparisons.vault.models import Job, Original


@dataclass(frozen=True)
class Blocker:
    stage: str  # the page on which to deal with it
    message: str


@transaction.atomic
def change_settings(
    study: Study, of_study: dict[str, Any], of_round: dict[str, Any] | None = None
) -> None:
    round = study.current_round
    round.lock()
    if of_round and round.state != Round.State.DRAFT:
        raise Refusal(_("The pairs and the style are fixed once rating has started."))
    Study.objects.filter(pk=study.pk).update(**of_study)
    Round.objects.filter(pk=round.pk).update(**(of_round or {}))
    if round.state == Round.State.OPEN:  # raters would read it at once, with no review in between
        for group in flag_groups(study):
            if group.reason == "in_guidelines" and group.removed is None:
                raise Refusal(
                    _("This names “%s”, and rating has started. Nothing was saved.") % group.text
                )


def blockers(study: Study) -> list[Blocker]:
    """All that stands in the way of opening, so that it can be dealt with in one go."""
    found = []
    if not planned_pairs(study):
        found.append(Blocker("answers", _("No task has answers from two systems yet.")))
    unfinished = [Job.State.WAITING, Job.State.RUNNING]
    if Job.objects.filter(study=study, kind=Job.Kind.IMPORT, state__in=unfinished).exists():
        found.append(Blocker("answers", _("An import is still running.")))
    if blinding.stale_originals(study).exists():
        found.append(Blocker("blinding", _("Blinding has not caught up with the latest changes.")))
    undecided = [group for group in flag_groups(study) if group.removed is None]
    for group in undecided:
        if group.reason == "in_guidelines":
            named = _("What raters are told names “%s”. Change it, or keep it on purpose.")
            found.append(Blocker("blinding", named % group.text))
    if count := sum(group.reason != "in_guidelines" for group in undecided):
        message = ngettext(
            "%d blinding flag has not been reviewed.",
            "%d blinding flags have not been reviewed.",
            count,
        )
        found.append(Blocker("blinding", message % count))
    return found


def opening_warnings(study: Study) -> list[str]:
    round, people = study.current_round, study.raters.filter(is_active=True)
    warnings = missing_warning(study_grid(study))
    if people.filter(is_arbiter=False).count() < round.independent_seats:
        warnings.append(
            _("Too few raters are invited: each pair needs two, and a dispute a third.")
        )
    elif people.count() <= round.independent_seats:
        warnings.append(
            _("Only two people are invited. Their disputes will wait until there is a third.")
        )
    for email in people.filter(email__in=study.organisers.values("email")).values_list(
        "email", flat=True
    ):
        warnings.append(
            _("%s is an organiser too and can see who wrote what, so will not be rating blind.")
            % email
        )
    return warnings


def planned_pairs(study: Study) -> int:
    round = study.current_round
    return count_pairs(_answers_by_task(round), round.pairs_per_task)


def open_study(study: Study, progress: blinding.Progress = blinding.no_progress) -> list[str]:
    """Make the comparisons and their seats, and return the warnings."""
    round = study.current_round
    blinding.blind_stale(study, progress)
    with transaction.atomic():
        round.lock()
        if round.state == Round.State.OPEN:
            return [_("The study was already open.")]
        if round.state == Round.State.CLOSED:
            raise Refusal(_("The study is closed, and cannot be opened again."))
        if found := blockers(study):
            raise Refusal(*(blocker.message for blocker in found))
        _make_comparisons(round)
        round.state, round.opened_at = Round.State.OPEN, timezone.now()
        round.save(update_fields=["state", "opened_at"])
    return opening_warnings(study)


def _make_comparisons(round: Round) -> None:
    pairs = plan_pairs(_answers_by_task(round), round.pairs_per_task, round.seed)
    task_of, reading_of = {}, {}
    readings: dict[str, int] = {}
    for answer, task, text in round.answers.values_list("pk", "task", "text").iterator():
        task_of[answer], reading_of[answer] = task, readings.setdefault(text, len(readings))
    comparisons = Comparison.objects.bulk_create(
        (
            Comparison(round=round, task_id=task_of[a], first_id=a, second_id=b, priority=priority)
            for priority, (a, b) in enumerate(pairs)
        ),
        batch_size=2000,
    )
    identical = {c.pk for c in comparisons if reading_of[c.first_id] == reading_of[c.second_id]}
    seat_comparisons(round, comparisons, identical)


def _answers_by_task(round: Round) -> list[dict[str, list[UUID]]]:
    """Answers meet only if they were given to the same task under the same condition."""
    tasks: dict[tuple[int, str], dict[str, list[UUID]]] = defaultdict(lambda: defaultdict(list))
    originals = Original.objects.filter(round=round).order_by("task", "condition", "run")
    for task, condition, system, answer in originals.values_list(
        "task", "condition", "system__name", "pk"
    ):
        tasks[task, condition][system].append(answer)
    return [dict(systems) for systems in tasks.values()]


@transaction.atomic
def close_study(study: Study) -> list[str]:
    round = study.current_round
    round.lock()
    if round.state == Round.State.DRAFT:
        raise Refusal(_("The study has not been opened, so there is nothing to close."))
    if round.state == Round.State.CLOSED:
        return [_("The study was already closed.")]
    wait_for_raters(round)
    round.state, round.closed_at = Round.State.CLOSED, timezone.now()
    round.save(update_fields=["state", "closed_at"])
    if unfinished := progress_of(round).unfinished:
        message = ngettext(
            "%d comparison is unfinished. The results use the votes that it has.",
            "%d comparisons are unfinished. The results use the votes that they have.",
            unfinished,
        )
        return [message % unfinished]
    return []
