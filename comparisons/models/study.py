import secrets
from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


def new_desk_key() -> str:
    return secrets.token_hex(6)


def new_seed() -> int:
    return secrets.randbits(62)


class Study(models.Model):
    # An organiser's own names for a study often name the products, so raters see neither.
    slug = models.SlugField(unique=True, allow_unicode=True)
    title = models.CharField(max_length=200)
    public_title = models.CharField(max_length=200, blank=True)
    desk_key = models.CharField(max_length=12, unique=True, default=new_desk_key)
    guidelines = models.TextField(blank=True)
    is_sample = models.BooleanField(default=False)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="studies")
    created_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def current_round(self) -> "Round":
        return self.rounds.latest("number")


class Round(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("Open for rating")
        CLOSED = "closed", _("Closed")

    class Style(models.TextChoices):
        HOUSE = "house", _("House style")
        AS_WRITTEN = "as-written", _("As written")

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    seed = models.BigIntegerField(default=new_seed)
    pairs_per_task = models.PositiveIntegerField(null=True, blank=True)  # none: all pairs
    independent_seats = models.PositiveSmallIntegerField(default=2)
    style = models.CharField(max_length=10, choices=Style, default=Style.HOUSE)
    source_marks = models.BooleanField(default=True)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="round_number")]

    def lock(self) -> None:
        """Reload this round, and hold off other changes to it until the transaction ends."""
        self.refresh_from_db(from_queryset=Round.objects.select_for_update(no_key=True))
