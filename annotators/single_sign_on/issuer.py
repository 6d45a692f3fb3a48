"""The code flow with the issuer. Authlib does discovery, PKCE, the state and the nonce."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from annotators.invitations import site_address
from comparisons.engine.errors import Refusal

TIMEOUT_SECONDS = 10
GOOGLE = "accounts.google.com"

logger = logging.getLogger(__name__)


class Person(NamedTuple):
    subject: str
    email: str  # empty unless the issuer vouches for it


def issuer_address() -> str:
    """Empty while single sign-on is off."""
    return settings.SINGLE_SIGN_ON.issuer if settings.SINGLE_SIGN_ON else ""


def return_address(request: HttpRequest) -> str:
    """The issuer must have been told this very address."""
    return site_address(request) + reverse("single-sign-on-return")


def reach_issuer() -> None:
    """Fetches its description and its keys, as a sign-in would."""
    with _failures_explained():
        _client().fetch_jwk_set()


def send_to_issuer(request: HttpRequest, to_choose_another: bool) -> HttpResponse:
    with _failures_explained():
        prompt = {"prompt": "select_account"} if to_choose_another else {}
        redirect: HttpResponse = _client().authorize_redirect(
            request, return_address(request), **prompt
        )
        return redirect


def person_returning(request: HttpRequest) -> Person:
    issuer = issuer_address()
    # Google's documentation allows its issuer with no scheme.
    names = [issuer, f"{issuer}/", issuer.removeprefix("https://")]
    with _failures_explained():
        token = _client().authorize_access_token(request, claims_options={"iss": {"values": names}})
        claims = token["userinfo"]  # those of the ID token, once it has been checked
    return Person(str(claims["sub"]), _vouched_address(claims))


def _vouched_address(claims: dict[str, Any]) -> str:
    """Entra ID has no `email_verified`. It vouches with `xms_edov`."""
    is_vouched_for = claims.get("email_verified", claims.get("xms_edov")) in (True, "true", "1")
    email = str(claims.get("email") or "")
    # Any other address at Google was checked once, and may have changed hands since.
    if claims["iss"].endswith(GOOGLE) and not (claims.get("hd") or email.endswith("@gmail.com")):
        return ""
    # Lower case would turn some other letters, such as the Kelvin sign, into Latin ones.
    return email.lower() if is_vouched_for and email.isascii() else ""


def _client() -> Any:
    """Made afresh, so that it never holds a key that the issuer has since replaced."""
    from authlib.integrations.django_client import OAuth  # slow to load, and most sites never do

    assert settings.SINGLE_SIGN_ON
    issuer, client_id, client_secret = settings.SINGLE_SIGN_ON
    return OAuth().register(
        "issuer",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _failures_explained() -> Iterator[None]:
    from authlib.common.errors import AuthlibBaseError

    try:
        yield
    except OSError as error:  # as all the errors of `requests` are
        logger.warning("The single sign-on issuer could not be used (%s)", type(error).__name__)
        raise Refusal(_("The sign-in service cannot be reached. Try again in a minute.")) from None
    except (AuthlibBaseError, KeyError, ValueError, RuntimeError) as error:
        cause = getattr(error, "error", None) or type(error).__name__
        logger.warning("A single sign-on was refused (%.60r)", cause)
        raise Refusal(_("That sign-in could not be confirmed. Please try again.")) from None
