"""Workbooks as answers, and answers of several files."""

import io
import json
from datetime import datetime, timedelta

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

from comparisons.engine.blinding.engine import blind
from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits
from comparisons.engine.intake.documents.reading import document_text
from comparisons.engine.intake.documents.workbook.number_formats import as_formatted
from tests.support.files import as_docx, as_xlsx, as_zip, read_files

LEASES = [["Tenant", "Rent"], ["Ondry", 1200]]


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (1234.5, "General", "1234.5"),
        (0.1 + 0.2, "General", "0.3"),
        (1234567.891, '"$"#,##0.00', "$1,234,567.89"),
        (2.675, "0.00", "2.68"),
        (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
        (-1200, "#,##0;[Red]#,##0", "-1,200"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "-"),
        (99000, "#,##0\\ [$₽-419]", "99,000 ₽"),
        (0.0525, "0.0%", "5.3%"),
        (2500000, '0.0,,"m"', "2.5m"),
        (7, "000", "007"),
        (123456789, "000-00-0000", "123-45-6789"),
        (1.5, "# ?/?", "1 1/2"),
        (12345, "0.00E+00", "1.23E+04"),
        (30, '0" days"', "30 days"),
        (150, '[>100]"high";"low"', "high"),
        (datetime(2027, 3, 4), "dd.mm.yyyy", "04.03.2027"),
        (datetime(2027, 3, 4), "mm-dd-yy", "4 Mar 2027"),
        (datetime(2027, 3, 4), "[$-FC19]d\\ mmmm\\ yyyy", "4 марта 2027"),
        (datetime(2027, 3, 4, 15, 7), "m/d/yyyy h:mm AM/PM", "3/4/2027 3:07 PM"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (True, "General", "TRUE"),
        ("n/a", "0.00", "n/a"),
    ],
)
def test_a_value_is_shown_as_its_format_shows_it(value, pattern, shown):
    assert as_formatted(value, pattern) == shown


def test_a_sheet_with_a_title_a_comment_and_things_hidden():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Leases"], ["Tenant", "Zqx", "Rent"], ["A | *B*", 1, 0.05], ["Zqx"], [], ["End."]):
        sheet.append(row)
    sheet["C3"].number_format = "0%"
    sheet["C3"].comment = Comment("Zqx:\nCheck.", "Zqx")
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[4].hidden = True
    book.create_sheet("Zqx").sheet_state = "hidden"
    book.save(data := io.BytesIO())
    text = document_text(data.getvalue(), "a.xlsx")
    assert text.warnings == ["hidden sheets, rows and columns are left out."]
    assert blind(text.markdown).html == (
        "<p>Leases</p><table><thead><tr><th>Tenant</th><th>Rent</th></tr></thead><tbody><tr>"
        '<td>A | *B*</td><td>5%<span class="comment">Check.</span></td></tr></tbody></table>'
        "<p>End.</p>"
    )


def test_a_sheets_name_stays_only_if_it_is_ordinary_or_the_tasks():
    data = as_xlsx(Leases=LEASES, Assumptions=LEASES, Sheet3=LEASES, Vaultwise=LEASES)
    blinded = blind(document_text(data, "a.xlsx").markdown, "Tabulate each lease.")
    assert [line for line in blinded.text.split("\n") if line.isalpha()] == [
        "Leases",
        "Assumptions",
    ]
    assert [(flag.reason, flag.proposal) for flag in blinded.flags] == [("sheet_name", "remove")]
    assert blinded.html.count('<p class="caption">Table ') == 4


def test_a_table_too_large_to_read_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS_SHOWN", 3)
    for name, data in (("a.xlsx", as_xlsx(A=LEASES)), ("a.csv", b"a,b\nc,d\n")):
        with pytest.raises(Refusal, match="at most 3 cells"):
            document_text(data, name)


@pytest.mark.parametrize(
    "names",
    [
        ("{s}/7/note.txt", "{s}/7/Lease v2.docx", "{s}/7/terms.xlsx"),
        ("7/{s}/note.txt", "7/{s}/Lease v2.docx", "7/{s}/terms.xlsx"),
        ("{s}/7.txt", "{s}/7.docx", "{s}/7.xlsx"),
        ("7/{s} - cover note.txt", "7/{s} redline.docx", "7/{s}.xlsx"),
        ("{s} - 7 - note.txt", "{s} - 7.docx", "{s} - 7.xlsx"),
    ],
)
@pytest.mark.parametrize("systems", [("Harvey", "GPT-4"), ("Alpha", "Beta")])
def test_a_note_and_files_as_people_name_them(tmp_path, names, systems):
    contents = ("See both.", as_docx("Rent is due."), as_xlsx(A=LEASES))
    files = {n.format(s=s): data for s in systems for n, data in zip(names, contents, strict=True)}
    batch = read_files(tmp_path, {"a.zip": as_zip(files)})
    assert (batch.problems.reasons, batch.account.open_questions) == ([], [])
    assert sorted((a.system, a.task.task_id) for a in batch.answers) == sorted(
        (s, "7") for s in systems
    )
    assert blind(batch.answers[0].text).text == (
        "See both.\n\n[[document]]\nRent is due.\n\n[[sheet]]\nTenant | Rent\nOndry | 1200"
    )


def test_a_table_named_for_a_task_that_could_be_rows_to_import_is_asked_about(tmp_path):
    files = {"questions/leases.txt": "Tabulate.", "Harvey/leases.csv": "Question;Answer\nRent?;£5"}
    (question,) = read_files(tmp_path, files).account.open_questions
    assert question.key == "spreadsheets"
    (table,) = read_files(tmp_path, files, decisions={"spreadsheets": "answers"}).answers
    assert blind(table.text).text == "Question | Answer\nRent? | £5"
    (row,) = read_files(
        tmp_path, files, system="Harvey", decisions={"spreadsheets": "rows"}
    ).answers
    assert row.text == "£5"


def test_html_with_tags_that_are_never_closed_and_with_a_form():
    html = "".join(f"<font size=2><b>Clause {n} <del>old</del><br>" for n in range(2000))
    lines = blind(document_text(html.encode(), "a.html").markdown).text.split("\n")
    assert [line for line in lines if line] == [f"Clause {n} ~~old~~" for n in range(2000)]
    form = (
        "<p>&gt; 5 <input type=checkbox checked> <select><option>may<option selected>not</select>"
    )
    assert blind(document_text(form.encode(), "a.html").markdown).html == "<p>&gt; 5 ☒ not</p>"


def test_the_known_faults_read_rightly(real_data, tmp_path):
    folder = real_data / "faults" / "answer-files"
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("*/*")}
    answers = {a.task.task_id: blind(a.text) for a in read_files(tmp_path, files).answers}
    cases = list(map(json.loads, folder.with_suffix(".jsonl").read_text().splitlines()))
    assert len(cases) == len(answers)
    for case in cases:
        blinded = answers[case["task_id"]]
        assert [words for words in case["must_stay"] if words not in blinded.text] == []
        assert [words for words in case["must_go"] if words in blinded.text + blinded.html] == []


def test_words_struck_inside_a_cell_or_by_any_style_stay_struck():
    book = openpyxl.Workbook()
    book.active["A1"] = CellRichText("may ", TextBlock(InlineFont(strike=True), "not"), " sublet")
    book.save(data := io.BytesIO())
    assert document_text(data.getvalue(), "a.xlsx").markdown.endswith("may ~~not~~ sublet")
    html = (
        "<style>.c1{text-decoration:line-through}</style><p>may <b class=c1>not</b></p>"
        '<ul style="text-decoration: line-through"><li>sublet</ul>'
    )
    assert (
        blind(document_text(html.encode(), "a.html").markdown).text == "may ~~not~~\n\n- ~~sublet~~"
    )


def test_a_number_or_a_word_in_a_name_does_not_alone_make_a_part_of_an_answer(tmp_path):
    table = "Colour,Shape\nred,round"
    assert "headings found" in read_files(tmp_path, {"answers_2026.csv": table}).problems.reasons[0]
    (question,) = read_files(tmp_path, {"batch_1.csv": table}).account.open_questions
    assert question.key == "spreadsheets"
    batch = read_files(tmp_path, {"1/Spellbook.txt": "Yes.", "1/Spellbook Draft.txt": "No."})
    assert sorted(batch.systems) == ["Spellbook", "Spellbook Draft"]
    files = {f"{system}/7/{name}.txt": name for system in ("Alpha", "Beta") for name in "ab"}
    (question,) = read_files(tmp_path, files).account.open_questions
    assert question.key == "subfolders"
