"""Keeps a study's blind answers in step with its rules."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import cast

from django.db import transaction
from django.db.models import QuerySet

from comparisons.blinding.engine import Blinded, blind
from comparisons.blinding.policy import KnownSystem, Policy, Style
from comparisons.models import Round, Study
from comparisons.vault.models import Decision, Flag, Original, System

Progress = Callable[[int, int], None]

CHUNK = 100


def no_progress(done: int, total: int) -> None:
    pass


def policy_of(study: Study) -> Policy:
    round = study.rounds.latest("number")
    systems = sorted(System.objects.filter(study=study), key=lambda system: system.name)
    return Policy(
        systems=tuple(KnownSystem(s.name, tuple(s.aliases), tuple(s.domains)) for s in systems),
        style=cast(Style, round.style),
        source_marks=round.source_marks,
        decisions=tuple(
            Decision.objects.filter(study=study).order_by("pk").values_list("key", "remove")
        ),
    )


def digest_of(policy: Policy) -> str:
    """Decisions are left out: each one marks just the answers that it touches as out of date."""
    return hashlib.sha256(repr(replace(policy, decisions=())).encode()).hexdigest()


def stale_originals(study: Study) -> QuerySet[Original]:
    originals = Original.objects.filter(round=study.current_round)
    return originals.exclude(blinded_under=digest_of(policy_of(study)))


def blind_stale(study: Study, progress: Progress = no_progress) -> None:
    """Blind again whatever the rules have overtaken. Safe to stop, repeat or run twice at once."""
    round, done = study.current_round, 0
    while round.state == Round.State.DRAFT and (
        ids := list(stale_originals(study).values_list("pk", flat=True))
    ):
        policy, total = policy_of(study), done + len(ids)
        for start in range(0, len(ids), CHUNK):
            chunk = Original.objects.filter(pk__in=ids[start : start + CHUNK])
            originals = list(chunk.select_related("answer", "task", "system"))
            results = [blind(o.text, o.task.question, o.system.name, policy) for o in originals]
            with transaction.atomic():
                round.lock()
                if round.state != Round.State.DRAFT or policy_of(study) != policy:
                    break
                _store(originals, results, digest_of(policy))
            done += len(originals)
            progress(done, total)


def _store(originals: list[Original], results: list[Blinded], digest: str) -> None:
    Flag.objects.filter(original__in=originals).delete()
    for original, blinded in zip(originals, results, strict=True):
        Flag.objects.bulk_create(fill_in(original, blinded, digest))
        original.answer.save(update_fields=["text", "html"])
        original.save(update_fields=["edits", "edit_count", "blinded_under"])


def fill_in(original: Original, blinded: Blinded, digest: str) -> list[Flag]:
    """Put the result on the original and its answer, unsaved, and return its flags."""
    original.answer.text, original.answer.html = blinded.text, blinded.html
    original.edits = [asdict(edit) for edit in blinded.edits]
    original.edit_count = len(blinded.edits)
    original.blinded_under = digest
    return [Flag(original=original, **asdict(flag)) for flag in blinded.flags]
