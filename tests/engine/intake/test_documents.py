import io
import zipfile

import pytest
from fpdf import FPDF
from PIL import Image

from comparisons.engine.blinding.engine import blind
from comparisons.engine.errors import Refusal
from comparisons.engine.intake import limits
from comparisons.engine.intake.documents.reading import document_text
from tests.support.files import as_docx, as_zip, read_files
from tests.support.word import clause, paragraph, run, word


def test_word_clauses_keep_their_real_numbers():
    designs = [
        (7, "decimal", "%1."),
        (1, "decimal", "%1.%2"),
        (1, "lowerLetter", "(%3)"),
        (4, "lowerRoman", "(%4)"),
    ]
    levels = "".join(
        (
            f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt '
            f'w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        )
        for n, (start, kind, text) in enumerate(designs)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0">'
        '<w:startOverride w:val="12"/></w:lvlOverride></w:num>'
    )
    depths = [
        ("Rent", 0),
        ("Due", 1),
        ("cash", 2),
        ("coin", 3),
        ("cheque", 2),
        ("Late", 1),
        ("fee", 2),
    ]
    body = "".join(clause(*each) for each in depths) + paragraph("A note.") + clause("Term", 0)
    text = word(body + clause("Notices", 0, 2) + clause("Law", 0, 2), numbering=numbering)
    expected = (
        "7. Rent 7.1 Due (a) cash (iv) coin (b) cheque 7.2 "
        "Late (a) fee A note. 8. Term 12. Notices 13. Law"
    )
    assert " ".join(text.split()) == " ".join(blind(text).text.split()) == expected


def test_word_headings_tables_notes_and_tracked_changes_survive_without_their_authors():
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Term", "A | B"))
    by = 'w:author="Zqxvendor"'
    body = (
        paragraph("Advice", '<w:pStyle w:val="1"/>')
        + paragraph(
            run("Pay within ")
            + f"<w:del {by}><w:r><w:delText>30</w:delText></w:r></w:del>"
            + f"<w:ins {by}>{run('6')}{run('0')}</w:ins>"
            + run(" days, under ст. 431")
            + run("2", '<w:vertAlign w:val="superscript"/>')
            + run("Zqxhidden", "<w:vanish/>")
            + run(" and the ")
            + run("Act ", "<w:b/>")
            + '<w:r><w:footnoteReference w:id="9"/><w:commentReference w:id="1"/></w:r>'
        )
        + f"<w:tbl><w:tr>{cells}</w:tr><w:tr>{cells}</w:tr></w:tbl>"
    )
    text = word(
        body,
        styles='<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>',
        footnotes=f'<w:footnote w:id="9">{paragraph("Limitation Act 1980, s 5.")}</w:footnote>',
        comments=f'<w:comment w:id="1" {by}>{paragraph("Check this.")}</w:comment>',
    )
    assert text.split("\n\n") == [
        "# Advice",
        "Pay within ~~30~~<ins>60</ins> days, under ст. 431² and the **Act** ¹⁽⁺¹⁾",
        "| Term | A \\| B |\n| --- | --- |\n| Term | A \\| B |",
        "¹ Limitation Act 1980, s 5.",
        "⁽⁺¹⁾ Check this.",
    ]
    html = blind(text).html
    for kept in ("<del>30</del><ins>60</ins>", "<td>A | B</td>", "¹ Limitation Act 1980, s 5."):
        assert kept in html


def test_html_keeps_its_numbers_tables_and_changes_and_loses_its_chrome():
    html = """<title>Zqx</title><nav>Zqx</nav><h2>Advice</h2><p>Pay <b>in
      full</b> if loss &lt;cap<sup>2</sup>.<span style="display:none">Zqx</span><button>Zqx</button>
      <ol start=3><li>Rent<ol type=a><li>cash<li>cheque</ol>
      <li value=7><del>30</del> <ins>60</ins></ol>
      <table><tr><td colspan=2>Term<td>Cap<tr><td>One<br>year<td>or two<td>nil</table>"""
    assert document_text(html.encode(), "a.html").markdown.split("\n\n") == [
        "## Advice",
        "Pay **in full** if loss &lt;cap².",
        "3. Rent\n    a. cash\n    b. cheque\n7. ~~30~~ <ins>60</ins>",
        "| Term |  | Cap |\n| --- | --- | --- |\n| One<br>year | or two | nil |",
    ]


def test_a_pdf_gives_paragraphs_headings_tables_and_struck_words_without_running_headers():
    class Export(FPDF):
        def footer(self):
            self.set_y(-15)
            self.set_font("Times", size=9)
            self.cell(text=f"Zqxvendor, page {self.page_no()}")

    long = "The claim is barred after six years unless the debt was acknowledged in writing. " * 4
    document = Export()
    document.set_margin(25)
    document.add_page()
    document.set_font("Times", "B", 16)
    document.multi_cell(0, 10, "Advice")
    document.ln()
    document.set_font("Times", size=11)
    for text in (long, "7.1 Rent is due.\n7.2 Pay in ~~thirty~~ sixty days."):
        document.multi_cell(0, 5, text, markdown=True)
        document.ln(6)
    document.add_page()
    with document.table([["Term", "Cap"], ["One year", "nil"]]):
        pass
    assert document_text(bytes(document.output()), "a.pdf").markdown.split("\n\n") == [
        "## Advice",
        long.strip(),
        "7.1 Rent is due.\n7.2 Pay in ~~thirty~~ sixty days.",
        "| Term | Cap |\n| --- | --- |\n| One year | nil |",
    ]


def test_a_scan_is_named_as_one():
    document = FPDF()
    document.add_page()
    document.image(Image.new("L", (50, 50)))
    with pytest.raises(Refusal, match=r"a\.pdf: this PDF is a scan"):
        document_text(bytes(document.output()), "a.pdf")


def test_an_unclear_layout_is_asked_about_and_can_be_stated(tmp_path):
    files = {"Alpha/Lease.md": "One.", "Beta/Lease.md": "Two."}
    (question,) = read_files(tmp_path, files).account.open_questions
    assert (question.key, list(question.options)) == ("layout", ["system/task", "task/system"])
    answers = read_files(tmp_path, files, layout="system/task").answers
    assert [(a.system, a.task.task_id) for a in answers] == [("Alpha", "Lease"), ("Beta", "Lease")]
    assert read_files(tmp_path, {"7.md": "One."}, system="Alpha").answers[0].task.task_id == "7"


@pytest.mark.parametrize(
    "files",
    [
        {
            "7/Alpha.md": "One.",
            "7/Alpha run 2.md": "Two.",
            "7/documents/lease.docx": as_docx("Rent."),
        },
        {
            "Alpha/7/run1.md": "One.",
            "Alpha/7/run2.md": "Two.",
            "documents/7/lease.docx": as_docx("Rent."),
        },
        {
            "lease.docx": as_docx("Rent."),
            "a.csv": (
                "id,question,system,answer,run,documents\n"
                "7,q,Alpha,One.,1,lease.docx\n7,q,Alpha,Two.,2,"
            ),
        },
    ],
)
def test_runs_and_a_tasks_documents(tmp_path, files):
    batch = read_files(tmp_path, {"a.zip": as_zip(files)})
    assert sorted((a.system, a.task.task_id, a.run, a.text) for a in batch.answers) == [
        ("Alpha", "7", 1, "One."),
        ("Alpha", "7", 2, "Two."),
    ]
    attached = [(t.task_id, d.name, d.text) for t in batch.tasks for d in t.documents]
    assert (attached, batch.problems.reasons) == ([("7", "lease.docx", "Rent.")], [])


def test_russian_names_in_an_archive_from_windows(tmp_path):
    data = as_zip({"XXXXX/1.txt": "Да."}).replace(b"XXXXX", "Альфа".encode("cp866"))
    assert read_files(tmp_path, {"a.zip": data}).answers[0].system == "Альфа"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../A/1.md": "x"}, "leads out of the archive"),
        ({"/etc/A/1.md": "x"}, "leads out of the archive"),
        ({"a/" * 20 + "1.md": "x"}, "folders are more than 12 deep"),
        ({"A/1.md": "x" * 5000}, "unpacked, it is over"),
        ({"inner.zip": as_zip({"A/1.md": "x"})}, "inner.zip: this kind of file cannot be read"),
        ({"A/1.docx": "not Word"}, "1.docx: this document is damaged"),
        ({}, "nothing to read"),
    ],
)
def test_a_bad_archive(tmp_path, monkeypatch, files, message):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 4000)
    assert message in read_files(tmp_path, {"a.zip": as_zip(files)}).problems.reasons[0]


def test_an_archive_that_understates_its_size_is_refused(tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("A/1.md", "x" * 10**6)
        archive.infolist()[0].file_size = 10
    assert "is damaged" in read_files(tmp_path, {"a.zip": data.getvalue()}).problems.reasons[0]


def test_a_fraction_stays_a_fraction():
    parts = f"<w:num>{run('1')}</w:num><w:den>{run('300')}</w:den>"
    assert word(paragraph(f"<w:oMath><w:f><w:fPr/>{parts}</w:f></w:oMath>")) == "1/300"
    fraction = "<math><mfrac><mn>1</mn><mn>300</mn></mfrac><annotation>x</annotation></math>"
    html = f'<span class="katex">{fraction}<span aria-hidden="true">3001</span></span>'
    assert document_text(html.encode(), "a.html").markdown == "1/300"


def test_html_cells_under_a_tall_one_stay_in_their_columns():
    html = "<table><tr><td rowspan=2>x<td>1<tr><td>2<tr><td>y<td>3</table><aside>A</aside><footer>B"
    assert document_text(html.encode(), "a.html").markdown == (
        "| x | 1 |\n| --- | --- |\n|  | 2 |\n| y | 3 |\n\nA\n\nB"
    )


def test_a_pdf_keeps_the_line_that_touches_a_table():
    document = FPDF()
    document.set_margin(25)
    document.add_page()
    document.set_font("Times", size=11)
    with document.table([["Term", "Cap"], ["One year", "nil"]]):
        pass
    document.set_y(document.get_y() - 1)
    document.cell(text="It is not owed.")
    assert document_text(bytes(document.output()), "a.pdf").markdown.endswith(
        "|\n\nIt is not owed."
    )


@pytest.mark.parametrize(
    ("pattern", "task"),
    [
        ("{s}/7/answer.txt", "7"),
        ("7/{s}/ответ.txt", "7"),
        ("{s}_7.txt", "7"),
        ("7 {s}.txt", "7"),
        ("7/Ответ {s} (1).txt", "7"),
        ("{s}/Leases/7.txt", "Leases 7"),
    ],
)
def test_documents_as_people_name_them(tmp_path, pattern, task):
    data = as_zip({pattern.format(s=system): "Yes." for system in ("GPT-4", "Harvey")})
    answers = read_files(tmp_path, {"a.zip": data}).answers
    assert [(a.system, a.task.task_id) for a in answers] == [("GPT-4", task), ("Harvey", task)]
