"""Keeps a study's blind answers in step with its rules."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from comparisons.engine.blinding.blindness_check.features import shape
from comparisons.engine.blinding.engine import Blinded
from comparisons.engine.blinding.parallel import Work, blinder
from comparisons.engine.blinding.policy import (
    RULES_VERSION,
    Corrections,
    KnownSystem,
    Policy,
    Style,
)
from comparisons.engine.blinding.rules.refusals import REFUSALS
from comparisons.engine.blinding.spellings import is_generic
from comparisons.engine.blinding.tally import tally
from comparisons.engine.errors import Refusal
from comparisons.engine.language import is_russian
from comparisons.models import Comparison, Grade, Judgment, Measurement, Round, Seat, Vote
from comparisons.rating.exclusions import apply_exclusions
from comparisons.rating.grading.seats import grade_again
from comparisons.rating.seating import seat_again, wait_for_raters
from comparisons.review.evidence import evidence_from, is_evidence_due, weigh_evidence
from comparisons.studies import log
from comparisons.studies.features import Progress
from comparisons.vault.models import Flag, Original, Rule, System

CHUNK = 100
FILLED_IN = (
    "edits",
    "edit_count",
    "shape",
    "tally",
    "blinded_under",
    "rules_version",
    "pending_text",
    "on_pending",
)
# An excluded vote is among them, since its exclusion may yet be reversed.
AT_STAKE = ("independent", "escalation", "excluded")


def no_progress(done: int, total: int) -> None:
    pass


def known_system(system: System) -> KnownSystem:
    """Its maker and its model give it away as much as its name does."""
    told = (name for name in (system.maker, system.model) if name and not is_generic(name))
    return KnownSystem(
        system.name, tuple(dict.fromkeys([*system.aliases, *told])), tuple(system.domains)
    )


def policy_of(round: Round, systems: Iterable[System] | None = None) -> Policy:
    round = Round.objects.get(pk=round.pk)  # as it now stands
    systems = sorted(
        System.objects.filter(round=round) if systems is None else systems,
        key=lambda system: system.name,
    )
    rules = list(Rule.objects.filter(study=round.study_id).order_by("pk"))

    def texts(kind: Rule.Kind) -> tuple[str, ...]:
        return tuple(rule.text for rule in rules if rule.kind == kind)

    return Policy(
        systems=tuple(map(known_system, systems)),
        style=cast(Style, round.style),
        source_marks=round.source_marks,
        phrases=tuple((r.text, r.replacement) for r in rules if r.kind == Rule.Kind.PHRASE),
        stock_phrases=texts(Rule.Kind.STOCK),
        domains=texts(Rule.Kind.DOMAIN),
        protected=texts(Rule.Kind.PROTECTED),
    )


def digest_of(policy: Policy) -> str:
    return hashlib.sha256(repr((RULES_VERSION, policy)).encode()).hexdigest()


def shown_in(round: Round) -> QuerySet[Original]:
    """Its own and, for drift, the last round's, which must be as blind as the new ones."""
    originals = Original.with_last_round if round.has_drift_pairs else Original.objects
    return originals.filter(round=round)


def stale_originals(round: Round) -> QuerySet[Original]:
    return shown_in(round).exclude(blinded_under=digest_of(policy_of(round)))


def pending_originals(round: Round) -> QuerySet[Original]:
    """Those whose new blind text waits for the organiser."""
    return shown_in(round).exclude(pending_text=None).filter(on_pending="")


def is_behind(round: Round) -> bool:
    """Whether blinding has work to do that waits for no one."""
    if round.is_final or not shown_in(round).exists():
        return False
    return stale_originals(round).exists() or is_evidence_due(round, policy_of(round).systems)


def votes_at_stake(round: Round) -> int:
    """How many counted votes and grades were given on answers that are waiting to be corrected."""
    return votes_on(round, pending_originals(round).values("pk"))


def votes_on(round: Round, answers: Any, since: datetime | None = None) -> int:
    """With the grades."""
    votes = Vote.objects.filter(comparison__in=_comparisons_of(round, answers))
    grades = Grade.objects.filter(grading__round=round, grading__answer__in=answers)
    wanted = Q(kind__in=AT_STAKE) & (Q(created_at__gt=since) if since else Q())
    return sum(rows.filter(wanted).count() for rows in (votes, grades))


def blind_stale(round: Round, progress: Progress = no_progress) -> None:
    """Blind again whatever the rules have overtaken. Safe to stop, repeat or run twice at once."""
    is_overtaken = True
    while is_overtaken and not round.is_final:
        changes = revision(round)
        policy = policy_of(round)
        is_overtaken = False
        if is_evidence_due(round, policy.systems):
            weigh_evidence(round, policy.systems, shown_in(round))
        ids = list(stale_originals(round).values_list("pk", flat=True))
        with blinder(len(ids)) as blind_all:
            for start in range(0, len(ids), CHUNK):
                rows = Original.with_last_round.filter(pk__in=ids[start : start + CHUNK])
                chunk = list(rows.select_related("task", "system", "answer"))
                results = dict(
                    zip(chunk, blind_all([work_for(o, policy) for o in chunk]), strict=True)
                )
                with transaction.atomic():
                    round.lock()
                    is_overtaken = (changes, policy) != (revision(round), policy_of(round))
                    if is_overtaken or round.is_final:
                        break
                    digest = digest_of(policy)
                    # Another run may have stored some, and lawyers may have voted on those since.
                    due = set(rows.exclude(blinded_under=digest).values_list("pk", flat=True))
                    results = {o: blinded for o, blinded in results.items() if o.pk in due}
                    results = _without_those_that_wait(round, results, digest)
                    store_blinded(round, results, digest)
                progress(start + len(chunk), len(ids))


def revision(round: Round) -> int:
    """Every correction and import is logged, so the log's length shows whether there was one."""
    imports = log.entries(round.study).filter(action=log.Action.IMPORTED)
    return log.blinding_changes(round.study).count() + imports.count()


def log_change(
    round: Round, by: str, action: log.Action, detail: str, answer_id: UUID | None = None
) -> None:
    """Comes first in each change to the blinding: it takes the lock, and refuses a closed study."""
    round.lock()
    if round.is_final:
        raise Refusal(_("The study is closed, so its blinding can no longer be changed."))
    log.add_entry(round.study, by, action, detail, answer_id)


def work_for(original: Original, policy: Policy) -> Work:
    corrections = Corrections(
        kept=tuple(map(tuple, original.kept)),
        by_hand=tuple(map(tuple, original.by_hand)),
        decisions=tuple(map(tuple, original.decisions)),
    )
    text = original.text
    setting = original.task.setting
    if original.status not in Original.RATED:
        text = ""
    elif not text and original.status == Original.Status.REFUSED:
        text = REFUSALS[is_russian(setting)]
    evidence = evidence_from(original.evidence)
    return text, setting, original.system.name, policy, corrections, evidence


def _without_those_that_wait(
    round: Round, results: dict[Original, Blinded], digest: str
) -> dict[Original, Blinded]:
    """Lawyers' time is at stake, so an answer that one has seen changes only if the organiser
    agrees to that very text. So does any answer in the rating that an upgrade would change."""
    changed = {o.pk for o, blinded in results.items() if blinded.html != o.answer.html}
    if round.state == Round.State.DRAFT or not changed:
        return results
    seen = set[UUID]()
    if round.state == Round.State.OPEN:
        wait_for_raters(round)
        seen = _seen(round, changed)
    going = {}
    for original, blinded in results.items():
        is_in_the_rating = original.is_paired or round.is_from_elsewhere
        is_upgraded = is_in_the_rating and original.rules_version < RULES_VERSION
        is_as_shown = blinded.text == original.pending_text
        must_ask = original.pk in changed and (original.pk in seen or is_upgraded)
        is_agreed = is_as_shown and original.on_pending == Original.OnPending.APPLY
        # The organiser agreed to the loss of the votes that there were, and of no others.
        costs_more = is_agreed and _has_new_votes(round, original)
        if not must_ask or (is_agreed and not costs_more):
            going[original] = blinded
            continue
        if not is_as_shown or costs_more:
            original.on_pending = ""
        # Where an upgrade leaves the same words, it has nothing to mend that is worth a vote.
        is_needless = is_upgraded and blinded.text == original.answer.text
        original.pending_text = None if is_needless else blinded.text
        original.blinded_under = digest
        original.save(update_fields=["pending_text", "on_pending", "blinded_under"])
        Flag.objects.filter(original=original).delete()
        if original.on_pending != Original.OnPending.KEEP:
            Flag.objects.bulk_create(_flags(original, blinded))
    return going


def _has_new_votes(round: Round, original: Original) -> bool:
    return bool(original.agreed_at and votes_on(round, [original.pk], since=original.agreed_at))


def _seen(round: Round, answers: set[UUID]) -> set[UUID]:
    seen = _comparisons_of(round, answers).filter(
        Q(seats__state__in=[Seat.State.HELD, Seat.State.VOTED]) | Q(seats__votes__kind="excluded")
    )
    graded = round.gradings.filter(answer__in=answers, seats__state__in=["held", "voted"])
    compared = {pk for pair in seen.values_list("first", "second") for pk in pair}
    return answers & (compared | set(graded.values_list("answer", flat=True)))


def store_blinded(round: Round, results: dict[Original, Blinded], digest: str) -> None:
    """In an open round, the votes on an answer that changes are set aside."""
    changed = {o.pk for o, blinded in results.items() if blinded.html != o.answer.html}
    Flag.objects.filter(original__in=list(results)).delete()
    for original, blinded in results.items():
        Flag.objects.bulk_create(fill_in(original, blinded, digest))
        original.answer.save(update_fields=["text", "html"])
        original.save(update_fields=FILLED_IN)
    set_judgments_aside(changed)
    if round.state == Round.State.OPEN and changed:
        rate_again(round, changed)


def rate_again(round: Round, answers: set[UUID]) -> None:
    """Their votes and grades are kept as void. The caller has waited for the raters."""
    comparisons = _comparisons_of(round, answers)
    identical = set(comparisons.filter(first__text=F("second__text")).values_list("pk", flat=True))
    seat_again(round, list(comparisons), identical)
    apply_exclusions(round, comparisons.filter(task__is_excluded=True))
    grade_again(round, round.gradings.filter(answer__in=answers))


def set_judgments_aside(answers: set[UUID]) -> None:
    """They were of the old text. A judge whose verdicts came in a file never read the blind one."""
    either = Q(answer__in=answers) | Q(other__in=answers)
    Judgment.objects.filter(either, version__judge__is_imported=False).update(is_void=True)
    Measurement.objects.filter(answer__in=answers).delete()


def _comparisons_of(round: Round, answers: Any) -> QuerySet[Comparison]:
    either = Q(first__in=answers) | Q(second__in=answers)
    return round.comparisons.filter(either, practice=None)


def fill_in(original: Original, blinded: Blinded, digest: str) -> list[Flag]:
    """Put the result on the original and its answer, unsaved, and return its flags."""
    original.answer.text = blinded.text
    original.answer.html = blinded.html
    original.edits = [asdict(edit) for edit in blinded.edits]
    original.edit_count = len(blinded.edits)
    original.shape = shape(blinded.text, blinded.html)
    original.tally = tally(original.text, blinded.edits)
    original.blinded_under = digest
    original.rules_version = RULES_VERSION
    original.pending_text = None
    original.on_pending = ""
    return _flags(original, blinded)


def _flags(original: Original, blinded: Blinded) -> list[Flag]:
    return [Flag(original=original, **asdict(flag)) for flag in blinded.flags]
