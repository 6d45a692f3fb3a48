"""A judge at work: a pair in both orders, and a checklist one item at a time."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from comparisons.engine.records import MAX_OCCURRENCES, Criterion
from comparisons.engine.scoring.checklist import Item
from comparisons.judging.calls import Reply, Request, Steps, Unreadable
from comparisons.judging.forms import NUMBER, TEXT, YES_OR_NO, form, is_quoted, one_of
from comparisons.judging.material import answer_for, setting_for
from comparisons.judging.prompts import Asker, language_of
from comparisons.models import Answer, Comparison, Failure, JudgeVersion, Judgment, Round

OUTCOMES = {"A": "a", "B": "b", "tie": "tie", "both_bad": "both_bad"}
PAIR_FORM = form(reasoning=TEXT, verdict=one_of(*OUTCOMES))


@dataclass(frozen=True)
class JudgeAtWork:
    round: Round
    version: JudgeVersion
    asker: Asker

    def compare(self, first: UUID, second: UUID) -> Steps:
        one = _answer(first)
        other = _answer(second)
        both_ways = {"first__in": (first, second), "second__in": (first, second)}
        if not self.round.comparisons.filter(**both_ways).exists():
            raise Comparison.DoesNotExist  # pairs were planned again after the run began
        setting = self._setting(one, self.round.shows_reference)
        rows = []
        for left, right in ((one, other), (other, one)):
            material = setting | {"ANSWER_A": answer_for(left), "ANSWER_B": answer_for(right)}
            reply = yield self._request("pair", one, material, PAIR_FORM, _outcome)
            rows.append(self._row(reply, answer=left, other=right))
        both = Q(answer=one, other=other) | Q(answer=other, other=one)
        return lambda: self._store(rows, both, [one, other])

    def check(self, answer_id: UUID, item: Item) -> Steps:
        answer = _answer(answer_id)
        text = answer_for(answer)
        setting = self._setting(answer, with_reference=True) | {"ANSWER": text}
        if criterion := item.criterion:
            fields = {"reasoning": TEXT, "quote": TEXT, "verdict": YES_OR_NO, "times": NUMBER}
            reply = yield self._request(
                "criterion",
                answer,
                setting | {"CRITERION": criterion.text, **_notes(criterion)},
                form(**fields),
                lambda filled: _mark(filled, criterion, text),
            )
        else:
            scale = item.scale
            assert scale
            levels = dict(scale.described)
            described = "\n".join([scale.label, *(f"{n}: {text}" for n, text in levels.items())])
            reply = yield self._request(
                "scale",
                answer,
                setting | {"SCALE": described},
                form(reasoning=TEXT, level=one_of(*levels)),
                lambda filled: {"reasoning": filled["reasoning"], "value": int(filled["level"])},
            )
        row = self._row(reply, answer=answer, item=item.id)
        return lambda: self._store([row], Q(answer=answer, item=item.id), [answer])

    def _setting(self, answer: Answer, with_reference: bool) -> dict[str, str]:
        return {"GUIDELINES": self.version.guidelines, **setting_for(answer.task, with_reference)}

    def _request(self, name: str, answer: Answer, *rest: Any) -> Request:
        task = answer.task
        return self.asker.request(
            name, language_of(task.setting), *rest, about=task.key, usual_value={}
        )

    def _row(self, reply: Reply, **about: Any) -> Judgment:
        told = {"failure": reply.failure, "model": reply.model, "raw": reply.text}
        return Judgment(version=self.version, **about, **told, **reply.value or {})

    @transaction.atomic
    def _store(self, rows: list[Judgment], earlier: Q, read: list[Answer]) -> None:
        self.round.lock()
        is_settled = self.round.is_final and self.version.judge.decides
        # An answer may have been corrected while the judge was reading it.
        if not is_settled and all(Answer.objects.filter(pk=a.pk, text=a.text) for a in read):
            self.version.judgments.filter(earlier, is_void=False).delete()
            Judgment.objects.bulk_create(rows)


def _answer(pk: UUID) -> Answer:
    return Answer.objects.select_related("task").get(pk=pk)


def _outcome(filled: dict[str, str]) -> dict[str, str]:
    return {"reasoning": filled["reasoning"], "outcome": OUTCOMES[filled["verdict"]]}


def _notes(criterion: Criterion) -> dict[str, str]:
    return {"CRITERION_GUIDANCE": criterion.guidance, "ALSO_ACCEPTED": criterion.alternatives}


def _mark(filled: dict[str, Any], criterion: Criterion, answer: str) -> dict[str, Any]:
    is_there = filled["verdict"] == "yes"
    quote = filled["quote"]
    if not is_quoted(quote, answer):
        if is_there:
            raise Unreadable(Failure.QUOTE)
        quote = ""  # a "no" needs none, and losing it would raise the answer's score
    times = min(max(1, filled["times"]), MAX_OCCURRENCES) if criterion.per_occurrence else 1
    return {"reasoning": filled["reasoning"], "quote": quote, "value": times * is_there}
