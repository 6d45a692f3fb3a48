"""The five places of the results."""

import re

import lxml.html
import pytest

from comparisons.engine.figures.votes import Scope
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.vault.models import System
from tests.support.studies import table
from tests.support.trial import CHATBOT, FIRST, SECOND, open_trial, rate

pytestmark = pytest.mark.django_db

RESULTS = "/studies/trial/results/"


def texts(reply, path):
    found = lxml.html.fromstring(reply.text).xpath(path)
    return [" ".join(each.text_content().split()) for each in found]


def test_each_place_gives_the_counts_that_were_voted(account, organiser):
    round = open_trial(account)
    rate(round)
    summary = organiser.get(RESULTS)
    places = ["Summary", "By task", "Products", "Reliability", "Export"]
    assert texts(summary, "//nav[contains(@class, 'five-places')]/a") == places
    assert texts(summary, "//*[@class='preferences']//tr[td]") == [
        f"{FIRST} 88% 21–0–3",
        f"{SECOND} 62% 15–0–9",
        f"{CHATBOT} 0% 0–0–24",
    ]
    grid = organiser.get(RESULTS + "tasks/")
    assert texts(grid, "//table//tr[td][th/span='t1']/td") == ["1–0–1", "2–0–0", "0–0–2"]
    task = organiser.get(f"{RESULTS}tasks/{round.tasks.get(key='t1').pk}/")
    assert len(texts(task, "//article")) == 3 and f"Preferred: {SECOND}" in task.text
    own = organiser.get(f"{RESULTS}products/{System.objects.get(name=SECOND).pk}/")
    assert {"Drafting 6–0–0", "Research 9–0–9"} <= set(texts(own, "//tr"))
    assert "2.5 min" in own.text and texts(own, "//blockquote") == texts(task, "//blockquote") != []
    for page in (summary, grid, task, own, organiser.get(RESULTS + "kinds/")):
        assert not re.search(
            r"(?i)\b(basis|slice|system|digest)s?\b(?!\.)", texts(page, "//main")[0]
        )

    thin = Results(round, Scope(tag="Scenario: Drafting"))
    rankings = {row["system"]: row for row in table(all_exports()["rankings"].rows(thin))}
    assert (rankings[SECOND]["wins"], rankings[SECOND]["rating"]) == (6, None)
    slices = table(all_exports()["slices"].rows(Results(round)))
    assert sorted(row["wins"] for row in slices if row["value"] == "Drafting") == [0, 3, 6]
    assert "6–0–0" in organiser.get(RESULTS, {"tag": "Scenario: Drafting"}).text
