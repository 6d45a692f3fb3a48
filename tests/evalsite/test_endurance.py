"""Short forms of the load and fault trials. `benchmarks` has the full ones."""

import sys

import pytest

from benchmarks.faults import run_faults
from benchmarks.load import run_load
from benchmarks.rig import postgres
from benchmarks.rig.checks import vote_faults
from benchmarks.rig.site import installed, on
from tests.conftest import unavailable
from tests.support.answers import answer_rows, write_jsonl
from tests.support.databases import on_both
from tests.support.site import ScriptedRater

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="workers are found through /proc"),
]


@pytest.fixture
def database(request):
    if request.param == "postgres" and not postgres.programs():
        unavailable("PostgreSQL is not installed")
    return request.param


@on_both("database", in_ci="postgres")
def test_a_crowd_votes_during_an_import_and_nothing_goes_wrong(database, blank_database):
    with on(database, blank=blank_database) as (site, _server):
        assert run_load(site, raters=30, votes=400, answers=100) == []


@on_both("database", in_ci="sqlite")
def test_kills_a_lost_database_and_a_full_disk_lose_nothing(database, blank_database):
    sizes = {"kills": 3, "votes": 2000, "answers": 300, "pause": 0.3}
    assert run_faults(database, blank=blank_database, **sizes) == []


@pytest.mark.beyond_ci  # it tests the trials, and not the site
def test_the_trials_would_notice_a_fault(tmp_path, blank_database):
    with installed(blank=blank_database) as site:
        site.run("import", "trial", write_jsonl(tmp_path / "a.jsonl", answer_rows(1)))
        site.run("open", "trial")
        address = f"http://127.0.0.1:{site.serve('--web-only')[1]}"
        for number, link in enumerate(site.invite("trial", 2)):
            ScriptedRater(address + link).submit("vote", choice="left", comment=str(number))
        site.sql("UPDATE comparisons_vote SET comparison_id = 1, choice = 'tie' WHERE id = 1")
        site.sql("UPDATE comparisons_vote SET comparison_id = 1, comment = '0' WHERE id = 2")
        site.sql("DELETE FROM comparisons_seat WHERE kind = 'escalation'")
        assert vote_faults(site, "trial", ["0", "1"]) == [
            "1 acknowledged votes are lost",
            "1 votes are stored twice",
            "1 disputes have no third seat",
        ]
