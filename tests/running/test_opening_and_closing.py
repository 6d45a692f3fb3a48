import pytest

from comparisons.engine.errors import Refusal
from comparisons.models import Seat
from comparisons.progress.counts import progress_of
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.review import decisions
from comparisons.running import opening
from comparisons.running.closing import close_study
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.site import prefers_greater
from tests.support.studies import Desk, draft_study, open_study, table

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]


def test_missing_answers_are_skipped_and_reported():
    round = draft_study(answer_rows()[:-1])
    warnings = opening.open_study(round)
    assert round.comparisons.count() == 4
    assert warnings[0] == "1 answer is missing, and its pairs are skipped: Juristrel × t2."
    assert "Too few raters" in warnings[1]


def test_identical_blind_texts_tie_without_a_rater():
    rows = answer_rows(1, SYSTEMS[:2])
    rows[0]["answer"] = "I'm Quorvane. **Six** years."
    rows[1]["answer"] = "Six years."
    round = open_study(rows)
    assert not Seat.objects.exists()
    assert [
        (row["kind"], row["outcome"]) for row in table(all_exports()["votes"].rows(Results(round)))
    ] == [("automatic", "tie")]
    assert [row["ties"] for row in table(all_exports()["rankings"].rows(Results(round)))] == [1, 1]
    assert (
        progress_of(round).automatic,
        progress_of(round).settled,
    ) == (1, 1)


def test_answers_meet_only_under_the_same_condition():
    rows = [{**row, "condition": name} for name in ("bare", "full") for row in answer_rows(1)]
    round = open_study(rows)
    Desk(round, "a").rate_all(prefers_greater)
    assert [row["condition"] for row in table(all_exports()["verdicts"].rows(Results(round)))] == [
        "bare"
    ] * 3 + ["full"] * 3


def test_all_that_blocks_opening_is_listed_together():
    rows = answer_rows(1, SYSTEMS[:1])
    rows[0]["answer"] = "For more, ask Quorvane again."
    with pytest.raises(Refusal) as refusal:
        opening.open_study(draft_study(rows))
    assert refusal.value.reasons == [
        "No task has answers from two products yet.",
        "1 blinding flag has not been reviewed.",
    ]


def test_opening_twice_makes_the_pairs_once_and_closing_is_final():
    round = draft_study()
    with pytest.raises(Refusal, match="has not been opened"):
        close_study(round)
    decisions.accept_proposals(round)
    opening.open_study(round)
    opening.open_study(round)
    assert close_study(round)[0].startswith("6 comparisons are unfinished")
    with pytest.raises(Refusal, match="closed"):
        opening.open_study(round)


def test_the_votes_export_puts_the_left_answer_first():
    round = open_study(answer_rows(1, SYSTEMS[:2]))
    shown = []
    for name in "ab":
        desk = Desk(round, name)
        shown.append(SYSTEMS[0] if "1 years" in desk.look()[0] else SYSTEMS[1])
        desk.vote("left")
    assert [
        (row["system_a"], row["outcome"])
        for row in table(all_exports()["votes"].rows(Results(round)))
    ] == [(name, "a") for name in shown]
    assert set(shown) == set(SYSTEMS[:2])


def test_a_system_without_votes_is_listed_but_not_ranked():
    rows = table(all_exports()["rankings"].rows(Results(open_study())))
    assert [(row["rank"], row["rating"]) for row in rows] == [(None, None)] * 3
    assert all("Not ranked" in row["note"] for row in rows)
