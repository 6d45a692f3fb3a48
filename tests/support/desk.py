"""Checks on the desk in a browser."""

from playwright.sync_api import expect

from comparisons.models import Vote
from comparisons.models.votes import outcome_of


def rated(page, count):
    expect(page.locator("#desk").get_by_text(f"You have rated {count} pair")).to_be_visible()


def votes():
    """Each as its kind, its outcome for the left side, and its comment."""
    rows = Vote.objects.order_by("pk")
    return [(vote.kind, outcome_of(vote.choice, vote.swapped), vote.comment) for vote in rows]
