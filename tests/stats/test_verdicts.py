import pytest

from comparisons.records import VoteRecord
from comparisons.stats.tables import verdict_rows
from comparisons.stats.verdicts import is_disputed, tally_votes
from tests.support.votes import tallies


@pytest.mark.parametrize(
    ("votes", "verdict", "status"),
    [
        ("a a", 1, "agreed"),
        ("tie both_bad", 0.5, "agreed"),
        ("a b +b", 0, "escalated"),
        ("a b +tie", 0.5, "escalated"),
        ("a tie", 0.75, "disputed"),
        ("b", 0, "one_vote"),
    ],
)
def test_the_verdict_is_the_median(votes, verdict, status):
    heading, row = verdict_rows(tallies(f"t A B {votes}"))
    row = dict(zip(heading, row, strict=True))
    assert (row["score"], row["status"]) == (verdict, status)


def test_votes_from_opposite_sides_meet_in_one_comparison():
    (tally,) = tallies("t A B a", "t B A b")
    assert tally.values("independent") == [1, 1]


def test_runs_rounds_and_conditions_are_separate_comparisons():
    vote = VoteRecord("t", "A", "B", "a")
    others = [vote._replace(run_a="2"), vote._replace(round="2"), vote._replace(condition="open")]
    assert len(tally_votes([vote, *others])) == 4


@pytest.mark.parametrize("kind", ["practice", "repeat", "late", "superseded", "excluded", "void"])
def test_uncounted_kinds_enter_nothing(kind):
    assert tally_votes([VoteRecord("t", "A", "B", "a", kind=kind)]) == []


@pytest.mark.parametrize(
    ("scores", "disputed"),
    [([1, 1], False), ([1, 0.5], True), ([1, 1, 0], False), ([1, 0.5, 0], True), ([1], False)],
)
def test_a_dispute_is_the_lack_of_a_strict_majority(scores, disputed):
    assert is_disputed(scores) is disputed
