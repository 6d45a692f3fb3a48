"""The demo's study. Its products, answers and votes are all made up."""

import random
import tomllib
from importlib.resources import files
from typing import Any

from django.db import transaction

from annotators.models import Account
from comparisons.intake.batch import Batch
from comparisons.models import Rater, Round, Seat, Study
from comparisons.rating.queue import take_seat
from comparisons.rating.voting import Ballot, cast_vote
from comparisons.records import AnswerRecord, PersonRecord, TaskRecord
from comparisons.studies import people, review, rounds
from comparisons.studies.creating import create_study, free_short_name
from comparisons.studies.importing import import_batch
from comparisons.vault.models import Original, System

SEED = 7
SIMULATED_PAIRS = 56  # of 72, which leaves some for the visitor


def sample_links() -> list[tuple[str, str]]:
    """A role and a token for each visitor's link, making the sample on first use."""
    study = Study.objects.filter(is_sample=True).first() or make_sample()
    # An organiser's link cannot open an account that exists, so each start invites a new one.
    number = Account.objects.filter(email__startswith="demo-organiser").count() + 1
    organiser = PersonRecord(f"demo-organiser-{number}@example.org", "organiser")
    links = people.invite(study, [organiser, PersonRecord("demo-rater@example.org", "rater")])
    return [("Organiser", links[0][1]), ("Rater", links[1][1])]


@transaction.atomic
def make_sample() -> Study:
    sample = tomllib.loads(files(__package__).joinpath("study.toml").read_text(encoding="utf-8"))
    study = create_study(sample["title"], slug=free_short_name("demo"))
    Study.objects.filter(pk=study.pk).update(
        is_sample=True, public_title=sample["title"], guidelines=sample["guidelines"]
    )
    Round.objects.filter(study=study).update(seed=SEED)
    import_batch(study.slug, _batch(sample["task"]))
    study = Study.objects.get(pk=study.pk)
    for name, kind in sample["classes"].items():
        System.objects.filter(study=study, name=name).update(kind=kind)
    review.accept_proposals(study)
    rounds.open_study(study)
    _simulate_votes(study, sample["task"])
    return study


def _batch(tasks: list[dict[str, Any]]) -> Batch:
    batch = Batch()
    for task in tasks:
        tags = {name: [value] for name, value in task["tags"].items()}
        record = TaskRecord("study.toml", task["id"], task["question"], tags)
        batch.tasks.append(record)
        batch.answers += [AnswerRecord(record, *answer) for answer in task["answers"].items()]
    return batch


def _simulate_votes(study: Study, tasks: list[dict[str, Any]]) -> None:
    """Simulated raters go through the real queue, seeing each answer's merit through noise."""
    merits = {task["id"]: task["merit"] for task in tasks}
    originals = Original.objects.filter(round=study.current_round)
    merit = {
        answer: merits[task][system]
        for answer, task, system in originals.values_list("pk", "task__key", "system__name")
    }
    raters = [
        Rater.objects.create(
            study=study, email=f"simulated-{n}@example.org", pseudonym=f"simulated-{n}"
        )
        for n in (1, 2, 3)
    ]
    noise = random.Random(SEED)

    def vote(rater: Rater, seat: Seat) -> None:
        lead = (
            merit[seat.comparison.first_id] - merit[seat.comparison.second_id] + noise.gauss(0, 1)
        )
        prefers_left = (lead > 0) != seat.swapped
        choice = "tie" if abs(lead) < 0.3 else "left" if prefers_left else "right"
        cast_vote(rater, seat.pk, Ballot(choice, seconds=noise.uniform(50, 190)))

    for turn in range(3 * SIMULATED_PAIRS):
        rater = raters[turn % 3]
        seat = take_seat(rater)
        if seat and seat.priority <= SIMULATED_PAIRS:
            vote(rater, seat)
    for rater in raters:
        people.withdraw(rater)
