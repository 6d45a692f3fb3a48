import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.budget import best_fixed, predicted_chance, proposed, real_error
from benchmarks.planner import power
from comparisons.engine.figures.budget import Budget, in_full, most_hours, propose
from comparisons.engine.figures.planner import Pace
from comparisons.engine.intake.reading import read_votes
from comparisons.engine.stats.votes import votes_from


@given(st.integers(2, 12), st.integers(1, 9), st.floats(0.1, 12), st.integers(2, 60))
def test_a_proposal_fits_the_hours_and_measures_agreement(systems, lawyers, hours, tasks):
    budget = Budget(systems, lawyers, hours, tasks, most_runs=3)
    if proposal := propose(budget, Pace()):
        design = proposal.design
        assert most_hours(design, Pace()) <= budget.hours + 1e-6 and design.tasks <= tasks
        assert design.seats == min(2, lawyers)
        seconded = math.ceil(design.pairs * design.second_opinions)
        assert lawyers == 1 or seconded >= min(6, design.pairs)
    else:
        assert budget.hours < 0.2


def test_two_lawyers_rate_every_pair_where_the_hours_allow():
    budget = Budget(systems=4, lawyers=5, hours_each=3, most_tasks=30)
    assert most_hours(in_full(budget), Pace()) == pytest.approx(15)
    assert propose(budget, Pace()).design == in_full(budget)
    assert propose(budget._replace(hours_each=2.9), Pace()).design.second_opinions < 1


def test_the_studys_own_tasks_are_all_used_if_they_can_be():
    budget = Budget(systems=4, lawyers=2, hours_each=1, most_tasks=40, least_tasks=40)
    assert propose(budget, Pace()).design.tasks == 40
    assert propose(budget._replace(hours_each=0.5), Pace()).design.tasks < 40


def test_gradings_come_out_of_the_same_hours():
    budget = Budget(systems=3, lawyers=5, hours_each=2, most_tasks=20)
    plain, graded = (propose(budget._replace(method=m), Pace()) for m in ("pairs", "both"))
    assert graded.design.gradings and graded.precision.chance > plain.precision.chance


def test_a_plan_with_few_second_opinions_proves_what_it_says():
    design = proposed(systems=4, hours=5)
    assert design.pairs_per_task < 6 and design.second_opinions < 0.2
    assert predicted_chance(design) < predicted_chance(best_fixed(4, 5))
    assert 0.72 < power(design, studies=50) < 0.96


def test_on_real_votes_a_proposal_has_less_error_than_all_pairs(real_data):
    real = votes_from(read_votes(real_data / "votes/vicuna80/votes.csv"))
    ours, theirs = (real_error(real, plan(8, 10), studies=25) for plan in (proposed, best_fixed))
    assert ours < 0.9 * theirs
