import json
import socket
import sys
import time
from pathlib import Path

import docx
import pytest

from benchmarks.rig.visitors import Visitor
from tests.support.answers import answer_rows, write_jsonl
from tests.support.site import ROOT, Site
from tests.support.whole_job import run_whole_job


def test_the_whole_job(site_on_each_database):
    run_whole_job(site_on_each_database)


def test_blind_needs_no_database_and_keeps_the_input_order(site):
    rows = answer_rows(2)[::-1]
    rows[0]["answer"] = "Я Juristrel. **Срок** — три года【1†a】."
    rows[1]["answer"] = ""
    lines = site.run("blind", write_jsonl(site.folder / "a.jsonl", rows)).stdout.splitlines()
    found = [json.loads(line) for line in lines]
    assert [(r["task_id"], r["system"]) for r in found] == [
        (r["task_id"], r["system"]) for r in rows
    ]
    assert list(found[0]) == ["task_id", "system", "text", "html", "edits", "flags"]
    assert [row["text"] for row in found[:2]] == ["Срок - три года [источник].", ""]
    assert "<strong>" in site.run("blind", "a.jsonl", "--style", "as-written").stdout
    assert not (site.folder / "data").exists()


def test_a_dry_run_and_a_bad_file_store_nothing(site):
    (site.folder / "bad.csv").write_text("question,system,answer\nq,A,x\nq,,y\n")
    good = write_jsonl(site.folder / "good.jsonl", answer_rows())
    assert "Would add 2 tasks" in site.run("import", "trial", good, "--dry-run").stdout
    refused = site.run("import", "trial", good, "bad.csv", expect=1)
    assert (refused.stdout, refused.stderr) == (
        "",
        "bad.csv, row 3, column “system”: “system” is empty.\n",
    )
    assert "no study called “trial”" in site.run("open", "trial", expect=1).stderr


def test_flags_block_opening_until_they_are_accepted(site):
    rows = answer_rows()
    rows[0]["answer"] = "For more, ask Quorvane again."
    site.run("import", "trial", write_jsonl(site.folder / "a.jsonl", rows))
    assert "flag" in site.run("open", "trial", expect=1).stderr
    assert "Too few raters" in site.run("open", "trial", "--accept-flags").stderr


def test_a_collector_is_invited_and_a_memo_is_saved(site):
    (site.folder / "a.csv").write_text(
        "question,gold,system,answer\nIn time?,Yes,Quorvane,Yes\nIn time?,Yes,Brieflark,No\n"
    )
    site.run("import", "trial", "a.csv")
    invite = ("invite", "trial", "vendor@example.org", "--role", "collector")
    assert "--system NAME" in site.run(*invite, expect=1).stderr
    assert site.run(*invite, "--system", "Juristrel").stdout.startswith("vendor@example.org\thttp")
    site.run("export", "trial", "memo", "--language", "ru", "--output", "memo.docx")
    rows = docx.Document(site.folder / "memo.docx").tables[0].rows
    assert [[cell.text for cell in row.cells][:2] for row in rows[:3]] == [
        ["Продукт", "Точность"],
        ["Quorvane", "100%"],
        ["Brieflark", "0%"],
    ]


def test_trouble_at_the_start_gets_one_clear_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert site.run("serve", "--port", port, expect=1).stderr.startswith("Cannot listen on")
        (site.folder / "file").touch()
        (site.folder / "data" / "blindbench.sqlite3").write_text("not a database, at all " * 99)
    for name, value, start in (
        ("BLINDBENCH_DEBUG", "", "The database at "),
        ("DATABASE_URL", "mysql://nowhere", "DATABASE_URL must look like"),
        ("DATABASE_URL", "postgres://me@127.0.0.1", "DATABASE_URL must look like"),
        (
            "DATABASE_URL",
            f"postgres://me:secret@127.0.0.1:{port}/x",
            "The database at DATABASE_URL",
        ),
        ("BLINDBENCH_DATA_DIR", str(site.folder / "file" / "data"), "The data folder "),
    ):
        site.environment[name] = value
        (line,) = site.run("serve", "--port", 0, expect=1).stderr.splitlines()
        assert line.startswith(start) and "secret@" not in line
    assert site.run("rank", "absent.csv", expect=1).stderr.startswith("absent.csv: the file cannot")


@pytest.mark.skipif(not (ROOT / ".venv").exists(), reason="run.py has not made its .venv yet")
def test_run_py_works_in_the_callers_folder(tmp_path):
    (tmp_path / "votes.csv").write_text("task_id,system_a,system_b,outcome\n1,A,B,b\n")
    site = Site(tmp_path, command=[sys.executable, ROOT / "run.py"])
    assert [row["system"] for row in site.table("rank", "votes.csv")] == ["B", "A"]


def test_links_for_an_administrator_and_a_new_password_come_from_the_command_line(site):
    site.serve()
    port = int(site.address.rpartition(":")[2])

    def follow(*command):
        return Visitor(port, site.run(*command).stdout.strip().removeprefix(site.address))

    assert follow("administrator").fetch("/accounts/") == 200
    assert "Your password is changed" in follow("password", "Visitor@example.org").page
    assert "no account" in site.run("password", "nobody@example.org", expect=1).stderr


def test_a_deleted_study_is_gone_from_the_disk(site):
    rows = [row | {"answer": f"Zqxsecret {row['system'][0]} " * 500} for row in answer_rows()]
    site.serve()
    site.run("import", "trial", write_jsonl(site.folder / "a.jsonl", rows))
    link = site.invite("trial", "a@example.org", role="organiser")[0].removeprefix(site.address)

    def is_on_disk():
        files = filter(Path.is_file, (site.folder / "data").rglob("*"))
        return any(b"Zqxsecret" in file.read_bytes() for file in files)

    assert is_on_disk()
    organiser = Visitor(int(site.address.rpartition(":")[2]), link)
    organiser.post("/studies/trial/settings/keeping/", action="delete", name="trial")
    for _ in range(600):
        if not is_on_disk():
            return
        time.sleep(0.2)
    pytest.fail("The worker did not remove it.")
