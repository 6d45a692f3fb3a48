"""Adding and removing a system, and all the names by which it could be known."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.limits import MAX_SYSTEMS
from comparisons.engine.intake.values import system_key
from comparisons.models import Round
from comparisons.pairing.practice import remove_practice
from comparisons.review.blind_answers import log_change
from comparisons.studies.creating import new_system
from comparisons.studies.last_answers import copy_last_answers
from comparisons.studies.log import Action, add_entry
from comparisons.vault.models import System


@transaction.atomic
def add_system(round: Round, name: str, by: str = "", **details: str) -> System:
    """A participant that has no answers yet."""
    log_change(round, by, Action.NAMES, f"+ {name}")
    known = System.with_staged.filter(round=round).values_list("name", flat=True)
    if system_key(name) in map(system_key, known):
        raise Refusal(_("The study already has a product called “%s”.") % name)
    if len(known) >= MAX_SYSTEMS:
        raise Refusal(_("A study may have at most %d products.") % MAX_SYSTEMS)
    system = new_system(round, name)
    vars(system).update({field: value for field, value in details.items() if value})
    system.save()
    return system


@transaction.atomic
def remove_system(round: Round, system: System, by: str = "") -> None:
    """Its answers in this round go with it. Earlier rounds keep theirs."""
    log_change(round, by, Action.SYSTEM_REMOVED, system.name)
    originals = system.originals.all()
    if round.is_from_elsewhere or originals.filter(is_paired=True).exists():
        raise Refusal(_("A product can be removed only before its answers enter the rating."))
    own = list(originals.values_list("pk", flat=True))
    for practice in round.practices.filter(
        Q(comparison__first__in=own) | Q(comparison__second__in=own)
    ):
        remove_practice(round, practice, by)
    round.answers.filter(pk__in=own).delete()
    copy_last_answers(round)
    system.delete()


@transaction.atomic
def set_names(
    round: Round,
    system: System,
    aliases: list[str],
    domains: list[str],
    by: str = "",
    **details: str,
) -> None:
    """With its class, maker, model, settings or prompt."""
    stored = System.objects.values("aliases", "domains", *details).get(pk=system.pk)
    if stored == {"aliases": aliases, "domains": domains, **details}:
        return
    names = [*aliases, *domains, *filter(None, map(details.get, ("maker", "model")))]
    log_change(round, by, Action.NAMES, f"{system.name}: {', '.join(names) or '—'}")
    System.objects.filter(pk=system.pk).update(aliases=aliases, domains=domains, **details)


@transaction.atomic
def set_classes(round: Round, classes: dict[System, str], by: str = "") -> None:
    """No vote depends on these, so they can be set after closing."""
    for system, kind in classes.items():
        if kind != system.kind:
            add_entry(round.study, by, Action.CLASSES, f"{system.name}: {kind or '—'}")
            System.objects.filter(pk=system.pk).update(kind=kind)
