"""A model's verdicts from a file. They become a judge's, and never votes or grades."""

from collections.abc import Mapping
from uuid import UUID

from comparisons.engine.blinding.scan import vendors_named
from comparisons.engine.records import MODEL_RATER
from comparisons.engine.scoring.checklist import checklist
from comparisons.importing.rubrics_and_grades import Giver, NewGrade, name_of
from comparisons.importing.votes import PlacedVote, Slot
from comparisons.models import Failure, JudgeVersion, Judgment, Round, Task
from comparisons.pairing.gradings import frozen_rubrics
from comparisons.studies.rubric_versions import latest_rubrics


def is_a_models(rater_id: str) -> bool:
    return rater_id.startswith(MODEL_RATER)


def store_judgments(
    round: Round,
    votes: list[PlacedVote],
    grades: Mapping[Giver, NewGrade],
    answers: Mapping[Slot, UUID],
    tasks: Mapping[str, Task],
) -> list[int]:
    """The caller holds the round's lock. Returns the judgments' ids."""
    raters = {vote.source.vote.rater_id for vote in votes} | {giver[1] for giver in grades}
    versions = {rater: _version(round, rater) for rater in sorted(raters)}
    rows = []
    for placed in votes:
        vote = placed.source.vote
        is_void = placed.source.vote.kind == "void"
        rows.append(
            Judgment(
                version=versions[vote.rater_id],
                answer_id=answers[placed.left],
                other_id=answers[placed.right],
                outcome=vote.outcome,
                failure=Failure.UNREADABLE if is_void else "",  # as the tools mark a failed call
                reasoning=placed.source.comment,
                raw=placed.source.comment,
            )
        )
    frozen_rubrics(round, {tasks[slot.task].pk for slot, _rater, _kind in grades})
    rubrics = {rubric.task_id: rubric for rubric in latest_rubrics(round)} if grades else {}
    for (slot, rater, _kind), grade in grades.items():
        rubric = rubrics[tasks[slot.task].pk]
        for item in checklist(rubric.criteria, round.scales, rubric.scales_since):
            if item.is_required and (mark := grade.marks.get(name_of(item))):
                rows.append(
                    Judgment(
                        version=versions[rater],
                        answer_id=answers[slot],
                        item=item.id,
                        value=mark.value,
                        failure=Failure.EMPTY if mark.value is None else "",
                        quote=mark.evidence,
                        reasoning="\n".join(filter(None, grade.comments)),
                    )
                )
    for row in rows:
        row.model = row.version.model
    return [row.pk for row in Judgment.objects.bulk_create(rows, batch_size=500)]


def _version(round: Round, rater_id: str) -> JudgeVersion:
    model = rater_id.removeprefix(MODEL_RATER).strip() or "judge"
    known = JudgeVersion.objects.filter(judge__round=round, judge__is_imported=True, model=model)
    if version := known.first():
        return version
    taken = set(round.judges.values_list("name", flat=True))
    names = (model if n == 1 else f"{model[:190]} ({n})" for n in range(1, len(taken) + 2))
    judge = round.judges.create(
        name=next(name for name in names if name not in taken),
        maker=next(iter(vendors_named(model)), ""),
        is_imported=True,
    )
    return judge.versions.create(model=model)


def holds_a_models_votes(round: Round) -> bool:
    return round.raters.filter(email="", pseudonym__startswith=MODEL_RATER).exists()
