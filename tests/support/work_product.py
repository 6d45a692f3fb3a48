"""A lease, and answers held against it."""

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.blinding.engine import Given, blind_together
from comparisons.engine.blinding.evidence import TaskTexts
from comparisons.engine.blinding.parts import render_unblinded
from comparisons.engine.blinding.policy import KnownSystem, Policy

LEASE = """## 1. Rent

1.1 The Tenant shall pay the rent within thirty days of each invoice, without any deduction.

1.2 Interest on late rent runs at 4% a year from the day on which it fell due under clause 1.1.

## 2. Use

2.1 The Tenant may not sublet the “Premises” without the Landlord's written consent.

2.2 The Tenant shall keep the Premises in good repair, and shall paint them in every fifth year.

2.3 The Landlord shall insure the building against fire and flood for its full value.

## 3. General

3.1 Any notice must be in writing and be sent as https://example.org/notices directs each year.

3.2 This lease is governed by the law of England, and a breach of clause 2.2 is heard there."""


def document(markdown=LEASE, name="Lease.docx", **details):
    return TaskDocument("key", name, render_unblinded(markdown), **details)


def blinded(answer, source=LEASE):
    """Its HTML, with the source as evidence, as in a study."""
    given = Given(answer, TaskTexts("Review the lease.", {"Lease.docx": source}), "Alpha")
    return next(blind_together([given], Policy(systems=(KnownSystem("Alpha"),)))).html


def edited(*edits, text=LEASE):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text
