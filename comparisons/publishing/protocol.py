"""Registering a round's protocol, and noting each later change as an amendment."""

import hmac
import re
import secrets
from collections import Counter
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.figures.protocol import (
    COMMITMENTS,
    PARTICIPANTS,
    TASK_TYPES,
    TEXTS,
    WHY,
    Change,
    Protocol,
    amended,
    changes_between,
    commitment,
    digest_of,
    is_of_tag,
    is_text,
)
from comparisons.engine.tag_sets import tag_set_named
from comparisons.judging.prompts import EDITABLE
from comparisons.models import Round
from comparisons.studies import log
from comparisons.studies.rubric_versions import will_grade
from comparisons.studies.task_contents import private_parts
from comparisons.studies.task_kinds import kinds_scored
from comparisons.studies.votes import originals_of, participants
from comparisons.vault.models import System
from comparisons.vault.published import Amendment, Registration

RULES = (
    "runs",
    "max_turns",
    "style",
    "source_marks",
    "shows_reference",
    "pairs_per_task",
    "pair_choice",
    "independent_seats",
    "escalation",
    "arbiters_only",
    "repeat_percent",
    "decider",
    "exclusion_rule",
    "withdrawal_rule",
    "publication_rule",
    "is_sealed",
    "uses_code_names",
    "shows_exclusion_reasons",
    "rerun_months",
)
OF_BENCHMARKS = ("track", "domain", "language", "jurisdiction")  # tags
CHANGE_NOTHING = (log.Action.LOOKED, log.Action.EXPORTED, log.Action.REFUSED)
# These could favour one system. Ruling on the flags of new answers is the work as planned.
CHANGE_BLINDING = (
    log.Action.NAMES,
    log.Action.RULE_ADDED,
    log.Action.RULE_DELETED,
    log.Action.REPLACED,
    log.Action.UNDONE,
    log.Action.REDONE,
    log.Action.BY_HAND,
    log.Action.RATED_AGAIN,
)


def registration_of(round: Round) -> Registration | None:
    return Registration.objects.filter(round=round).defer("openings").first()


def amendments_of(round: Round) -> QuerySet[Amendment]:
    return Amendment.objects.filter(round=round).order_by("pk")


def derived(secret: str, *what: object) -> str:
    return hmac.new(secret.encode(), repr(what).encode(), "sha256").hexdigest()[:32]


def task_code(secret: str, key: str) -> str:
    """An id can say too much, as "smith-lease-dispute" does."""
    return derived(secret, "task", key)[:12]


def shared_tags(round: Round) -> Counter[tuple[str, str]]:
    """With their numbers of tasks. A tag that one task has is no type, and may say what it is."""
    rows = round.tasks.values_list("tags", flat=True)
    counts = Counter((name, value) for tags in rows for name in tags for value in tags[name])
    # Erasing a lawyer puts their code in place of their address.
    erased = set(round.raters.filter(is_erased=True).values_list("pseudonym", flat=True))
    of_people = {n for n, v in counts if "@" in v or erased & {*re.findall(r"\w+", v)}}
    return Counter({tag: n for tag, n in counts.items() if n > 1 and tag[0] not in of_people})


def _task_types(round: Round) -> dict[str, int]:
    """Only the ready kinds of tag: a protocol is for good, and other tags may hold anything."""
    return {
        f"{name}: {value}": count
        for (name, value), count in shared_tags(round).items()
        if tag_set_named(name) or name in OF_BENCHMARKS
    }


def describe(round: Round, secret: str) -> tuple[Protocol, dict[str, Any]]:
    """The protocol as things now stand, and what opens its commitments."""
    parts = private_parts(round)
    openings = {}
    commitments: dict[str, dict[str, str]] = {}
    for key, own in parts.items():
        made = commitments.setdefault(code := task_code(secret, key), {})
        for part, content in own.items():
            made[part] = commitment(salt := derived(secret, "salt", key, part), content)
            openings[made[part]] = {
                "task_id": key,
                "commitment": code,
                "part": part,
                "salt": salt,
                "content": content,
            }
    systems = participants(round).values("name", "kind", "maker", "model", "settings", "prompt")
    rules = {name: getattr(round, name) for name in RULES} | {"guidelines": round.guidelines}
    rules |= {"sample_percent": round.sample_percent} if round.is_judged else {}
    if round.has_single_votes:
        rules["second_opinion_percent"] = round.second_opinion_percent
    rules |= {"measures_drift": round.measures_drift} if round.number > 1 else {}
    most_runs = originals_of(round).aggregate(run=Max("run"))["run"] or 0
    rules |= {"most_runs": most_runs} if most_runs > round.runs else {}
    protocol: Protocol = {
        # With the seed, a rater could work out who is on which side, so it is shown at closing.
        "round": {"number": round.number, "seed": commitment(derived(secret, "seed"), round.seed)},
        PARTICIPANTS: {WHY: round.rationale or None} | {row["name"]: dict(row) for row in systems},
        "tasks": {"count": len(parts)}
        | Counter(
            f"split:{split or 'private'}" for split in round.tasks.values_list("split", flat=True)
        ),
        TASK_TYPES: _task_types(round),
        "rules": rules,
        **_instruments(round, [own["criteria"] for own in parts.values() if "criteria" in own]),
        COMMITMENTS: commitments,
    }
    return amended(protocol, ()), openings


def _blinding_changes(round: Round, after: int, until: int) -> int:
    """Since rating began, between these two entries of the log."""
    began = round.opened_at or timezone.now()
    entries = log.entries(round.study).filter(pk__gt=after, pk__lte=until, created_at__gt=began)
    return entries.filter(action__in=CHANGE_BLINDING).count()


def _instruments(round: Round, rubrics: list[list[dict[str, Any]]]) -> Protocol:
    kinds = kinds_scored(round)
    is_graded = will_grade(round)
    criteria = [row for rows in rubrics for row in rows]
    metrics = {
        "pairs": round.method != Round.Method.GRADINGS and not kinds.needs_no_lawyer,
        "gradings": is_graded,
        "citations": is_graded and round.checks_citations,
        **{name: getattr(kinds, name) for name in ("closed", "retrieval", "sources")},
    }
    structure = {
        "rubrics": len(rubrics),
        "criteria": len(criteria),
        "critical": sum(row["is_critical"] for row in criteria),
        "faults": sum(row["weight"] < 0 for row in criteria),
        "scales": round.scale_rows,
    }
    return {
        "metrics": {name: True for name, is_used in metrics.items() if is_used},
        "rubrics": structure if is_graded else {},
        "judges": {
            judge.name: {
                "decides": judge.decides,
                **{n: getattr(judge.version, n) for n in ("model", "temperature", "max_tokens")},
                "prompts": {n: p for n, p in judge.version.prompts.items() if n[:-3] in EDITABLE},
            }
            for judge in round.judges.filter(is_imported=False)
        },
    }


def texts_of(registration: Registration) -> list[dict[str, Any]]:
    """Each has a salt of its own, so that it can be shown without the others."""
    return [
        {
            "salt": derived(registration.secret, TEXTS, section, entry),
            "content": [section, entry, value],
        }
        for section, entries in sorted(registration.protocol.items())
        for entry, value in sorted(entries.items())
        if section != PARTICIPANTS and is_text(section, entry, value)
    ]


def documents_of(registration: Registration) -> dict[str, Any]:
    """Before the gate. The participants and the organiser's words stand apart, under commitments.

    So any of them can be withheld at any time, and the protocol has one digest for every reader.
    """
    content = {name: registration.protocol[name] for name in (PARTICIPANTS, *registration.masked)}
    named = {"salt": (salt := derived(registration.secret, PARTICIPANTS)), "content": content}
    public = registration.protocol | registration.masked
    apart: dict[str, Any] = {PARTICIPANTS: named}
    if registration.commits_to_texts:
        apart[TEXTS] = texts = texts_of(registration)
        public = amended(public, ([*text["content"], None] for text in texts))
        public[TEXTS] = {COMMITMENTS: sorted(commitment(t["salt"], t["content"]) for t in texts)}
    public[PARTICIPANTS] = {"commitment": commitment(salt, content)}
    return {
        "protocol": public,
        **apart,
        "amendments": [
            {"date": str(a.created_at.date()), "reason": a.reason, "changes": a.changes}
            | {"withdrawn": a.withdrawn, "drops_results": a.drops_results}
            for a in amendments_of(registration.round)
        ],
        "about": {
            "protocol_digest": digest_of(public),
            "registered": registration.stage,
            "registered_on": str(registration.created_at.date()),
        },
    }


def _latest_entry(round: Round) -> int:
    changes = log.entries_until_next(round).exclude(action__in=CHANGE_NOTHING)
    return changes.aggregate(pk=Max("pk"))["pk"] or 0


@transaction.atomic
def register(round: Round, by: str = "", stage: str = Registration.Stage.EARLY) -> Registration:
    round.lock()
    if found := registration_of(round):
        return found
    if stage == Registration.Stage.EARLY:
        if round.state != Round.State.DRAFT or round.answers.exists():
            raise Refusal(_("Answers are already in, so the protocol is registered on opening."))
        if not round.tasks.exists() or not participants(round).exists():
            raise Refusal(_("A protocol needs the tasks and the participants."))
        log.add_entry(round.study, by, log.Action.REGISTERED)
    secret = secrets.token_hex(32)
    protocol, openings = describe(_afresh(round), secret)
    entry = _latest_entry(round)
    if count := _blinding_changes(round, 0, entry):
        protocol["rules"]["blinding_changes"] = count
    return Registration.objects.create(
        round=round,
        stage=stage,
        secret=secret,
        protocol=protocol,
        openings=openings,
        commits_to_texts=True,
        seen_entry=entry,
    )


def _afresh(round: Round) -> Round:
    return Round.objects.get(pk=round.pk)


def note_amendment(round: Round) -> Amendment | None:
    """Whatever differs from the protocol as last amended. So no kind of change can slip by."""
    round = _afresh(round)
    entry = _latest_entry(round)
    registration = registration_of(round)
    if registration is None or registration.seen_entry == entry:
        return None
    now, openings = describe(round, registration.secret)
    with transaction.atomic():
        round.lock()
        registration.refresh_from_db(fields=["seen_entry"])
        if registration.seen_entry >= entry:
            return None  # another request has seen as much
        Registration.objects.filter(pk=registration.pk).update(seen_entry=entry)
        earlier = amendments_of(round).values_list("changes", flat=True)
        agreed = amended(registration.protocol, (change for each in earlier for change in each))
        count = agreed["rules"].get("blinding_changes", 0)
        count += _blinding_changes(round, registration.seen_entry, entry)
        now["rules"] |= {"blinding_changes": count} if count else {}
        changes = [each for each in changes_between(agreed, now) if _matters(each, round)]
        if not changes:
            return None
        registration.openings |= openings
        registration.save(update_fields=["openings"])
        return Amendment.objects.create(round=round, changes=changes)


def _matters(change: Change, round: Round) -> bool:
    """Neither a judge that is only being tried, nor a tag that is withheld, touches the report."""
    section, entry, was, now = change
    if section == "judges":
        return any(judge and judge["decides"] for judge in (was, now))
    return not is_of_tag(section, entry, round.private_tags)


@transaction.atomic
def give_reason(round: Round, amendment: Amendment, reason: str, by: str = "") -> None:
    if not reason.strip():
        raise Refusal(_("An amendment needs a reason."))
    if amendments_of(round).filter(pk=amendment.pk, reason="").update(reason=reason.strip()):
        log.add_entry(round.study, by, log.Action.EXPLAINED, reason.strip())


@transaction.atomic
def record_withdrawal(
    round: Round, system: System, reason: str, drops_results: bool, by: str = ""
) -> None:
    """Its votes stay in the study. That it withdrew is published either way. The latest stands."""
    round.lock()
    if not (registration_of(round) and reason.strip()):
        raise Refusal(_("A withdrawal needs a registered protocol, and a reason."))
    told = {"reason": reason.strip(), "withdrawn": system.name, "drops_results": drops_results}
    if amendments_of(round).filter(withdrawn=system.name).values(*told).last() != told:
        Amendment.objects.create(round=round, **told)
        log.add_entry(round.study, by, log.Action.VENDOR_WITHDREW, system.name)


def unexplained(round: Round) -> QuerySet[Amendment]:
    return amendments_of(round).filter(reason="")


def owes_reasons(round: Round) -> bool:
    """Only an organiser who registered on purpose is pressed for them."""
    early = Registration.objects.filter(stage=Registration.Stage.EARLY).values("round")
    owed = unexplained(round).filter(round__in=early)
    return round.is_latest and owed.exists()
