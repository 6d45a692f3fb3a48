"""A small trial, with simulated votes whose outcome is known."""

from comparisons.rating.queue import take_seat
from comparisons.rating.voting import Ballot, cast_vote
from comparisons.vault.models import Original, System
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.studies import new_rater, open_study

FIRST, SECOND, CHATBOT = SYSTEMS[:3]
TASKS = 12
DRAFTING = ("t1", "t2", "t3")  # where the second product is the best


def open_trial(account, **settings):
    rows = answer_rows(TASKS)
    for row in rows:
        row["tags"] = {"Scenario": ["Drafting" if row["task_id"] in DRAFTING else "Research"]}
    round = open_study(rows, account, independent_seats=1, **settings)
    System.objects.update(kind="product")
    System.objects.filter(name=CHATBOT).update(kind="chatbot")
    for system, seconds in zip(SYSTEMS, (30, 150, 5), strict=False):
        Original.objects.filter(system__name=system).update(seconds=seconds)
    return round


def rate(round):
    authors = dict(Original.objects.values_list("pk", "system__name"))
    rater = new_rater(round, "anna")
    while seat := take_seat(rater):
        pair = seat.comparison
        order = (SECOND, FIRST, CHATBOT) if pair.task.key in DRAFTING else (FIRST, SECOND, CHATBOT)
        first, second = (order.index(authors[pk]) for pk in (pair.first_id, pair.second_id))
        choice = "left" if (first < second) != seat.swapped else "right"
        comment = "Ask anna@example.org <b>why</b>" * (
            pair.task.key == "t1" and first + second == 1
        )
        cast_vote(rater, seat.pk, Ballot(choice, comment=comment))
