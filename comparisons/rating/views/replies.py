"""How the desk answers a vote, a grade or a skip."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from comparisons.models import Rater, Seat
from comparisons.rating.tokens import read_token
from comparisons.rating.views.pages import is_htmx, show_work
from comparisons.rating.voting import Ballot


def refused(
    request: HttpRequest, rater: Rater, problems: list[str], ballot: Ballot | None = None
) -> HttpResponse:
    if is_htmx(request) and not read_token(request.POST.get("seat", ""), rater):
        # Someone else has come to this desk in this browser. The vote waits for its own rater.
        return HttpResponse(status=403)
    for problem in problems:
        messages.error(request, problem)
    return received(show_work(request, rater, ballot, status=400))


def onwards(request: HttpRequest, rater: Rater, seat: Seat | None = None) -> HttpResponse:
    if is_htmx(request):
        return received(show_work(request, rater, seat=seat))
    return redirect("desk", rater.study.desk_key)


def received(response: HttpResponse) -> HttpResponse:
    """The browser keeps a vote until it sees this: a proxy's own page may come with a 200 too."""
    response["Desk-Received"] = "yes"
    return response
