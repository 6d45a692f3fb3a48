import gc
import os
import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import translation
from filelock import FileLock
from hypothesis import HealthCheck
from hypothesis import settings as profiles

from annotators.models import Account
from benchmarks.rig import postgres
from benchmarks.rig.models import ModelServer
from benchmarks.rig.site import Installation
from comparisons.importing.storing import import_batch
from comparisons.judging import client
from comparisons.judging.endpoints import Endpoint
from comparisons.models import Round, Study
from comparisons.studies import log
from tests.support.files import read_files
from tests.support.forked import launch_forked
from tests.support.site import Site

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

gc.set_threshold(20_000)  # as the command does
profiles.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
profiles.load_profile("seeded")
if os.name == "posix":
    Installation.launch = launch_forked


# Started first, so that no core is left to finish one of them alone.
LONGEST = (
    "test_endurance",
    "test_package",
    "test_every_form",
    "test_whole_study",
    "test_trial",
    "test_any_order",
    "test_backups",
    "test_upgrade",
    "test_markers",
)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked `slow`")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a browser or a server."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """The slow tests run with --all, or when they are chosen by a path, -k or -m."""
    is_chosen = any(map(config.getoption, ("all", "file_or_dir", "keyword", "markexpr")))
    if not is_chosen:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    yield
    # Each worker is dealt one stretch of the list, and others take from its end when they are free.
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    first = [item for name in LONGEST for item in items if item.path.stem == name]
    rest = [item for item in items if item.path.stem not in LONGEST]
    items.clear()
    for left in range(workers, 0, -1):
        share = (len(first) + len(rest)) // left
        own = first[::left]
        del first[::left]
        count = max(0, share - len(own))
        items += own + rest[:count]
        del rest[:count]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and "real_data" in item.fixturenames and REAL_DATA.is_dir():
        report.outcome = "failed"
        report.longrepr = f"It may not skip while the data sets are there. {report.longrepr}"
    return report


def unavailable(reason):
    """Skip on a user's machine; CI has installed everything, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def afresh():
    cache.clear()
    with translation.override("en"):
        yield


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return REAL_DATA


@pytest.fixture(scope="session")
def program():
    return lambda *names: (
        next(filter(None, map(shutil.which, names)), None)
        or unavailable(f"{names[0]} is not installed")
    )


@pytest.fixture(scope="session")
def postgres_server():
    if url := os.environ.get("DATABASE_URL"):
        yield url
        return
    if not postgres.programs():
        unavailable("PostgreSQL is not installed, and DATABASE_URL is not set")
    with postgres.throwaway_server() as server:
        yield server.url


@pytest.fixture(scope="session")
def blank_database(tmp_path_factory):
    """As the first command leaves it. One of pytest's processes makes it for all."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "blank"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not (path := folder / "blindbench.sqlite3").exists():
            migrate(Site(folder))
            with closing(sqlite3.connect(made := folder / "data" / path.name)) as data:
                data.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            made.rename(path)
    return path


def migrate(site):
    assert "no study" in site.run("export", "nothing", "votes", expect=1).stderr


@pytest.fixture(scope="session")
def blank_postgres(postgres_server, tmp_path_factory):
    """Likewise, as a template for `new_database`."""
    with postgres.new_database(postgres_server) as url:
        migrate(Site(tmp_path_factory.mktemp("blank"), url))
        yield url


@pytest.fixture(scope="session")
def django_db_keepdb(request, django_db_modify_db_settings):
    """Django's test database starts as a copy of the blank one, so no migration is due."""
    settings = connection.settings_dict["TEST"]
    if connection.vendor == "sqlite":
        shutil.copy(request.getfixturevalue("blank_database"), settings["NAME"])
        return True  # it goes with the data folder
    settings["TEMPLATE"] = urlsplit(request.getfixturevalue("blank_postgres")).path.lstrip("/")
    return False


@pytest.fixture
def site(tmp_path, blank_database):
    """An installation on SQLite, driven through the command line and HTTP."""
    with Site(tmp_path, blank=blank_database) as site:
        yield site


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def site_on_each_database(request, tmp_path, blank_database):
    with ExitStack() as stack:
        url = None
        if request.param == "postgres":
            server = request.getfixturevalue("postgres_server")
            template = request.getfixturevalue("blank_postgres")
            url = stack.enter_context(postgres.new_database(server, template))
        yield stack.enter_context(Site(tmp_path, url, blank=blank_database))


@pytest.fixture
def account(db):
    return Account.objects.create(email="organiser@example.org", may_make_studies=True)


@pytest.fixture
def organiser(account):
    client = Client()
    client.force_login(account, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def load(db, tmp_path):
    """Import some files, given by name and content, into the study "trial"."""

    def load(files, **choices):
        latest = Round.objects.filter(study__slug="trial", is_latest=True)
        import_batch("trial", read_files(tmp_path, files, latest.first(), **choices))
        return latest.get()

    return load


@pytest.fixture
def model(settings, monkeypatch):
    """Starts a model service on loopback, and names it as the administrator would."""
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    settings.ENDPOINTS = {}
    with ExitStack() as stack:

        def model(answer=lambda seen: "OK", name="judge", plays="", **options):
            server = stack.enter_context(ModelServer(answer, plays or options.get("service", "")))
            options = {"model": f"{name}-model", "maker": f"{name} maker"} | options
            if options.get("service") == "gigachat":
                options["auth_url"] = f"{server.url}/oauth"
            server.endpoint = settings.ENDPOINTS[name] = Endpoint(name, server.url, **options)
            return server

        yield model


@pytest.fixture(autouse=True)
def log_can_be_flushed(request):
    """A test outside a transaction ends by emptying the tables, which the log would refuse."""
    marker = request.node.get_closest_marker("django_db")
    is_flushed = "live_server" in request.fixturenames or (
        marker and marker.kwargs.get("transaction")
    )
    if is_flushed:
        request.getfixturevalue("transactional_db")
    yield
    for study in Study.objects.all() if is_flushed else ():
        log.add_entry(study, "", log.Action.DELETED)
