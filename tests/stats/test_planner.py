import numpy as np
import pytest

from benchmarks.simulation import simulate
from comparisons.figures.planner import Design, Pace, gradings_precision, hours_of, pairs_precision
from comparisons.stats.head_to_head import head_to_head
from comparisons.stats.ranking import RATING_SCALE, rank_systems


@pytest.mark.parametrize(("systems", "tasks"), [(3, 30), (5, 20), (8, 100)])
def test_the_predicted_width_is_within_a_fifth_of_that_of_simulated_studies(systems, tasks):
    """These come from another simulator, with merits that the planner does not know."""
    random, widths = np.random.default_rng(1), []
    for _ in range(15):
        votes = simulate(random, random.normal(0, 0.5, systems), tasks)
        widths += [
            s.rating_high - s.rating_low for s in rank_systems(votes).standings if s.std_error
        ]
    assert pairs_precision(Design(systems, tasks)).width == pytest.approx(np.mean(widths), rel=0.2)


def test_the_smallest_gap_is_found_in_about_four_studies_of_five():
    random, gap = np.random.default_rng(2), pairs_precision(Design(3, 60)).gap / RATING_SCALE
    # Luck and the panel change the scale, so the merit that gives this gap is read off a big study.
    large = rank_systems(simulate(random, np.array([0, 0, gap]), 20_000)).standings
    merits = np.array([0, 0, gap * gap / (large[0].strength - large[1].strength)])
    found = [
        head_to_head(rank_systems(simulate(random, merits, 60)))["system 02", "system 00"].is_real
        for _ in range(60)
    ]
    assert 0.7 < np.mean(found) < 0.95


def test_hours_allow_for_a_quarter_to_a_half_being_escalated():
    design = Design(systems=4, tasks=30, method="both")
    assert (design.pairs, design.gradings) == (180, 120)
    assert hours_of(design, Pace(), pairs=180) == pytest.approx((6 * 2.25, 6 * 2.5))
    assert hours_of(design, Pace(), gradings=120) == pytest.approx((10 * 2.25, 10 * 2.5))
    assert hours_of(Design(4, 30, seats=1), Pace(), pairs=180) == pytest.approx((6, 6))
    sampled = Design(4, 30, decider="sample", sample_percent=10)
    assert hours_of(sampled, Pace(), pairs=180) == pytest.approx((0.6 * 2.25, 0.6 * 2.5))


@pytest.mark.parametrize("precision", [pairs_precision, gradings_precision])
def test_more_tasks_help_more_than_as_many_more_runs(precision):
    plain, runs, tasks = (
        precision(Design(4, tasks, runs, "both")).gap for tasks, runs in ((30, 1), (30, 3), (90, 1))
    )
    assert plain > runs > tasks


def test_a_study_too_small_to_rank_gets_no_figure():
    assert pairs_precision(Design(8, 3, pairs_per_task=1)) is None
