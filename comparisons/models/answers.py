import uuid

from django.db import models

from comparisons.models.study import Round, Study


class Task(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="tasks")
    key = models.CharField(max_length=200)  # `task_id` in files
    question = models.TextField()
    reworded = models.TextField(blank=True)  # what raters read instead, if it named a system
    html = models.TextField()
    is_excluded = models.BooleanField(default=False)
    tags = models.JSONField(default=dict)  # each name has a list of values

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="task_key")]

    @property
    def wording(self) -> str:
        return self.reworded or self.question


class Answer(models.Model):
    """Never give this a system, a run, a date or an order, even in code: each tracks the maker."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="answers")
    task = models.ForeignKey(Task, models.CASCADE, related_name="answers")
    text = models.TextField()
    html = models.TextField()
