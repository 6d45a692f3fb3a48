import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.errors import Refusal
from comparisons.intake import limits
from comparisons.intake.answers import read_answers

HEADINGS = ["task_id", "question", "system", "answer"]
ROWS = [
    ["1", "Срок давности?", "Альфа", 'Три года; см. "ст. 196",\nабзац 1'],
    ["1", "Срок давности?", "Beta", "- three years, in general"],
]


def as_csv(rows, delimiter=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


OBJECTS = [dict(zip(HEADINGS, row, strict=True)) for row in ROWS]
CLEAN = as_csv([HEADINGS, *ROWS])
FORMS = {
    "utf-8": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": as_csv([HEADINGS, *ROWS], "\t", "\r\n").encode("utf-16"),
    "cp1251 with semicolons": as_csv([HEADINGS, *ROWS], ";", "\r\n").encode("cp1251"),
    "sep line": ("sep=;\n" + as_csv([HEADINGS, *ROWS], ";")).encode(),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "title and gaps": as_csv([["Trial, May"], [], HEADINGS, ROWS[0], ["", ""], ROWS[1]]).encode(),
    "russian headings": as_csv([["ID", "Вопрос", " СЕРВИС", "Ответ"], *ROWS]).encode(),
    "guarded formula": CLEAN.replace('"- three', "\"'- three").encode(),
    "json lines": "\n\n".join(map(json.dumps, OBJECTS)).encode(),
    "json array": json.dumps(OBJECTS, indent=2).encode(),
    "json wrapper": json.dumps({"version": 1, "answers": OBJECTS}, indent=2).encode(),
    "xlsx": as_xlsx(Data=[["Title"], HEADINGS, *([1.0, *row[1:]] for row in ROWS)]),
    "xlsx sheets": as_xlsx(Notes=[["Read me"]], A=[HEADINGS, ROWS[0]], B=[HEADINGS, ROWS[1]]),
}


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        path = tmp_path / "upload"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_answers([(path, "batch")], **options)

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(read, form):
    answers = read(FORMS[form]).answers
    assert [[a.task.task_id, a.task.question, a.system, a.text] for a in answers] == ROWS


def test_western_accents_are_not_read_as_russian(read):
    data = "question,system,answer\nCafé à Genève?,Protégé,“Déjà vu” – 5 €".encode("cp1252")
    assert read(data).answers[0].text == "“Déjà vu” – 5 €"


def test_a_very_long_answer_and_a_broken_emoji_survive(read):
    long = "word " * 100_000 + "end"
    assert read(as_csv([HEADINGS, ["1", "q", "s", long]])).answers[0].text == long
    assert (
        read('{"question": "q", "system": "s", "answer": "cut \\ud83d"}').answers[0].text
        == "cut \ufffd"
    )


def test_constant_short_columns_become_tags_and_the_rest_is_kept(read):
    batch = read(
        'question,system,answer,area,cut,run,cost\nq,A,x,tort; land,no,2,"0,5"\nq,B,y,tort; '
        "land,yes,,"
    )
    first, second = batch.answers
    assert first.task.tags == {"area": ["tort", "land"]}
    assert (first.run, first.cost, second.run, second.cost, second.other["cut"]) == (
        2,
        0.5,
        1,
        None,
        "yes",
    )


def test_the_system_and_the_columns_can_be_named(read):
    (answer,) = read(
        "Ask,Said\nq,x", system="A", mapping={"question": "ask", "answer": "Said"}
    ).answers
    assert (answer.task.question, answer.system, answer.text) == ("q", "A", "x")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "batch: the file is empty"),
        ("question,system,answer\n", "headings but no rows"),
        ("question,answer\nq,x", "no “system” column"),
        (
            "question,system,text\nq,A,x",
            "no “answer” column. The headings found are: question, system, text",
        ),
        ("question,system,answer,Answer\nq,A,x,y", "two columns are headed"),
        ("question,system,answer\nq,A,x\nq,,y", "batch, row 3: “system” is empty"),
        ('question,system,answer\nq,A,"x\ny"\n,B,z', "row 3: the row has neither"),
        ("question,system,answer\nq,A,yes, but", "row 2: there are more cells than headings"),
        ("question,system,answer,\nq,A,yes, but", "row 2: there are more cells than headings"),
        ('question,system,answer\nq,A,"x\nq,B,y', "row 2: a quotation mark"),
        ("question,system,answer,run\nq,A,x,first", "row 2: “run” must be a whole number"),
        ('question,system,answer,cost\nq,A,x,"1,250"', "reads two ways"),
        (
            '{"question": "q", "system": "A", "answer": "x"}\n{"question": \n',
            "row 2: this is not valid JSON",
        ),
        (
            '{"question": "q", "system": "A", "answer": "x"}\n7',
            "row 2: each row must be a JSON object",
        ),
        ("[" * 100_000, "not valid JSON"),
        ("task_id,system_a,system_b,outcome\n1,A,B,a", "holds votes"),
        (b"PK\x03\x04 broken", "not an Excel workbook"),
        (b"%PDF-1.7", "cannot be read"),
        ("question,system,answer\nвопрос,A,".encode() + b"\xff", "row 2: the text is damaged"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_bad_file_names_its_row_and_cause(read, data, message):
    with pytest.raises(Refusal, match=message):
        read(data)


def test_all_problems_are_listed_at_once_up_to_a_limit(read):
    with pytest.raises(Refusal) as refusal:
        read("question,system,answer\n" + "q,,x\n" * 60)
    assert len(refusal.value.reasons) == limits.MAX_PROBLEMS_SHOWN + 1
    assert refusal.value.reasons[-1] == "Further problems not shown: 10."


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_input_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(Refusal, match=r"larger than|at most"):
        read(CLEAN)


@given(
    st.sampled_from(sorted(FORMS)), st.integers(0, 400), st.integers(0, 9), st.binary(max_size=9)
)
def test_damaged_bytes_give_records_or_a_refusal(read, form, at, lost, junk):
    data = FORMS[form]
    try:
        batch = read(data[:at] + junk + data[at + lost :])
    except Refusal as refusal:
        assert all(reason.startswith("batch") for reason in refusal.reasons)
    else:
        assert batch.tasks
