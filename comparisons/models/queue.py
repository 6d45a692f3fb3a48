import uuid

from django.db import models
from django.db.models import Q

from comparisons.models.answers import Answer
from comparisons.models.raters import Rater
from comparisons.models.rubrics import Rubric
from comparisons.models.study import Round
from comparisons.models.tasks import Task

COUNTED_SEATS = ("independent", "escalation")
WAITING = ("open", "held")
IN_USE = Q(kind__in=COUNTED_SEATS, state__in=[*WAITING, "voted"])
# Their priorities are negative, and saying so lets the queue's index find them.
THIRD_SEATS = Q(kind="escalation", priority__lt=0)


class Route(models.TextChoices):
    """Whom a comparison or a grading is for."""

    LAWYERS = "lawyers"  # all the work or, where judges decide, a random sample of it
    SINGLE = "single"  # for one lawyer, where only a random sample gets a second opinion
    JUDGES = "judges"
    REFERRED = "referred"  # by the judges, to one lawyer
    CLOSED = "closed"  # a reply to a closed question, for one lawyer to rule on


# What lawyers rate whatever any judge says, and so can test a judge.
CHOSEN_FOR_LAWYERS = (Route.LAWYERS, Route.SINGLE)


def seats_for(round: Round, route: str) -> int:
    """How many independent seats it has."""
    if route in (Route.SINGLE, Route.CLOSED):
        return 1
    is_for_lawyers = route == Route.LAWYERS or not round.is_judged  # the judges were stood down
    return round.independent_seats if is_for_lawyers else int(route == Route.REFERRED)


class Comparison(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="comparisons")
    task = models.ForeignKey(Task, models.CASCADE, related_name="comparisons")
    first = models.ForeignKey(Answer, models.RESTRICT, related_name="+")
    second = models.ForeignKey(Answer, models.RESTRICT, related_name="+")
    priority = models.IntegerField()  # lower is rated sooner
    # Pairs of one task that are rated in a row share the priority of the first of them.
    sitting = models.IntegerField()
    route = models.CharField(max_length=10, choices=Route, default=Route.LAWYERS)
    is_drift = models.BooleanField(default=False)  # against the system's last answer


class Grading(models.Model):
    """One answer held against its task's rubric and the study's scales."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="gradings")
    task = models.ForeignKey(Task, models.CASCADE, related_name="gradings")
    answer = models.OneToOneField(Answer, models.RESTRICT, related_name="+")
    rubric = models.ForeignKey(Rubric, models.RESTRICT, related_name="gradings")
    authorities = models.JSONField(default=list)  # that the answer cites, if they are checked
    priority = models.IntegerField()  # in one order with the comparisons'
    sitting = models.IntegerField()
    route = models.CharField(max_length=10, choices=Route, default=Route.LAWYERS)


class Practice(models.Model):
    """A comparison that every rater tries first, with what the organiser says about it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="practices")
    comparison = models.OneToOneField(Comparison, models.CASCADE, related_name="practice")
    choice = models.CharField(max_length=10)  # as in a vote
    explanation = models.TextField()


class Seat(models.Model):
    """One place on a comparison or on a grading. It holds all that the queue is searched by."""

    class Kind(models.TextChoices):
        INDEPENDENT = "independent"
        ESCALATION = "escalation"
        # These two are made for one rater when their turn comes, and pass to nobody else.
        PRACTICE = "practice"
        REPEAT = "repeat"

    class State(models.TextChoices):
        OPEN = "open"
        HELD = "held"
        VOTED = "voted"
        CANCELLED = "cancelled"  # no longer needed
        VOID = "void"  # an answer was corrected after this seat was made

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="seats", db_index=False)
    comparison = models.ForeignKey(
        Comparison, models.CASCADE, null=True, related_name="seats", db_index=False
    )
    grading = models.ForeignKey(
        Grading, models.CASCADE, null=True, related_name="seats", db_index=False
    )
    task = models.ForeignKey(Task, models.CASCADE, related_name="seats")
    kind = models.CharField(max_length=12, choices=Kind)
    position = models.PositiveSmallIntegerField()
    swapped = models.BooleanField()  # the second answer is on the left
    priority = models.IntegerField()
    sitting = models.IntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    rater = models.ForeignKey(
        Rater, models.RESTRICT, null=True, related_name="seats", db_index=False
    )
    shown_at = models.DateTimeField(null=True)  # none: nobody has ever seen it
    held_until = models.DateTimeField(null=True)
    # When it last entered the queue, other than by being planned. See `rating.bookmarks`.
    returned_at = models.DateTimeField(null=True)
    voted_at = models.DateTimeField(null=True)  # first, if the vote was changed

    class Meta:
        indexes = [
            # With the last three, the work that is left can be counted from the index alone.
            models.Index(
                fields=["round", "state", "priority", "kind", "grading", "comparison"],
                name="seat_queue",
            ),
            models.Index(
                fields=["round", "state", "returned_at"],
                condition=Q(returned_at__isnull=False),
                name="seat_returned",
            ),
            models.Index(fields=["comparison", "rater"], name="seat_on_comparison"),
            models.Index(
                fields=["grading"], condition=Q(grading__isnull=False), name="seat_on_grading"
            ),
            models.Index(
                fields=["rater", "state", "kind", "round", "task"],
                condition=Q(rater__isnull=False),
                name="seat_of_rater",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["comparison", "position"], condition=IN_USE, name="one_seat_a_position"
            ),
            models.UniqueConstraint(
                fields=["comparison", "rater"],
                condition=Q(rater__isnull=False) & IN_USE,
                name="one_seat_a_rater",
            ),
        ]
