"""The desk. It works as plain HTML forms; htmx swaps in the next pair without a new page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotators.desks import rater_at_desk
from comparisons.blinding.render import render_unblinded
from comparisons.models import Comparison, Rater, Seat
from comparisons.rating import tokens
from comparisons.rating.forms import VoteForm
from comparisons.rating.queue import take_seat
from comparisons.rating.voting import cast_vote


def rater_view(view: Callable[[HttpRequest, Rater], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, desk_key: str) -> HttpResponse:
        rater = rater_at_desk(request, desk_key)
        if rater is None:
            return render(request, "rating/shut.html", status=403)
        return view(request, rater)

    return checked


@require_safe
@rater_view
def desk(request: HttpRequest, rater: Rater) -> HttpResponse:
    return _show(request, rater)


@require_POST
@rater_view
def vote(request: HttpRequest, rater: Rater) -> HttpResponse:
    seat_id = tokens.seat_id(request.POST.get("seat", ""), rater)
    form = VoteForm(request.POST)
    if seat_id is None or not form.is_valid():
        for problem in form.problems():
            messages.error(request, problem)
        return _show(request, rater, status=400)

    data = form.cleaned_data
    kind = cast_vote(rater, seat_id, data["choice"], data["comment"], form.guesses()).kind
    if kind == "late":
        late = _(
            "Your last vote is kept, but does not count: the pair had gone to someone else, "
            "or rating had ended."
        )
        messages.warning(request, late)
    elif kind == "void":
        messages.warning(
            request,
            _(
                "Your last vote is kept, but does not count: the organiser has since "
                "corrected that pair."
            ),
        )
    return _show(request, rater) if _is_htmx(request) else redirect("desk", rater.study.desk_key)


def _show(request: HttpRequest, rater: Rater, status: int = 200) -> HttpResponse:
    study, seat = rater.study, take_seat(rater)
    context: dict[str, Any] = {
        "study": study,
        "rater": rater,
        "rated": rater.seats.filter(state=Seat.State.VOTED).count(),
        "form": VoteForm(request.POST if status == 400 else None),  # a refused vote keeps its words
    }
    if seat:
        pair = Comparison.objects.values_list("task__html", "first__html", "second__html")
        task, *answers = pair.get(pk=seat.comparison_id)
        context["task"], context["token"] = task, tokens.seat_token(seat, rater)
        context["answers"] = answers[::-1] if seat.swapped else answers
    if _is_htmx(request):
        return render(request, "rating/_work.html", context, status=status)
    context["guidelines"] = render_unblinded(study.guidelines)
    return render(request, "rating/desk.html", context, status=status)


def _is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
