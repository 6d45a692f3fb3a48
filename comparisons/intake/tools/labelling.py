"""Votes by people: Label Studio, JudgmentBench and LLMFAO."""

import re

from comparisons.intake.columns import plain
from comparisons.intake.tools.rows import Object, Rows, text_of
from comparisons.intake.values import BadValue
from comparisons.language import gettext as _

_QUESTIONS = ("question", "prompt", "instruction", "query", "вопрос", "task", "text")
_SYSTEM = "system|model|generator|product|система|модель"
_ANSWER = "answer|response|output|text|completion|option|ответ|"
_SIDES = ("a|1|left|а", "b|2|right|б")


def _sides(data: Object, noun: str) -> list[str] | None:
    """As in answer1 and answer2, or left_model and right_model."""
    patterns = [f"(?:{noun})(?:{side})|(?:{side})(?:{noun})" for side in _SIDES]
    keys = [next((key for key in data if re.fullmatch(p, key)), "") for p in patterns]
    return [text_of(data[key]) for key in keys] if all(keys) else None


def label_studio(item: Object, rows: Rows) -> None:
    """An annotation that was skipped, or has no side selected, is no vote."""
    data = {plain(key): value for key, value in item["data"].items()}
    if not (systems := _sides(data, _SYSTEM)):
        raise BadValue(
            _("its data does not say who wrote each answer. Add “system_a” and “system_b”.")
        )
    question = next((text_of(data[key]) for key in _QUESTIONS if data.get(key)), "")
    task_id = data.get("taskid") or data.get("questionid") or ("" if question else item["id"])
    task, texts = {"task_id": task_id, "question": question}, _sides(data, _ANSWER)
    for annotation in item["annotations"]:
        chosen = [r["value"]["selected"] for r in annotation["result"] if r["type"] == "pairwise"]
        by = annotation.get("completed_by")
        if chosen and not annotation.get("was_cancelled"):
            vote = {
                "outcome": chosen[0],
                "rater_id": by.get("id") if isinstance(by, dict) else by,
                "seconds": annotation.get("lead_time"),
            }
            if texts:
                rows.compared(task, systems, texts, **vote)
            else:
                rows.vote(**task, system_a=systems[0], system_b=systems[1], **vote)


def judgmentbench(item: Object, rows: Rows) -> None:
    """Its contestants are levels of quality, and each output of a level is a run."""
    task, outputs = item["task_id"], [item[f"option_{side}_output_id"] for side in "ab"]
    levels = [item[f"option_{side}_quality_level"] for side in "ab"]
    preferred = dict(zip(outputs, "ab", strict=True)).get(item.get("preferred_output_id"))
    comments = (
        f"{side.upper()}: {item[key]}" for side in "ab" if item.get(key := f"comment_{side}")
    )
    if levels[0] != levels[1]:
        rows.vote(
            task_id=task,
            system_a=levels[0],
            system_b=levels[1],
            run_a=rows.run_of(outputs[0], task, levels[0])[0],
            run_b=rows.run_of(outputs[1], task, levels[1])[0],
            outcome=preferred or item["preferred_option"],
            rater_id=item.get("annotator_id"),
            seconds=item.get("time_spent_seconds"),
            comment="\n".join(comments),
        )


def llmfao(item: Object, rows: Rows) -> None:
    """Its `id` is the pair's; the task is the `prompt`."""
    rows.vote(
        task_id=item["prompt"],
        system_a=item["left"],
        system_b=item["right"],
        outcome=item["winner"],
        rater_id=item.get("worker"),
    )
