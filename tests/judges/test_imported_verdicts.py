import pytest

from comparisons.engine.intake.reading import read_batch, read_votes
from comparisons.engine.stats.ranking import rank_systems
from comparisons.engine.stats.tables import ranking_rows
from comparisons.engine.stats.votes import votes_from
from comparisons.importing.planning import known_to
from comparisons.importing.storing import import_batch
from comparisons.models import Judgment, Vote
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from tests.importing.test_outside_votes import VOTES, counted
from tests.support.files import as_jsonl
from tests.support.studies import latest, table

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("item", "outcome"),
    [
        (
            {
                "question_id": 1,
                "model_1": "P",
                "model_2": "Q",
                "g1_winner": "model_2",
                "g2_winner": "model_2",
                "judge": ["j", "p"],
            },
            "b",
        ),
        (
            {
                "question_id": 1,
                "model_1": "P",
                "model_2": "Q",
                "g1_winner": "model_1",
                "g2_winner": "model_2",
                "judge": ["j", "p"],
            },
            "tie",
        ),
        (
            {
                "uid": "1",
                "baseline": "P",
                "model": "Q",
                "judge": "j",
                "games": [{"score": "B>>A"}, {"score": "A>B"}],
            },
            "b",
        ),
        (
            {
                "instruction": "q",
                "generator_1": "P",
                "generator_2": "Q",
                "output_1": "x",
                "output_2": "y",
                "preference": 1.2,
                "annotator": "j",
            },
            "a",
        ),
    ],
)
def test_a_model_judges_verdicts_are_labelled_and_never_mixed_with_peoples(load, item, outcome):
    round = load({"v.jsonl": as_jsonl([item])})
    (verdict,) = table(all_exports()["judgments"].rows(Results(round)))
    assert (verdict["by_model"], verdict["shown_first"], verdict["said"]) == ("j", "P", outcome)
    assert counted(round) == []
    assert len(counted(load({"v.csv": VOTES}))) == 3
    load({"again.jsonl": as_jsonl([item])})
    assert Judgment.objects.count() == 1


def test_the_gpt4_reviews_of_vicuna_import_as_a_judges_verdicts(real_data):
    path = real_data / "formats" / "fastchat" / "vicuna_2023"
    added = import_batch("trial", read_batch([(path, str(path))], known=known_to(None)))["new"]
    assert (added["judgments"], Vote.objects.count()) == (160, 0)
    assert all(Judgment.objects.values_list("reasoning", flat=True))
    by_judge = table(all_exports()["judge_rankings"].rows(Results(latest())))
    assert {row["by_model"] for row in by_judge} == {"gpt-4-0328"}
    assert {row["system"]: row["wins"] for row in by_judge} == {
        row["system"]: row["wins"]
        for row in table(ranking_rows(rank_systems(votes_from(read_votes(path)))))
    }
