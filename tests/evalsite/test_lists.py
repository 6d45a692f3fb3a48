"""Long lists are paged and searchable, and cost the same number of queries at any length."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotators.models import Account
from comparisons.engine.records import PersonRecord
from comparisons.gradings.feature import TABS
from comparisons.people import inviting
from comparisons.studies.creating import create_study
from comparisons.vault.models import System
from tests.support.answers import answer_rows
from tests.support.grading import Grader, graded_study
from tests.support.studies import open_study, vote

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]

QUERIES = {
    "/studies/": 7,
    "/accounts/": 4,
    "answers/": 20,
    "tasks/": 15,
    "blinding/": 47,
    "blinding/systems/{system}/": 17,
    "blinding/flags/?key=own_name:quorvane": 24,
    "people/": 35,
    "rating/": 53,
    "log/": 16,
    "results/": 34,
    "results/tasks/": 30,
    "results/products/": 31,
    "results/products/{system}/": 39,
    "results/memo/": 50,
    "results/agreement/": 27,
    "results/raters/": 33,
    "results/pairs/": 34,
}


def study_of(size, account):
    rows = answer_rows(size)
    for number, row in enumerate(rows):
        row["question"] = f"Истёк ли СРОК {number // 3}?" if number < 6 else row["question"]
        row["answer"] += " For more, ask Quorvane again." * (row["system"] == "Quorvane")
    round = open_study(rows, account, quota=1000)
    inviting.invite(round, [PersonRecord(f"r{n}@example.org") for n in range(size)])
    for rater in round.raters.all():
        vote(rater, "tie")
        vote(rater, "tie")
        create_study(f"Исследование Ёж {rater.pk}", account)
        Account.objects.create(email=rater.email)
    account.is_administrator = True
    account.save()
    return round


def address(page):
    page = page.format(system=System.objects.get(name="Quorvane").pk)
    return page if page.startswith("/") else f"/studies/trial/{page}"


@pytest.mark.parametrize("size", [14, 40])
def test_each_list_takes_a_fixed_number_of_queries_and_shows_one_page(organiser, account, size):
    study_of(size, account)
    counts = {}
    for page, url in [(page, address(page)) for page in QUERIES]:
        with CaptureQueriesContext(connection) as queries:
            reply = organiser.get(url)
        counts[page] = len(queries)
        assert len(reply.context.get("page") or ()) <= 25, page
    assert counts == QUERIES


def test_search_ignores_case_and_the_dots_of_yo_in_russian_too(organiser, account):
    round = study_of(30, account)
    round.raters.first().votes.update(comment="Ссылка на ст. 196 (ГК) неверна")

    def found(page, words):
        reply = organiser.get(address(page), {"q": words})
        assert 'role="search"' in reply.text or not words.strip("\x00"), page
        return reply.context["page"].paginator.count

    for page in ("answers/", "tasks/", "blinding/systems/{system}/"):
        assert (found(page, "срок ИСТЕК"), found(page, "срок давности")) == (2, 0), page
    assert found("/studies/", "иССледование еж") == 30
    assert found("results/pairs/", "ссылка (гк)") == 2
    for page in ("people/", "rating/", "results/raters/", "/accounts/"):
        assert found(page, "R12@") == 1, page
    assert found("log/", "opened") == 1
    for odd in (".*", "[", "\\", "%", "_", "(?i)", "İ", "ß", "'", "^-]"):
        assert found("people/", odd) == 0, odd
    assert found("people/", "\x00") == 30


def test_an_export_is_streamed_in_pieces(organiser, account):
    study_of(40, account)
    reply = organiser.get("/studies/trial/results/answers.csv")
    assert reply.streaming and len(list(reply.streaming_content)) > 2


def test_the_lists_of_a_graded_study_take_no_more_queries_as_it_grows(organiser, account):
    round = graded_study(answer_rows(10), account)
    counts = []
    grader = Grader(round, "a")
    pages = ("rubrics", "objections", "rating", *(f"results/{tab.name}" for tab in TABS))
    for _size in range(2):
        for _ in range(14):
            grader.grade(time=0, extra={"objected": "c1:time", "comment": "Unfair"})
        with CaptureQueriesContext(connection) as queries:
            shown = [organiser.get(address(f"{page}/")).context.get("page") or () for page in pages]
        counts.append(len(queries))
        assert max(map(len, shown)) <= 25
    assert counts[0] == counts[1]
