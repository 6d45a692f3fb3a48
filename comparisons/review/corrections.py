"""The organiser's changes to the blinding. Each is logged, and marks what it touches as stale.

`by` is the organiser's email, or empty at the command line.
"""

import hashlib

from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.engine.blinding import hand_edits
from comparisons.engine.blinding.draft import spliced
from comparisons.engine.blinding.scan import leftover_names
from comparisons.engine.errors import Refusal
from comparisons.models import Round
from comparisons.review.blind_answers import log_change, policy_of
from comparisons.studies.log import Action
from comparisons.vault.models import Original, Rule


@transaction.atomic
def add_rule(round: Round, kind: str, text: str, replacement: str = "", by: str = "") -> None:
    log_change(round, by, Action.RULE_ADDED, f"{text} → {replacement}" if replacement else text)
    Rule.objects.update_or_create(
        study=round.study, kind=kind, text=text, defaults={"replacement": replacement}
    )


@transaction.atomic
def delete_rule(round: Round, rule: Rule, by: str = "") -> None:
    log_change(round, by, Action.RULE_DELETED, rule.text)
    rule.delete()


@transaction.atomic
def set_undone(
    round: Round, original: Original, span: list[int], undone: bool, by: str = ""
) -> None:
    """Undo the edit at this place in the original, or make it again."""
    round.lock()
    original.refresh_from_db()
    if (span in original.kept) == undone:
        return  # a second press
    words = original.text[span[0] : span[1]]
    log_change(round, by, Action.UNDONE if undone else Action.REDONE, words, original.pk)
    is_open = round.state == Round.State.OPEN
    if undone and is_open and leftover_names(words, policy_of(round).systems):
        raise Refusal(_("Undoing this would show raters a product's name, and rating has started."))
    if undone and span not in [[edit["start"], edit["end"]] for edit in original.edits]:
        raise Refusal(_("That edit has changed since this page was shown. Please look again."))
    original.kept = [kept for kept in original.kept if kept != span] + [span] * undone
    original.blinded_under = ""
    original.save(update_fields=["kept", "blinded_under"])


def text_by_hand(original: Original) -> str:
    return spliced(original.text, original.by_hand)


def version_of(original: Original) -> str:
    """A form carries this, so that one rewrite never overwrites another unseen."""
    return hashlib.sha256(repr((original.text, original.by_hand)).encode()).hexdigest()[:16]


def edit_by_hand(
    round: Round, original: Original, text: str, by: str = "", version: str | None = None
) -> None:
    """The rules then run on this text. The original itself stays as it was given."""
    given = original.text
    changes = hand_edits.replacements(given, text)  # before the lock, which votes wait for
    detail = "; ".join(f"{given[start:end]} → {words}" for start, end, words in changes)
    with transaction.atomic():
        round.lock()
        original.refresh_from_db()
        if text_by_hand(original) == text:
            return
        if original.text != given or version not in (None, version_of(original)):
            raise Refusal(
                _(
                    "This answer was changed after you opened it, so nothing was saved. It now "
                    "stands as shown above. Save again to put your text in its place."
                )
            )
        log_change(round, by, Action.BY_HAND, detail, original.pk)
        # A decision on words that were typed says nothing of those that take their place.
        retyped = [change for change in original.by_hand if tuple(change) not in changes] + changes
        original.decisions = [
            decision
            for decision in original.decisions
            if not any(
                start <= decision[1] and decision[0] <= end for start, end, _words in retyped
            )
        ]
        original.by_hand = changes
        original.blinded_under = ""
        original.save(update_fields=["by_hand", "decisions", "blinded_under"])
