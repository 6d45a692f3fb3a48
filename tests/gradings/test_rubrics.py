"""The organiser's pages about rubrics and scores."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotators.models import Account
from comparisons.engine.scoring.scales import PRESETS
from comparisons.models import Objection, Rubric
from comparisons.people.erasing import erase_rater
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.running import opening
from comparisons.studies.archiving import delete_study, purge_deleted
from comparisons.vault.models import Original
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.forms import asked
from tests.support.grading import Grader, graded_study
from tests.support.site import compact, prefers_greater
from tests.support.studies import Desk, do_jobs, draft_study, latest, open_study, table

pytestmark = pytest.mark.django_db

PAGE = "/studies/trial/"


def send(client, url, changes, **options):
    """As a browser would, with these fields changed."""
    context = client.get(f"{url}?edit", **options).context
    first = context["method" if "scales" in url else "form"]
    forms = [first, context["rows"].management_form, *context["rows"]]
    data = {field.html_name: field.value() for form in forms for field in form} | changes
    sent = {name: value for name, value in data.items() if value is not None and value is not False}
    reply = client.post(url, sent, follow=True, **options)
    return question.send(client, follow=True) if (question := asked(reply)) else reply


def test_a_study_of_pairs_meets_none_of_it(organiser, account):
    round = open_study(organiser=account)
    desk = Desk(round, "a")
    desk.look(), (pages := [desk.page]), desk.rate_all(prefers_greater)
    paths = ("answers", "tasks", "people", "rating", "settings", "results", "results/downloads")
    pages += [organiser.get(f"{PAGE}{path}/").text for path in paths]
    for page in pages:
        assert not re.search("(?i)rubric|grad(?:e|ing)|criteri", re.sub("<[^>]*>", "", page))


def test_writing_a_rubric_and_scales(organiser, account):
    round = draft_study(organiser=account)
    url = f"{PAGE}rubrics/{round.tasks.first().pk}/"
    first = {"form-0-text": "Invents <b>", "form-0-kind": "each", "form-0-weight": "0.5"}
    send(organiser, url, first | {"pasted": "Law:\nIn time (2 points) (critical)\nCites it"})
    assert "Nothing was changed" in send(organiser, url, {}).text
    assert "since you opened it" in send(organiser, url, {"version": 0, "pasted": "Mine"}).text
    page = send(organiser, url, {"form-2-remove": "on", "pasted": "Brief"}).text
    assert "Invents &lt;b&gt;" in page
    assert [each[:6] for each in Rubric.objects.latest("pk").criteria] == [
        ("1", "Invents <b>", "", -0.5, False, True),
        ("2", "In time", "Law", 2, True, False),
        ("4", "Brief", "", 1, False, False),
    ]

    url = f"{PAGE}rubrics/scales/"
    russian = {"headers": {"Accept-Language": "ru"}}
    send(organiser, url, {"preset": "usefulness"})
    own = {"form-3-name": "Wit", "form-3-levels": "0 None\n2 Much"}
    assert "with no gaps" in send(organiser, url, own).text
    send(organiser, url, own | {"form-3-levels": "1: Much\n0 — None"}, **russian)
    *ready, wit = latest().scales
    assert (tuple(ready), wit.levels) == (PRESETS["usefulness"], ("None", "Much"))
    opening.open_study(latest())
    assert "fixed once" in send(organiser, url, {"preset": "correctness"}).text


def test_a_rubric_that_names_a_system_is_flagged_and_is_refused_once_graders_would_read_it(
    organiser, account
):
    round = draft_study(organiser=account)
    url = f"{PAGE}rubrics/{round.tasks.first().pk}/"
    send(organiser, url, {"pasted": "Is as good as Quorvane"})
    assert "A rubric names a product" in organiser.get(f"{PAGE}blinding/").text
    asking = {"rater": Desk(round, "a").rater.pk}
    assert "names “Quorvane”" in organiser.post(f"{url}sign-off/", asking, follow=True).text
    send(organiser, url, {"form-0-text": "Is good"})
    opening.open_study(latest())
    page = send(organiser, url, {"reference": "As Juristrel says", "reason": "Why"}).text
    assert "Nothing was saved" in page and round.tasks.first().reference == ""


def test_free_text_is_previewed_and_corrected_before_it_is_stored(organiser, account):
    draft_study(organiser=account)
    file = SimpleUploadedFile("a.csv", b'task_id,rubric\nt1,"In time (2 points)\nCites it (two)"')
    url = organiser.post(f"{PAGE}answers/", {"files": file}).url
    do_jobs()
    assert "gives no points" in organiser.get(url).text
    organiser.post(
        url, {"action": "import", "rubric_0": "In time (2 points)\r\nCites it (3 points)"}
    )
    do_jobs()
    assert not Rubric.objects.exists()
    organiser.post(url, {"action": "import"})
    do_jobs()
    assert [each.weight for each in Rubric.objects.get().criteria] == [2, 3]


def test_a_second_lawyer_signs_off_what_they_read(organiser, account):
    round = draft_study(organiser=account)
    url = f"{PAGE}rubrics/{round.tasks.first().pk}/"
    digest = send(organiser, url, {"pasted": "In time"}).context["digest"]
    assert (
        "another lawyer must"
        in organiser.post(f"{url}sign-off/", {"digest": digest}, follow=True).text
    )
    desk = Desk(round, "a")
    organiser.post(f"{url}sign-off/", {"rater": desk.rater.pk})
    assert "Tasks to check: 1" in desk.client.get(desk.url).text
    digest = send(organiser, url, {"pasted": "Cites it"}).context["digest"]

    def reply(**sent):
        return desk.client.post(f"{desk.url}sign-off/", sent, follow=True).text

    assert "read it again" in reply(digest="old", approve="") and "Say what" in reply(digest=digest)
    reply(digest=digest, comment="Which statute?")
    assert "were sent back: 1" in organiser.get(f"{PAGE}rating/").text
    assert organiser.get(PAGE).url == f"{PAGE}rubrics/"
    organiser.post(f"{PAGE}rubrics/sign-off/", {"rater": desk.rater.pk})
    assert "Tasks to check: 1" in reply(digest=digest, approve="")
    assert organiser.get(url).context["standing"] == "Signed off"
    page = send(organiser, url, {"reference": "Six years."})
    assert page.context["standing"] == "Changed since it was checked"
    round.study.organisers.add(colleague := Account.objects.create(email="b@example.org"))
    organiser.force_login(colleague, "django.contrib.auth.backends.ModelBackend")
    page = organiser.post(f"{url}sign-off/", {"digest": page.context["digest"]}, follow=True)
    assert page.context["standing"] == "Signed off"


def test_references_past_their_review_date_are_listed(organiser, account):
    round = draft_study(answer_rows(4), account)
    dates = [
        ("2001-01-01", ""),
        ("2001-01-01", "2999-01-01"),
        ("", "2001-06-01"),
        ("9999-12-31", ""),
    ]
    for task, (good_law_on, review_by) in zip(round.tasks.order_by("pk"), dates, strict=True):
        round.tasks.filter(pk=task.pk).update(good_law_on=good_law_on, review_by=review_by)
    overdue = organiser.get(f"{PAGE}tasks/").context["overdue"]
    assert [(str(when), task.key) for when, task in overdue] == [
        ("2001-06-01", "t3"),
        ("2002-01-01", "t1"),
    ]


def test_objections_are_ruled_on_blind_and_on_the_record(organiser, account):
    round = graded_study([answer_rows()[0] | {"reference": "Two years."}], account)
    a = Grader(round, "a")
    a.grade(extra={"objected": ["reference", "c1:cite"], "comment": "Zqxwv is repealed"})
    page = organiser.get(PAGE, follow=True).text
    assert "Zqxwv is repealed" in page and SYSTEMS[0] not in page
    assert "Objections waiting for your ruling: 2." in organiser.get(f"{PAGE}rating/").text
    of_reference, of_criterion = Objection.objects.order_by("pk")
    organiser.post(f"{PAGE}objections/{of_criterion.pk}/reject/", {"reason": "It stands"})
    correction = {"reference": "Six years.", "reason": "The new Act", "upholds": of_reference.pk}
    page = send(organiser, f"{PAGE}rubrics/{round.tasks.get().pk}/", correction).text
    assert "<del>Two years.</del> <ins>Six years.</ins>" in compact(page)
    rows = table(all_exports()["objections"].rows(Results(round)))
    assert [(row["ruling"], row["reason"], row["new_version"]) for row in rows] == [
        ("upheld", "The new Act", 2),
        ("rejected", "It stands", None),
    ]
    erase_rater(a.rater, with_comments=True)
    assert "Zqxwv" not in organiser.get(f"{PAGE}objections/").text
    delete_study(round.study)
    purge_deleted()
    assert not Rubric.objects.exists()


def test_scores_slices_stability_and_what_each_system_fails(organiser, account):
    """The first system is always right. The second misses the critical point in its second run."""
    rows = [
        row | {"run": run, "answer": f"{row['answer']} Run {run}.", "tags": {"area": [area]}}
        for row, area in zip(answer_rows(9, SYSTEMS[:2]), ["tax"] * 16 + ["rare"] * 2, strict=True)
        for run in (1, 2)
    ]
    round = graded_study(rows, account, independent_seats=1)
    Original.objects.update(cost=0.5)
    a = Grader(round, "a")
    while shown := a.look():
        a.grade(time=int(not re.search("is 2 years.*Run 2", shown[0])))
    figures = table(all_exports()["scores"].rows(Results(round)))

    def values(measure, **where):
        wanted = dict.fromkeys(("opponent", "tag_value", "group")) | where | {"measure": measure}
        return {row["system"]: row["value"] for row in figures if wanted.items() <= row.items()}

    assert values("critical_pass") == {"Quorvane": 1, "Brieflark": 0.5}
    assert values("critical_pass", tag_value="tax", opponent="Quorvane") == {"Brieflark": -0.5}
    assert values("critical_pass", tag_value="rare") == {}
    assert values("criteria_passed", group="Law") == {"Quorvane": 1, "Brieflark": 0.75}
    assert values("stability") == {"Quorvane": 1, "Brieflark": 0}
    page = organiser.get(f"{PAGE}results/", follow=True).text
    assert "Quorvane leads with 100%, really ahead" in page and "Cost of an answer" in page
    assert "Too few tasks" in organiser.get(f"{PAGE}results/scores/?tag=area: rare").text
    assert "that have only one independent mark: 108" in page
    assert organiser.get(f"{PAGE}results/raters/").context["rows"][0][-1][::3] == (36, True)
    failed = organiser.get(f"{PAGE}results/failures/?system=Brieflark").context["page"]
    assert {(row.criterion.key, row.rate, row.others) for row in failed} == {("time", 0.5, 0)}
