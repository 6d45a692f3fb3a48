import re

import pytest

from comparisons.engine.against_documents.quotations.marking import quotations_in
from tests.support.work_product import blinded, document

LEASE = document()
WRONG = "The Tenant may sublet the Premises freely"


def outcome(answer, documents=(LEASE,), setting=""):
    """The words of the document that it leads to, or "not found", or None."""
    found = next(quotations_in(blinded(answer), documents, setting), None)
    if found is None or found.document is None:
        return found and "not found"
    marked = found.document.haystack.marked([found.span])
    return " ".join(re.findall(r"<mark[^>]*>(.*?)</mark>", marked))


@pytest.mark.parametrize(
    ("answer", "place"),
    [
        ("It must “keep the premises in **good** repair”.", "keep the Premises in good repair"),
        (
            "'[T]he Tenant shall keep ... in good repair'",
            "Tenant shall keep the Premises in good repair",
        ),
        ("> 2.3 The Landlord shall insure\n>\n> — clause 2.3", "The Landlord shall insure"),
        ('"fifth year. The Landlord shall"', "fifth year. 2.3 The Landlord shall"),
    ],
)
def test_a_quotation_leads_to_its_place(answer, place):
    assert outcome(answer) == place


@pytest.mark.parametrize(
    "answer",
    [
        f'Clause 2.1 provides that "{WRONG}".',
        f"The lease states:\n\n> {WRONG}.",
        f'"{WRONG}" (clause 2.1).',
        'Interest is high, since it "runs at 40% a year from the day on which it fell due".',
        f'| Term | Quotation |\n|-|-|\n| Subletting | "{WRONG}" |',
        'Clause 1.2 says that interest "runs at 4.5% a year".',
    ],
)
def test_words_given_as_the_documents_that_it_lacks_are_not_found(answer):
    assert outcome(answer) == "not found"


@pytest.mark.parametrize(
    "answer",
    [
        f'Clause 2.1 should read: "{WRONG}".',
        f"Press for this in clause 2.1:\n\n> {WRONG}.",
        f'The lease does not say "{WRONG}".',
        'Section 19 of the 1927 Act says consent is "not to be unreasonably withheld".',
        f'Your email says that the lease allows it: "{WRONG}".',
        f'| Term | Proposed wording |\n|-|-|\n| Subletting | "{WRONG}" |',
        'The lease defines the "Demised Premises".',
        "Пункт 2.1 гласит: «арендатор не вправе сдавать помещение в субаренду».",
    ],
)
def test_other_quotations_are_left_alone(answer):
    assert outcome(answer) is None


def test_nothing_is_called_missing_that_may_be_where_it_was_not_read():
    answer = f'Clause 2.1 provides that "{WRONG}".'
    assert outcome(answer, [document(is_whole=False)]) is None
    assert outcome(answer, [LEASE, document("", "Scan.pdf")]) is None
    assert outcome(answer, [document(margins=WRONG)]) is None
    assert outcome(answer, setting=f"<p>{WRONG}?</p>") is None


def test_a_changed_figure_or_unit_is_not_the_documents():
    lease = document("The Tenant shall pay within thirty (30) days a fee of $500 and 4% a year.")
    for quoted in ("within thirty (90) days a fee", "a fee of £500", "and £4 a year"):
        assert outcome(f'The lease says "{quoted}".', [lease]) == "not found"
