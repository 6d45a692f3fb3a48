"""Encrypted backups, what is left lying about, and uploads on a machine with little to spare."""

import errno
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pyrage
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory
from waitress import buffers
from waitress.adjustments import Adjustments

from comparisons.database import checkpoints
from evalsite.backups import encryption, scratch
from evalsite.request_bodies import Channel
from tests.support.answers import answer_rows, write_jsonl
from tests.support.site import Site


@pytest.fixture
def filled(site):
    site.run("import", "trial", write_jsonl(site.folder / "answers.jsonl", answer_rows()))
    return site


def test_an_encrypted_backup_opens_only_with_its_key(filled, tmp_path, blank_database):
    public = filled.run("backup-key", "key.txt").stdout.strip()
    filled.run("backup-key", "other.txt")
    assert "exists" in filled.run("backup-key", "key.txt", expect=1).stderr
    filled.run("backup", "all.age", "--encrypt-to", public)
    secret = (tmp_path / "key.txt").read_text().split()[-1]
    sealed = (tmp_path / "all.age").read_bytes()
    assert pyrage.decrypt(sealed, [pyrage.x25519.Identity.from_str(secret)]).startswith(b"PK")
    assert secret not in filled.run("backup", "x", "--encrypt-to", secret, expect=1).stderr
    assert filled.table("export", "trial", "audit_log")[-2]["action"] == "backed_up"

    (tmp_path / "cut.age").write_bytes(sealed[:-100])
    (tmp_path / "new").mkdir()
    new = Site(tmp_path / "new", blank=blank_database)
    for words, fault in (
        ("../all.age", "--key FILE"),
        ("../all.age --key ../other.txt", "cannot be decrypted"),
        ("../cut.age --key ../key.txt", "cannot be decrypted"),
        ("../all.age --key ../answers.jsonl", "no secret key"),
    ):
        assert fault in new.run("restore", *words.split(), expect=1).stderr
    new.run("restore", "../all.age", "--key", "../key.txt")
    assert len(new.table("export", "trial", "answers")) == 6
    assert not list(tmp_path.rglob(".blindbench-*"))


def test_three_automatic_backups_are_kept(filled):
    filled.run("backup", "all.zip")
    (folder := filled.folder / "data" / "backups").mkdir()
    for day in range(1, 5):
        (folder / f"before-restore-2020010{day}-000000.zip").touch()
    filled.run("restore", "all.zip", "--replace")
    kept = sorted(path.name[15:23] for path in folder.iterdir())
    assert kept[:2] == ["20200103", "20200104"] and len(kept) == 3


def test_a_copy_is_cleared_once_its_maker_has_died_and_not_before(tmp_path, monkeypatch):
    with monkeypatch.context() as killed, scratch.scratch_folder(tmp_path) as folder:
        (folder / "database").write_text("secrets")
        scratch.clear_abandoned_scratch()
        killed.setattr(scratch, "_clear", lambda *_arguments: None)
    assert folder.exists()
    scratch.clear_abandoned_scratch()
    assert not folder.exists()


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="open files cannot be counted here")  # noqa: PTH112
def test_three_hundred_files_are_received_on_one_descriptor():
    sent = [SimpleUploadedFile(f"{n}.txt", f"{n:05}".encode() * 4000) for n in range(300)]
    request = RequestFactory().post("/", {"files": sent})
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    files = request.FILES.getlist("files")
    assert len(os.listdir("/dev/fd")) <= before + 1  # noqa: PTH208
    assert [b"".join(file.chunks(999)) for file in files] == [
        b"%05d" % n * 4000 for n in range(300)
    ]
    request.close()


@pytest.mark.django_db
def test_an_upload_that_fills_the_disk_gets_the_page_that_says_so(client, monkeypatch):
    def full(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(buffers.TempfileBasedBuffer, "append", full)
    parser = Channel.parser_class(Adjustments())
    parser.received(b"POST / HTTP/1.1\r\nContent-Length: 3000000\r\n\r\n")
    for _piece in range(3):
        parser.received(b"x" * 1_000_000)
    assert parser.completed
    client.raise_request_exception = False
    reply = client.post("/studies/", **{"wsgi.input": parser.get_body_stream()})
    assert reply.status_code == 503 and "run out of disk space" in reply.text


def test_a_running_site_keeps_sqlites_log_small(filled):
    filled.serve()
    path = filled.folder / "data" / "blindbench.sqlite3"
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        database.execute("PRAGMA wal_autocheckpoint=0")
        size = path.stat().st_size
        database.execute(f"CREATE TABLE filler AS SELECT zeroblob({2 * checkpoints.LOG_BYTES})")
        for _look in range(600):
            if path.stat().st_size > size + checkpoints.LOG_BYTES:
                return
            time.sleep(0.1)
    pytest.fail("Nothing moved the log into the database")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a file that is always full")
@pytest.mark.parametrize("size", [100, 6000, 70_000])
def test_an_encrypted_backup_that_does_not_fit_is_an_error(tmp_path, size):
    (plain := tmp_path / "plain").write_bytes(bytes(size))
    recipients = encryption.recipients_from([encryption.make_key(tmp_path / "key")])
    (full := tmp_path / "full").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space"):
        encryption.encrypt(plain, full, recipients)
