"""Stores a batch: all of it, or none of it."""

from dataclasses import replace

from django.db import transaction

from comparisons.blinding.engine import Blinded, blind
from comparisons.blinding.policy import KnownSystem, Policy
from comparisons.intake.answers import Batch
from comparisons.models import Answer, Study, Task
from comparisons.records import AnswerRecord, setting_of
from comparisons.studies import blinding
from comparisons.studies.blinding import Progress
from comparisons.studies.creating import find_or_create_study
from comparisons.studies.import_plan import ImportPlan, Slot, Summary, plan_import
from comparisons.studies.matching import find_audiences
from comparisons.studies.task_texts import set_texts
from comparisons.vault.models import Flag, Original, System


def import_batch(slug: str, batch: Batch, progress: Progress = blinding.no_progress) -> Summary:
    """Add the batch to the study of this short name, making the study if there is none."""
    study = Study.objects.filter(slug=slug).first()
    revision = blinding.revision(study) if study else 0
    plan = plan_import(study, batch)
    policy = blinding.policy_of(study) if study else Policy()
    systems = sorted([*policy.systems, *map(KnownSystem, plan.new_systems)], key=lambda s: s.name)
    policy = replace(policy, systems=tuple(systems))

    # Blinding is the slow part, so it happens before the transaction, holding nobody up.
    reworded = (
        dict(study.tasks.exclude(reworded="").values_list("key", "reworded")) if study else {}
    )

    def blind_one(slot: Slot, answer: AnswerRecord) -> Blinded:
        task = plan.tasks.by_id[slot.task]
        setting = setting_of(reworded.get(slot.task) or task.question, task.facts)
        return blind(answer.text, setting, slot.system, policy)

    blinded = {}
    for done, (slot, answer) in enumerate(plan.new.items(), start=1):
        blinded[slot] = blind_one(slot, answer)
        progress(done, len(plan.new))

    with transaction.atomic():
        study = find_or_create_study(slug)
        study.current_round.lock()
        plan = plan_import(study, batch)  # again: another import may have finished meanwhile
        blinded = {slot: blinded.get(slot) or blind_one(slot, a) for slot, a in plan.new.items()}
        # If the organiser decided something meanwhile, these are stored as stale and done again.
        is_current = revision == blinding.revision(study)
        _store(study, plan, blinded, blinding.digest_of(policy) if is_current else "")
    # A new system's name may stand in the answers that were here before it.
    blinding.blind_stale(study, progress)
    return plan.summary()


def _store(study: Study, plan: ImportPlan, blinded: dict[Slot, Blinded], digest: str) -> None:
    retagged = []
    for task in study.tasks.only("study", "key", "tags"):
        if task.tags != plan.tasks.by_id[task.key].tags:
            task.tags = plan.tasks.by_id[task.key].tags
            retagged.append(task)
    Task.objects.bulk_update(retagged, ["tags"], batch_size=500)
    for given in plan.filled_in:
        task = study.tasks.get(key=given.task_id)
        set_texts(task, task.wording, given.facts, given.reference).save()
        Original.objects.filter(task=task).update(blinded_under="")
    Task.objects.bulk_create(
        set_texts(
            Task(study=study, key=new.task_id, question=new.question, tags=new.tags),
            *(new.question, new.facts, new.reference),
        )
        for new in plan.new_tasks
    )
    find_audiences(study)
    System.objects.bulk_create(System(study=study, name=name) for name in plan.new_systems)
    tasks = dict(study.tasks.values_list("key", "pk"))
    systems = dict(System.objects.filter(study=study).values_list("name", "pk"))

    originals, flags = [], []
    for slot, record in plan.new.items():
        place = {"round": study.current_round, "task_id": tasks[slot.task]}
        original = Original(
            answer=Answer(**place),
            **place,
            system_id=systems[slot.system],
            run=slot.run,
            condition=slot.condition,
            text=record.text,
            cost=record.cost,
            seconds=record.seconds,
            answered_at=record.answered_at,
            author=record.author,
            contexts=record.contexts,
            other=record.other,
        )
        flags += blinding.fill_in(original, blinded[slot], digest)
        originals.append(original)
    # In the order of their random ids, so that not even the table's own order follows the file's.
    answers = sorted((original.answer for original in originals), key=lambda answer: answer.pk)
    Answer.objects.bulk_create(answers, batch_size=500)
    Original.objects.bulk_create(originals, batch_size=500)
    Flag.objects.bulk_create(flags, batch_size=500)
