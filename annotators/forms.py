from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotators.models import Account


def attempted_email(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """Whom a sign-in attempt counts against, however the address is capitalised."""
    given = credentials or {}
    return (given.get("username") or given.get("email") or request.POST.get("username", "")).lower()


class EmailForm(forms.Form):
    email = forms.EmailField(label=_("Email"), max_length=254)

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Choose a password"),
        help_text=_("At least 10 characters."),
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NewAccountForm(PasswordForm, EmailForm):
    field_order = ["email", "password"]

    def __init__(self, data: Any, email: str) -> None:
        super().__init__(data, initial={"email": email})
        self.fields["email"].disabled = bool(email)

    def clean_email(self) -> str:
        email = super().clean_email()
        if Account.objects.filter(email=email).exists():
            raise forms.ValidationError(_("This address already has an account. Sign in first."))
        return email

    def account(self) -> Account:
        account = Account(email=self.cleaned_data["email"])
        account.set_password(self.cleaned_data["password"])
        return account


class ConsentForm(forms.Form):
    consent = forms.BooleanField(
        label=_("I agree to take part, and I will keep the tasks and answers confidential.")
    )
