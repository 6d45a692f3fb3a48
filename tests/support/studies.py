"""Small studies and their people, for tests that run inside Django."""

import json

from django.test import Client

from annotators.invitations import link_path
from comparisons.intake.answers import Batch
from comparisons.models import Study
from comparisons.records import AnswerRecord, TaskRecord
from comparisons.studies import people, review, rounds
from comparisons.studies.importing import import_batch
from comparisons.studies.jobs import run_job
from comparisons.vault.models import Job
from tests.support.site import answers_on, hidden_fields

SYSTEMS = ("Quorvane", "Brieflark", "Juristrel")


def answer_rows(tasks=2, systems=SYSTEMS):
    """Each system's answers hold its number, so a scripted rater can have a steady taste."""
    return [
        {
            "task_id": f"t{task}",
            "question": f"Is claim {task} in time?",
            "system": system,
            "answer": f"The period is {number} years for claim {task}.",
        }
        for task in range(1, tasks + 1)
        for number, system in enumerate(systems, start=1)
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def draft_study(rows=None, organiser=None, slug="trial", **options):
    batch = Batch()
    for row in answer_rows() if rows is None else rows:
        task = TaskRecord("test", row["task_id"], row["question"], row.get("tags", {}))
        batch.tasks.append(task)
        extra = {name: row[name] for name in ("run", "condition") if name in row}
        batch.answers.append(AnswerRecord(task, row["system"], row["answer"], **extra))
    import_batch(slug, batch, **options)
    study = Study.objects.get(slug=slug)
    if organiser:
        study.organisers.add(organiser)
    return study


def open_study(rows=None, organiser=None, slug="trial"):
    study = draft_study(rows, organiser, slug)
    review.accept_proposals(study)
    rounds.open_study(study)
    return study


def new_rater(study, name, role="rater"):
    people.invite(study, [f"{name}@example.org"], role)
    return study.raters.get(email=f"{name}@example.org")


def do_jobs():
    """What the worker would do."""
    for job in Job.objects.filter(state=Job.State.WAITING).order_by("pk"):
        run_job.call(job.pk)


class Desk:
    """A rater's browser."""

    def __init__(self, study, name, role="rater"):
        self.client = Client()
        self.link = link_path(people.invite(study, [f"{name}@example.org"], role)[0][1])
        self.rater = study.raters.get(email=f"{name}@example.org")
        self.url = self.client.post(self.link, {"consent": "on"}).url

    def look(self):
        self.page = self.client.get(self.url).content.decode()
        return answers_on(self.page)

    def vote(self, choice, headers=None, **fields):
        """Vote on the page last looked at."""
        action, hidden = hidden_fields(self.page, "vote")
        return self.client.post(action, {**hidden, "choice": choice, **fields}, headers=headers)

    def rate_all(self, choose):
        count = 0
        while answers := self.look():
            self.vote(choose(*answers))
            count += 1
        return count
