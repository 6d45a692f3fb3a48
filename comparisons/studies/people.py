"""Inviting lawyers and fellow organisers."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotators.invitations import Purpose, make_invitation
from annotators.models import Invitation
from comparisons.errors import Refusal
from comparisons.intake.problems import quoted
from comparisons.models import Rater, Study
from comparisons.rating.queue import release_seats


@transaction.atomic
def invite(study: Study, emails: Iterable[str], role: str) -> list[tuple[str, str]]:
    """Each address with the token of a new link. Someone's earlier links keep working.

    With no role, a newcomer is a rater and anyone else stays what they were.
    """
    addresses = {email.strip().lower(): email.strip() for email in emails}
    if wrong := [email for email in addresses.values() if not _is_email(email)]:
        raise Refusal(*(_("“%s” is not an email address.") % quoted(email) for email in wrong))
    if role == "organiser":
        return [
            (typed, make_invitation(Purpose.ORGANISER, email, study))
            for email, typed in addresses.items()
        ]
    study.current_round.lock()  # so that two invitations at once don't take one pseudonym
    tokens = []
    for email, typed in addresses.items():
        standing = {"is_active": True} | ({"is_arbiter": role == "arbiter"} if role else {})
        rater, _made = study.raters.update_or_create(
            email=email,
            defaults=standing,
            create_defaults={**standing, "pseudonym": f"R{study.raters.count() + 1}"},
        )
        tokens.append((typed, make_invitation(Purpose.RATER, email, study, rater)))
    return tokens


@transaction.atomic
def withdraw(rater: Rater) -> None:
    """End the rater's links. Their votes stay."""
    rater.is_active = False
    rater.save(update_fields=["is_active"])
    Invitation.objects.valid().filter(rater=rater).update(ended_at=timezone.now())
    release_seats(rater)


def invited_organisers(study: Study) -> list[str]:
    invitations = Invitation.objects.valid().filter(study=study, purpose=Purpose.ORGANISER)
    return sorted(set(invitations.values_list("email", flat=True)))


@transaction.atomic
def withdraw_organiser(study: Study, email: str) -> None:
    """End their access to this study, or their link if they have not used it yet."""
    study.current_round.lock()
    leaving = study.organisers.filter(email=email)
    if leaving and not study.organisers.exclude(email=email):
        raise Refusal(_("A study needs at least one organiser."))
    study.organisers.remove(*leaving)
    invitations = Invitation.objects.valid().filter(study=study, purpose=Purpose.ORGANISER)
    invitations.filter(email=email).update(ended_at=timezone.now())


def _is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254
