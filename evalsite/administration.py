"""The administrator's page: the state of the server, a test email, and single sign-on."""

import shutil

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.mail import send_mail
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotators.access import signed_in_administrator
from annotators.forms import EmailForm
from annotators.letters import can_send, cause_of
from annotators.models import Letter
from annotators.single_sign_on import people
from annotators.single_sign_on.issuer import issuer_address, reach_issuer, return_address
from comparisons.engine.errors import Refusal
from evalsite.backups.record import last_backup
from evalsite.health import checks


@login_required
def server(request: HttpRequest) -> HttpResponse:
    email = signed_in_administrator(request).email
    action = request.POST.get("action")
    form = EmailForm(request.POST if action == "forget" else None)
    if action == "test" and can_send():
        _send_a_test(request, email)
    elif action == "reach" and issuer_address():
        _reach_the_issuer(request)
    elif action == "require" and not people.has_proved(request, email):
        messages.error(request, _("Sign in that way yourself first, so that you are not shut out."))
    elif action in ("require", "allow"):
        people.require_of_accounts(action == "require")
    elif form.is_valid():
        if people.forget(form.cleaned_data["email"]):
            messages.success(request, _("The address is released."))
        else:
            messages.info(request, _("Nobody has signed in under that address."))
    else:
        return render(request, "administration/server.html", _state(request) | {"form": form})
    return redirect("server")


def _state(request: HttpRequest) -> dict[str, object]:
    unsent = Letter.objects.filter(sent_at=None)
    version = ".".join(map(str, connection.get_database_version()))
    return {
        "checks": checks(),
        "disk": shutil.disk_usage(settings.DATA_DIR)._asdict(),
        "database": f"{connection.display_name} {version}",
        "mail_server": can_send() and f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}",
        "uses_oauth": bool(settings.MAIL_OAUTH),
        "letters_waiting": unsent.filter(problem="").count(),
        "letters_failed": unsent.exclude(problem="").count(),
        "backup": last_backup(),
        "issuer": issuer_address(),
        "return_address": return_address(request),
        "is_required": people.is_required_of_accounts(),
    }


def _reach_the_issuer(request: HttpRequest) -> None:
    try:
        reach_issuer()
        messages.success(request, _("The sign-in service answers."))
    except Refusal:
        messages.error(request, _("No sign-in service answers at this address."))


def _send_a_test(request: HttpRequest, email: str) -> None:
    try:
        send_mail(_("A test from Blindbench"), _("Your site can send email."), None, [email])
        messages.success(request, _("The mail server has taken a message for %s.") % email)
    except (OSError, ValueError) as error:
        messages.error(request, _("The mail server could not be used (%s).") % cause_of(error))
