"""Votes that were collected elsewhere."""

import json
import random

import pytest

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.reading import read_batch, read_votes
from comparisons.engine.records import PersonRecord
from comparisons.engine.spreadsheet import csv_lines, workbook
from comparisons.engine.stats.ranking import rank_systems
from comparisons.engine.stats.tables import ranking_rows
from comparisons.engine.stats.votes import votes_from
from comparisons.importing.planning import known_to
from comparisons.importing.storing import import_batch
from comparisons.importing.undoing import undo_import
from comparisons.models import Vote
from comparisons.people.inviting import invite
from comparisons.results import exclusions
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.running import opening
from comparisons.vault.models import Import, Original
from tests.support.answers import answer_rows
from tests.support.files import read_files
from tests.support.studies import Desk, draft_study, latest, open_study, table

pytestmark = pytest.mark.django_db


def talk(text):
    return [{"role": "user", "content": "In time?"}, {"role": "assistant", "content": text}]


def pairwise(side, by, **more):
    result = [{"type": "pairwise", "value": {"selected": side}}] if side else []
    return {"completed_by": by, "result": result, "lead_time": 40, **more}


BATTLE = {"question_id": "1", "model_a": "P", "model_b": "Q", "anony": True}
TALKS = {"conversation_a": talk("Yes."), "conversation_b": talk("No.")}
LABELLED = {
    "prompt": "In time?",
    "answer1": "Yes.",
    "answer2": "No.",
    "model_1": "P",
    "model_2": "Q",
}
FORMS = {
    "Arena": json.dumps(
        [
            {**BATTLE, **TALKS, "winner": "model_a", "judge": "1"},
            {**BATTLE, **TALKS, "winner": "model_b", "judge": "2"},
            {**BATTLE, **TALKS, "winner": "tie (bothbad)", "judge": "3", "anony": False},
        ]
    ),
    "Label Studio": json.dumps(
        [
            {
                "id": 5,
                "data": LABELLED,
                "annotations": [
                    pairwise("left", 1),
                    pairwise("right", {"id": 2}),
                    pairwise("", 3),
                    pairwise("left", 4, was_cancelled=True),
                ],
            }
        ]
    ),
    "JudgmentBench": "annotator_id,task_id,option_a_output_id,option_b_output_id,"
    "option_a_quality_level,option_b_quality_level,preferred_option,preferred_output_id\n"
    "1,1,o7,o9,P,Q,A,o7\n2,1,o7,o9,P,Q,B,o9\n",
    "LLMFAO": "id,prompt,worker,winner,left,right\n0,1,1,left,P,Q\n0,1,2,right,P,Q\n",
}
VOTES = "task_id,system_a,system_b,outcome\n1,P,Q,a\n1,P,Q,a\n2,Q,P,tie\n"


def counted(round):
    rows = table(all_exports()["votes"].rows(Results(round)))
    return [
        (r["system_a"], r["outcome"], r["rater_id"]) for r in rows if r["kind"] == "independent"
    ]


@pytest.mark.parametrize("form", FORMS)
def test_each_tools_votes_give_a_marked_results_page(load, organiser, account, form):
    round = load({"votes": FORMS[form]})
    round.study.organisers.add(account)
    assert counted(round) == [("P", "a", "1"), ("P", "b", "2")]
    assert Original.objects.filter(text="Yes.").exists() == (form in ("Arena", "Label Studio"))
    pair = f"results/pairs/{round.comparisons.get().pk}"
    for page in (
        "results",
        "results/checks",
        "results/agreement",
        "results/raters",
        "results/pairs",
        pair,
    ):
        assert "collected elsewhere" in organiser.get(f"/studies/trial/{page}/").text
    for page in ("answers", "tasks", "blinding", "people", "rating", "results/downloads"):
        assert organiser.get(f"/studies/trial/{page}/").status_code == 200


def test_label_studio_without_the_systems_names_says_what_to_add(load):
    with pytest.raises(Refusal, match="row 1: its data does not say who wrote"):
        load(
            {"v.json": json.dumps([{"data": {"answer1": "x", "answer2": "y"}, "annotations": []}])}
        )


def test_alike_votes_are_all_kept_but_the_same_file_adds_nothing(load):
    load({"v.csv": VOTES})
    load({"again.csv": VOTES.replace(",", ";")})
    assert Vote.objects.count() == 3
    named = "task_id,system_a,system_b,outcome,rater_id\n1,P,Q,a,ann\n"
    load({"v.csv": named})
    load({"grown.csv": named + "2,P,Q,b,ann\n"})
    assert Vote.objects.count() == 5


def test_texts_can_follow_and_each_import_can_be_undone(load):
    round = load({"v.csv": VOTES})
    load({"a.csv": "task_id,question,system,answer\n1,In time?,P,I am P. Yes."})
    assert round.answers.exclude(text="").count() == 1
    with pytest.raises(Refusal, match="collected elsewhere"):
        opening.open_study(round)
    for record in Import.objects.order_by("-pk"):
        undo_import(round, record)
    round = latest()
    assert (round.state, round.tasks.count(), Original.objects.count()) == (
        "draft",
        0,
        0,
    )


def test_an_outside_rater_can_be_excluded_and_restored(load):
    round = load({"v.csv": FORMS["LLMFAO"]})
    exclusions.exclude(round, round.raters.get(pseudonym="1"), "A reason", "")
    assert counted(round) == [("P", "b", "2")]
    exclusions.lift(round, round.exclusions.get(), "")
    assert len(counted(round)) == 2


def test_they_are_not_mixed_with_a_studys_own(load):
    open_study()
    with pytest.raises(Refusal, match="Import them into a new study"):
        load({"v.csv": VOTES})


@pytest.mark.parametrize("form", ["csv", "russian csv", "xlsx"])
def test_what_is_exported_imports_to_the_same_figures(load, form):
    rows = [
        {**row, "tags": {"area": ["tort", "land"]}, "facts": "- signed"} for row in answer_rows(6)
    ]
    rows += [{**row, "run": 2, "answer": "=A second try."} for row in rows[:2]]
    round = open_study(rows, slug="first", repeat_percent=10)
    noise = random.Random(1)
    for name in "abc":
        desk = Desk(round, name)
        while desk.look():
            choice = noise.choice(["left", "right", "right", "tie", "both_bad"])
            desk.vote(
                choice,
                left_reasons=noise.choice(["unclear", ""]),
                seconds=noise.randrange(99),
                comment="-1",
            )
    results = Results(round)
    files = {
        f"{kind}.csv": "".join(csv_lines(all_exports()[kind].rows(results), form == "russian csv"))
        for kind in ("answers", "votes")
    }
    if form == "xlsx":
        del files["votes.csv"]
        files["r.xlsx"] = workbook(
            (name, all_exports()[name].rows(results))
            for name in all_exports()
            if all_exports()[name].is_in_workbook
        )
    again = Results(load(files))
    for kind in ("rankings", "agreement", "slices", "head_to_head", "reasons", "verdicts"):
        assert "".join(csv_lines(all_exports()[kind].rows(again))) == "".join(
            csv_lines(all_exports()[kind].rows(results))
        ), kind
    assert sorted(map(str, all_exports()["answers"].make(again))) == sorted(
        map(str, all_exports()["answers"].make(results))
    )


@pytest.mark.parametrize(
    ("sample", "counts"),
    [
        ("fastchat/mt_bench", (80, 1, 30, 0)),
        ("fastchat/vicuna_2023", (80, 3, 240, 0)),
        ("arena-hard/current", (20, 3, 60, 0)),
        ("arena-hard/legacy", (20, 3, 60, 0)),
        ("llmfao-crowd-comparisons.csv", (13, 59, 0, 8931)),
    ],
)
def test_the_public_samples_import_as_they_are(real_data, sample, counts):
    path = real_data / "formats" / sample
    added = import_batch("trial", read_batch([(path, str(path))], known=known_to(None)))["new"]
    assert tuple(added[name] for name in ("tasks", "systems", "answers", "votes")) == counts
    if added["votes"]:
        from_file = ranking_rows(rank_systems(votes_from(read_votes(path))))
        assert list(csv_lines(all_exports()["rankings"].rows(Results(latest())))) == list(
            csv_lines(from_file)
        )


def test_a_lawyer_who_is_invited_during_an_import_of_votes_stops_it(tmp_path):
    round = draft_study()

    def invite_meanwhile(_done, _total):
        invite(round, [PersonRecord("anna@example.org")])

    batch = read_files(tmp_path, {"votes.csv": VOTES})
    with pytest.raises(Refusal, match="The study changed"):
        import_batch("trial", batch, invite_meanwhile)
    assert not Vote.objects.exists()
