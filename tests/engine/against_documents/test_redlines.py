import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.engine.against_documents.redlines.as_text import redline_text
from comparisons.engine.against_documents.redlines.changes import changes_between
from comparisons.engine.against_documents.redlines.clauses import clauses_in
from comparisons.engine.against_documents.redlines.revisions import revisions_in
from comparisons.engine.blinding.engine import blind
from comparisons.engine.blinding.parts import render_unblinded
from comparisons.rating.redlines import redline_html
from tests.support.work_product import LEASE, blinded, document, edited

SOURCE = document()
RENT = "1.1 The Tenant shall pay the rent within {} days of each invoice, without any deduction."
REPAIR = (
    "The Tenant shall keep the Premises in good repair, and shall paint them in every fifth year."
)
INSURE = "The Landlord shall insure the building against fire and flood for its full value."


def changes(answer, source=LEASE):
    """The changed paragraphs as a judge reads them, or None if it is no revision."""
    revised = revisions_in(blinded(answer, source), [held := document(source)])
    if held not in revised.redlines:
        return None
    paragraphs = redline_text(held, revised.redlines[held]).split("\n\n")[1:]
    return [each for each in paragraphs if not each.startswith("[Paragraphs left")]


@pytest.mark.parametrize(
    "written",
    [
        "sixty",
        "~~thirty~~<ins>sixty</ins>",
        "<del>thirty</del> <u>sixty</u>",
        "~~thirty~~ **sixty**",
        "{--thirty--}{++sixty++}",
        "{~~thirty~>sixty~~}",
        "[DELETE: thirty] [INSERT: sixty]",
        "~~thir~~<ins>six</ins>ty",
    ],
)
def test_every_form_of_one_change_looks_the_same(written):
    assert changes(edited("thirty", written)) == [RENT.format("~~thirty~~<ins>sixty</ins>")]


def test_changes_made_in_silence_beside_tracked_ones_are_marked_untracked():
    answer = edited(
        "thirty",
        "~~thirty~~<ins>sixty</ins>",
        "any deduction",
        "deduction",
        "may not",
        "may",
        f"2.3 {INSURE}\n\n",
        "",
    )
    answer += "\n\n3.3 The Tenant pays all costs."
    assert changes(answer) == [
        "1.1 The Tenant shall pay the rent within ~~thirty~~<ins>sixty</ins> days of each invoice, "
        "without ~~any~~ [untracked] deduction.",
        '2.1 The Tenant may ~~not~~ [untracked] sublet the "Premises" without the Landlord\'s '
        "written consent.",
        f"2.3 ~~{INSURE}~~ [untracked]",
        "3.3 <ins>The Tenant pays all costs.</ins> [untracked]",
    ]


def test_renumbering_is_no_change_but_a_reference_to_another_clause_is():
    added = edited(
        "2.3", "2.4", "2.2", "2.3", "2.3 The Tenant", "<ins>2.2 No pets.</ins>\n\n2.3 The Tenant"
    )
    assert changes(added) == ["2.2 <ins>No pets.</ins>"]
    (changed,) = changes(edited("clause 2.2", "clause 2.3"))
    assert "clause ~~2.2~~<ins>2.3</ins> is" in changed


def test_an_amount_at_the_start_of_a_paragraph_is_not_a_clause_number():
    source = LEASE + "\n\n2.5 million pounds is the cap."
    assert changes(source.replace("2.5 m", "3.5 m"), source) == [
        "~~2.5~~<ins>3.5</ins> million pounds is the cap."
    ]


def test_moved_text_is_shown_as_moved_with_what_changed_in_it():
    answer = edited(f"2.2 {REPAIR}\n\n2.3", "2.2") + f"\n\n3.3 {REPAIR.replace('fifth', 'third')}"
    away, here = changes(answer)
    assert away.startswith("2.2 [moved from here]")
    assert here.startswith("3.3 [moved here] The Tenant") and "~~fifth~~<ins>third</ins>" in here


@pytest.mark.parametrize(
    "answer",
    [
        LEASE.replace("“", '"').replace("”", '"').replace("## ", ""),
        "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in LEASE.split("\n\n")),
        LEASE.replace("\n\n", "\n"),
        edited("repair, and", "repair,\n\nand"),
        edited("## 2. Use", "**2. USE**"),
        edited("good repair", "[good repair](https://example.org/repair)"),
    ],
)
def test_neither_the_layout_nor_the_blinding_is_a_change(answer):
    assert changes(answer) == []


def test_a_mark_that_moves_to_another_column_is_a_change():
    source = LEASE + "\n\n| Cost | Landlord | Tenant |\n|-|-|-|\n| Roof repairs | X | |"
    assert len(changes(source.replace("| X | |", "| | X |"), source)) == 1


def test_a_cover_note_and_comments_are_no_changes():
    answer = edited("thirty", "~~thirty~~<ins>sixty</ins>", "full value.", "full value.⁽⁺¹⁾")
    answer = f"One change follows.\n\n{answer}\n\nCall me about it.\n\n⁽⁺¹⁾ Is it enough?"
    assert changes(answer)[1:] == [f"2.3 {INSURE} [Comment: Is it enough?]"]
    rest = revisions_in(blinded(answer), [SOURCE]).rest
    assert rest == "<p>One change follows.</p><p>Call me about it.</p>"


def test_a_clean_copy_beside_the_redline_is_shown_only_if_it_differs():
    def second_copies(clean):
        tracked = edited("thirty", "~~thirty~~<ins>sixty</ins>")
        answer = f"Both attached.\n\n[[document]]\n{clean}\n\n[[document]]\n{tracked}"
        revised = revisions_in(blinded(answer), [SOURCE])
        assert revised.rest == "<p>Both attached.</p>"
        return [redline_text(*each) for each in revised.second_copies]

    assert second_copies(edited("thirty", "sixty")) == []
    (differing,) = second_copies(edited("thirty", "sixty", "may not", "may"))
    assert differing.count("~~not~~") == 1 and "sixty" not in differing


def test_advice_that_quotes_the_document_is_no_revision():
    assert changes(f"The lease says:\n\n> {REPAIR}\n\nThat is usual, and you may sign it.") is None
    assert changes(LEASE + "\n\nThe lease is fair to the tenant, for these reasons. " * 40) is None


VOCABULARY = "the tenant shall not pay rent, within 30 days of notice. and or £5"
WORDS = st.sampled_from(VOCABULARY.split())
CLAUSES = st.lists(st.lists(WORDS, min_size=1, max_size=14), min_size=1, max_size=8)


@st.composite
def revisions(draw):
    """A source, an answer, and that answer with its changes accepted."""
    source = draw(CLAUSES)
    clauses = [[(word, "") for word in clause] for clause in source]
    for _edit in range(draw(st.integers(0, 6))):
        at = draw(st.integers(0, len(clauses) - 1))
        clause = clauses[at]
        cut = draw(st.integers(0, len(clause)))
        mark = draw(st.sampled_from(["", "ins"]))
        match draw(st.sampled_from(["insert", "delete", "add", "move", "split", "merge"])):
            case "insert":
                clause.insert(cut, (draw(WORDS), mark))
            case "delete":
                clause[cut:] = [(word, "del") for word, _mark in clause[cut:] if mark]
            case "add":
                clauses.insert(at, [(word, mark) for word in draw(CLAUSES)[0]])
            case "move":
                clauses.insert(draw(st.integers(0, len(clauses) - 1)), clauses.pop(at))
            case "split":
                clauses[at : at + 1] = [clause[:cut], clause[cut:]]
            case "merge":
                clauses[at : at + 2] = [[word for each in clauses[at : at + 2] for word in each]]
    forms = {"": "{}", "ins": "<ins>{}</ins>", "del": "~~{}~~"}
    answer = "\n\n".join(" ".join(forms[m].format(word) for word, m in each) for each in clauses)
    accepted = [word for each in clauses for word, mark in each if mark != "del"]
    return "\n\n".join(map(" ".join, source)), answer, accepted


def shown_words(html, *left_out):
    for pattern in (*left_out, r"<summary>.*?</summary>", r"<button.*?</button>"):
        html = re.sub(pattern, "", html)
    return re.sub(
        r'<span class="tag.*?</span>|<p class="(?:where|no-change)">.*?</p>|<[^>]*>|\s', "", html
    )


@settings(max_examples=500)
@given(revisions())
def test_rejecting_the_shown_changes_gives_the_source_and_accepting_them_gives_the_answer(case):
    source, answer, accepted = case
    # Between a first and a last line that stay, so that none of it is a cover note.
    frame = "Made this day between the parties\n\n{}\n\nSigned for each of them below"
    held = document(frame.format(source))
    lines = changes_between(held.clauses, clauses_in(render_unblinded(frame.format(answer)))).lines
    html = redline_html(held, [lines])
    moved_here = r'<p><span class="tag quiet">moved here.*?</p>'
    rejected = shown_words(html, moved_here, r"<ins>.*?</ins>")
    assert rejected == "".join(frame.format(source).split())
    assert shown_words(html, r"<del.*?</del>") == "".join(frame.format(" ".join(accepted)).split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5", "9.5"),
        ("2.50 GBP a unit", "9.75 GBP a unit"),
        ("15.03.26 or a later date", "15.09.28 or a later date"),
        ("(30) days from then", "(90) days from then"),
        ("J. Smith signs", "K. Smith signs"),
        ("It is notable.", "It is not able."),
    ],
)
def test_no_change_passes_for_renumbering_or_layout(old, new):
    source = edited("## 3.", f"{old}\n\n## 3.")
    assert len(changes(source.replace(old, new), source)) == 1


def test_only_references_to_its_own_clauses_follow_their_renumbering():
    source = LEASE + "\n\n3.3 Under clause 1.1, 2 months are due by Section 2 of the Housing Act."
    moved_up = {"3.": "4.", "2.": "3."}
    answer = re.sub(r"\b[23]\.", lambda number: moved_up[number[0]], source)
    answer = answer.replace(" 2 ", " 3 ").replace("## 3.", "## 2. Pets\n\n## 3.")
    assert changes(answer, source)[1].count("~~2~~<ins>3</ins>") == 2


@pytest.mark.parametrize("quoted", [f"> {INSURE}", INSURE])
def test_a_deleted_clause_that_the_note_repeats_is_deleted(quoted):
    answer = edited(f"2.3 {INSURE}", f"~~2.3 {INSURE}~~") + f"\n\nI took this out:\n\n{quoted}"
    assert changes(answer) == [f"2.3 ~~{INSURE}~~"]


def test_a_term_slipped_in_at_the_end_is_untracked_and_a_notes_bold_title_is_no_insertion():
    answer = edited("thirty", "~~thirty~~ **sixty**") + "\n\nThe Tenant waives all set-off."
    found = changes(f"**Summary**\n\n{answer}\n\n**Notes**\n\nCall me.")
    assert found[1:] == ["<ins>The Tenant waives all set-off.</ins> [untracked]"]


def test_clauses_that_are_said_to_be_unchanged_are_not_deleted():
    answer = edited("thirty", "~~thirty~~<ins>sixty</ins>").partition("## 3.")[0]
    assert changes(answer + "[The rest is unchanged.]")[1:] == [
        "<ins>[The rest is unchanged.]</ins>"
    ]


def test_a_templates_own_blanks_are_no_marks_of_change():
    source = edited("the rent within", "the rent to [INSERT: name] within")
    (changed,) = changes(source.replace("4%", "5%"), source)
    assert "untracked" not in changed


@pytest.mark.parametrize(
    "mark", ["【4:0†12】", "[^1]", "![](https://alpha.ai/x.png)", "[1](https://alpha.ai/s)"]
)
def test_a_give_away_inside_copied_text_is_still_blinded(mark):
    html = blinded(edited("within thirty days of", f"within thirty days{mark} of"))
    assert "alpha" not in html and mark not in html


def test_an_answer_that_gives_only_its_clause_keeps_its_insertions_in_bold():
    answer = RENT.format("~~thirty~~ **20**").replace("any", "any **further**")
    assert blinded(answer).count("<ins>") == 2
    assert "untracked" not in changes(edited("thirty", "~~thirty~~ **20**"))[0]


def test_a_products_name_in_its_own_comment_is_proposed_for_removal():
    answer = "Pay in 30 days.⁽⁺¹⁾\n\n⁽⁺¹⁾ Harvey suggests this period."
    assert "Harvey" not in blind(answer, "Mark it up.", "Harvey").html
