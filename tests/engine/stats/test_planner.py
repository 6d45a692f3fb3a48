import pytest

from benchmarks.planner import SIZES, power, widths
from comparisons.engine.figures.planner import (
    Design,
    Pace,
    gradings_gap,
    hours_of,
    pairs_precision,
    precision_in_general,
)


@pytest.mark.parametrize(("systems", "tasks"), SIZES)
def test_the_predicted_width_is_within_a_fifth_of_that_of_simulated_studies(systems, tasks):
    predicted, found = widths(systems, tasks, studies=15)
    assert predicted == pytest.approx(found, rel=0.2)


def test_the_smallest_gap_is_found_in_about_four_studies_of_five():
    assert 0.7 < power(Design(3, 60), studies=100) < 0.9


def test_hours_allow_for_a_quarter_to_a_half_being_escalated():
    design = Design(systems=4, tasks=30, method="both")
    assert (design.pairs, design.gradings) == (180, 120)
    assert hours_of(design, Pace(), pairs=180) == pytest.approx((6 * 2.25, 6 * 2.5))
    assert hours_of(design, Pace(), gradings=120) == pytest.approx((10 * 2.25, 10 * 2.5))
    assert hours_of(Design(4, 30, seats=1), Pace(), pairs=180) == pytest.approx((6, 6))
    sampled = Design(4, 30, decider="sample", sample_percent=10)
    assert hours_of(sampled, Pace(), pairs=180) == pytest.approx((0.6 * 2.25, 0.6 * 2.5))


@pytest.mark.parametrize("gap", [lambda design: pairs_precision(design).chance, gradings_gap])
def test_more_tasks_help_more_than_as_many_more_runs(gap):
    plain, runs, tasks = (
        gap(Design(4, tasks, runs, "both")) for tasks, runs in ((30, 1), (30, 3), (90, 1))
    )
    assert plain > runs > tasks


def test_lawyers_in_general_take_a_wider_gap_and_it_says_what_would_help():
    def plan(tasks, lawyers):
        design = Design(4, tasks, lawyers=lawyers)
        panel = pairs_precision(design)
        return panel, precision_in_general(design, panel)

    assert plan(40, 4)[1] is None
    panel, general = plan(200, 5)
    assert general.chance - 0.5 > 1.5 * (panel.chance - 0.5) and general.needs_lawyers_most
    assert not plan(15, 20)[1].needs_lawyers_most


def test_a_study_too_small_to_rank_gets_no_figure():
    assert pairs_precision(Design(8, 3, pairs_per_task=1)) is None
