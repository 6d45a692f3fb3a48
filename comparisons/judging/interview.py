"""Puts a task to a system, under one condition, and answers its questions from the dossier."""

import re
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

from comparisons.engine.figures.marks import applies
from comparisons.engine.records import NORMS, REJECT
from comparisons.engine.scoring.closed.gold import Gold
from comparisons.judging.calls import Message, Reply, Request, Unreadable
from comparisons.judging.endpoints import Endpoint
from comparisons.judging.forms import NUMBER, YES_OR_NO, form, list_of
from comparisons.judging.material import documents_of, numbered
from comparisons.judging.prompts import Asker, language_of, stock_prompts
from comparisons.models import Task

# With full context the condition has no name, so those answers meet the ones that were uploaded.
FULL = ""
BARE = "bare"
CONDITIONS = (FULL, BARE, *NORMS, REJECT)
MAX_QUESTIONS = 20  # in one turn
USUAL_ANSWER_TOKENS = 800


def can_be_put(task: Task, condition: str, gold: Gold | None) -> bool:
    return bool(task.question) and applies(condition, task, gold)


def prompt_for(task: Task, condition: str, gold: Gold | None) -> str:
    parts = [task.wording]
    if condition != BARE:
        documents = (f"{name}\n\n{text}" for name, text in documents_of(task).items())
        parts = [*documents, task.setting]
    if condition in NORMS:
        parts.insert(0, f"{phrase_for(task, 'norm')}\n{getattr(task, NORMS[condition])}")
    parts += form_of_answer(task, gold)
    return "\n\n".join(filter(None, [*parts, phrase_for(task, "reject") * (condition == REJECT)]))


def form_of_answer(task: Task, gold: Gold | None) -> list[str]:
    """For a closed question, its choices and how to answer."""
    if gold is None:
        return []
    lettered = (f"{a}. {text}" for a, text in zip(gold.letters, gold.options, strict=False))
    tools = task.round.tools if gold.type == "tool_call" else ""
    choices = tools or "\n".join(lettered if gold.letters else gold.choices)
    return [choices, phrase_for(task, gold.type)]


def phrase_for(task: Task, name: str) -> str:
    return stock_prompts()[f"{name}_{language_of(task.setting)}"]


@dataclass
class Interview:
    prompt: str
    turns: list[tuple[str, str]] = field(default_factory=list)  # all that followed the prompt
    replies: list[Reply] = field(default_factory=list)  # the system's own
    failure: str = ""
    is_client_at_fault: bool = False


@dataclass(frozen=True)
class Interviewer:
    endpoint: Endpoint
    system_prompt: str
    temperature: float | None
    max_tokens: int
    max_turns: int  # times that a system may ask
    client: Asker | None  # picks the facts that were asked for
    takes_refusal: bool = False

    def put(
        self, task: Task, gold: Gold | None, condition: str, salt: str, about: str
    ) -> Generator[Request, Reply, Interview]:
        language = language_of(task.setting)
        phrases = stock_prompts()
        invitation = f"\n\n{phrases[f'may_ask_{language}']}" * bool(self.max_turns)
        talk = Interview(prompt_for(task, condition, gold) + invitation)
        for turns_left in range(self.max_turns, -1, -1):
            reply = yield self.request(talk, salt, about)
            talk.replies.append(reply)
            talk.turns.append(("assistant", reply.text))
            talk.failure = reply.failure
            questions = questions_in(reply.text)
            if reply.failure or not (turns_left and questions):
                break
            facts = facts_in(task.dossier)
            picked = yield self._picking(language, reply.text, questions, facts, about)
            talk.failure = picked.failure
            talk.is_client_at_fault = bool(picked.failure)
            if picked.failure or picked.value["waiting"] == "no":
                break
            # Only the dossier's own words go back, so the client's model can invent nothing.
            unknown = phrases[f"unknown_{language}"]
            lines = [
                f"> {question}\n\n{' '.join(facts[n - 1] for n in sorted(set(some))) or unknown}"
                for question, some in zip(questions, picked.value["facts"], strict=True)
            ]
            lines += [phrases[f"no_more_{language}"]] * (turns_left == 1)
            talk.turns.append(("user", "\n\n".join(lines)))
        return talk

    def request(self, talk: Interview, salt: str, about: str) -> Request:
        said = [("system", self.system_prompt), ("user", talk.prompt), *talk.turns]
        messages: list[Message] = [{"role": role, "content": text} for role, text in said if text]
        return Request(
            self.endpoint,
            messages,
            temperature=self.temperature,
            max_tokens=self.max_tokens,
            salt=salt,
            about=about,
            takes_refusal=self.takes_refusal,
            usual_tokens=min(USUAL_ANSWER_TOKENS, self.max_tokens),
            usual_value=f"{salt}?",  # an estimate supposes that every turn is used
        )

    def _picking(
        self, language: str, message: str, questions: list[str], facts: list[str], about: str
    ) -> Request:
        def check(filled: dict[str, Any]) -> dict[str, Any]:
            is_known = all(1 <= n <= len(facts) for some in filled["facts"] for n in some)
            if filled["waiting"] == "yes" and not is_known:
                raise Unreadable
            return filled

        assert self.client
        return self.client.request(
            "client",
            language,
            {"MESSAGE": message, "QUESTIONS": numbered(questions), "FACTS": numbered(facts)},
            form(waiting=YES_OR_NO, facts=list_of(list_of(NUMBER), len(questions))),
            check,
            about=about,
            usual_value={"waiting": "yes", "facts": [[]] * len(questions)},
        )


_BULLET = re.compile(r"^\s*(?:[-*•>#]+|\d{1,3}[.)])\s+")


def questions_in(message: str) -> list[str]:
    """Each line up to each question mark, since a full stop may only end “ст.” or “v.”."""
    lines = (_BULLET.sub("", line).replace("**", "") for line in message.splitlines())
    parts = (part.strip() for line in lines for part in re.split(r"\?(?!\w)", line)[:-1])
    return [f"{part}?" for part in parts if any(map(str.isalpha, part))][:MAX_QUESTIONS]


def facts_in(dossier: str) -> list[str]:
    return [_BULLET.sub("", line).strip() for line in dossier.splitlines() if line.strip()]
