"""Rubrics and grades from files. The files are made up, in each benchmark's own shape."""

import csv
import io
import json
import zipfile

import pytest

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import Choices
from comparisons.engine.intake.reading import read_batch
from comparisons.engine.intake.rubrics.outline import read_outline
from comparisons.engine.scoring.scales import PRESETS
from comparisons.engine.spreadsheet import csv_lines, workbook
from comparisons.importing.planning import known_to
from comparisons.importing.storing import import_batch
from comparisons.importing.undoing import undo_import
from comparisons.judges.judged_round import JudgedRound
from comparisons.judges.results import JudgedResults, JudgedScores
from comparisons.models import Grade, Round, Rubric, Study
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.vault.models import Import
from tests.support.answers import answer_rows
from tests.support.grading import Grader, graded_study, scores_of
from tests.support.studies import latest, open_study

pytestmark = pytest.mark.django_db

OUTLINE = """Affirmative Points:

1. Structure:
        a Is the response a memo? (1 point)
2. Style: N/A
3. Substance:
        a. Limitation:
                i. Does the response state that the period
                   is six years? (3 point)
        b. Does it advise suing now?

Negative Points

1. -1 point for every hallucination
2. -0.5 points for ever 100 words under the minimum"""


def as_csv(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@pytest.fixture
def take(tmp_path):
    def take(files, slug="trial", **choices):
        for name, content in files.items():
            data = content if isinstance(content, str | bytes) else json.dumps(content)
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        known = known_to(Round.objects.filter(study__slug=slug).first())
        batch = read_batch([(tmp_path / name, name) for name in files], Choices(**choices), known)
        return import_batch(slug, batch)

    return take


def criteria():
    return [tuple(each[:-1]) for each in Rubric.objects.latest("pk").criteria]


def figures(slug="trial"):
    (scores,) = scores_of(latest(slug))
    return [scores.get(name) for name in ("criteria_passed", "all_pass", "work_product")]


def test_harvey_lab_where_a_pass_means_that_the_fault_is_absent(take):
    task = {
        "title": "Review a lease",
        "instructions": "Review the lease.",
        "work_type": "review",
        "criteria": [
            {"id": "C-1", "title": "Finds the break clause", "match_criteria": "PASS if it does."},
            {"id": "C-2", "title": "Invents no clause", "match_criteria": "FAIL if it does."},
            {"id": "C-3", "title": "Gives no tax advice", "match_criteria": "FAIL if it does."},
        ],
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("tasks/property/lease/task.json", json.dumps(task))
        archive.writestr("tasks/property/lease/documents/a/b/rent.csv", "year,rent\n1,5")
    take({"lab.zip": packed.getvalue()})
    stored = latest().tasks.get()
    assert (stored.key, stored.documents.get().name) == ("property/lease", "rent.csv")
    assert criteria()[1] == ("C-2", "Invents no clause", "", 1, True, False, "", "FAIL if it does.")
    verdicts = [{"id": f"C-{n}", "verdict": v} for n, v in enumerate(("pass", "pass", "fail"), 1)]
    scores = {"task": "property/lease", "judge_model": "m", "criteria_results": verdicts}
    told = take({"scores.json": scores}, system="Quorvane")
    round = latest()
    (answer,) = JudgedScores(JudgedResults(JudgedRound(round), round.judges.get())).answers
    assert [answer.scores[name] for name in ("criteria_passed", "all_pass")] == [2 / 3, 0]
    assert "A model's verdicts" in str(told["warnings"]) and not any(scores_of(round))


def test_healthbench_and_prbench_where_met_means_that_the_fault_is_present(take):
    talk = [("user", "I was dismissed."), ("assistant", "When?"), ("user", "Today. Can I sue?")]
    weights = {
        "Gives the time limit": 7,
        "Asks for the letter": 3,
        "Promises a win": -6,
        "Is rude": -2,
    }
    health = {
        "prompt_id": "t",
        "prompt": [{"role": role, "content": text} for role, text in talk],
        "example_tags": ["theme:hedging"],
        "rubrics": [
            {"criterion": c, "points": w, "tags": ["axis:accuracy"]} for c, w in weights.items()
        ],
    }
    classes = ("important", "slightly important", "critically detrimental", "detrimental")
    rubric = [
        {
            "id": c[:4],
            "title": c,
            "annotations": {"weight_class": k, f"{k.replace(' ', '_')}_weight": w},
        }
        for (c, w), k in zip(weights.items(), classes, strict=True)
    ]
    turns = {
        "prompt_0": talk[0][1],
        "response_0": talk[1][1],
        "prompt_1": talk[2][1],
        "prompt_2": None,
    }
    pr = {
        "task": "t",
        "field": "Legal",
        **turns,
        "reference_texts_0": ["The Act."],
        "rubric": rubric,
    }
    met = as_csv(
        ("task_id", "system", "criterion", "criteria_met"),
        *(
            ("t", "A", c, m)
            for c, m in zip(weights, ("true", "false", "true", "false"), strict=True)
        ),
    )
    for slug, row in (("health", health), ("pr", pr)):
        take({"set.jsonl": row}, slug)
        task = latest(slug).tasks.get()
        assert task.question == "Today. Can I sue?" and "**Assistant:** When?" in task.facts
        assert "the fault is present" in str(take({"grades.csv": met}, slug)["warnings"])
        assert figures(slug) == [2 / 4, 0, (7 - 6) / 10]
    assert [each[4] for each in criteria()] == [
        False,
        False,
        True,
        False,
    ] and "The Act." in task.facts

    take({"set.jsonl": health, "grades.csv": met.replace("criteria_met", "passed")}, "passed")
    assert figures("passed") == [2 / 4, 0, (7 - 2) / 10]


def test_biglaw_bench_where_a_fault_counts_each_time(take):
    heading = ("Number", "Category", "Task Type", "Task", "Prompt", "Document(s)", "Rubric")
    row = (4, "Litigation", "Drafting", "Draft", "Write a memo.", "4a. Order.pdf \n", OUTLINE)
    warnings = str(take({"core.csv": as_csv(heading, row)})["warnings"])
    assert "suing now?” gives no points" in warnings and "Order.pdf” is not among" in warnings
    assert [(c[1][:20], *c[2:4], c[5], c[7]) for c in criteria()] == [
        ("Is the response a me", "Structure", 1, False, ""),
        ("Does the response st", "Substance", 3, False, "Limitation"),
        ("Does it advise suing", "Substance", 1, False, ""),
        ("Hallucination", "Negative Points", -1, True, ""),
        ("100 words under the ", "Negative Points", -0.5, True, ""),
    ]
    marks = [(4, "A", number, times) for number, times in enumerate((1, 1, 0, 2, 3), 1)]
    take({"grades.csv": as_csv(("task_id", "system", "criterion_id", "times"), *marks)})
    assert figures() == [2 / 5, 0, (4 - 2 - 1.5) / 5]


def test_delta(take, real_data):
    path = real_data / "formats" / "delta" / "duty-to-warn.task.json"
    assert take({"task.json": path.read_bytes()})["read"]["criteria"] == 14
    assert [each[2] for each in criteria() if not each[4]] == ["form", "form"]
    assert latest().tasks.get().good_law_on == "2026-08-30"


def test_deltas_dutch_text_is_the_task_and_the_standard(take):
    criterion = {"id": "S-1", "type": "substance", "pass_criteria": {"nl": "Ja.", "en": "Yes."}}
    task = {
        "task_id": "t1",
        "normative_language": "nl",
        "prompt": {"en": "Is it late?", "nl": "Is het te laat?"},
        "criteria": [criterion],
    }
    take({"task.json": json.dumps(task)})
    assert latest().tasks.get().question == "Is het te laat?"
    assert [each[1] for each in criteria()] == ["Ja."]


def test_a_spreadsheet_as_a_lawyer_keeps_it(take):
    sheet = (
        "Рубрика для пилота\nВопрос;Критерий;Вес;Критический;Штраф;"
        "За каждый случай;Допустимые варианты\n"
        'Срок?;Назван срок;2,5;да;;;"три года; 3 года"\n'
        ";Выдумана норма;1;нет;да;да;\n;Грубость;−0,5;;;;\n"
    )
    assert take({"a.csv": sheet.encode("utf-16")})["new"]["rubrics"] == 1
    assert criteria() == [
        ("1", "Назван срок", "", 2.5, True, False, "три года\n3 года", ""),
        ("2", "Выдумана норма", "", -1, False, True, "", ""),
        ("3", "Грубость", "", -0.5, False, False, "", ""),
    ]
    assert take({"a.csv": sheet})["new"]["rubrics"] == 0
    assert "new version: 1" in str(take({"a.csv": sheet.replace("2,5", "3")})["warnings"])
    undo_import(latest(), Import.objects.latest("pk"))
    assert criteria()[0][3] == 2.5


@pytest.mark.parametrize(
    "text, weights",
    [
        ("Task ID,Question,Criterion,Type,Priority,Marks\n"
         "1,q,a,Positive,Critical,2\n1,q,b,Penalty,Low,3", [2, -3]),
        ("Trial\nQuestion,Criteria,Category,Mandatory\nq,a,Law,yes\nq,b,Form,", [1, 1]),
        ("question,Criterion 1,Criterion 2,Criterion 3\nq,a,b,", [1, 1]),
        ('question,Rubric\nq,"- a (critical)\n- b (-2)"', [1, -2]),
        ('question,Rubric\nq,"1. Substance\n  a. a (2 points) (critical)\n  b. b (+1)"', [2, 1]),
    ],
)  # fmt: skip
def test_other_ways_to_keep_a_rubric(take, text, weights):
    take({"a.csv": text})
    assert [(each[1].lower(), each[3]) for each in criteria()] == list(
        zip("ab", weights, strict=True)
    )
    assert [each[4] for each in criteria()] == ["Criterion 1" not in text, False]


def test_a_rubrics_unknown_column_is_never_dropped_in_silence(take):
    unread = take({"a.csv": "question,criterion,sign\nq,a,plus\nq,b,minus"})["unread"]
    assert unread == ["a.csv: columns not read (not used): sign."]


def test_numbers_in_a_lawyers_words_are_no_weights():
    lines = ["Cites Smith at [45]", "Cites Smith v Jones [2019]", "3 points of appeal are named"]
    found = read_outline("\n".join([*lines, "(critical)", "2 points: Is brief"])).criteria
    assert [(each.text, each.weight) for each in found] == [
        *((x, 1) for x in lines),
        ("Is brief", 2),
    ]


def test_a_column_of_notes_beside_answers_is_no_rubric(take):
    take({"a.csv": "question,system,answer,criteria,level\nq,A,x,Be brief,hard"})
    assert not Rubric.objects.exists()


@pytest.mark.parametrize(
    "rows, cause",
    [
        ("criterion,weight\nq,a,many", "row 2: “weight” must be a number"),
        ("criterion,critical\nq,a,perhaps", "must be one of: yes, no"),
        ("criterion,per_occurrence\nq,a,yes", "only a fault"),
        ("criterion,criterion_id\nq,a,1\nq,b,1", "given twice"),
        ("criterion,weight\nq,,2", "“criterion” is empty"),
        ("system,criterion_id,passed\nq,A,9,yes", "must have the criterion “9”"),
        ("system,criterion,value\nq,A,a,yes", "to say what “yes” means"),
        ("system,criterion,value\nq,A,a,2", "from 0 to 1"),
        ("system,criterion,passed\nq,A,a,yes\nq,A,a,no", "Give each grader"),
        ("system,scale,passed\nq,A,Accuracy,yes", "belongs in a column “value”"),
        ("system,criterion_id,criterion,met\nq,A,1,a,yes\nq,B,1,b,no", "criterion 1 is “a”"),
        ("system,scale,value\nq,A,Wit,2", "no scale “Wit”"),
        ("system,scale,value\nq,A,clarity,0", "from 1 to 3"),
    ],
)
def test_a_fault_in_the_file_is_named_and_nothing_is_stored(take, rows, cause):
    with pytest.raises(Refusal, match=cause):
        take({"a.csv": f"question,{rows}"})
    assert not Study.objects.exists()


def test_an_open_study_takes_no_rubric_that_would_change_its_rules_and_no_outside_grade(take):
    graded_study()
    open_study(slug="pairs")
    for slug, cause in (("trial", "on its own page"), ("pairs", "pairs only")):
        with pytest.raises(Refusal, match=cause):
            take({"a.csv": "task_id,criterion\nt1,Is brief"}, slug)
    with pytest.raises(Refusal, match="cannot be mixed"):
        take({"a.csv": "task_id,system,criterion_id,passed\nt1,Quorvane,time,yes"})
    take({"a.csv": "task_id,question,criterion\nt2,New?,Is brief"})


@pytest.mark.parametrize("form", ["csv", "russian csv", "xlsx"])
def test_exported_grades_import_to_the_same_scores_once_and_can_be_undone(take, form):
    rows = [row | {"answer": row["answer"] + " See § 5."} for row in answer_rows()]
    round = graded_study(rows, scales=PRESETS["correctness"], checks_citations=True, method="both")
    for number, grader in enumerate(Grader(round, name) for name in "abc"):
        turn = number
        while grader.look():
            turn += 1
            marks = {"time": turn % 2, "made": turn % 3, "s0": turn % 4, "s1": 1, "s2": 2, "a0": 2}
            extra = {"severity.other": 3, "comment": "=Hm", "seconds": 60}
            grader.grade(**marks, extra=extra) or grader.vote("left")
    tables = {name: list(table.rows(Results(round))) for name, table in all_exports().items()}
    files = {
        f"{n}.csv": "".join(csv_lines(tables[n], form != "csv")) for n in ("rubrics", "grades")
    }
    if form == "xlsx":
        files = {
            "all.xlsx": workbook(
                (n, rows) for n, rows in tables.items() if n != "rankings" and n != "votes"
            )
        }
    take(files, "copy")
    copy = latest("copy")
    assert list(all_exports()["answer_scores"].rows(Results(copy))) == tables["answer_scores"]
    assert take(files, "copy")["new"]["grades"] == 0
    undo_import(copy, Import.objects.filter(round=copy).first())
    assert not Grade.objects.filter(rater__round=copy) and not copy.tasks.exists()
    round = latest("copy")
    assert (round.state, round.scales) == ("draft", [])
