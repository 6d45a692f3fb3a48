"""Collects a system's answers. They enter the study as any import does."""

import json
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.batch import Batch
from comparisons.engine.intake.limits import MAX_SYSTEMS
from comparisons.engine.intake.values import system_key
from comparisons.engine.records import AnswerRecord, TaskRecord
from comparisons.engine.scoring.closed.gold import golds_of
from comparisons.engine.turns import join_turns
from comparisons.importing.storing import import_batch
from comparisons.judges.runs.plan import Plan, Unit
from comparisons.judges.versions import USUAL_MAX_TOKENS, endpoint_named, maker_of
from comparisons.judging.calls import Steps
from comparisons.judging.interview import BARE, FULL, Interview, Interviewer, can_be_put
from comparisons.judging.material import documents_left_out
from comparisons.judging.prompts import Asker
from comparisons.models import Failure, Task
from comparisons.studies.changes import note_change
from comparisons.studies.jobs import start_job
from comparisons.studies.task_texts import task_records
from comparisons.vault.models import Job, Original, Run, System

MAX_UNITS = 100_000


@dataclass(frozen=True)
class Options:
    endpoint: str
    runs: int = 1
    conditions: list[str] = field(default_factory=lambda: [FULL])
    prompt: str = ""  # the system message
    temperature: float | None = None
    max_tokens: int = 4000
    max_turns: int = 0
    client: str = ""  # the endpoint that picks facts from the dossier
    rates_refusals: bool = False


def plan_collecting(run: Run) -> Plan:
    collector = _Collector(run, Options(**run.options))
    interviewer = collector.interviewer
    endpoints = [
        interviewer.endpoint,
        *([interviewer.client.endpoint] if interviewer.client else []),
    ]
    return Plan(list(dict.fromkeys(endpoints)), collector.units(), collector.store)


class _Collector:
    def __init__(self, run: Run, options: Options) -> None:
        self.run = run
        self.options = options
        self.round = run.round
        self.golds = golds_of(task_records(run.round))[0]
        self.answers: list[AnswerRecord] = []
        if self.round.is_final:
            raise Refusal(_("The study is closed, so no answers can be added."))
        endpoint = endpoint_named(options.endpoint)
        client = None
        if options.max_turns:
            client = Asker(endpoint_named(options.client), None, USUAL_MAX_TOKENS, {})
        self.interviewer = Interviewer(
            endpoint,
            options.prompt,
            options.temperature,
            options.max_tokens,
            options.max_turns,
            client,
            takes_refusal=options.rates_refusals,
        )
        systems = list(System.objects.filter(round=run.round))
        self.system = next(
            (s for s in systems if system_key(s.name) == system_key(run.subject)), None
        )
        if not self.system and len(systems) >= MAX_SYSTEMS:
            raise Refusal(_("A study may have at most %d products.") % MAX_SYSTEMS)
        own = Original.objects.filter(round=self.round, system=self.system.pk if self.system else 0)
        self.answered = own.filter(status__in=Original.RATED)
        self.failed = set(own.filter(status="failed").values_list("task", flat=True))
        told = self.system and self.system.model and (self.system.model, self.system.prompt)
        if told and told != (endpoint.model, options.prompt) and self.answered.exists():
            cause = _("“%s” has answers by another model or prompt. Give this product a new name.")
            raise Refusal(cause % run.subject)

    def units(self) -> list[Unit]:
        """Every task once before any twice, so that a run that stops early has covered the most."""
        have = set(self.answered.values_list("task", "run", "condition"))
        tasks = list(self.run.round.tasks.filter(is_excluded=False).order_by("pk"))
        if len(tasks) * self.options.runs * len(self.options.conditions) > MAX_UNITS:
            raise Refusal(_("One run can collect at most %d answers.") % MAX_UNITS)
        places = sorted(
            product(range(1, self.options.runs + 1), tasks, self.options.conditions),
            key=lambda place: place[1].pk in self.failed,  # so that these cannot halt the rest
        )
        return [
            self._unit(task, number, condition)
            for number, task, condition in places
            if can_be_put(task, condition, self.golds.get(task.key))
            and (task.pk, number, condition) not in have
        ]

    def _unit(self, task: Task, number: int, condition: str) -> Unit:
        key = repr((self.round.pk, system_key(self.run.subject), task.key, number, condition))
        steps = partial(self._collect, task, number, condition, key)
        return Unit(key, steps, None if condition == BARE else task.pk)

    def _collect(self, task: Task, number: int, condition: str, salt: str) -> Steps:
        about = " · ".join(filter(None, [task.key, f"#{number}", condition]))
        talk = yield from self.interviewer.put(
            task, self.golds.get(task.key), condition, salt, about
        )
        if talk.is_client_at_fault:  # the run counts the error; the system is not to blame
            return lambda: None
        return lambda: self.answers.append(self._record(task, number, condition, talk))

    def _record(self, task: Task, number: int, condition: str, talk: Interview) -> AnswerRecord:
        replies = talk.replies
        status = "failed" if talk.failure else "answered"
        is_declined = talk.failure == Failure.REFUSAL
        is_refused = is_declined and self.options.rates_refusals
        costs = [reply.cost for reply in replies if reply.cost is not None]
        told = {
            "model": replies[-1].model or self.interviewer.endpoint.model,
            "prompt": talk.prompt,
            "tokens_in": str(sum(reply.tokens_in for reply in replies)),
            "tokens_out": str(sum(reply.tokens_out for reply in replies)),
            "error": talk.failure,
            "asked_model": self.interviewer.endpoint.model,
            "asked_settings": self._settings(),
            "asked_prompt": self.interviewer.system_prompt,
            "documents_left_out": "" if condition == BARE else "; ".join(documents_left_out(task)),
        }
        has_text = not talk.failure or talk.failure == Failure.TRUNCATED
        return AnswerRecord(
            TaskRecord(task.key, task.key, ""),
            self.run.subject,
            join_turns(talk.turns) if has_text else "",
            number,
            condition,
            cost=sum(costs) if costs else None,
            seconds=round(sum(reply.seconds for reply in replies), 2),
            answered_at=replies[-1].made_at.isoformat(timespec="seconds"),
            other={name: value for name, value in told.items() if value},
            status="refused" if is_refused else status,
        )

    def _settings(self) -> str:
        names = ("temperature", "max_tokens", "max_turns")
        return json.dumps({name: getattr(self.interviewer, name) for name in names})

    def _settings_of_system(self, new: list[AnswerRecord]) -> str:
        """A line for each that made one of its answers."""
        earlier = list(self.answered.only("other").order_by("answered_at"))
        stated = self.system.settings if self.system else ""
        # One that was uploaded has only its system's, and those are about to change.
        inheriting = [a for a in earlier if stated and "asked_settings" not in a.other]
        for answer in inheriting:
            answer.other["asked_settings"] = stated
        Original.objects.bulk_update(inheriting, ["other"], batch_size=500)
        rated = [a.other for a in earlier] + [a.other for a in new if a.status in Original.RATED]
        used = dict.fromkeys(other.get("asked_settings", "") for other in rated)
        return "\n".join(filter(None, used)) or self._settings()

    def store(self) -> None:
        """A task or an answer may have come or gone meanwhile. The replies stay among the calls."""
        round = self.run.round
        interviewer = self.interviewer
        keys = set(round.tasks.values_list("key", flat=True))
        rated = Original.objects.filter(round=self.round, status__in=Original.RATED)
        have = {
            (task, number, condition)
            for name, task, number, condition in rated.values_list(
                "system__name", "task__key", "run", "condition"
            )
            if system_key(name) == system_key(self.run.subject)
        }
        answers = [
            a
            for a in self.answers
            if a.task.task_id in keys and (a.task.task_id, a.run, a.condition) not in have
        ]
        if not answers:
            return
        details = {"model": interviewer.endpoint.model, "prompt": interviewer.system_prompt}
        details["settings"] = self._settings_of_system(answers)
        if not self.system:
            details |= {"kind": System.Kind.MODEL.value, "maker": maker_of(interviewer.endpoint)}
        batch = Batch([answer.task for answer in answers], answers)
        batch.systems = {self.run.subject: details}
        batch.files = [f"{self.run.subject} ← {interviewer.endpoint.name}"]
        import_batch(round.study.slug, batch, by=self.run.by, into=round.study)
        note_change(round)
        start_job(round.study, Job.Kind.BLINDNESS_CHECK)
