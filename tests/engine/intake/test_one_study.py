"""One small study, saved in every form, gives the same records."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.engine.intake.tools.shapes import TOOLS
from comparisons.importing.planning import plan_import
from comparisons.importing.summary import summarise
from tests.support.files import as_csv, as_docx, as_jsonl, as_pdf, as_xlsx, as_zip, read_files

QUESTIONS = {"1": "Is the claim in time?", "2": "May the tenant sublet?"}
SYSTEMS = ("Quorvane", "Brieflark")
TEXTS = {
    (
        task,
        system,
    ): f"No, says clause {task}{number}; see the café lease, in particular.\n\nTake advice."
    for task in QUESTIONS
    for number, system in enumerate(SYSTEMS)
}
LONG = [[task, QUESTIONS[task], system, text] for (task, system), text in TEXTS.items()]
HEADINGS = ["task_id", "question", "system", "answer"]
WIDE = [
    ["№", "Вопрос", *SYSTEMS],
    *([t, q, *(TEXTS[t, s] for s in SYSTEMS)] for t, q in QUESTIONS.items()),
]
MERGED = [HEADINGS, *(row if row[2] == SYSTEMS[0] else [None, None, *row[2:]] for row in LONG)]
TASKS = {"tasks.csv": as_csv([["id", "question"], *QUESTIONS.items()])}


def as_html(text):
    return "<title>Zqxvendor</title><p>" + text.replace("\n\n", "<p>")


def documents(pattern, save=str):
    return {pattern.format(task=t, system=s): save(text) for (t, s), text in TEXTS.items()}


def lines(make):
    return as_jsonl(make(*row) for row in LONG)


def talk(question, text):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": text}]


def completion(system, text):
    return {"model": system, "choices": [{"message": {"role": "assistant", "content": text}}]}


def response(system, text):
    message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    return {"model": system, "output": [{"type": "reasoning"}, message]}


def batch_output(body):
    return lines(
        lambda t, q, s, a: {
            "custom_id": t,
            "response": {"status_code": 200, "body": body(s, a)},
            "error": None,
        }
    )


def promptfoo_row(task, question, system, text):
    asked = {"prompt": {"raw": f"Advise: {question}", "label": "p"}, "vars": {"q": question}}
    said = {"response": {"output": text}, "success": False, "error": "An assertion failed"}
    return {"provider": {"id": "x:y", "label": system}, **asked, **said}


FORMS = {
    "csv": {"a.csv": as_csv([HEADINGS, *LONG])},
    "cp1252": {"a.csv": as_csv([HEADINGS, *LONG], ";", "\r\n").encode("cp1252")},
    "tsv as Excel's Unicode text": {"a.txt": as_csv([HEADINGS, *LONG], "\t").encode("utf-16")},
    "empty columns": {"a.csv": as_csv([["", *row[:2], "", *row[2:]] for row in [HEADINGS, *LONG]])},
    "wide csv under a title": {"a.csv": as_csv([["Ответы"], [], *WIDE], ";")},
    "wide xlsx": {"a.xlsx": as_xlsx(Data=WIDE)},
    "wide json": {"a.json": json.dumps([dict(zip(WIDE[0], row, strict=True)) for row in WIDE[1:]])},
    "merged cells": {"a.xlsx": as_xlsx(["A2:A3", "B2:B3", "A4:A5", "B4:B5"], Data=MERGED)},
    "merged cells saved as csv": {"a.csv": as_csv(MERGED)},
    "a sheet for each system": {
        "a.xlsx": as_xlsx(
            Tasks=[["ID", "Question"], *QUESTIONS.items()],
            **{
                s: [["ID", "Answer"], *([float(t), TEXTS[t, s]] for t in QUESTIONS)]
                for s in SYSTEMS
            },
        )
    },
    "zip of docx by system": {
        "a.zip": as_zip(TASKS | documents("all/{system}/{task}.docx", as_docx))
    },
    "zip of pdf by task": {"a.zip": as_zip(TASKS | documents("Task 0{task}/{system}.pdf", as_pdf))},
    "a folder of html": TASKS | documents("trial/{system}/{task}.html", as_html),
    "loose text files": TASKS | documents("{system} - {task}.txt"),
    "questions as documents too": {
        "a.zip": as_zip(
            documents("{task}/{system}.md")
            | {f"{task}/вопрос.docx": as_docx(question) for task, question in QUESTIONS.items()}
            | {"__MACOSX/1/._x.md": b"\0\5", "1/~$x.docx": b"\0", "1/.DS_Store": b"\0"}
        )
    },
    "FastChat": {
        "answers.jsonl": lines(
            lambda t, q, s, a: {"question_id": int(t), "model_id": s, "text": a}
        ),
        "q.jsonl": as_jsonl(
            {"question_id": int(t), "text": q, "category": ""} for t, q in QUESTIONS.items()
        ),
    },
    "MT-Bench": {
        "q.jsonl": as_jsonl({"question_id": int(t), "turns": [q]} for t, q in QUESTIONS.items()),
        "a.jsonl": lines(
            lambda t, q, s, a: {"question_id": t, "model_id": s, "choices": [{"turns": [a]}]}
        ),
    },
    "arena-hard, older": {
        "q.jsonl": as_jsonl(
            {"question_id": t, "turns": [{"content": q}]} for t, q in QUESTIONS.items()
        ),
        "a.jsonl": lines(
            lambda t, q, s, a: {
                "question_id": t,
                "model_id": s,
                "choices": [{"turns": [{"content": a}]}],
            }
        ),
    },
    "arena-hard": {
        "a.jsonl": lines(
            lambda t, q, s, a: {"uid": t, "model": s, "messages": talk(q, {"answer": a})}
        )
    },
    "AlpacaEval": {
        "a.json": json.dumps(
            [{"instruction": q, "output": a, "generator": s} for _t, q, s, a in LONG]
        )
    },
    "OpenAI Batch": {
        "in.jsonl": as_jsonl(
            {"custom_id": t, "body": {"messages": talk(q, "")[:1]}} for t, q in QUESTIONS.items()
        ),
        "out.jsonl": batch_output(completion),
    },
    "OpenAI Batch, Responses": TASKS | {"out.jsonl": batch_output(response)},
    "promptfoo": {
        "a.json": json.dumps(
            {
                "evalId": "e",
                "results": {
                    "version": 3,
                    "prompts": [{}],
                    "results": [promptfoo_row(*row) for row in LONG],
                },
            }
        )
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_records(tmp_path, form):
    plan = plan_import(None, read_files(tmp_path, FORMS[form]))
    plan.refuse_if_unready()
    assert {
        (plan.tasks.by_id[slot.task].question, slot.system, slot.run): (answer.text, answer.status)
        for slot, answer in plan.new.items()
    } == {(question, system, 1): (text, "answered") for _task, question, system, text in LONG}
    assert len(plan.tasks.by_id) == 2


def records_or_a_clear_error(folder, files):
    summary = summarise(plan_import(None, read_files(folder, files)))
    json.dumps(summary, ensure_ascii=False).encode()  # it can be stored and shown
    assert summary["problems"] or summary["read"]["tasks"] or summary["read"]["systems"]
    assert all(0 < len(problem) < 1500 for problem in summary["problems"])


SAMPLES = [
    (name, data.encode() if isinstance(data, str) else data)
    for name, data in [
        *(item for files in FORMS.values() for item in files.items()),
        ("A/1.docx", as_docx("A text.")),
        ("A/1.pdf", as_pdf("A text.")),
        ("v.csv", "task_id,system_a,system_b,outcome,seconds\n1,A,B,a,5\n"),
    ]
]


@pytest.mark.django_db
@settings(max_examples=400)
@given(st.integers(0, len(SAMPLES) - 1), st.floats(0, 1), st.integers(0, 20), st.binary(max_size=9))
def test_damaged_files_give_records_or_a_clear_error(tmp_path, which, share, lost, junk):
    name, data = SAMPLES[which]
    at = int(share * len(data))
    records_or_a_clear_error(tmp_path, {name: data[:at] + junk + data[at + lost :]})


@settings(max_examples=200)
@given(
    st.sampled_from(["csv", "json", "xlsx", "zip", "docx", "pdf", "html", "txt"]),
    st.sampled_from([b"", b"PK\x03\x04", b"%PDF-1.4", b"\xff\xfe", b'{"', b"question,answer,"]),
    st.binary(max_size=200),
)
def test_any_bytes_give_records_or_a_clear_error(tmp_path, suffix, start, data):
    records_or_a_clear_error(tmp_path, {f"A/1.{suffix}": start + data})


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.sampled_from(["", "a", "\ud83d", "user"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["content", "role", "turns", "score", "id", "body"]), inner, max_size=2
        )
    ),
    max_leaves=4,
)


@pytest.mark.django_db
@settings(max_examples=300)
@given(st.data())
def test_another_tools_keys_with_any_values_give_records_or_a_clear_error(tmp_path, data):
    keys = data.draw(st.sampled_from([tool.keys for tool in TOOLS])).split()
    records_or_a_clear_error(
        tmp_path, {"a.jsonl": as_jsonl([{key: data.draw(VALUES) for key in keys}])}
    )
