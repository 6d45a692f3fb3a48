"""Stores what a rater said."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from comparisons.models import Comparison, Guess, Rater, Round, Seat, Vote
from comparisons.rating.seating import escalate_if_disputed, locked_round


class SideGuess(NamedTuple):
    side: str  # "left" or "right"
    name: str
    words: str


@transaction.atomic
def cast_vote(
    rater: Rater, seat_id: UUID, side: str, comment: str = "", guesses: Iterable[SideGuess] = ()
) -> Vote:
    """Store the vote once, however often it is sent.

    A vote on a seat that has gone to someone else, or in a closed round, is kept as late.
    """
    round, now = locked_round(rater), timezone.now()
    comparison = Comparison.objects.select_for_update(no_key=True, of=["self"]).get(seats=seat_id)
    seat = Seat.objects.select_for_update(no_key=True).get(pk=seat_id)
    if earlier := seat.votes.filter(rater=rater).first():
        return earlier

    vote = Vote(comparison=comparison, seat=seat, rater=rater, comment=comment, kind="late")
    vote.choice, vote.swapped = _choice(side, seat.swapped), seat.swapped
    is_theirs = seat.state == Seat.State.HELD and seat.rater_id == rater.pk
    if seat.state == Seat.State.CANCELLED:
        vote.kind = "void"
    elif is_theirs and round.state == Round.State.OPEN and seat.round_id == round.pk:
        vote.kind = "escalation" if seat.is_escalation else "independent"
        # Past the lease, the time would say how long they were away, not how long they read.
        if seat.shown_at and seat.held_until and now <= seat.held_until:
            vote.seconds = (now - seat.shown_at).total_seconds()
        seat.state = Seat.State.VOTED
        seat.save(update_fields=["state"])
    vote.save()
    for guess in guesses:
        is_first = _choice(guess.side, seat.swapped) == Vote.Choice.FIRST
        answer_id = comparison.first_id if is_first else comparison.second_id
        Guess.objects.create(vote=vote, answer_id=answer_id, name=guess.name, words=guess.words)
    if vote.kind == "independent":
        escalate_if_disputed(round, comparison)
    return vote


def _choice(side: str, swapped: bool) -> str:
    """A vote is stored against the answer, never against the side."""
    if side in ("left", "right"):
        return Vote.Choice.FIRST if (side == "left") != swapped else Vote.Choice.SECOND
    return Vote.Choice(side)
