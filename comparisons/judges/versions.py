"""Adding and changing judges."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from comparisons.engine.blinding.scan import leftover_names, vendors_named
from comparisons.engine.errors import Refusal
from comparisons.judges.families import why_judges_cannot_decide
from comparisons.judging.endpoints import Endpoint
from comparisons.judging.prompts import Asker, stock_prompts
from comparisons.models import Judge, JudgeVersion, Judgment, Round
from comparisons.review.blind_answers import policy_of
from comparisons.studies import log
from comparisons.studies.creating import refuse_if_earlier
from comparisons.vault.models import Run

USUAL_MAX_TOKENS = 2000
USUAL_TEMPERATURE = 0
VERSIONED = ("endpoint", "model", "temperature", "max_tokens", "prompts", "guidelines")


def endpoints(kind: str = "chat") -> dict[str, Endpoint]:
    return {name: each for name, each in settings.ENDPOINTS.items() if each.kind == kind}


def endpoint_named(name: str, kind: str = "chat") -> Endpoint:
    if endpoint := endpoints(kind).get(name):
        return endpoint
    raise Refusal(_("This server has no endpoint “%s”. Ask the administrator.") % name)


def asker_of(version: JudgeVersion) -> Asker:
    endpoint = endpoint_named(version.endpoint)
    if endpoint.model != version.model:
        raise Refusal(_("This judge's endpoint now serves another model. Add it as a new judge."))
    return Asker(endpoint, version.temperature, version.max_tokens, version.prompts)


def is_outdated(judge: Judge, by_guidelines: bool = True) -> bool:
    """Its endpoint now serves another model, or the study's guidelines have changed."""
    version = judge.version
    if judge.is_imported or is_frozen(judge):
        return False
    endpoint = endpoints().get(version.endpoint)
    is_replaced = endpoint is not None and endpoint.model != version.model
    return is_replaced or (by_guidelines and version.guidelines != judge.round.guidelines)


def is_frozen(judge: Judge) -> bool:
    return not judge.round.is_latest or (judge.decides and judge.round.is_final)


def refuse_if_frozen(judge: Judge) -> None:
    if judge.is_imported:
        raise Refusal(_("This judge's verdicts came in a file, so it cannot be run here."))
    if is_frozen(judge):
        raise Refusal(_("The study is closed, so the verdicts of this judge are final."))


@transaction.atomic
def add_judge(round: Round, endpoint: str, name: str = "", maker: str = "", by: str = "") -> Judge:
    round.lock()
    chosen = endpoint_named(endpoint)
    judge = Judge(round=round)
    _describe(judge, name or chosen.name, maker or maker_of(chosen))
    earlier = Judgment.objects.filter(
        version__judge__round=round, version__judge__is_imported=False
    )
    judge.versions.create(
        # The guidelines may since have been fitted to another judge's mistakes.
        is_tuned=earlier.exclude(version__guidelines=round.guidelines).exists(),
        endpoint=chosen.name,
        model=chosen.model,
        temperature=USUAL_TEMPERATURE,
        max_tokens=USUAL_MAX_TOKENS,
        prompts=stock_prompts(),
        guidelines=round.guidelines,
        by=by,
    )
    log.add_entry(round.study, by, log.Action.JUDGE, f"{judge.name}, v1: {chosen.model}")
    return judge


def maker_of(endpoint: Endpoint) -> str:
    return endpoint.maker or next(iter(vendors_named(endpoint.model)), "")


def _describe(judge: Judge, name: str, maker: str) -> None:
    if judge.round.judges.filter(name=name).exclude(pk=judge.pk).exists():
        raise Refusal(_("The study already has a judge called “%s”.") % name)
    judge.name = name
    judge.maker = maker
    judge.save()


@transaction.atomic
def describe_judge(judge: Judge, name: str, maker: str, by: str = "") -> None:
    """No verdict depends on these."""
    judge.round.lock()
    refuse_if_earlier(judge.round)
    if (name, maker) != (judge.name, judge.maker):
        told = (
            log.change(judge.name, judge.maker, maker)
            if name == judge.name
            else f"{judge.name} → {name}"
        )
        _describe(judge, name, maker)
        _check_panel(judge)
        log.add_entry(judge.round.study, by, log.Action.JUDGE, told)


@transaction.atomic
def revise_judge(
    judge: Judge, by: str = "", prompts: Mapping[str, str] | None = None, **changes: Any
) -> JudgeVersion:
    """A new version, if anything differs: with no changes given, its model or the guidelines."""
    round = judge.round
    round.lock()
    refuse_if_frozen(judge)
    last = judge.versions.latest("number")
    values = {name: getattr(last, name) for name in VERSIONED} | changes
    values["model"] = (endpoint := endpoint_named(values["endpoint"])).model
    values["prompts"] = last.prompts | dict(prompts or {})
    values["guidelines"] = Round.objects.get(pk=round.pk).guidelines
    if not (changed := [name for name in VERSIONED if values[name] != getattr(last, name)]):
        return last
    for text in set(values["prompts"].values()) - set(last.prompts.values()):
        for found in leftover_names(text, policy_of(round).systems):
            raise Refusal(_("A judge must stay blind, and this prompt names “%s”.") % found.text)
    if "model" in changed and maker_of(endpoint):
        _describe(judge, judge.name, maker_of(endpoint))
    is_tuned = values["prompts"] != stock_prompts() or last.is_tuned or last.judgments.exists()
    judge.version = judge.versions.create(
        **values, number=last.number + 1, is_tuned=is_tuned, by=by
    )
    if set(changed) <= {"prompts", "guidelines"}:
        _carry_over(last, judge.version)
    _check_panel(judge)
    _cancel_runs(judge)
    told = f"{judge.name}, v{judge.version.number}: {', '.join(changed)}"
    log.add_entry(round.study, by, log.Action.JUDGE, told)
    return judge.version


def _carry_over(old: JudgeVersion, new: JudgeVersion) -> None:
    """What the changed prompts have no part in would be the very same calls again."""
    changed = {name[:-3] for name in new.prompts if new.prompts[name] != old.prompts.get(name)}
    kinds = {
        "pair": Q(item=""),
        "criterion": Q(item__startswith="c"),
        "scale": Q(item__startswith="s"),
    }
    judgments = old.judgments.filter(is_void=False, version__guidelines=new.guidelines)
    for name in changed & kinds.keys():
        judgments = judgments.exclude(kinds[name])
    measurements = old.measurements.none() if changed - kinds.keys() else old.measurements.all()
    for rows in (judgments, measurements):
        copies: list[Any] = list(rows.order_by("pk"))
        for row in copies:
            row.pk = None
            row.version = new
        rows.model.objects.bulk_create(copies, batch_size=500)


def _check_panel(judge: Judge) -> None:
    round = judge.round
    is_at_work = judge.decides and round.state != Round.State.DRAFT
    if is_at_work and (causes := why_judges_cannot_decide(round)):
        raise Refusal(*causes)


def _cancel_runs(judge: Judge) -> None:
    unfinished = Run.objects.filter(version__judge=judge).exclude(state__in=Run.ENDED)
    unfinished.update(state=Run.State.CANCELLED)


@transaction.atomic
def remove_judge(judge: Judge, by: str = "") -> None:
    """One that has given verdicts stays, or a poor record could be made to vanish."""
    judge.round.lock()
    has_spoken = judge.versions.filter(judgments__failure="").exists()
    if has_spoken or (judge.decides and judge.round.state != Round.State.DRAFT):
        raise Refusal(_("A judge that decides, or has given verdicts, stays on the record."))
    _cancel_runs(judge)
    log.add_entry(judge.round.study, by, log.Action.JUDGE_REMOVED, judge.name)
    judge.delete()
