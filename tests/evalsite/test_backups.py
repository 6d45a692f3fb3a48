import json
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing

import psycopg
import pytest

from benchmarks.rig import postgres
from benchmarks.rig.crowd import Crowd
from comparisons.engine.figures.bundle.files import sha256, unzipped
from comparisons.engine.figures.bundle.verifying import faults_in
from tests.support import stored
from tests.support.answers import answer_rows, write_jsonl
from tests.support.site import ROOT, ScriptedRater, Site, always_tie, hidden_fields, read_csv

FORMATS = sorted(stored.FOLDER.glob("format-*.zip"))
EVERY_EXPORT = """
from comparisons.models import Round
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
for found in map(Results, Round.objects.filter(is_latest=True).order_by("study")):
    for table in all_exports().values():
        print([row for row in table.rows(found) if not ("restored" in row or "backed_up" in row)])
"""


def in_django(site, code):
    command = [sys.executable, ROOT / "manage.py", "shell", "-v0", "-c", code]
    return subprocess.run(command, env=site.environment, capture_output=True, check=True).stdout


def at(tmp_path, name, url=None, blank=None):
    (tmp_path / name).mkdir()
    return Site(tmp_path / name, url, blank=blank)


@pytest.mark.slow
@pytest.mark.beyond_ci  # other tests here back up and restore on both databases
def test_a_study_moves_to_postgresql_and_back_unchanged_and_rating_goes_on(
    tmp_path, postgres_server, blank_postgres, blank_database
):
    with (
        postgres.new_database(postgres_server, blank_postgres) as url,
        at(tmp_path, "first", blank=blank_database) as first,
        at(tmp_path, "second", url) as second,
        at(tmp_path, "third", blank=blank_database) as third,
    ):
        link, _upload = stored.fill(first)
        rater = ScriptedRater(first.address + link)
        first.run("backup", backup := tmp_path / "backup.zip")  # while it serves
        first.stop()
        assert backup.stat().st_mode & 0o077 == 0
        assert "Studies: 3. Accounts: 2." in second.run("restore", backup).stdout
        second.run("backup", backup)
        third.run("restore", backup)
        assert len({in_django(site, EVERY_EXPORT) for site in (first, second, third)}) == 1
        files = [
            {p.relative_to(s.folder): p.read_bytes() for p in s.folder.glob("data/uploads/*/*")}
            for s in (first, second, third)
        ]
        assert files[0] == files[1] == files[2] != {}

        actions = [row["action"] for row in second.table("export", "trial", "audit_log")]
        assert actions[-3:-1] == ["restored", "backed_up"]
        assert "already holds" in second.run("restore", backup, expect=1).stderr
        assert "is saved in" in second.run("restore", backup, "--replace").stderr
        second.serve(links=1)
        moved = ScriptedRater(second.address + link)
        moved.page = rater.page.replace(csrf(rater.page), csrf(moved.page))  # shown before the move
        moved.submit("vote", choice="tie", comment="after the move")
        moved.rate_all(always_tie)
        second.run("import", "trial", write_jsonl(tmp_path / "a.jsonl", answer_rows(4)[9:]))
        votes = second.table("export", "trial", "votes")
        assert [vote["kind"] for vote in votes if "move" in vote["comment"]] in (
            ["escalation"],
            ["independent"],
        )


def csrf(page):
    return hidden_fields(page, "vote")[1]["csrfmiddlewaretoken"]


@pytest.mark.slow
@pytest.mark.parametrize("path", FORMATS, ids=lambda path: path.stem)
def test_each_released_format_opens_whole_in_place_and_as_a_backup(path, site_on_each_database):
    site = site_on_each_database
    with zipfile.ZipFile(path) as packed:
        expected = json.loads(packed.read("expected.json"))
        if "DATABASE_URL" in site.environment:
            site.run("restore", path)
        else:
            packed.extractall(site.folder / "data")
    digests = expected.get("files", {})
    files = site.exports([*expected["tables"], *digests, "trial bundle"])
    assert {name: sha256(files[name]) for name in digests} == digests
    for name in (name for name in files if "bundle" in name):
        assert faults_in(unzipped(files[name])) == [], name
    for kind, rows in expected["tables"].items():
        found = read_csv(files[kind].decode())[: len(rows) if "audit_log" in kind else None]
        assert rows and [{name: row[name] for name in rows[0]} for row in found] == rows, kind


@pytest.mark.slow
def test_sqlite_is_backed_up_before_it_is_migrated_and_newer_data_is_refused(site):
    site.run("import", "trial", write_jsonl(site.folder / "a.jsonl", answer_rows()))
    assert not (site.folder / "data" / "backups").exists()

    def sql(statement):
        with closing(sqlite3.connect(site.folder / "data" / "blindbench.sqlite3")) as data, data:
            data.execute(statement)

    older = [sys.executable, ROOT / "manage.py", "migrate", "vault", "0016"]
    subprocess.run(older, env=site.environment, check=True, capture_output=True)
    site.serve()
    site.stop()
    (backup,) = site.folder.glob("data/backups/before-upgrade-*.zip")
    with zipfile.ZipFile(backup) as packed:
        assert b"0017_preview_again" not in packed.read("blindbench.sqlite3")
    site.run("restore", backup, "--replace")
    assert len(site.table("export", "trial", "answers")) == 6

    sql("INSERT INTO django_migrations (app, name, applied) VALUES ('vault', '9999_later', '')")
    (line,) = site.run("serve", "--port", 0, expect=1).stderr.splitlines()
    assert "comes from a newer version" in line


@pytest.mark.slow
def test_a_new_database_is_the_same_as_one_that_took_every_migration(blank_database, tmp_path):
    def schema(path):
        with closing(sqlite3.connect(path)) as data:
            found = set(data.execute("SELECT app, name FROM django_migrations"))
            for kind, name, table, sql in data.execute(
                "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL"
            ).fetchall():
                if kind == "table":  # its columns and constraints, in any order
                    found |= {(table, part) for part in sql[sql.index("(") + 1 : -1].split(", ")}
                else:
                    found.add((table, sql.replace(name, "")))
            return found

    migrate_step_by_step(migrated := at(tmp_path, "migrated"))
    assert schema(blank_database) == schema(migrated.folder / "data" / blank_database.name)


@pytest.mark.slow
@pytest.mark.beyond_ci
def test_and_so_it_is_on_postgresql(postgres_server, blank_postgres, tmp_path):
    def schema(url):
        queries = (
            "SELECT app, name FROM django_migrations",
            "SELECT table_name, column_name, data_type, is_nullable, character_maximum_length "
            "FROM information_schema.columns WHERE table_schema = 'public' "
            # Django's own migrations and models disagree on the width of this unused id.
            "AND table_name <> 'auth_group_permissions'",
            "SELECT substring(indexdef FROM ' ON .*'), indexdef LIKE '% UNIQUE %' "
            "FROM pg_indexes WHERE schemaname = 'public'",
            "SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint",
            "SELECT trigger_name, event_manipulation FROM information_schema.triggers",
        )
        with psycopg.connect(url) as data:
            return {row for query in queries for row in data.execute(query)}

    with postgres.new_database(postgres_server) as url:
        migrate_step_by_step(at(tmp_path, "migrated", url))
        assert schema(url) == schema(blank_postgres)


def migrate_step_by_step(site):
    command = [sys.executable, ROOT / "manage.py", "migrate"]
    subprocess.run(command, env=site.environment, check=True, capture_output=True)


def altered(source, path, name, change):
    with (
        zipfile.ZipFile(source) as good,
        zipfile.ZipFile(path, "w") as bad,
    ):
        for each in {*good.namelist(), name}:
            data = good.read(each) if each in good.namelist() else b""
            if (data := change(data) if each == name else data) is not None:
                bad.writestr(each, data)


@pytest.mark.slow
def test_a_bad_backup_is_refused_and_changes_nothing(site):
    site.run("import", "kept", write_jsonl(answers := site.folder / "a.jsonl", answer_rows()))
    site.run("backup", good := site.folder / "good.zip")
    path = site.folder / "backup.zip"
    for name, change, cause in (
        ("blindbench.json", lambda data: b'{"format": 99}', "newer version"),
        ("blindbench.sqlite3", lambda data: None, "damaged"),
        ("blindbench.sqlite3", lambda data: data[: len(data) // 2], "damaged"),
    ):
        altered(good, path, name, change)
        assert cause in site.run("restore", path, "--replace", expect=1).stderr
    assert "not a Blindbench backup" in site.run("restore", answers, expect=1).stderr
    altered(good, path, "blindbench.json", lambda data: None)  # now it is a ZIP like any other
    for taken in (answers, path):
        assert "something else has this name" in site.run("backup", taken, expect=1).stderr
    assert len(site.table("export", "kept", "answers")) == 6

    altered(good, path, "uploads/../../outside", lambda data: b"x")
    site.run("restore", path, "--replace")
    assert not list(site.folder.rglob("outside"))


def test_an_empty_or_damaged_site_never_replaces_a_good_backup(site):
    site.run("import", "trial", write_jsonl(site.folder / "a.jsonl", answer_rows()))
    site.run("backup", path := site.folder / "backup.zip")
    good = path.read_bytes()
    database = site.folder / "data" / "blindbench.sqlite3"
    with closing(sqlite3.connect(database)) as data:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'vault_original'"
        (page,) = data.execute(query).fetchone()
    for spoilt_page, command in ((page, "backup"), (1, "restore")):
        with database.open("r+b") as file:
            file.seek((spoilt_page - 1) * 4096)
            file.write(b"\xff" * 4096)
        assert "move blindbench.sqlite3* out" in site.run(command, path, expect=1).stderr
    for file in database.parent.glob("blindbench.sqlite3*"):
        file.unlink()
    assert "this site is empty" in site.run("backup", path, expect=1).stderr
    assert path.read_bytes() == good


@pytest.mark.slow
def test_a_restore_while_lawyers_vote_loses_no_acknowledged_vote(site_on_each_database):
    site = site_on_each_database
    site.run("import", "trial", write_jsonl(site.folder / "a.jsonl", answer_rows(300)))
    site.run("open", "trial")
    site.serve()
    links = site.invite("trial", *(f"{name}@example.org" for name in "abcd"))
    port = int(site.address.rpartition(":")[2])
    crowd = Crowd([port], [link.removeprefix(site.address) for link in links])
    site.run("backup", backup := site.folder / "backup.zip")
    with crowd.voting(most=1500):
        while len(crowd.acknowledged) < 10:
            time.sleep(0.05)
        site.run("restore", backup, "--replace")
    assert len(crowd.acknowledged) < 1500  # so they were still voting

    (safety,) = site.folder.glob("data/backups/before-restore-*.zip")
    with zipfile.ZipFile(safety) as packed:
        saved = packed.extract("blindbench.sqlite3", site.folder / "saved")
    with closing(sqlite3.connect(saved)) as data:
        kept = {comment for (comment,) in data.execute("SELECT comment FROM comparisons_vote")}
    assert set(crowd.acknowledged) <= kept
    assert crowd.failures.keys() <= {"403", "503"}  # for either, the desk keeps the vote
