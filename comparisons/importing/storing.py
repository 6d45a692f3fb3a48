"""Stores a batch: all of it, or none of it.

SQLite has one write lock, and raters need it. So what is new is staged a little at a time, where no
query sees it, and one short transaction then makes it all visible.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.database.query_plans import refresh_query_plans
from comparisons.database.turns import in_turns
from comparisons.engine.blinding.engine import Blinded
from comparisons.engine.blinding.parallel import blinder
from comparisons.engine.blinding.spellings import is_generic
from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import Batch
from comparisons.engine.intake.values import system_key
from comparisons.engine.records import (
    OWN_CANARY,
    TASK_DETAILS,
    AnswerRecord,
    DocumentRecord,
    TaskRecord,
)
from comparisons.engine.scoring.scales import scale_rows
from comparisons.importing.authors import count_own_votes, set_own_votes_aside
from comparisons.importing.judgments import store_judgments
from comparisons.importing.plan import LATE_DETAILS, ImportPlan, Undecided
from comparisons.importing.planning import plan_import
from comparisons.importing.rubrics_and_grades import store_grades, store_rubrics
from comparisons.importing.state_checks import edited_by_hand, has_raters_of_its_own
from comparisons.importing.summary import Summary, summarise
from comparisons.importing.undoing import Undo, discard_staged
from comparisons.importing.votes import Slot, store_votes
from comparisons.models import Answer, Document, Round, Study, Task, latest_round
from comparisons.pairing.plan import plan_work
from comparisons.rating.seating import wait_for_raters
from comparisons.review import blind_answers
from comparisons.review.blind_answers import CHUNK
from comparisons.review.flags import nothing_named_while_open
from comparisons.studies import log
from comparisons.studies.creating import find_or_create_study, new_system
from comparisons.studies.features import Progress
from comparisons.studies.last_answers import copy_for, copy_last_answers
from comparisons.studies.locks import one_long_change_at_a_time
from comparisons.studies.matching import bar_authors_and_ties, find_audiences
from comparisons.studies.rubric_versions import being_graded
from comparisons.studies.task_texts import new_document, set_texts
from comparisons.vault.models import DocumentPath, Flag, Import, Original, System

ANSWER_DETAILS = ("text", "status", *LATE_DETAILS, "contexts", "other")
OnStoring = Callable[[dict[str, int]], object]


def import_batch(
    slug: str,
    batch: Batch,
    progress: Progress = blind_answers.no_progress,
    by: str = "",
    into: Study | None = None,
    on_storing: OnStoring | None = None,
) -> Summary:
    """Add the batch to the study of this short name, making the study if there is none.

    `on_storing` gets the counts of what is new, in the transaction that makes it visible.
    """
    with one_long_change_at_a_time(slug):
        study = Study.objects.filter(slug=slug).first()
        if into and into != study:  # its short name may be someone else's by now
            raise Refusal(_("The study is deleted."))
        found = latest_round(study) if study else None
        plan = plan_import(found, batch)
        plan.refuse_if_unready()
        round = found or latest_round(find_or_create_study(slug))
        summary = summarise(plan)
        discard_staged(round)  # of an import that was cut short
        try:
            _Importer(round, plan, by).run(summary["new"], progress, on_storing)
        except BaseException:
            discard_staged(round)
            if not found and not log.entries(round.study).exists():
                round.study.delete()
            raise
    refresh_query_plans()
    # A new system's name may stand in the answers that were here before it.
    blind_answers.blind_stale(round, progress)
    return summary


class _Importer:
    def __init__(self, round: Round, plan: ImportPlan, by: str) -> None:
        self.round = round
        self.plan = plan
        self.undo = Undo()
        self.state = self.round.state
        self.revision = blind_answers.revision(round)
        self.an_import = Import.objects.create(round=round, files=plan.batch.files[:20], by=by)
        self.tasks = {task.key: task for task in round.tasks.all()}
        self.systems = {system.name: system for system in System.objects.filter(round=round)}
        self.answers = {slot: stored.answer_id for slot, stored in plan.stored.items()}

    def run(self, counts: dict[str, int], progress: Progress, on_storing: OnStoring | None) -> None:
        self._stage_tasks()
        self._stage_systems()
        policy = blind_answers.policy_of(self.round, self.systems.values())
        digest = blind_answers.digest_of(policy)
        total = len(self.plan.new) + len(self.plan.replacing)
        replaced: dict[Original, Blinded] = {}
        with blinder(total) as blind_all:
            # The next chunk is being blinded while this one is stored.
            started = (
                (chunk, blind_all([blind_answers.work_for(o, policy) for o in chunk]))
                for chunk in self._chunks()
            )
            done = 0
            current = next(started, None)
            while current:
                (chunk, results) = current
                current = next(started, None)
                blinded = dict(zip(chunk, results, strict=True))
                if chunk[0]._state.adding:
                    _stage_answers(blinded, digest)
                else:
                    replaced |= blinded
                progress(done := done + len(chunk), total)
        places = {(slot.task, slot.system, slot.condition) for slot in self.plan.new}
        copy_for(self.round, places, self.an_import)
        with transaction.atomic():
            self._make_whole(replaced, digest, counts)
            if on_storing:
                on_storing(counts)

    def _stage_tasks(self) -> None:
        records = self.plan.new_tasks
        for some in in_turns(records, CHUNK):
            rows = [_filled(Task(round=self.round, key=r.task_id, is_staged=True), r) for r in some]
            self.tasks |= {task.key: task for task in Task.objects.bulk_create(rows)}
            self.undo.tasks += [task.pk for task in rows]
        for record in records:
            for document in record.documents:
                self._store_document(self.tasks[record.task_id], document)
        for record in self.plan.changed_tasks:  # in memory, for blinding to go by
            task = self.tasks[record.task_id]
            with self.undo.watching(task, "question", "tags", *TASK_DETAILS):
                _filled(task, record)

    def _store_document(self, task: Task, record: DocumentRecord) -> Document:
        document = new_document(task, record)
        document.save()
        DocumentPath.objects.create(document=document, path=record.path)
        return document

    def _stage_systems(self) -> None:
        for name in self.plan.new_systems:
            self.systems[name] = new_system(self.round, name)
            self.systems[name].is_staged = True
            self.systems[name].save()
            self.undo.systems.append(self.systems[name].pk)
        for spelling, details in self.plan.batch.systems.items():
            system = self.systems[self.plan.system_for(spelling)]
            with self.undo.watching(system, *details):
                for name, value in details.items():
                    setattr(system, name, value)
        # A product that is renamed may call itself by either name.
        for spelling, name in self.plan.spellings.items():
            system = self.systems[name]
            is_known = system_key(spelling) in map(system_key, system.names)
            if not is_known and not is_generic(spelling):
                with self.undo.watching(system, "aliases"):
                    system.aliases = [*system.aliases, spelling]

    def _chunks(self) -> Iterator[list[Original]]:
        # Shuffled, so that not even the order of the table of answers follows the file's.
        new = random.SystemRandom().sample(list(self.plan.new), len(self.plan.new))
        for slots, make in ((new, self._new), (list(self.plan.replacing), self._replaced)):
            for start in range(0, len(slots), CHUNK):
                yield [make(slot) for slot in slots[start : start + CHUNK]]

    def _new(self, slot: Slot) -> Original:
        place: dict[str, Any] = {"round": self.round, "task": self.tasks[slot.task]}
        original = Original(
            answer=Answer(**place),
            **place,
            system=self.systems[slot.system],
            source=self.an_import,
            run=slot.run,
            condition=slot.condition,
            **_details(self.plan.new[slot]),
        )
        self.answers[slot] = original.answer.pk
        return original

    def _replaced(self, slot: Slot) -> Original:
        original = Original.objects.select_related("answer").get(pk=self.answers[slot])
        original.task = self.tasks[slot.task]
        original.system = self.systems[slot.system]
        # One that had failed has yet to enter the rating.
        is_paired = original.is_paired and original.status in Original.RATED
        values = _details(self.plan.replacing[slot]) | {
            "kept": [],
            "by_hand": [],
            "decisions": [],
            "is_paired": is_paired,
        }
        with self.undo.watching(original, *values):
            for name, value in values.items():
                setattr(original, name, value)
        return original

    def _make_whole(
        self, replaced: dict[Original, Blinded], digest: str, counts: dict[str, int]
    ) -> None:
        round = self.round
        plan = self.plan
        round.lock()
        is_open = round.state == Round.State.OPEN
        authors = plan.new_authors if is_open else {}
        if is_open and (replaced or authors):
            wait_for_raters(round)
        rated = [o.pk for o in replaced if o.is_paired] if is_open else []
        on_replaced = blind_answers.votes_on(round, rated) if rated else 0
        agreed = plan.batch.choices.votes_agreed
        if agreed is not None and on_replaced + count_own_votes(round, authors) > agreed:
            raise Undecided(_("This would set aside more votes than you have agreed to."))
        if (
            round.state != self.state
            or (not plan.batch.choices.drop_edits and edited_by_hand([o.pk for o in replaced]))
            or (plan.outside_raters and has_raters_of_its_own(round))
            or being_graded(round, plan.grading.rubrics)
            or (on_replaced and not plan.batch.choices.void_votes)
        ):
            raise Refusal(
                _("The study changed while these files were being imported. Import them again.")
            )
        self._fill_in_repeats()
        if plan.grading.grades or plan.judged_answers:
            with self.undo.watching(round, "scale_rows"):
                round.scale_rows = scale_rows(plan.grading.scales)
        with self.undo.watching(round, "canary", "tools"):
            outside = [line for line in plan.batch.canaries if not line.startswith(OWN_CANARY)]
            for name, lines in (("canary", outside), ("tools", plan.batch.tools)):
                known = getattr(round, name).splitlines()
                setattr(round, name, "\n".join(dict.fromkeys([*known, *lines])))
        self.undo.save_watched()
        for record in plan.changed_tasks:
            task = self.tasks[record.task_id]
            documents = [self._store_document(task, each) for each in record.documents if each.data]
            self.undo.documents += [str(document.pk) for document in documents]
        Task.with_staged.filter(round=round, is_staged=True).update(is_staged=False)
        System.with_staged.filter(round=round, is_staged=True).update(is_staged=False)
        Import.objects.filter(pk=self.an_import.pk).update(is_whole=True)
        if self.revision != blind_answers.revision(
            round
        ):  # the organiser decided something meanwhile
            Original.objects.filter(source=self.an_import).update(blinded_under="")
        blind_answers.store_blinded(round, replaced, digest)
        log.add_entry(
            round.study, self.an_import.by, log.Action.IMPORTED, ", ".join(self.an_import.files)
        )
        for original in replaced:
            if original.is_paired or round.state == Round.State.DRAFT:
                log.add_entry(
                    round.study, self.an_import.by, log.Action.REPLACED, answer_id=original.pk
                )
        if plan.votes:
            ids = {key: task.pk for key, task in self.tasks.items()}
            self.undo.votes = store_votes(round, plan.votes, self.answers, ids)
        with nothing_named_while_open(round) if plan.grading.rubrics else nullcontext():
            self.undo.rubrics = store_rubrics(round, plan.grading, self.tasks, self.an_import.by)
        if plan.grading.grades:
            self.undo.grades = store_grades(round, plan.grading, self.answers, self.tasks)
        self.undo.judgments = store_judgments(
            round, plan.judged_pairs, plan.judged_answers, self.answers, self.tasks
        )
        find_audiences(round)
        if self.undo.rubrics and round.state == Round.State.OPEN:
            plan_work(round, set())
        copy_last_answers(round)
        bar_authors_and_ties(round)
        set_own_votes_aside(round, authors)
        if plan.new or not self.undo.is_empty:
            told = {
                "counts": counts,
                "vote_digests": plan.vote_digests,
                "undo": self.undo.as_data(),
            }
            Import.objects.filter(pk=self.an_import.pk).update(**told)
        else:
            self.an_import.delete()

    def _fill_in_repeats(self) -> None:
        """The same answers again may bring their author, date or cost."""
        given = {
            self.answers[slot]: answer
            for slot, answer in self.plan.repeats.items()
            if slot in self.plan.stored and any(getattr(answer, name) for name in LATE_DETAILS)
        }
        for original in (
            Original.objects.filter(round=self.round).only(*LATE_DETAILS) if given else ()
        ):
            with self.undo.watching(original, *LATE_DETAILS):
                for name in LATE_DETAILS if original.pk in given else ():
                    setattr(
                        original, name, getattr(original, name) or getattr(given[original.pk], name)
                    )


def _filled(task: Task, record: TaskRecord) -> Task:
    wording = task.reworded or record.question
    task.question = record.question
    task.tags = record.tags
    for name in TASK_DETAILS:
        setattr(task, name, getattr(record, name))
    return set_texts(task, wording, record.facts, record.reference)


def _details(answer: AnswerRecord) -> dict[str, Any]:
    return {name: getattr(answer, name) for name in ANSWER_DETAILS}


def _stage_answers(blinded: dict[Original, Blinded], digest: str) -> None:
    flags = [
        f
        for original, result in blinded.items()
        for f in blind_answers.fill_in(original, result, digest)
    ]
    with transaction.atomic():
        Answer.objects.bulk_create(original.answer for original in blinded)
        Original.objects.bulk_create(blinded)
        Flag.objects.bulk_create(flags)
