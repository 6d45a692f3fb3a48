import re
from collections import Counter

import pytest

from comparisons.engine.blinding.known_products import known_product
from comparisons.engine.blinding.scan import names_a_product
from comparisons.models import Study
from comparisons.starting.starters import documents_of, starter_kinds, starters
from comparisons.studies.frame import next_step
from comparisons.studies.votes import participants
from tests.support.forms import form_at
from tests.support.studies import latest, new_study


@pytest.mark.parametrize(
    ("name", "kind", "aliases"),
    [
        ("ChatGPT (free)", "chatbot", ("ChatGPT", "ЧатГПТ")),
        ("гигачат", "chatbot", ("GigaChat",)),
        ("Harvey AI, October", "product", ("Harvey", "Харви")),
        ("Lexis+ AI", "product", ("Protégé",)),
        ("ChatGPT Enterprise", "", ("ChatGPT", "ЧатГПТ")),
        ("claude-3-opus", "", ("Claude", "Клод")),
        ("Harvey Goldstein (trainee)", "", ("Harvey", "Харви")),
        ("Co-Counsel", "product", ("CoCounsel", "Casetext")),
        ("Harveys", "", ()),
        ("Quorvane", "", ()),
    ],
)
def test_a_known_product_gets_a_class_only_where_that_is_sure(name, kind, aliases):
    assert known_product(name) == (kind, aliases)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_starter_tasks_cover_each_kind_of_work_and_each_trap(language):
    tasks = starters(language)
    assert Counter(task.kind for task in tasks) == dict.fromkeys(starter_kinds(), 3)
    tags = {value for task in tasks for value in task.tags.values()}
    assert tags >= {"Careless", "Present", "Conflicting sources", "Law over time"}
    for task in tasks:
        assert task.document and 4 <= len(task.criteria) <= 6
        assert any(each.is_critical for each in task.criteria), task.id
        assert not any("point" in each.text.rpartition("(")[2][:9] for each in task.criteria)
        texts = [task.question, task.reference, *(each["text"] for each in task.document)]
        assert not any(map(names_a_product, texts)), task.id
    assert len({task.id for each in ("en", "ru") for task in starters(each)}) == 36


def test_a_starter_tasks_documents_read_back_word_for_word():
    task = next(task for task in starters("ru") if "|" in str(task.document))
    for written, read in zip(task.document, documents_of(task), strict=True):
        assert read.is_whole and re.findall(r"\w+", read.text) == re.findall(
            r"\w+", written["text"]
        )


def test_the_guided_start_makes_a_study_that_is_ready_to_plan(organiser):
    form = form_at(organiser, "/studies/start", "Set up")
    alone = form.send(organiser, products="Harvey", chatbot="")
    assert "needs something to be compared with" in alone.text and not Study.objects.exists()
    answers = {"products": "Harvey, Quorvane, Inc.; ChatGPT Enterprise", "kinds": ["Chronology"]}
    form.send(organiser, **answers)
    form.send(organiser, **answers)
    round = latest()
    assert dict(participants(round).values_list("name", "kind")) == {
        "Harvey": "product",
        "Quorvane, Inc.": "product",
        "ChatGPT Enterprise": "product",
        "ChatGPT (free)": "chatbot",
    }
    assert [task.tags["Scenario"] for task in round.tasks.all()] == [["Chronology"]] * 3
    assert not round.tasks.exclude(split="").exists()
    assert next_step(round).page == "plan"


def test_a_starter_task_is_added_once_with_its_documents_and_rubric(account, organiser):
    round = new_study("trial", account, "trial")
    first = starters("ru")[0]
    for _again in range(2):
        organiser.post("/studies/trial/tasks/starters/?language=ru", {"chosen": first.id})
    task = round.tasks.get()
    assert task.documents.count() == len(first.document)
    assert len(task.rubrics.get().criteria) == len(first.rubric)
    assert "not reviewed by a lawyer" in organiser.get(f"/studies/trial/tasks/{task.pk}/").text
