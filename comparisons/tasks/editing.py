"""Writing, changing and removing a task."""

from collections.abc import Sequence
from itertools import chain, count

from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.scoring.closed.gold import golds_of
from comparisons.models import Document, Round, Task
from comparisons.review.blind_answers import log_change
from comparisons.review.flags import nothing_named_while_open
from comparisons.studies.log import Action, add_entry, change
from comparisons.studies.matching import find_audiences
from comparisons.studies.task_texts import TEXT_FIELDS, in_the_rating, set_texts, task_records
from comparisons.vault.models import Original


@transaction.atomic
def change_task(
    round: Round, task: Task, wording: str, facts: str, reference: str, by: str = ""
) -> None:
    """The facts and the reference can be corrected while rating goes on, but not the question."""
    old = (task.wording, task.facts, task.reference)
    new = (wording, facts, reference)
    changed = [text or "—" for text, was in zip(new, old, strict=True) if text != was]
    if not changed:
        return
    log_change(round, by, Action.TASK, f"{task.key}: {' / '.join(changed)}")
    if wording != task.wording and task.question and round.state != Round.State.DRAFT:
        raise Refusal(_("A task can be reworded only before rating starts."))
    if reference != task.reference and task.is_being_graded:
        raise Refusal(_("Grading has started, so correct the reference on the task's rubric page."))
    setting = task.setting
    # Once it has answers, the question that they were given to is kept beside the new wording.
    is_answered = task.answers.exists()
    if not task.question or (wording != task.wording and not is_answered):
        task.question = wording
    with nothing_named_while_open(round):
        set_texts(task, *new).save(update_fields=["question", *TEXT_FIELDS])
    if task.setting != setting:  # a name stayed in the answers because the task had it
        Original.with_last_round.filter(task=task).update(blinded_under="")


@transaction.atomic
def describe_task(round: Round, task: Task, by: str = "", **details: object) -> None:
    """Its tags, split, author or date. No vote depends on these."""
    stored = round.tasks.values(*details).get(pk=task.pk)
    if changed := [name for name in details if stored[name] != details[name]]:
        add_entry(round.study, by, Action.DESCRIBED, f"{task.key}: {', '.join(changed)}")
    with nothing_named_while_open(round):
        round.tasks.filter(pk=task.pk).update(**details)
        find_audiences(round)


@transaction.atomic
def set_scoring(round: Round, task: Task, by: str = "", **details: object) -> None:
    """Its right answer, its mandatory sources and its relevant documents."""
    stored = round.tasks.get(pk=task.pk)
    if not (changed := {n: value for n, value in details.items() if getattr(stored, n) != value}):
        return
    round.lock()
    if round.is_final:
        raise Refusal(_("The study is closed, so its right answers can no longer be changed."))
    told = (change(name, getattr(stored, name), value) for name, value in changed.items())
    add_entry(round.study, by, Action.DESCRIBED, f"{task.key}: {'; '.join(told)}")
    (row := round.tasks.filter(pk=task.pk)).update(**changed)
    if fault := golds_of(task_records(round))[1].get(task.key):
        raise Refusal(_("task “%s”:") % task.key + f" {fault}")
    if row.get().is_closed != stored.is_closed:
        if in_the_rating(round, row, {task.key}):
            raise Refusal(
                _("A task that lawyers are rating cannot change between open and closed.")
            )
        Original.objects.filter(task=task, round=round).update(is_paired=False)


@transaction.atomic
def add_task(round: Round, by: str = "", wished_key: str = "") -> Task:
    """Empty, under the key that is wished for or else the next free number."""
    round.lock()
    taken = set(Task.with_staged.filter(round=round).values_list("key", flat=True))
    keys = chain([wished_key], map(str, count(len(taken) + 1)))
    key = next(key for key in keys if key and key not in taken)
    add_entry(round.study, by, Action.TASK_ADDED, key)
    return Task.objects.create(round=round, key=key)


@transaction.atomic
def remove_task(round: Round, task: Task, by: str = "") -> None:
    """Its answers go with it."""
    log_change(round, by, Action.TASK, f"− {task.key}")
    is_rated = task.comparisons.filter(practice=None).exists() or task.gradings.exists()
    if is_rated:
        raise Refusal(_("A task that is in the rating can be excluded, but not deleted."))
    task.delete()
    find_audiences(round)


@transaction.atomic
def attach(round: Round, documents: Sequence[Document], by: str = "") -> None:
    """A document takes the place of one of the same name."""
    with nothing_named_while_open(round):
        for document in documents:
            log_change(round, by, Action.TASK, f"{document.task.key}: + {document.name}")
            document.task.documents.filter(name=document.name).delete()
            document.save()


@transaction.atomic
def detach(round: Round, document: Document, by: str = "") -> None:
    log_change(round, by, Action.TASK, f"{document.task.key}: − {document.name}")
    document.delete()
