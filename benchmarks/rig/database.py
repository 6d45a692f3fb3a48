"""Django in this process, on a throwaway SQLite database."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command


@contextmanager
def throwaway_site() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(BLINDBENCH_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="evalsite.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        yield
