"""Keeps a study's blind answers in step with its rules."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import Any, cast
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet

from comparisons.blinding.audit.features import shape
from comparisons.blinding.engine import Blinded
from comparisons.blinding.parallel import Work, blinder
from comparisons.blinding.policy import Corrections, KnownSystem, Policy, Style
from comparisons.blinding.rules.furniture import REFUSALS
from comparisons.blinding.sentences import is_russian
from comparisons.blinding.spellings import is_generic
from comparisons.models import Comparison, Grade, Judgment, Measurement, Round, Seat, Study, Vote
from comparisons.rating.grading.seats import grade_again
from comparisons.rating.seating import seat_again, wait_for_raters
from comparisons.rating.settling import apply_exclusions
from comparisons.studies import log
from comparisons.vault.models import Decision, Flag, Original, Rule, System

Progress = Callable[[int, int], None]

CHUNK = 100


def no_progress(done: int, total: int) -> None:
    pass


def known_system(system: System) -> KnownSystem:
    """Its maker and its model give it away as much as its name does."""
    told = (name for name in (system.maker, system.model) if name and not is_generic(name))
    return KnownSystem(
        system.name, tuple(dict.fromkeys([*system.aliases, *told])), tuple(system.domains)
    )


def policy_of(study: Study, systems: Iterable[System] | None = None) -> Policy:
    round = study.rounds.latest("number")
    systems = sorted(
        System.objects.filter(study=study) if systems is None else systems,
        key=lambda system: system.name,
    )
    rules = list(Rule.objects.filter(study=study).order_by("pk"))
    decisions = Decision.objects.filter(study=study).order_by("pk")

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
        decisions=tuple(decisions.values_list("key", "remove")),
    )


def digest_of(policy: Policy) -> str:
    """Decisions are left out: each one marks just the answers that it touches as out of date."""
    return hashlib.sha256(repr(replace(policy, decisions=())).encode()).hexdigest()


def shown_in(round: Round) -> QuerySet[Original]:
    """Its own and, for drift, the last round's, which must be as blind as the new ones."""
    shown = Q(round=round)
    if round.has_drift_pairs:
        last = Round.objects.filter(study=round.study_id, number=round.number - 1)
        shown |= Q(round__in=last, is_paired=True)
    return Original.objects.filter(shown)


def stale_originals(study: Study) -> QuerySet[Original]:
    return shown_in(study.current_round).exclude(blinded_under=digest_of(policy_of(study)))


def votes_at_stake(study: Study) -> int:
    """How many counted votes and grades were given on answers that are waiting to be corrected."""
    return votes_on(study.current_round, stale_originals(study).values("pk"))


def votes_on(round: Round, answers: Any) -> int:
    """An excluded vote is among them, since its exclusion may yet be reversed."""
    votes = Vote.objects.filter(comparison__in=_comparisons_of(round, answers))
    grades = Grade.objects.filter(grading__round=round, grading__answer__in=answers)
    kinds = ["independent", "escalation", "excluded"]
    return sum(rows.filter(kind__in=kinds).count() for rows in (votes, grades))


def blind_stale(study: Study, progress: Progress = no_progress, void_votes: bool = False) -> None:
    """Blind again whatever the rules have overtaken. Safe to stop, repeat or run twice at once.

    An answer that a rater has seen changes only with `void_votes`: lawyers' time is at stake, so
    the organiser is asked first.
    """
    is_overtaken = True
    while is_overtaken and not study.current_round.is_final:
        changes, policy, is_overtaken = revision(study), policy_of(study), False
        ids = list(stale_originals(study).values_list("pk", flat=True))
        with blinder(len(ids)) as blind_all:
            for start in range(0, len(ids), CHUNK):
                rows = Original.objects.filter(pk__in=ids[start : start + CHUNK])
                chunk = list(rows.select_related("task", "system", "answer"))
                results = dict(
                    zip(chunk, blind_all([work_for(o, policy) for o in chunk]), strict=True)
                )
                with transaction.atomic():
                    study.current_round.lock()
                    is_overtaken = (changes, policy) != (revision(study), policy_of(study))
                    if is_overtaken or study.current_round.is_final:
                        break
                    store_blinded(study.current_round, results, digest_of(policy), void_votes)
                progress(start + len(results), len(ids))


def revision(study: Study) -> int:
    """Every correction to an answer is logged, so the log's length shows whether there was one."""
    return log.blinding_changes(study).count()


def work_for(original: Original, policy: Policy) -> Work:
    corrections = Corrections(tuple(map(tuple, original.kept)), tuple(map(tuple, original.by_hand)))
    text, setting = original.text, original.task.setting
    if original.status not in Original.RATED:
        text = ""
    elif not text and original.status == Original.Status.REFUSED:
        text = REFUSALS[is_russian(setting)]
    return text, setting, original.system.name, policy, corrections


def store_blinded(
    round: Round, results: dict[Original, Blinded], digest: str, void_votes: bool
) -> None:
    changed = {o.pk for o, blinded in results.items() if blinded.html != o.answer.html}
    if round.state == Round.State.OPEN and changed:
        wait_for_raters(round)
        if not void_votes:
            seen = _comparisons_of(round, changed).filter(
                Q(seats__state__in=[Seat.State.HELD, Seat.State.VOTED])
                | Q(seats__votes__kind="excluded")
            )
            waiting = changed & {pk for pair in seen.values_list("first", "second") for pk in pair}
            graded = round.gradings.filter(answer__in=changed, seats__state__in=["held", "voted"])
            waiting |= set(graded.values_list("answer", flat=True))
            results = {o: blinded for o, blinded in results.items() if o.pk not in waiting}
            changed -= waiting
    Flag.objects.filter(original__in=list(results)).delete()
    for original, blinded in results.items():
        is_own, answer = original.round_id == round.pk, original.answer
        if not is_own and original.pk in changed:
            original.as_rated = original.as_rated or {"text": answer.text, "html": answer.html}
        Flag.objects.bulk_create(fill_in(original, blinded, digest))
        answer.save(update_fields=["text", "html"])
        kept = ["edits", "edit_count", "shape"] if is_own else ["as_rated"]
        original.save(update_fields=[*kept, "blinded_under"])
    _set_judgments_aside(changed & {o.pk for o in results if o.round_id == round.pk})
    if round.state == Round.State.OPEN and changed:
        comparisons = _comparisons_of(round, changed)
        identical = set(
            comparisons.filter(first__text=F("second__text")).values_list("pk", flat=True)
        )
        seat_again(round, list(comparisons), identical)
        apply_exclusions(round, comparisons.filter(task__is_excluded=True))
        grade_again(round, round.gradings.filter(answer__in=changed))


def _set_judgments_aside(answers: set[UUID]) -> None:
    """They were of the old text. A judge whose verdicts came in a file never read the blind one."""
    either = Q(answer__in=answers) | Q(other__in=answers)
    Judgment.objects.filter(either, version__judge__is_imported=False).update(is_void=True)
    Measurement.objects.filter(answer__in=answers).delete()


def _comparisons_of(round: Round, answers: Any) -> QuerySet[Comparison]:
    either = Q(first__in=answers) | Q(second__in=answers)
    return round.comparisons.filter(either, practice=None)


def fill_in(original: Original, blinded: Blinded, digest: str) -> list[Flag]:
    """Put the result on the original and its answer, unsaved, and return its flags."""
    original.answer.text, original.answer.html = blinded.text, blinded.html
    original.edits = [asdict(edit) for edit in blinded.edits]
    original.edit_count = len(blinded.edits)
    original.shape = shape(blinded.text, blinded.html)
    original.blinded_under = digest
    return [Flag(original=original, **asdict(flag)) for flag in blinded.flags]
