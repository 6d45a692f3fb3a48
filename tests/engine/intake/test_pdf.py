"""A PDF reads as a person reads it."""

from fpdf import FPDF

from comparisons.engine.intake.documents.reading import document_text

LINES = [
    "The plaintiff served her notice on the",
    "defendant and then allowed a further",
    "ten days to pass, as the lease requires,",
    "before she filed this action under the",
    "statute, which the defendant has never",
    "said that she was not entitled to do.",
]


def page():
    document = FPDF(unit="pt")
    document.add_page()
    document.set_font("Times", size=12)
    return document


def write(document, lines, left, top=100, step=14):
    for number, line in enumerate(lines):
        document.text(left, top + step * number, line)


def read(document):
    return document_text(bytes(document.output()), "a.pdf")


def test_line_numbers_and_a_watermark_are_left_out_and_named():
    document = page()
    write(document, map(str, range(1, 29)), 40, step=24)
    write(document, LINES, 90, step=24)
    with document.rotation(45, 100, 250):
        document.set_font(size=80)
        document.text(100, 250, "DRAFT")
    text = read(document)
    assert text.markdown == " ".join(LINES)
    assert text.warnings == ["a watermark is left out: “DRAFT”.", "line numbers are left out."]


def test_clause_numbers_in_the_margin_stay():
    document = page()
    write(document, "12345", 40, step=30)
    write(
        document,
        [f"The {word} is agreed." for word in ["rent", "term", "use", "fee", "sum"]],
        90,
        step=30,
    )
    assert read(document).markdown.split("\n\n")[4] == "5 The sum is agreed."


def test_columns_are_read_down_under_a_title_that_spans_them():
    document = page()
    document.text(150, 80, "The reasons for the motion, set out in two columns.")
    write(document, LINES[:3], 70, top=120)
    write(document, LINES[3:], 320, top=120)
    assert read(document).markdown.split("\n\n")[1:] == [" ".join(LINES)]


def test_a_table_with_only_rules_between_its_rows():
    document = page()
    for top in (85, 125, 150):
        document.line(60, top, 530, top)
    document.text(70, 107, "Notice")
    write(document, LINES[:2], 200)
    document.text(70, 140, "Law")
    document.text(200, 140, "England")
    assert read(document).markdown.split("\n") == [
        f"| Notice | {LINES[0]} {LINES[1]} |",
        "| --- | --- |",
        "| Law | England |",
    ]


def test_underlined_words_are_insertions_beside_struck_ones_and_bold_drawn_twice_reads_once():
    document = page()
    document.set_y(90)
    document.multi_cell(0, 14, "Pay in ~~thirty~~ --sixty-- days, --net--.", markdown=True)
    for left in (70, 70.3):
        document.text(left, 200, "All is well.")
    assert read(document).markdown.split("\n\n") == [
        "Pay in ~~thirty~~ <ins>sixty</ins> days, <ins>net</ins>.",
        "All is well.",
    ]


def test_comments_go_to_the_margin_without_their_authors():
    document = page()
    write(document, ["> 30 days is too long.", "", "", "Rent is due."], 70)
    document.text_annotation(300, 90, "Ask for ten.", title="Zqx")
    document.text(400, 142, "Commented [ZQX1]: When?")
    assert read(document).markdown.split("\n\n") == [
        "\\> 30 days is too long.⁽⁺¹⁾",
        "Rent is due.⁽⁺²⁾",
        "⁽⁺¹⁾ Ask for ten.",
        "⁽⁺²⁾ When?",
    ]


def test_a_line_near_the_top_of_each_page_is_a_header_only_if_it_repeats():
    document = page()
    for number in (1, 2, 3):
        document.text(70, 30, f"Zqx draft {number} of 3")
        write(document, [f"Instalment {20 * number + n} is due." for n in range(3)], 70, 50, 30)
        document.add_page()
    text = read(document)
    assert text.markdown.count("Instalment") == 9 and "Zqx" not in text.markdown
