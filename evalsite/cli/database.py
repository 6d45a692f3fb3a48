"""Sets Django and the database up for a command."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import (
    DEFAULT_DB_ALIAS,
    DatabaseError,
    DataError,
    IntegrityError,
    InterfaceError,
    connection,
)
from filelock import FileLock

from comparisons.database.checkpoints import take_over_checkpoints
from comparisons.database.outages import outage_of
from comparisons.engine.errors import Refusal
from evalsite.backups.damage import damage_advice
from evalsite.cli.output import warn


@contextmanager
def site_ready() -> Iterator[None]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
    try:
        django.setup()
        # Large uploads wait there, on the disk that the site watches and that is meant for them.
        (spool := settings.DATA_DIR / "spool").mkdir(exist_ok=True)
        tempfile.tempdir = str(spool)
        take_over_checkpoints()
        _migrate()
        yield
    except ImproperlyConfigured as error:
        raise Refusal(str(error)) from None
    except (DatabaseError, InterfaceError) as error:
        if isinstance(error, IntegrityError | DataError):
            raise  # a fault in the code
        where = "DATABASE_URL" if os.environ.get("DATABASE_URL") else settings.DATA_DIR
        cause = damage_advice(error.__cause__) or str(error).strip().partition("\n")[0]
        raise Refusal(f"The database at {where} cannot be used: {cause}") from None
    except OSError as error:
        if not (outage_of(error) or error.errno in (errno.EACCES, errno.EROFS)):
            raise
        raise Refusal(
            f"The data folder {settings.DATA_DIR} cannot be used ({error.strerror})."
        ) from None


def _migrate() -> None:
    # Imported late, since they need the models.
    from evalsite.backups.databases import Migrations
    from evalsite.backups.saving import save_automatic_backup
    from evalsite.backups.scratch import clear_abandoned_scratch

    clear_abandoned_scratch()
    # Two commands started together would otherwise both try to make the tables.
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        migrations = Migrations(DEFAULT_DB_ALIAS, "This data")
        if migrations.are_due:
            if connection.vendor == "sqlite" and not migrations.is_blank:
                warn(
                    "the data is being upgraded. A backup is in "
                    f"{save_automatic_backup('upgrade')}."
                )
            migrations.apply()
