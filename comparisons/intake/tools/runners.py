"""Tools that collect answers: OpenAI's Batch API, promptfoo and AlpacaEval."""

import json

from comparisons.intake.tools.rows import Object, Rows, model_rater, outcome_by, split_talk, text_of


def batch_request(item: Object, rows: Rows) -> None:
    asked = item["body"].get("messages") or item["body"]["input"]
    rows.task(
        task_id=item["custom_id"],
        question=asked if isinstance(asked, str) else split_talk(asked)[0],
    )


def batch_result(item: Object, rows: Rows) -> None:
    """A failure names no model, so its system is left for the reader to supply."""
    response = item.get("response") or {}
    body = response.get("body") or {}
    error = item.get("error") or body.get("error")
    cells = {"task_id": item["custom_id"], "system": body.get("model")}
    if error or response.get("status_code") != 200:
        said = error.get("message") if isinstance(error, dict) else error
        rows.answer(**cells, answer="", status="failed", error=said or response.get("status_code"))
        return
    if "choices" in body:
        replies = [[choice["message"]] for choice in body["choices"]]
    else:  # the Responses API, whose output also lists reasoning and tool calls
        messages = (part for part in body["output"] if part["type"] == "message")
        replies = [[part for message in messages for part in message["content"]]]
    for run, parts in enumerate(replies, start=1):
        text = text_of(parts)
        status = (
            "refused" if any(part.get("refusal") for part in parts) else "" if text else "failed"
        )
        at = body.get("created") or body.get("created_at")
        rows.answer(**cells, answer=text, status=status, run=run, answered_at=at)


def _prompt_of(item: Object) -> str:
    return str(item["prompt"].get("label") or item.get("promptId") or "")


def promptfoo_result(item: Object, rows: Rows) -> None:
    """Its `error` is also set when an answer only fails an assertion, so that is not a failure."""
    provider, variables = item["provider"], item.get("vars") or {}
    system = provider.get("label") or provider["id"]
    if len(prompts := rows.distinct(_prompt_of)) > 1:
        system = f"{system} (prompt {prompts.index(_prompt_of(item)) + 1})"
    texts = {name: text_of(value) for name, value in variables.items() if not name.startswith("__")}
    question = "\n\n".join(
        texts.values() if len(texts) == 1 else (f"{k}: {v}" for k, v in texts.items())
    )
    question = question or item["prompt"]["raw"]
    output = (item.get("response") or {}).get("output")
    text = output if isinstance(output, str | None) else json.dumps(output, ensure_ascii=False)
    rows.answer(
        question=question,
        system=system,
        answer=text,
        status="" if text else "failed",
        error="" if text else item.get("error"),
        run=rows.run_of(str(rows.number), question, system)[0],
        cost=item.get("cost"),
        seconds=(item.get("latencyMs") or 0) / 1000 or None,
    )


def alpaca_annotation(item: Object, rows: Rows) -> None:
    preference = float(item["preference"]) if item["preference"] not in (None, "") else -1
    if item["generator_1"] != item["generator_2"]:
        rows.compared(
            {"question": item["instruction"], "dataset": item.get("dataset")},
            [item["generator_1"], item["generator_2"]],
            [item["output_1"], item["output_2"]],
            outcome=outcome_by(1.5 - preference if preference >= 1 else 0),  # 0 once meant a tie
            kind="" if preference >= 0 else "void",
            rater_id=model_rater(item.get("annotator")),
        )
