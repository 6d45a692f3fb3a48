"""The organiser's decisions about blinding."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Min
from django.utils.translation import gettext as _

from comparisons.errors import Refusal
from comparisons.models import Round, Study
from comparisons.studies.blinding import blind_stale
from comparisons.vault.models import Decision, Flag, Original, System


@dataclass(frozen=True)
class FlagGroup:
    key: str
    count: int
    example: Flag
    removed: bool | None  # none until it is decided


def flag_groups(study: Study) -> list[FlagGroup]:
    flags = Flag.objects.filter(original__round=study.current_round)
    groups = list(flags.values("key").annotate(count=Count("pk"), first=Min("pk")).order_by("key"))
    examples = Flag.objects.in_bulk([group["first"] for group in groups])
    decided = dict(Decision.objects.filter(study=study).values_list("key", "remove"))
    return [
        FlagGroup(group["key"], group["count"], examples[group["first"]], decided.get(group["key"]))
        for group in groups
    ]


@transaction.atomic
def decide(study: Study, key: str, remove: bool) -> None:
    _lock_draft(study)
    Decision.objects.update_or_create(study=study, key=key, defaults={"remove": remove})
    Original.objects.filter(round=study.current_round, flags__key=key).update(blinded_under="")


def accept_proposals(study: Study) -> None:
    """Undecided flags are already blinded as proposed, so no answer changes."""
    blind_stale(study)
    Decision.objects.bulk_create(
        [
            Decision(study=study, key=group.key, remove=group.example.proposal == "remove")
            for group in flag_groups(study)
        ],
        ignore_conflicts=True,
    )


@transaction.atomic
def set_names(study: Study, system: System, aliases: list[str], domains: list[str]) -> None:
    _lock_draft(study)
    system.aliases, system.domains = aliases, domains
    system.save(update_fields=["aliases", "domains"])


def _lock_draft(study: Study) -> None:
    study.current_round.lock()
    if study.current_round.state != Round.State.DRAFT:
        raise Refusal(_("Blinding can be changed only before rating starts."))
