"""Sets Django and the database up for a command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from comparisons.errors import Refusal


@contextmanager
def site_ready() -> Iterator[None]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
    try:
        django.setup()
        # Two commands started together would otherwise both try to make the tables.
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False)
        yield
    except ImproperlyConfigured as error:
        raise Refusal(str(error)) from None
    except OperationalError as error:
        where = "DATABASE_URL" if os.environ.get("DATABASE_URL") else settings.DATA_DIR
        cause = str(error).strip().partition("\n")[0]
        raise Refusal(f"The database at {where} cannot be used: {cause}") from None
