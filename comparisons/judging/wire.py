"""Requests and replies as the services spell them."""

import json
import math
from dataclasses import replace
from typing import Any

from comparisons.intake.tables.table import cell_text
from comparisons.judging.calls import Reply, Request, tokens_in
from comparisons.models import Failure

ENDINGS = {
    "length": Failure.TRUNCATED,
    "content_filter": Failure.REFUSAL,
    "blacklist": Failure.REFUSAL,  # GigaChat's, which comes with a stock text
    "error": Failure.SERVER,
    "tool_calls": Failure.UNREADABLE,
    "function_call": Failure.UNREADABLE,
}


def body_of(request: Request) -> dict[str, Any]:
    endpoint = request.endpoint
    if request.texts:
        return {"model": endpoint.model, "input": list(request.texts)}
    # OpenAI's reasoning models refuse the older field, and some other servers know no other.
    usual = "max_completion_tokens" if endpoint.host == "api.openai.com" else "max_tokens"
    body: dict[str, Any] = {"model": endpoint.model, "messages": list(request.messages)}
    body[endpoint.limit_field or usual] = request.max_tokens
    if request.temperature is not None:
        body["temperature"] = request.temperature
    if request.schema and endpoint.json == "object":
        body["response_format"] = {"type": "json_object"}
    elif request.schema and endpoint.json == "schema":
        shape = {"schema": request.schema, "strict": True}
        nested = {"json_schema": {"name": "reply", **shape}}
        is_flat = endpoint.service == "gigachat"
        body["response_format"] = {"type": "json_schema", **(shape if is_flat else nested)}
    return body


def reply_from(request: Request, body: bytes) -> Reply:
    """Of a response with status 200, which says little about whether the call worked."""
    try:
        given = json.loads(body.decode(errors="replace"))
        reply = _embedded(given, len(request.texts)) if request.texts else _said(given)
        usage = given.get("usage") if isinstance(given.get("usage"), dict) else {}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError):
        # No model wrote this: a proxy's page, perhaps, or an error sent with the wrong status.
        return Reply(body.decode(errors="replace"), Failure.SERVER)
    written = 0 if request.texts else tokens_in(reply.text)
    return replace(
        reply,
        model=cell_text(given.get("model") or request.endpoint.model)[:200],
        tokens_in=_count(usage.get("prompt_tokens"), request.tokens),
        tokens_out=_count(usage.get("completion_tokens"), written),
    )


def _count(given: object, estimate: int) -> int:
    return given if type(given) is int and 0 < given < 10**9 else estimate


def _said(given: Any) -> Reply:
    choice = given["choices"][0]
    content, refusal = choice["message"].get("content"), choice["message"].get("refusal")
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text = cell_text(content or refusal or "")
    failure = Failure.REFUSAL if refusal else ENDINGS.get(choice.get("finish_reason"))
    return Reply(text, failure or ("" if text.strip() else Failure.EMPTY))


def _embedded(given: Any, count: int) -> Reply:
    rows = sorted(given["data"], key=lambda row: row.get("index", 0))
    vectors = [[float(f"{number:.5g}") for number in row["embedding"]] for row in rows]
    is_sound = all(any(vector) and all(map(math.isfinite, vector)) for vector in vectors)
    if len(vectors) != count or len(set(map(len, vectors))) != 1 or not is_sound:
        return Reply(failure=Failure.UNREADABLE)
    return Reply(json.dumps(vectors, separators=(",", ":")))
