import uuid

from django.db import models
from django.db.models import Q

from comparisons.models.answers import Answer, Task
from comparisons.models.study import Round, Study
from comparisons.records import VOTE_KINDS


class Rater(models.Model):
    """A lawyer's place in one study. It is not an account, and carries no account's rights."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    email = models.EmailField()
    pseudonym = models.CharField(max_length=30)  # `rater_id` in exports
    is_arbiter = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    is_excluded = models.BooleanField(default=False)
    consented_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "email"], name="rater_email"),
            models.UniqueConstraint(fields=["study", "pseudonym"], name="rater_pseudonym"),
        ]


class Comparison(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="comparisons")
    task = models.ForeignKey(Task, models.CASCADE, related_name="comparisons")
    first = models.ForeignKey(Answer, models.RESTRICT, related_name="+")
    second = models.ForeignKey(Answer, models.RESTRICT, related_name="+")
    priority = models.IntegerField()  # lower is rated sooner


class Seat(models.Model):
    """One place in the queue. It holds all that the queue is searched by."""

    class State(models.TextChoices):
        OPEN = "open"
        HELD = "held"
        VOTED = "voted"
        CANCELLED = "cancelled"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="seats", db_index=False)
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="seats")
    position = models.PositiveSmallIntegerField()
    is_escalation = models.BooleanField(default=False)
    swapped = models.BooleanField()  # the second answer is on the left
    priority = models.IntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    rater = models.ForeignKey(
        Rater, models.RESTRICT, null=True, related_name="seats", db_index=False
    )
    shown_at = models.DateTimeField(null=True)
    held_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["round", "state", "priority"], name="seat_queue"),
            models.Index(fields=["rater", "state"], name="seat_of_rater"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["comparison", "position"],
                condition=~Q(state="cancelled"),
                name="one_seat_a_position",
            ),
            models.UniqueConstraint(
                fields=["comparison", "rater"],
                condition=~Q(state="cancelled"),
                name="one_seat_a_rater",
            ),
        ]


class Vote(models.Model):
    class Choice(models.TextChoices):
        FIRST = "first"
        SECOND = "second"
        TIE = "tie"
        BOTH_BAD = "both_bad"

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="votes")
    # An automatic tie has neither.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="votes")
    rater = models.ForeignKey(Rater, models.RESTRICT, null=True, related_name="votes")
    kind = models.CharField(max_length=12, choices=[(kind, kind) for kind in VOTE_KINDS])
    choice = models.CharField(max_length=10, choices=Choice)
    swapped = models.BooleanField(default=False)  # the second answer was on the left
    comment = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["seat"],
                condition=Q(kind__in=["independent", "escalation"]),
                name="one_counted_vote_a_seat",
            )
        ]


class Exclusion(models.Model):
    """The record of a rater or a task being left out of the results, and of its reversal."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="exclusions")
    rater = models.ForeignKey(Rater, models.CASCADE, null=True, related_name="exclusions")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="exclusions")
    reason = models.TextField()
    by = models.CharField(max_length=254)
    created_at = models.DateTimeField(auto_now_add=True)
    lifted_by = models.CharField(max_length=254, blank=True)
    lifted_at = models.DateTimeField(null=True)


class Guess(models.Model):
    """Who a rater thinks wrote an answer. Whether they were right is worked out elsewhere."""

    vote = models.ForeignKey(Vote, models.CASCADE, related_name="guesses")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="guesses")
    name = models.CharField(max_length=200, blank=True)
    words = models.TextField(blank=True)  # those that gave it away


def outcome_of(choice: str, swapped: bool = False) -> str:
    """A choice as files spell it, with `a` for the answer on the left."""
    if choice in (Vote.Choice.FIRST, Vote.Choice.SECOND):
        return "a" if (choice == Vote.Choice.FIRST) != swapped else "b"
    return choice
