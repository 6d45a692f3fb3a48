"""Single sign-on, against a real provider on loopback."""

import base64
import hashlib
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from joserfc import jwk

from annotators.invitations import link_path
from annotators.models import Account, VouchedAddress
from annotators.single_sign_on import people
from annotators.single_sign_on.issuer import _vouched_address
from comparisons.engine.records import PersonRecord
from comparisons.people.inviting import invite
from evalsite import environment
from tests.support.benchmark import ContributorsBrowser, as_benchmark
from tests.support.issuer import running_issuer
from tests.support.site import hidden_fields
from tests.support.studies import Desk, new_link, open_study, save_settings

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough phrase"


@pytest.fixture(scope="module")
def provider():
    with running_issuer() as issuer:
        yield issuer


@pytest.fixture
def issuer(provider, settings, account):
    settings.SINGLE_SIGN_ON = environment.OAuthClient(provider.url, "blindbench", "a secret")
    provider.reset()
    provider.knows("olga", account.email)
    return provider


def leave(client, page="/sign-in/"):
    action, fields = hidden_fields(client.get(page).text, "sso")
    return client.post(action, fields).url


def sign_in(issuer, subject, page="/sign-in/", client=None):
    client = client or Client()
    client.last = client.get(issuer.lets_in(leave(client, page), subject), follow=True)
    return client


def is_in(client):
    return client.get("/studies/").status_code == 200


def test_the_code_flow_has_pkce_a_state_and_a_nonce(issuer, client):
    asked = dict(parse_qsl(urlsplit(address := leave(client)).query))
    client.get(issuer.lets_in(address, "olga"))
    digest = hashlib.sha256(issuer.token_requests[0]["code_verifier"].encode()).digest()
    assert asked["code_challenge"] == base64.urlsafe_b64encode(digest).decode().rstrip("=")
    assert asked["state"] and asked["nonce"] and is_in(client)
    assert client.session.get_expiry_age() <= people.SESSION_LIFE.total_seconds()


@pytest.mark.parametrize(
    "changes",
    [
        {"aud": "another-application"},
        {"exp": int(time.time()) - 3600},
        {"nonce": "of an earlier sign-in"},
        {"iss": "https://elsewhere.example"},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_wrong_token_is_refused(issuer, changes):
    issuer.changes = changes
    client = sign_in(issuer, "olga")
    assert "could not be confirmed" in client.last.text and not is_in(client)


def test_a_reply_works_once_and_only_in_the_browser_that_asked(issuer, client):
    back = issuer.lets_in(leave(client), "olga")
    leave(other := Client())
    other.get(back)
    client.get(back)
    assert is_in(client) and not is_in(other)
    client.post("/sign-out/")
    client.get(back)
    assert not is_in(client)


def test_a_new_key_is_believed_only_once_the_issuer_publishes_it(issuer):
    assert is_in(sign_in(issuer, "olga"))
    issuer.signing_key = jwk.RSAKey.generate_key(auto_kid=True)
    assert not is_in(sign_in(issuer, "olga"))
    issuer.is_key_published = True
    assert is_in(sign_in(issuer, "olga"))


def test_an_address_is_believed_only_if_it_is_vouched_for(issuer, account):
    issuer.knows("mallory", account.email, is_verified=False)
    client = sign_in(issuer, "mallory")
    assert "does not vouch" in client.last.text and not is_in(client)


@pytest.mark.parametrize(
    ("claims", "is_believed"),
    [
        ({"xms_edov": True}, True),
        ({"xms_edov": False}, False),
        ({"email_verified": "false"}, False),
        ({}, False),
        ({"email_verified": True, "iss": "https://accounts.google.com"}, False),
        ({"email_verified": True, "iss": "https://accounts.google.com", "hd": "a.example"}, True),
        ({"email_verified": True, "email": "\N{KELVIN SIGN}@a.example"}, False),
    ],
)
def test_how_each_provider_vouches(claims, is_believed):
    usual = {"iss": "https://issuer.example", "email": "K@a.example"}
    assert _vouched_address(usual | claims) == ("k@a.example" if is_believed else "")


def test_a_person_is_their_subject_and_not_their_address(issuer, account):
    sign_in(issuer, "olga")
    issuer.knows("olga", "married-name@example.org")
    issuer.knows("newcomer", account.email)
    assert is_in(sign_in(issuer, "olga")) and not is_in(sign_in(issuer, "newcomer"))
    Account.objects.update(is_administrator=True)
    sign_in(issuer, "olga").post("/server/", {"action": "forget", "email": account.email})
    assert is_in(sign_in(issuer, "newcomer"))


def test_signing_in_grants_nothing_without_an_invitation(issuer, account):
    round = open_study(organiser=account)
    issuer.knows("pavel", "pavel@example.org")
    assert not is_in(sign_in(issuer, "pavel"))
    assert (Account.objects.count(), VouchedAddress.objects.count()) == (1, 0)

    ((_email, token),) = invite(
        round, [PersonRecord("pavel@example.org", "organiser")], account.email
    )
    Client().post(link_path(token), {"password": PASSWORD})  # as the organiser who saw it might
    assert Account.objects.count() == 1
    client = sign_in(issuer, "pavel", link_path(token))
    assert client.last.status_code == client.get("/studies/trial/answers/").status_code == 200
    assert not Account.objects.get(email="pavel@example.org").may_make_studies


def test_an_account_that_an_organiser_made_goes_to_the_owner_of_its_address(
    issuer, account, organiser
):
    Account.objects.update(is_unproved=True)
    assert is_in(sign_in(issuer, "olga")) and not is_in(organiser)


def test_the_administrator_can_require_it_and_there_is_a_way_back(issuer, account, settings):
    account.set_password(PASSWORD)
    account.is_administrator = True
    account.save()

    def by_password():
        (client := Client()).post("/sign-in/", {"username": account.email, "password": PASSWORD})
        return client

    earlier = by_password()
    assert "yourself first" in earlier.post("/server/", {"action": "require"}, follow=True).text
    (own := sign_in(issuer, "olga")).post("/server/", {"action": "require"})
    assert [is_in(each) for each in (own, earlier, by_password())] == [True, False, False]

    settings.SINGLE_SIGN_ON = settings.SINGLE_SIGN_ON._replace(issuer=f"{issuer.url}/gone")
    assert "cannot be reached" in Client().post("/sign-in/work/", follow=True).text
    people.require_of_accounts(False)  # as `blindbench allow-passwords` does
    assert is_in(by_password())


def test_a_study_can_require_it_so_that_a_forwarded_link_opens_nothing(issuer, account, organiser):
    round = as_benchmark(open_study(organiser=account))
    earlier = Desk(round, "anna")
    contributor = ContributorsBrowser(round, "clara")
    save_settings(organiser, requires_single_sign_on="on")
    for browser in (earlier, contributor):
        assert browser.client.get(browser.url).status_code == 403

    link = new_link(round, "boris")
    issuer.knows("boris", "Boris@example.org")
    for client in (Client(), sign_in(issuer, "olga", link)):
        client.post(link, {"consent": "on"})
        assert client.get(earlier.url).status_code == 403
    boris = sign_in(issuer, "boris", link)
    assert boris.post(link, {"consent": "on"}, follow=True).status_code == 200
    assert sign_in(issuer, "boris").last.request["PATH_INFO"].startswith(earlier.url)


def test_nobody_is_sent_to_another_site_afterwards(issuer):
    client = sign_in(issuer, "olga", "/sign-in/?next=/studies/%3Farchive")
    assert client.last.redirect_chain[0][0] == "/studies/?archive"
    address = client.post("/sign-in/work/", {"next": "//elsewhere.example/"}).url
    assert client.get(issuer.lets_in(address, "olga")).url == "/"


@pytest.mark.parametrize(
    ("address", "secret", "fault"),
    [
        ("http://login.example.com", "s", "needs https"),
        ("https://login.example.com", "", "Set all"),
    ],
)
def test_settings_that_would_not_do_are_refused(monkeypatch, address, secret, fault):
    for name, value in (("ISSUER", address), ("CLIENT_ID", "id"), ("CLIENT_SECRET", secret)):
        monkeypatch.setenv(f"BLINDBENCH_OIDC_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=fault):
        environment.single_sign_on()


def test_releasing_an_address_signs_its_old_holder_out(issuer, account):
    client = sign_in(issuer, "olga")
    assert is_in(client) and people.forget(account.email) and not is_in(client)


def test_the_administrator_can_see_whether_the_issuer_answers(issuer, account, organiser, settings):
    Account.objects.filter(pk=account.pk).update(is_administrator=True)
    page = organiser.post("/server/", {"action": "reach"}, follow=True).text
    assert "The sign-in service answers." in page
    assert f"<code>{dict(parse_qsl(urlsplit(leave(Client())).query))['redirect_uri']}<" in page
    settings.SINGLE_SIGN_ON = settings.SINGLE_SIGN_ON._replace(issuer=f"{issuer.url}/mistyped")
    page = organiser.post("/server/", {"action": "reach"}, follow=True).text
    assert "No sign-in service answers" in page
