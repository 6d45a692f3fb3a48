import io
import re
import zipfile

import docx
import lxml.etree
import pytest

from comparisons.memo.editing import memo_of, save_memo
from comparisons.memo.file import memo_file
from comparisons.people.erasing import erase_rater
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.running.closing import close_study
from comparisons.tasks.editing import describe_task
from comparisons.vault.models import Original
from tests.support.forms import form_at
from tests.support.studies import latest, table
from tests.support.trial import CHATBOT, FIRST, SECOND, open_trial, rate

pytestmark = pytest.mark.django_db

MEMO = "/studies/trial/results/memo/"


def read(language="en"):
    return docx.Document(io.BytesIO(memo_file(latest(), language)))


def words(document):
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def export(name):
    return table(all_exports()[name].rows(Results(latest())))


def test_the_memo_has_the_organisers_part_and_the_figures_of_the_exports(account, organiser):
    round = open_trial(account)
    rate(round)
    close_study(round)
    form = form_at(organiser, MEMO + "edit/", "Save")
    price = next(name for name in form.fields if name.startswith("price_"))
    research, drafting = (name for name in form.fields if name.startswith("weight_"))
    quotation = form.element.inputs["quotations"].get("value")
    own = {"recommendation": "Buy <it>.\x0b", price: "=£900", "quotations": quotation, drafting: 9}
    assert "Give every kind of work a weight" in form.send(organiser, **own).text
    page = form.send(organiser, follow=True, **own, **{research: 1}).text
    assert "Buy &lt;it&gt;." in page and "&lt;b&gt;why" in page

    document = read()
    text = words(document)
    assert f"The weights change who comes first: {SECOND} instead of {FIRST}." in text
    assert "set after the results could be seen" in text
    assert f"Yes, in this study. This one lawyer preferred {FIRST} to {CHATBOT}." in text
    assert "Ask … <b>why</b>" in text and not re.search(r"anna|\bR1\b", text)
    for row in export("weighted"):
        assert f"{row['system']} {row['weighted_share']:.0%}" in text
    assert [row["weighted_share"] for row in export("weighted")] == pytest.approx([0.55, 0.95, 0])
    overall, by_kind = map(cells, document.tables)
    assert [row[:2] for row in overall[1:]] == [
        [row["system"], f"{row['preferred']:.0%}"] for row in export("products")
    ]
    assert "answered only" not in text
    assert [row[2] for row in overall[1:]] == ["30 s", "2.5 min", "5 s"]
    assert "=£900" in [row[3] for row in overall]
    assert [cell for row in by_kind[1:] for cell in row[2:]] == [
        f"{row['preferred']:.0%} ({row['wins']}–{row['ties']}–{row['losses']})"
        for row in export("by_kind_of_work")
    ]
    chart = zipfile.ZipFile(io.BytesIO(memo_file(latest(), "en"))).read("word/charts/chart1.xml")
    counts = lxml.etree.fromstring(chart).xpath("//*[local-name()='numCache']//*[local-name()='v']")
    assert [int(each.text) for each in counts] == [
        row[column] for column in ("wins", "ties", "losses") for row in export("rankings")
    ]
    assert f"Pairs rated: {len(export('verdicts'))}. Tasks: 12." in text
    styles = {paragraph.style.name for paragraph in document.paragraphs}
    assert styles >= {"Title", "Heading 1", "List Bullet", "Quote"}

    russian = re.sub(
        f"{FIRST}|{SECOND}|{CHATBOT}|trial|Buy <it>|Ask.*why</b>", "", words(read("ru"))
    )
    assert not re.search("[A-Za-z]", russian)
    erase_rater(round.raters.get(), with_comments=True)
    assert "why" not in words(read())


def test_under_the_seal_weights_can_be_set_but_nothing_is_told(account, organiser):
    round = open_trial(account, is_sealed=True)
    rate(round)
    save_memo(round, weights={"Research": 1, "Drafting": 1})
    assert "sealed" in organiser.get(MEMO).text and FIRST not in organiser.get(MEMO).text
    assert "why" not in organiser.get(MEMO + "edit/").text
    saved = form_at(organiser, MEMO + "edit/", "Save").send(organiser, follow=True)
    assert "comes first" not in saved.text
    assert "sealed" in organiser.get("/studies/trial/results/memo.docx").text
    close_study(round)
    save_memo(round, weights={"Research": 1, "Drafting": 1}, recommendation="Wait.")
    assert not memo_of(round).weighed_after_results
    assert "set before the results could be seen. The weights" in words(read())
    describe_task(round, round.tasks.get(key="t5"), tags={"Scenario": ["Drafting"]})
    assert "some tasks have been moved to another kind of work" in words(read())


def test_a_product_that_often_failed_is_said_to_be_judged_on_part(account):
    round = open_trial(account)
    rate(round)
    failed = Original.objects.filter(system__name=FIRST, task__key__in=["t1", "t2", "t3"])
    failed.update(status="failed")
    assert f"{FIRST} answered only 9 of the 12 tasks" in words(read())
    assert [row["tasks_answered"] for row in export("products")] == [9, 12, 12]
