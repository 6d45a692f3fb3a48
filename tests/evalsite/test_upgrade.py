"""Three made-up studies, alike but for their state, as release 915167d blinded and stored them.

It made "$100K+" into "$100a legal database". Their votes are simulated.
"""

import json
import time
import zipfile

import pytest

from benchmarks.rig.visitors import Organiser
from comparisons.engine.figures.bundle.files import sha256, unzipped
from comparisons.engine.figures.bundle.verifying import faults_in
from tests.support import stored
from tests.support.databases import on_both
from tests.support.site import agree, compact, read_csv

BACKUP = stored.FOLDER / "blinded-by-915167d.zip"


def texts(site, study):
    return " ".join(row["blind_text"] for row in site.table("export", study, "answers"))


def kinds(site, study):
    return [row["kind"] for row in site.table("export", study, "votes")]


@pytest.mark.slow
@on_both("site_on_each_database", in_ci="sqlite")
def test_a_draft_is_blinded_again_an_open_study_asks_and_a_closed_one_stays(site_on_each_database):
    site = site_on_each_database
    site.run("restore", BACKUP)
    assert "$100K+" in texts(site, "draft")
    assert "Ask Brieflark" in texts(site, "draft")  # as its organiser had decided
    site.serve()
    (link,) = site.invite("open", "organiser@example.org", role="organiser")
    organiser = Organiser(int(site.address.rpartition(":")[2]), link.removeprefix(site.address))
    for _look in range(600):
        organiser.fetch("/studies/open/blinding/")
        if "Corrections that wait" in organiser.page:
            break
        time.sleep(0.2)
    assert "Answers: 2. Votes that would be set aside: 4." in organiser.page
    assert "Nothing needs your decision" in organiser.page
    assert "<ins>100K+" in compact(organiser.page)
    for study in ("open", "closed"):
        assert "$100a legal database" in texts(site, study) and "void" not in kinds(site, study)

    organiser.post("/studies/open/blinding/act/", action="rate_again")
    agree(organiser)
    site.run("open", "open")  # which waits for the blinding
    assert "$100K+" in texts(site, "open") and kinds(site, "open").count("void") == 4
    assert "$100a legal database" in texts(site, "closed")


@on_both("site_on_each_database", in_ci="sqlite")
def test_an_earlier_round_is_as_it_ended_and_the_latest_as_it_was(site_on_each_database):
    """Its second round changed a question, tags, a class, a judge and exclusions, for both."""
    site = site_on_each_database
    backup = stored.FOLDER / "two-rounds-by-915167d.zip"
    with zipfile.ZipFile(backup) as archive:
        expected = json.loads(archive.read("expected.json"))
    site.run("restore", backup)
    for name, data in site.exports(list(expected)).items():
        rows = read_csv(data.decode())
        columns = expected[name][0]
        assert [{column: row[column] for column in columns} for row in rows] == expected[name], name


def test_a_bundle_of_format_1_with_closed_questions_verifies():
    assert faults_in(unzipped((stored.FOLDER / "bundle-1-closed.zip").read_bytes())) == []


def test_a_bundle_of_format_1_verifies_and_names_the_figures_that_were_corrected(site):
    site.run("restore", stored.FOLDER / "format-2.zip")
    site.run("export", "repeated", "bundle", "--round", "1", "--output", "old.zip")
    said = site.run("verify", "old.zip").stdout
    assert "is verified" in said
    assert "corrected: results/rankings.csv: rank_low, rank_high." in said
    assert "corrected: results/head_to_head.csv: p_value, real." in said

    files = unzipped((site.folder / "old.zip").read_bytes())
    manifest = json.loads(files["manifest.json"])
    assert manifest["format"] == 1
    name = "results/rankings.csv"
    files[name] = files[name].replace(b"\n1,", b"\n2,")
    manifest["files"][name] = sha256(files[name])
    (fault,) = faults_in(files | {"manifest.json": json.dumps(manifest).encode()})
    assert "rank is 2, but the data gives 1" in fault
    # Its one lawyer left every pair half rated.
    votes = site.table("export", "repeated", "votes", "--round", "1")
    assert {row["unfinished"] for row in votes} == {"yes"}
