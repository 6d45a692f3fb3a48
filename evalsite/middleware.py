from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from comparisons.database.vault_guard import vault_sealed

View = Callable[[HttpRequest], HttpResponse]

COLLECTING = "/collecting/"


def blind_outside_organiser_pages(get_response: View) -> View:
    """Sealed is the default, so a new page is blind unless it is put among the organiser's.

    A collector's pages read the vault too, but only for the one system that their link is for.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith((reverse("studies"), COLLECTING)):
            return get_response(request)
        with vault_sealed():
            return get_response(request)

    return middleware


def never_stored(get_response: View) -> View:
    """Pages are confidential, and the Back button must not bring up a pair already voted on."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Cache-Control"] = "no-store"
        return response

    return middleware
