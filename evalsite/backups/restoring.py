"""Loads a backup into the site's database: all of it, or none of it."""

import json
import re
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, connection

from comparisons.database.query_plans import refresh_query_plans
from comparisons.engine.errors import Refusal
from comparisons.models import Study
from comparisons.studies import log
from comparisons.studies.jobs import jobs_held_off
from comparisons.vault.models import Run, Upload
from evalsite.backups import DATABASE, FORMAT, MANIFEST, SECRET_KEY
from evalsite.backups.databases import (
    Migrations,
    copy_rows,
    database_file,
    is_site_empty,
    kept_models,
)
from evalsite.backups.encryption import decrypt, is_encrypted
from evalsite.backups.pausing import replaced_tables, site_held_still
from evalsite.backups.saving import save_automatic_backup
from evalsite.backups.scratch import scratch_folder

# Only these are unpacked, so no name in the file can lead out of the folder.
_MEMBER = re.compile(rf"{re.escape(DATABASE)}|{SECRET_KEY}|uploads/[0-9a-f]{{32}}/[0-9]+")


def restore_backup(path: Path, replace: bool, key_file: Path | None = None) -> list[str]:
    """Returns warnings."""
    warnings = []
    with scratch_folder(settings.DATA_DIR) as folder:
        archive = path
        if is_encrypted(path):
            decrypt(path, archive := folder / "decrypted", key_file)
        made_at = _unpack(path, archive, folder)
        with database_file(folder / DATABASE) as file:
            Migrations(file, f"{path}: this backup").apply()
            with jobs_held_off(), site_held_still():
                if not is_site_empty():
                    if not replace:
                        raise Refusal(
                            "This site already holds studies or accounts. Say --replace to put "
                            "the backup in their place; they are then backed up first."
                        )
                    saved = save_automatic_backup("restore")
                    warnings.append(f"what was here is saved in {saved}.")
                # Files first: if this is cut short, spare files do no harm, and missing ones would.
                _move_uploads(folder)
                replaced = {upload.folder for upload in Upload.objects.all()}
                _load(path, file, made_at)
        for spare in replaced - {upload.folder for upload in Upload.objects.all()}:
            shutil.rmtree(spare, ignore_errors=True)
        # With the same key, a vote that waits unsent in a rater's browser can still be sent.
        if (key := folder / SECRET_KEY).exists() and key.read_text() != settings.SECRET_KEY:
            key.chmod(0o600)
            key.replace(settings.DATA_DIR / SECRET_KEY)
            warnings.append("if the site is running, restart it now.")
    refresh_query_plans()
    return warnings


def _unpack(path: Path, archive: Path, folder: Path) -> str:
    """Returns when the backup was made."""
    damaged = Refusal(f"{path}: this is not a Blindbench backup, or it is damaged.")
    try:
        packed = zipfile.ZipFile(archive)
    except OSError as error:
        raise Refusal(f"{path}: the file cannot be read ({error.strerror}).") from None
    except zipfile.BadZipFile:
        raise damaged from None
    try:
        with packed:
            if (manifest := json.loads(packed.read(MANIFEST)))["format"] > FORMAT:
                raise Refusal(f"{path}: this backup comes from a newer version of Blindbench.")
            packed.extractall(folder, [n for n in packed.namelist() if _MEMBER.fullmatch(n)])
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            database.execute("SELECT 1 FROM django_migrations")
            if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise damaged
        return str(manifest["made_at"])
    except (
        zipfile.BadZipFile,
        zlib.error,
        sqlite3.Error,
        EOFError,
        KeyError,
        ValueError,
        TypeError,
    ):
        raise damaged from None


def _move_uploads(folder: Path) -> None:
    for upload in folder.glob("uploads/*/*"):
        place = settings.DATA_DIR / upload.relative_to(folder)
        place.parent.mkdir(parents=True, exist_ok=True)
        upload.replace(place)


def _load(path: Path, file: str, made_at: str) -> None:
    for study in Study.objects.all():  # only this lets its audit log go
        log.add_entry(study, "", log.Action.DELETED)
        log.entries(study).exclude(action=log.Action.DELETED).delete()
    _run(connection.ops.sql_flush(no_style(), replaced_tables()))
    try:
        copy_rows(file, DEFAULT_DB_ALIAS)
    except DataError as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(f"{path}: this database cannot take the backup ({cause}).") from None
    _run(connection.ops.sequence_reset_sql(no_style(), kept_models()))
    for study in Study.objects.filter(deleted_at=None):  # whatever came after that is gone
        log.add_entry(study, "", log.Action.RESTORED, made_at)
    # The calls made since then are not in it, so nothing is sent again until someone says so.
    Run.objects.filter(state__in=Run.GOING).update(state=Run.State.PAUSED)


def _run(statements: list[str]) -> None:
    connection.check_constraints()  # PostgreSQL empties no table that has checks pending
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
