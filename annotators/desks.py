"""A rater's way in. The session remembers the link, so a withdrawn link ends the visit too."""

from django.http import HttpRequest
from django.utils import timezone

from annotators.models import Invitation
from comparisons.models import Rater

SESSION_KEY = "desks"


def enter_desk(request: HttpRequest, invitation: Invitation) -> str:
    """Open one study's desk to this browser, and return the desk's key."""
    assert invitation.study and invitation.rater
    Rater.objects.filter(pk=invitation.rater.pk, consented_at=None).update(
        consented_at=timezone.now()
    )
    desks = request.session.get(SESSION_KEY, {})
    desks.pop(invitation.study.desk_key, None)
    request.session.cycle_key()
    request.session[SESSION_KEY] = {**desks, invitation.study.desk_key: invitation.pk}
    return invitation.study.desk_key


def rater_at_desk(request: HttpRequest, desk_key: str) -> Rater | None:
    invitation_id = request.session.get(SESSION_KEY, {}).get(desk_key)
    invitations = Invitation.objects.valid().select_related("rater__study")
    invitation = invitations.filter(pk=invitation_id).first() if invitation_id else None
    return invitation.rater if invitation else None


def last_desk(request: HttpRequest) -> str | None:
    key: str | None = next(reversed(request.session.get(SESSION_KEY, {})), None)
    return key if key and rater_at_desk(request, key) else None
