"""The demo's study, which is built once for all these tests."""

import csv
import io
import re
from itertools import product

import pytest
from django.db import transaction

from comparisons.demo.sample import IMPROVED, make_sample, sample_links
from comparisons.engine.figures.bundle.files import unzipped
from comparisons.engine.figures.bundle.verifying import faults_in
from comparisons.engine.figures.votes import Scope
from comparisons.engine.intake.reading import read_votes
from comparisons.engine.stats.ranking import rank_systems
from comparisons.engine.stats.votes import votes_from
from comparisons.models import Round, Vote
from comparisons.progress.counts import progress_of
from comparisons.repeating.drift import StudyDrift
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.results.frame import BASES
from comparisons.studies.frame import next_step
from tests.support.grading import Grader
from tests.support.published import current_bundle
from tests.support.routes import every_url
from tests.support.site import hidden_fields
from tests.support.studies import Desk, stuck, table

pytestmark = [pytest.mark.django_db, pytest.mark.postgres, pytest.mark.slow]


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield make_sample().pk
        transaction.set_rollback(True)


@pytest.fixture
def round(built):
    return Round.objects.get(pk=built)


def download(organiser, name, **options):
    return organiser.get(f"/studies/trial/results/{name}", **options).getvalue().decode()


def test_the_demo_opens_as_a_healthy_study(round):
    sample_links()
    assert (stuck(round), next_step(round).label) == ({}, "Follow the rating")
    assert progress_of(round).waiting


def test_the_sample_is_blind_has_results_and_leaves_pairs_to_rate(round):
    texts = " ".join(round.answers.values_list("text", flat=True)).lower()
    for give_away in ("quorvane", "brieflark", "juristrel", "chatterwick", "брифларк", "юристрел"):
        assert give_away not in texts
    for give_away in ("westlaw", " wl ", "lexis", "консультантплюс", "†", "http", "keycite"):
        assert give_away not in texts
    assert all(row["rating_low"] for row in table(all_exports()["rankings"].rows(Results(round))))
    assert {vote.rater.pseudonym[:9] for vote in Vote.objects.exclude(rater=None)} == {"simulated"}
    waiting = round.seats.filter(state="open", position=1)
    assert min(waiting.filter(**{kind: None}).count() for kind in ("grading", "comparison")) >= 5
    desk = Desk(round, "visitor")
    assert len(desk.look()) == 2 and "made up" in desk.page


def test_the_demo_finds_the_planted_change_and_no_other(round, account, organiser):
    round.study.organisers.add(account)
    (means,) = StudyDrift(Results(round)).figures.values()
    assert len(means) > 3 and all(mean.low is not None for mean in means.values())
    assert [system for system, mean in means.items() if mean.is_real] == [IMPROVED]
    page = organiser.get("/studies/demo/results/drift/").text
    assert f"Better than in the last round: {IMPROVED}. A change is not proven for" in page
    assert faults_in(unzipped(current_bundle(round))) == []


def test_the_votes_export_alone_reproduces_the_results_in_either_language(
    round, organiser, account, tmp_path
):
    round.study.organisers.add(account)
    round.study.slug = "trial"
    round.study.save()
    russian = {"headers": {"Accept-Language": "ru"}}
    rankings = list(
        csv.reader(io.StringIO(download(organiser, "rankings.csv", **russian)), delimiter=";")
    )
    assert re.fullmatch(r"\d+,\d+", rankings[1][2])
    (tmp_path / "votes.csv").write_text(
        download(organiser, "votes.csv", **russian), encoding="utf-8", newline=""
    )
    votes = votes_from(read_votes(tmp_path / "votes.csv"))
    for _label, scope in BASES.values():
        from_file = rank_systems(votes, scope.basis).standings
        for ours, theirs in zip(
            Results(round, Scope(scope.basis)).standings, from_file, strict=True
        ):
            assert {**vars(ours), "notes": ours.note} == pytest.approx(
                {**vars(theirs), "notes": theirs.note}
            )


def test_every_page_of_the_demo_opens_in_both_languages(round, organiser, account):
    round.study.organisers.add(account)
    desk = Grader(round, "a")
    urls = [url for url in every_url(round, desk.link).values() if "/studies/demo" in url]
    urls += [f"/studies/demo/results/{name}.csv" for name in all_exports()]
    urls += [
        f"/studies/demo/results/{name}.svg?measure=work_product" for name in ("scores", "cost")
    ]
    for url, language in product(urls, ("en", "ru")):
        reply = organiser.get(url, headers={"Accept-Language": language})
        assert reply.status_code in (200, 302, 405) and reply.getvalue() is not None, url
    assert "Gradings against pairs" in organiser.get("/studies/demo/results/graders/").text
    assert len(desk.look()) == 2
    while not desk.asked():
        desk.vote("tie")
    assert set(hidden_fields(desk.page, "grade")[1]) == {"csrfmiddlewaretoken", "seat"}
