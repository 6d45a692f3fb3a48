"""The worker's part in importing: the preview, and the import itself."""

from typing import Any

from comparisons.engine.intake.batch import Batch, Choices
from comparisons.engine.intake.reading import read_batch
from comparisons.importing.plan import Undecided
from comparisons.importing.planning import known_to, plan_import
from comparisons.importing.storing import import_batch
from comparisons.importing.summary import Summary, summarise
from comparisons.models import Round, latest_round
from comparisons.review.blind_answers import blind_stale, no_progress
from comparisons.studies.changes import note_change
from comparisons.studies.features import Progress
from comparisons.studies.jobs import is_stored, start_job
from comparisons.vault.models import Job


def preview(job: Job, progress: Progress) -> Summary:
    round = latest_round(job.study)
    return summarise(plan_import(round, _read(job, round, progress)))


def store(job: Job, progress: Progress) -> Any:
    assert job.upload
    study = job.study
    round = latest_round(study)
    row = Job.objects.filter(pk=job.pk)
    if is_stored(job):
        blind_stale(round, progress)
    else:
        try:
            import_batch(
                study.slug,
                _read(job, round, no_progress),
                progress,
                job.upload.by,
                study,
                lambda new: row.update(result={"new": new}),
            )
        except Undecided:  # a new preview asks the question
            start_job(study, Job.Kind.PREVIEW, job.upload)
            raise
    note_change(round)
    start_job(study, Job.Kind.BLINDNESS_CHECK)
    return row.values_list("result", flat=True).first()


def _read(job: Job, round: Round, progress: Progress) -> Batch:
    assert job.upload
    return read_batch(job.upload.files, Choices(**job.upload.choices), known_to(round), progress)
