"""Claims, votes, changes, skips, expiries and exclusions, in any order."""

from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from comparisons.models import Seat, Skip, Vote
from comparisons.people import inviting
from comparisons.rating.queue import take_seat
from comparisons.rating.skipping import end_skips, skip_seat
from comparisons.rating.voting import recent_seats
from comparisons.results import exclusions
from tests.support.answers import answer_rows
from tests.support.studies import new_rater, open_study, stuck, vote

people_ = st.integers(0, 4)
sides = st.sampled_from(["left", "right", "tie", "both_bad"])
SCORES = {"first": 1, "second": 0, "tie": 0.5, "both_bad": 0.5}
COUNTED = ("independent", "escalation")

reached = Counter()


class Queue(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.pages = []  # every page ever shown: any of them may still be open in some tab
        self.acknowledged = {}

    def teardown(self):
        reached.update(set(Vote.objects.values_list("kind", flat=True)))
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    @initialize(
        seats=st.sampled_from([2, 2, 2, 1, 3, 4]),
        escalation=st.sampled_from(["any", "opposite"]),
        arbiters_only=st.booleans(),
    )
    def start(self, seats, escalation, arbiters_only):
        rows = answer_rows(1) + answer_rows(2)[3:5]
        self.round = open_study(
            rows,
            independent_seats=seats,
            escalation=escalation,
            arbiters_only=arbiters_only,
            seed=1,
        )
        self.raters = [new_rater(self.round, name) for name in "abcd"]
        self.raters.append(new_rater(self.round, "e", "arbiter"))

    def cast(self, rater, side, seat, revision):
        stored = vote(rater, side, seat, revision)
        assert self.acknowledged.setdefault((rater, seat, revision), stored.pk) == stored.pk

    @rule(who=people_)
    def look(self, who):
        self.claim(who)

    def claim(self, who):
        if seat := take_seat(self.raters[who]):
            self.pages.append((self.raters[who], seat, 0))
        return seat

    @rule(turns=st.lists(st.tuples(people_, sides), min_size=1, max_size=5))
    def claim_and_vote(self, turns):
        for who, side in turns:
            if seat := self.claim(who):
                self.cast(self.raters[who], side, seat, 0)

    @rule(which=st.integers(0, 99), side=sides)
    def vote_from_any_page(self, which, side):
        if self.pages:
            rater, seat, revision = self.pages[which % len(self.pages)]
            self.cast(rater, side, seat, revision)

    @rule(who=people_, back=st.integers(0, 2), side=sides)
    def change(self, who, back, side):
        rater = self.raters[who]
        for seat in list(recent_seats(rater))[back : back + 1]:
            revision = seat.votes.filter(rater=rater).count()
            self.pages.append((rater, seat, revision))
            self.cast(rater, side, seat, revision)

    @rule(which=st.integers(0, 99), why=st.sampled_from(Skip.Why.values))
    def skip(self, which, why):
        if self.pages:
            rater, seat, _revision = self.pages[which % len(self.pages)]
            skip_seat(rater, seat.pk, why)

    @rule(who=people_)
    def take_back_skips(self, who):
        end_skips(self.raters[who], Skip.objects.all())

    @rule()
    def leases_run_out(self):
        Seat.objects.filter(state="held").update(held_until=timezone.now() - timedelta(seconds=1))

    @rule(which=st.integers(0, 6))
    def exclude_or_reverse(self, which):
        subject = [*self.raters, *self.round.tasks.order_by("pk")][which]
        if standing := subject.exclusions.filter(lifted_at=None).first():
            exclusions.lift(self.round, standing, "organiser")
        else:
            exclusions.exclude(self.round, subject, "a reason", "organiser")

    @rule(who=people_)
    def lose_access_and_return(self, who):
        inviting.withdraw(self.raters[who])
        new_rater(self.round, self.raters[who].email[0], "")

    @invariant()
    def seats_and_votes_are_in_order(self):
        round = self.round
        seats = defaultdict(list)
        votes = defaultdict(list)
        for seat in Seat.objects.filter(state__in=["open", "held", "voted"]):
            seats[seat.comparison_id].append(seat)
        for cast in Vote.objects.filter(kind__in=COUNTED):
            votes[cast.comparison_id].append(cast)
        assert Vote.objects.count() == len(self.acknowledged)
        for comparison in round.comparisons.select_related("task"):
            here = seats[comparison.pk]
            cast = votes[comparison.pk]
            if comparison.task.is_excluded:
                assert here == cast == []
                continue
            positions = sorted(seat.position for seat in here)
            assert positions[: round.independent_seats] == [*range(1, round.independent_seats + 1)]
            assert positions[round.independent_seats :] in ([], [round.independent_seats + 1])
            sitters = [seat.rater_id for seat in here if seat.state != "open"]
            assert len(sitters) == len(set(sitters))
            filled = [(seat.pk, seat.rater_id, seat.kind) for seat in here if seat.state == "voted"]
            assert sorted(filled) == sorted((v.seat_id, v.rater_id, v.kind) for v in cast)

            scores = [SCORES[v.choice] for v in cast if v.kind == "independent"]
            is_dispute = (
                len(scores) == round.independent_seats
                and 2 * max(Counter(scores).values()) <= len(scores)
                and (round.escalation == "any" or (0 in scores and 1 in scores))
            )
            third = [seat.state for seat in here if seat.kind == "escalation"]
            assert len(third) == 1 if is_dispute else third in ([], ["voted"])

    @invariant()
    def no_barred_vote_counts(self):
        counted = Vote.objects.filter(kind__in=COUNTED)
        conflicts = Skip.objects.filter(why="conflict", ended_at=None).values_list("rater", "task")
        assert not set(conflicts) & set(counted.values_list("rater", "comparison__task"))
        assert not counted.filter(rater__is_excluded=True).exists()

    @rule()
    def work_that_nobody_gets_is_reported_as_stuck(self):
        if not any(map(self.claim, range(5))) and not Skip.objects.filter(why="later"):
            waiting = (
                Seat.objects.filter(state__in=["open", "held"]).values("comparison").distinct()
            )
            assert sum(stuck(self.round).values()) >= waiting.count()


@pytest.mark.slow
@pytest.mark.django_db
def test_no_seat_is_filled_twice_and_no_dispute_lacks_its_third_seat():
    run_state_machine_as_test(Queue, settings=settings(max_examples=30, stateful_step_count=40))
    assert reached.keys() >= {"independent", "escalation", "late", "superseded", "excluded"}
