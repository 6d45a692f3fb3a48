from django.conf import settings
from django.contrib.auth import authenticate, login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from annotators import invitations
from annotators.desks import enter_by_password, enter_desk, raters_here
from annotators.forms import ConsentForm, EmailForm, NewAccountForm
from annotators.languages import use_language
from annotators.models import Account, Invitation
from comparisons.blinding.render import render_unblinded
from comparisons.errors import Refusal
from comparisons.models import Rater


def signed_in_account(request: HttpRequest) -> Account:
    if not isinstance(request.user, Account):
        raise PermissionDenied
    use_language(request, request.user.language)
    return request.user


def sign_in(request: HttpRequest) -> HttpResponseBase:
    """For accounts, and for raters who set a password. Neither kind opens the other's pages."""
    email, password = (request.POST.get(name, "") for name in ("username", "password"))
    email = email.strip().lower()
    if password and "\x00" not in email and (desks := enter_by_password(request, email, password)):
        # Anyone can set a rater's password for an address, so a try at its account must count.
        has_account = Account.objects.filter(email=email).exists()
        if not (has_account and authenticate(request, username=email, password=password)):
            return redirect("desk", desks[-1])
    return LoginView.as_view(template_name="annotators/sign_in.html")(request)


def choose_language(request: HttpRequest) -> HttpResponse:
    """It is kept with the person too, so that it follows them to another device."""
    if (language := request.POST.get("language")) in dict(settings.LANGUAGES):
        Rater.objects.filter(pk__in=[r.pk for r in raters_here(request)]).update(language=language)
        Account.objects.filter(pk=request.user.pk or 0).update(language=language)
    return set_language(request)


def join(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link changes nothing: law firms' mail scanners open links."""
    invitation = invitations.find_invitation(token)
    try:
        if invitation and invitation.rater:
            return _join_as_rater(request, invitation)
        if invitation:
            return _join_with_account(request, invitation)
    except Refusal:
        pass  # someone used the link a moment earlier
    return render(request, "annotators/link_ended.html", status=404)


def _join_as_rater(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    assert invitation.rater and invitation.study
    use_language(request, invitation.rater.language)
    is_post = request.method == "POST"
    form = None if invitation.rater.consented_at else ConsentForm(request.POST if is_post else None)
    if is_post and (form is None or form.is_valid()):
        return redirect("desk", enter_desk(request, invitation))
    context = {
        "study": invitation.study,
        "rater": invitation.rater,
        "form": form,
        "terms": render_unblinded(invitation.study.consent_text),
    }
    return render(request, "annotators/welcome.html", context)


def _join_with_account(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    account = request.user if isinstance(request.user, Account) else None
    if account and invitation.email not in ("", account.email):
        account = None
    # A link never sets the password of an account that exists: its owner accepts by signing in.
    must_sign_in = not account and Account.objects.filter(email=invitation.email).exists()
    is_post = request.method == "POST"
    form = None
    if not account and not must_sign_in:
        form = NewAccountForm(request.POST if is_post else None, invitation.email)
        account = form.account() if form.is_valid() else None
    if is_post and account:
        invitations.accept(invitation, account)
        login(request, account, "django.contrib.auth.backends.ModelBackend")
        return redirect("study", invitation.study.slug) if invitation.study else redirect("studies")
    context = {"invitation": invitation, "form": form, "must_sign_in": must_sign_in}
    return render(request, "annotators/join.html", context)


def _require_administrator(request: HttpRequest) -> None:
    if not signed_in_account(request).is_administrator:
        raise PermissionDenied


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    form, links = EmailForm(request.POST if request.method == "POST" else None), []
    if form.is_valid():
        email = form.cleaned_data["email"]
        token = invitations.make_invitation(Invitation.Purpose.MAKE_STUDIES, email)
        form, links = EmailForm(), [(email, invitations.link(request, token))]
    context = {"accounts": Account.objects.order_by("email"), "form": form, "links": links}
    return render(request, "annotators/accounts.html", context)


@login_required
@require_POST
def set_may_make_studies(request: HttpRequest, account_id: int) -> HttpResponse:
    _require_administrator(request)
    account = get_object_or_404(Account, pk=account_id, is_administrator=False)
    account.may_make_studies = request.POST.get("allow") == "yes"
    account.save(update_fields=["may_make_studies"])
    return redirect("accounts")
