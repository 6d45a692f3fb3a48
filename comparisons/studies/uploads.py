"""Files from the browser, kept on disk between the preview and the import."""

import shutil
from collections.abc import Sequence

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.errors import Refusal
from comparisons.intake.limits import MAX_FILE_BYTES
from comparisons.intake.tables import too_large_message
from comparisons.models import Study
from comparisons.studies.jobs import start_job
from comparisons.vault.models import Job, Upload


def receive(study: Study, files: Sequence["UploadedFile[bytes]"], system: str) -> Upload:
    """Keep the files and start on their preview."""
    upload = Upload(study=study, names=[file.name or "" for file in files], system=system)
    if large := [file.name or "" for file in files if (file.size or 0) > MAX_FILE_BYTES]:
        raise Refusal(*map(too_large_message, large))
    upload.folder.mkdir(parents=True)
    for file, (path, _name) in zip(files, upload.files, strict=True):
        with path.open("wb") as stored:
            stored.writelines(file.chunks())
    with transaction.atomic():
        upload.save()
        start_job(study, Job.Kind.PREVIEW, upload)
    return upload


def last_step(upload: Upload) -> Job:
    return upload.jobs.latest("pk")


def is_previewed(job: Job) -> bool:
    return (job.kind, job.state) == (Job.Kind.PREVIEW, Job.State.DONE)


@transaction.atomic
def confirm(upload: Upload) -> None:
    upload.study.current_round.lock()  # a double click starts one import
    if upload.jobs.exists() and is_previewed(last_step(upload)):
        start_job(upload.study, Job.Kind.IMPORT, upload)


@transaction.atomic
def discard(upload: Upload) -> None:
    upload.study.current_round.lock()
    if not upload.jobs.exists():  # a double click has already discarded it
        return
    job = last_step(upload)
    if not is_previewed(job) and job.state != Job.State.FAILED:
        raise Refusal(_("These files are being read or have been imported, so they stay."))
    shutil.rmtree(upload.folder, ignore_errors=True)
    upload.delete()
