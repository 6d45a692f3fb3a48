import uuid

from django.db import models

from comparisons.models.study import Round
from comparisons.models.tasks import Task


class Answer(models.Model):
    """Never give this a system, a run, a date or an order, even in code: each tracks the maker."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="answers")
    task = models.ForeignKey(Task, models.CASCADE, related_name="answers")
    text = models.TextField()
    html = models.TextField()
