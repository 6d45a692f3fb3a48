"""A Word file reads as Word shows it."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.engine.against_documents.quotations.searching import words_in
from comparisons.engine.blinding.engine import blind
from comparisons.engine.blinding.parts import render_unblinded
from comparisons.engine.blinding.policy import Policy
from tests.support.word import clause, field, paragraph, run, word, word_text

STRUCK = "<w:strike/>"
UNDERLINED = '<w:u w:val="single"/>'
TWICE = '<w:u w:val="double"/>'
CHOICES = '<w:listEntry w:val="may"/><w:listEntry w:val="may not"/>'


def seen(markdown):
    return " ".join(words_in(render_unblinded(markdown)).split())


def numbering(*levels):
    """A list for each level given, numbered from 1."""
    return "".join(
        f'<w:abstractNum w:abstractNumId="{n}"><w:lvl w:ilvl="0"><w:start w:val="1"/>{level}'
        f'</w:lvl></w:abstractNum><w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>'
        for n, level in enumerate(levels, start=1)
    )


def maths(kind, **parts):
    inside = "".join(f"<w:{tag}>{run(text)}</w:{tag}>" for tag, text in parts.items())
    return f"<w:{kind}>{inside}</w:{kind}>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (field("FORMDROPDOWN", f'<w:ddList><w:result w:val="1"/>{CHOICES}</w:ddList>'), "may not"),
        (field("FORMDROPDOWN", f"<w:ddList>{CHOICES}</w:ddList>", result="stale"), "may"),
        (field("FORMCHECKBOX", '<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☒"),
        (
            field(
                "FORMCHECKBOX",
                '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>',
            ),
            "☐",
        ),
        (field("FORMTEXT", result="\u2002" * 5), "_____"),
        (field("REF _Ref1 \\r \\h", result="7.2"), "7.2"),
        (field('XE "Rent"') + run("Rent"), "Rent"),
        (field("LISTNUM NumberDefault \\l 5") + field("LISTNUM"), "(a)(b)"),
        (field("LISTNUM LegalDefault \\l 2 \\s 4"), "1.4."),
        (field('SYMBOL 163 \\f "Symbol"'), "≤"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F0A3"/></w:r>', "☐"),
        (run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "μg"),
        ("<w:sdt><w:sdtPr><w:checkbox><w:checked/></w:checkbox></w:sdtPr></w:sdt>", "☒"),
        (f"<w:oMath>{maths('nary', sub='k=1', sup='12', e='500k')}</w:oMath>", "∫_(k=1)^12 500k"),
        (f"<w:oMath>{maths('sSup', e='1+r', sup='2')}{run('5')}</w:oMath>", "(1+r)^2 5"),
        (f"<w:oMath>{maths('rad', deg='3', e='8')}</w:oMath>", "8^(1/3)"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO₂"),
        (f"<w:newKind>{run('Its words')}</w:newKind>", "Its words"),
    ],
)
def test_fields_symbols_and_equations(content, expected):
    text = word_text(paragraph(content))
    assert (seen(text.markdown), text.warnings, text.is_whole) == (expected, [], True)


@pytest.mark.parametrize(
    ("content", "mark"),
    [
        ("<w:r><w:newKind/></w:r>", "[not readable]"),
        (field("EQ \\f(1,2)"), "[not readable]"),
        ("<w:r><w:object><w:OLEObject/></w:object></w:r>", "[not readable]"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "[symbol]"),
        ('<w:r><w:drawing><w:blip w:embed="1"/></w:drawing></w:r>', "[picture]"),
    ],
)
def test_what_cannot_be_read_leaves_a_mark_and_the_organiser_is_told(content, mark):
    text = word_text(paragraph(run("Pay ") + content))
    assert " ".join(blind(text.markdown).text.split()) == f"Pay {mark}"
    assert len(text.warnings) == 1 and not text.is_whole
    assert mark not in word(paragraph(run("Уплатить ") + content))


def test_a_chart_gives_its_figures():
    def points(*values):
        return "".join(f'<w:pt w:idx="{n}"><w:v>{v}</w:v></w:pt>' for n, v in enumerate(values))

    series = (
        f"<w:ser><w:tx>{points('Rent')}</w:tx><w:cat>{points('2024', '2025')}</w:cat>"
        f"<w:val><w:formatCode>0%</w:formatCode>{points('0.05', '0.1')}</w:val></w:ser>"
    )
    drawing = paragraph('<w:r><w:drawing><w:chart w:id="chart"/></w:drawing></w:r>')
    assert word(drawing, chart=series).split("\n\n") == [
        "[diagram]",
        "|  | Rent |\n| --- | --- |\n| 2024 | 5% |\n| 2025 | 10% |",
    ]


def test_a_footnote_with_its_own_mark_uses_up_no_number():
    own = '<w:r><w:footnoteReference w:customMarkFollows="1" w:id="1"/><w:t>*</w:t></w:r>'
    body = paragraph(run("Fee") + own + run(" due") + '<w:r><w:footnoteReference w:id="2"/></w:r>')
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(text)}</w:footnote>'
        for n, text in enumerate(("* Plus VAT.", "In May."), start=1)
    )
    assert seen(word(body, footnotes=notes)) == "Fee* due¹ * Plus VAT. ¹ In May."


def test_styles_hide_and_strike_text_and_a_number_may_be_hidden():
    styles = (
        '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Inner"><w:basedOn w:val="Note"/></w:style>'
        f'<w:style w:styleId="Gone"><w:rPr>{STRUCK}</w:rPr></w:style>'
    )
    body = (
        paragraph(run("Zqx") + run("Shown.", '<w:vanish w:val="0"/>'), '<w:pStyle w:val="Inner"/>')
        + paragraph("Struck.", '<w:pStyle w:val="Gone"/>')
        + clause("Unnumbered.", 0)
    )
    hidden = '<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/><w:rPr><w:vanish/></w:rPr>'
    text = word(body, styles=styles, numbering=numbering(hidden))
    assert text.split("\n\n") == ["Shown.", "~~Struck.~~", "Unnumbered."]


def test_an_underline_is_an_insertion_only_where_the_document_shows_it_to_be():
    total = paragraph(run("Total: ") + run("$48,200", TWICE))
    replaced = paragraph(run("30", STRUCK) + run("60", UNDERLINED) + run(" days"))
    added = paragraph(run("Pay ") + run("promptly", UNDERLINED))
    assert word(total + added) == "Total: $48,200\n\nPay promptly"
    assert word(total + replaced + added).split("\n\n") == [
        "Total: $48,200",
        "~~30~~<ins>60</ins> days",
        "Pay <ins>promptly</ins>",
    ]
    assert word(paragraph(run("New", TWICE + '<w:color w:val="0000FF"/>'))) == "<ins>New</ins>"


def test_lists_that_differ_only_in_their_indent_are_nested_and_a_box_is_more_than_a_bullet():
    def bullet(sign, indent):
        level = f'<w:numFmt w:val="bullet"/><w:lvlText w:val="{sign}"/>'
        return f'{level}<w:pPr><w:ind w:left="{indent}"/></w:pPr>'

    lists = numbering(bullet("•", 360), bullet("☐", 720))
    body = clause("Consents", 0, 1) + clause("Lender", 0, 2) + clause("Filings", 0, 1)
    assert word(body, numbering=lists) == "- Consents\n    - ☐ Lender\n- Filings"


def test_numbers_in_words():
    lists = numbering('<w:numFmt w:val="ordinalText"/><w:lvlText w:val="%1:"/>')
    labels = word(clause("x", 0) * 21, numbering=lists).split(" x")
    assert [labels[n].strip() for n in (0, 11, 19, 20)] == [
        "First:",
        "Twelfth:",
        "Twentieth:",
        "Twenty-first:",
    ]


def test_a_comment_stands_in_the_margin_whole_and_without_its_author():
    body = paragraph(run("Pay") + '<w:r><w:commentReference w:id="1"/></w:r>' + run(" now."))
    said = f'<w:comment w:id="1" w:author="Zqx">{paragraph("Why?")}{paragraph("Ask.")}</w:comment>'
    assert blind(word(body, comments=said)).html == (
        '<p>Pay<span class="comment">Why?<br>Ask.</span> now.</p>'
    )


SIGNS = "* ** _ __ ~ ~~ ` \\ # > - + | < <b> <ins> & &amp; ![ [[user]] ( ) , . 5 a at"
WORDS = st.lists(st.sampled_from([*SIGNS.split(), " ", " "]), min_size=1, max_size=5).map("".join)
LOOKS = st.sampled_from(["", "", "<w:b/>", "<w:i/>", STRUCK])


@settings(max_examples=400)
@given(st.lists(st.tuples(WORDS, LOOKS), min_size=1, max_size=4))
def test_text_stays_text_whatever_signs_it_has(runs):
    typed = "".join(text for text, _look in runs)
    markdown = word(paragraph("".join(run(escape(text), look) for text, look in runs)))
    html = render_unblinded(markdown)
    if "<ol" not in html:  # a typed number is shown as the list's
        assert seen(markdown) == " ".join(typed.split())


@pytest.mark.parametrize("text", ["> 30 days", "# of units", "- 5%", "2*3*4 and *5*", "a <b> c"])
def test_signs_also_pass_the_blinding(text):
    blinded = blind(word(paragraph(escape(text).replace("&lt;", "&#60;"))), policy=Policy())
    assert blinded.html == f"<p>{escape(text)}</p>"


def test_a_section_break_takes_no_number():
    lists = numbering('<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/>')
    assert word(clause("", 0, more="<w:sectPr/>") + clause("Term", 0), numbering=lists) == "1. Term"
