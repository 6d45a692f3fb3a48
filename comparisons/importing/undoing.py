"""Taking an import back: one that the organiser regrets, or one that was cut short."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from comparisons.database.bulk import delete_rows, update_rows
from comparisons.database.turns import delete_in_turns
from comparisons.engine.errors import Refusal
from comparisons.importing.votes import close_as_from_elsewhere
from comparisons.models import (
    Answer,
    Comparison,
    Document,
    Grade,
    Judgment,
    Round,
    Rubric,
    Task,
    Vote,
)
from comparisons.studies import log
from comparisons.studies.last_answers import spare_last_answers
from comparisons.studies.locks import one_long_change_at_a_time
from comparisons.studies.matching import find_audiences
from comparisons.studies.task_texts import TEXT_FIELDS, set_texts
from comparisons.vault.models import Import, Original, System

AT_ONCE = 100  # answers may be long, and what is deleted is overwritten


@dataclass
class Undo:
    """What an import made besides its answers, and each value that it changed."""

    tasks: list[int] = field(default_factory=list)
    systems: list[int] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    votes: list[int] = field(default_factory=list)
    rubrics: list[int] = field(default_factory=list)
    grades: list[int] = field(default_factory=list)
    judgments: list[int] = field(default_factory=list)
    # A model's label, a row's id, and each field's old and new value.
    changes: list[tuple[str, str, dict[str, tuple[Any, Any]]]] = field(default_factory=list)
    _unsaved: list[tuple[models.Model, list[str]]] = field(default_factory=list)

    @contextmanager
    def watching(self, row: models.Model, *names: str) -> Iterator[None]:
        before = {name: copy.deepcopy(getattr(row, name)) for name in names}
        yield
        if changed := {
            n: (old, new) for n, old in before.items() if (new := getattr(row, n)) != old
        }:
            self.changes.append((row._meta.label, str(row.pk), changed))
            self._unsaved.append((row, list(changed)))

    def save_watched(self) -> None:
        for row, names in self._unsaved:
            _save(row, names)

    @property
    def is_empty(self) -> bool:
        return not any(self.as_data().values())

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


def _save(row: models.Model, names: list[str]) -> None:
    if isinstance(row, Task) and {"question", "facts", "reference"} & set(names):
        set_texts(row, row.wording, row.facts, row.reference)
        names = [*names, *TEXT_FIELDS]
        Original.with_last_round.filter(task=row).update(blinded_under="")
    row.save(update_fields=names)


def discard_staged(round: Round) -> None:
    unfinished = Import.objects.filter(round=round, is_whole=False)
    _delete(
        Answer.objects.all(),
        list(Original.with_staged.filter(source__in=unfinished).values_list("pk", flat=True)),
    )
    tasks = Task.with_staged.filter(round=round, is_staged=True)
    _delete(Task.with_staged.all(), list(tasks.values_list("pk", flat=True)))
    System.with_staged.filter(round=round, is_staged=True).delete()
    unfinished.delete()


def discard_all_abandoned() -> None:
    """What an import or its undoing left staged when its process was killed."""
    unfinished = Import.objects.filter(is_whole=False).values("round")
    for round in Round.objects.filter(pk__in=unfinished).select_related("study"):
        with suppress(Refusal), one_long_change_at_a_time(round.study.slug, wait=False):
            discard_staged(round)


def _delete(rows: models.QuerySet[Any], ids: list[Any]) -> None:
    delete_in_turns(rows, ids, AT_ONCE)


def can_undo(round: Round) -> bool:
    return round.state == Round.State.DRAFT or round.is_from_elsewhere


def refuse_unless_undoable(round: Round, an_import: Import) -> None:
    if an_import.round_id != round.pk or not can_undo(round):
        raise Refusal(_("An import can be undone only before rating starts."))


def undo_import(round: Round, an_import: Import, by: str = "") -> None:
    """What later imports or the organiser have built on stays."""
    with one_long_change_at_a_time(round.study.slug, wait=False):
        _stage_again(round, an_import, by)
        discard_staged(round)


@transaction.atomic
def _stage_again(round: Round, an_import: Import, by: str) -> None:
    """What is staged is out of sight at once, and can be deleted a little at a time."""
    round.lock()
    refuse_unless_undoable(round, an_import)
    if not Import.objects.filter(pk=an_import.pk, undone_at=None).update(undone_at=timezone.now()):
        return
    log.add_entry(round.study, by, log.Action.IMPORT_UNDONE, ", ".join(an_import.files))
    undo = Undo(**an_import.undo)
    _remove_judgments(round, undo)
    _restore(undo)
    unseen = Import.objects.create(round=round)
    update_rows(Original.with_staged.all(), _answers_to_remove(round, an_import), source=unseen)
    update_rows(Original.with_staged.all(), spare_last_answers(round), source=unseen)
    Document.objects.filter(pk__in=undo.documents).delete()
    # Whichever import made them: these may be empty only now.
    undone = Import.objects.filter(round=round).exclude(undone_at=None)
    made = [Undo(**each) for each in undone.values_list("undo", flat=True)]
    rubrics = [pk for each in made for pk in each.rubrics]
    _delete(Rubric.objects.exclude(task__in=round.gradings.values("task")), rubrics)
    left = Original.with_last_round.filter(round=round)
    empty = round.tasks.exclude(pk__in=left.values("task"))
    empty = empty.exclude(rubrics__in=Rubric.objects.exclude(rows=[]))
    tasks = {pk for each in made for pk in each.tasks} & set(empty.values_list("pk", flat=True))
    update_rows(Task.with_staged.all(), sorted(tasks), is_staged=True)
    systems = System.objects.filter(pk__in=[pk for each in made for pk in each.systems])
    systems.filter(collectors=None).exclude(pk__in=left.values("system")).update(is_staged=True)
    find_audiences(round)


def _remove_judgments(round: Round, undo: Undo) -> None:
    delete_rows(Vote, "id", undo.votes)  # from elsewhere, so nothing else refers to them
    _delete(Grade.objects.all(), undo.grades)
    _delete(Judgment.objects.all(), undo.judgments)
    round.judges.filter(is_imported=True, versions__judgments=None).delete()
    if undo.votes or undo.grades:
        unvoted = round.comparisons.filter(votes=None).values_list("pk", flat=True)
        delete_rows(Comparison, "id", list(unvoted))
        round.gradings.filter(grades=None).delete()
        round.raters.filter(email="", votes=None, grades=None).delete()
        close_as_from_elsewhere(round)


def _answers_to_remove(round: Round, an_import: Import) -> list[Any]:
    """Their practice pairs go at once."""
    own = Original.objects.filter(source=an_import)
    either = Q(first__in=own.values("pk")) | Q(second__in=own.values("pk"))
    round.comparisons.filter(either).exclude(practice=None).delete()
    in_use = round.comparisons.values("task")
    round.tasks.filter(is_practice=True).exclude(pk__in=in_use).update(is_practice=False)
    # The place of an answer that imported votes name is kept, without its text.
    voted = Q(pk__in=round.comparisons.values("first")) | Q(
        pk__in=round.comparisons.values("second")
    )
    voted |= Q(pk__in=round.gradings.values("answer"))
    judged = Judgment.objects.filter(answer__round=round, version__judge__is_imported=True)
    voted |= Q(pk__in=judged.values("answer")) | Q(
        pk__in=judged.exclude(other=None).values("other")
    )
    if not any(map(an_import.undo.get, ("votes", "grades", "judgments"))):
        own.filter(voted).update(status=Original.Status.NO_TEXT, text="", blinded_under="")
    unused = Original.objects.filter(
        Q(source=an_import) | Q(round=round, status=Original.Status.NO_TEXT, retrieved_ids=[])
    )
    return list(unused.exclude(voted).values_list("pk", flat=True))


def _restore(undo: Undo) -> None:
    """Only values that are still as the import left them."""
    for label, pk, changed in reversed(undo.changes):
        row = apps.get_model(label)._default_manager.filter(pk=pk).first()
        names = [name for name, (_old, new) in changed.items() if row and getattr(row, name) == new]
        for name in names:
            setattr(row, name, changed[name][0])
        if isinstance(row, Original) and "text" in names:
            # Corrections are by position, so they belong to one text.
            corrections = ["kept", "by_hand", "decisions"]
            for name in corrections:
                setattr(row, name, changed.get(name, [[]])[0])
            row.blinded_under = ""
            names += ["blinded_under", *corrections]
        if isinstance(row, Round) and (
            row.gradings.exists() or Judgment.objects.filter(answer__round=row, other=None).exists()
        ):
            continue  # a later import's marks may be on these scales
        if row and names:
            _save(row, names)
