import secrets

from django.db import models

from comparisons.models.study import Round


def new_key() -> str:
    return secrets.token_hex(8)


class Publication(models.Model):
    """A protocol or a report as outsiders get it. Its page has no need of the vault."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="publications")
    snapshot = models.PositiveIntegerField()  # its number; 0 for the protocol
    vendor = models.CharField(max_length=200, blank=True)  # the one system that it names
    title = models.TextField(blank=True)
    key = models.CharField(max_length=16, unique=True, default=new_key)  # in its address
    is_public = models.BooleanField(default=False)
    is_superseded = models.BooleanField(default=False)
    pages = models.JSONField(default=dict)  # a report's HTML, by language
    bundle = models.BinaryField()  # for a protocol, its JSON

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "snapshot", "vendor"], name="one_publication")
        ]
