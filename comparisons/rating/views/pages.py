"""What the desk shows: a pair, a practice pair's explanation, or why there is nothing to rate."""

from datetime import date
from typing import Any

from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from comparisons.blinding.render import render_unblinded
from comparisons.models import Comparison, Document, Practice, Rater, Round, Seat, Skip
from comparisons.models.queue import COUNTED_SEATS, WAITING
from comparisons.models.study import reason_label
from comparisons.prepared import prepared
from comparisons.rating import forms
from comparisons.rating.eligibility import eligibility_of, has_room, rated_count
from comparisons.rating.outlook import outlook_of
from comparisons.rating.queue import take_seat
from comparisons.rating.tokens import Ticket, browser_key, seat_token
from comparisons.rating.voting import SIDES, Ballot, side_of

Context = dict[str, Any]


def show_work(
    request: HttpRequest,
    rater: Rater,
    ballot: Ballot | None = None,
    status: int = 200,
    seat: Seat | None = None,
) -> HttpResponse:
    seat, round = seat or take_seat(rater), rater.study.current_round
    if seat is None:
        return desk_page(request, rater, _rest(round, rater), status)
    context = pair_context(rater, seat, Ticket(seat.pk), ballot)
    if seat.kind == Seat.Kind.PRACTICE:
        context |= _practice(seat)
    else:
        context["outlook"] = outlook_of(round, rater)
    return desk_page(request, rater, context, status)


def desk_page(
    request: HttpRequest, rater: Rater, context: Context, status: int = 200
) -> HttpResponse:
    context = {"study": rater.study, "rater": rater, **context}
    if is_htmx(request):
        return render(request, "rating/_work.html", context, status=status)
    context["guidelines"] = render_unblinded(rater.study.guidelines)
    context["browser_key"] = browser_key(rater)
    return render(request, "rating/desk.html", context, status=status)


def pair_context(rater: Rater, seat: Seat, ticket: Ticket, ballot: Ballot | None) -> Context:
    round, ballot = rater.study.current_round, ballot or Ballot("")
    ((good_law_on, question, facts, reference, *answers),) = _texts(seat.comparison_id)
    task = {
        "question": question,
        "facts": facts,
        "reference": reference if round.shows_reference else "",
        "good_law_on": good_law_on and date.fromisoformat(good_law_on),
        "documents": _documents(seat.task_id),
    }
    answers = answers[::-1] if seat.swapped else answers
    return {
        "token": seat_token(ticket, rater),
        "task": task,
        "task_key": browser_key(rater, repr(task)),
        "sides": list(zip(SIDES, answers, (ballot.left, ballot.right), strict=True)),
        "reasons": lambda: [(reason, reason_label(reason)) for reason in round.reasons],
        "ballot": ballot,
        "limits": {
            "comment": forms.MAX_COMMENT_CHARACTERS,
            "guess": forms.MAX_GUESS_CHARACTERS,
            "words": forms.MAX_WORDS_CHARACTERS,
        },
    }


@prepared
def _texts(comparison: int) -> QuerySet[Comparison, Any]:
    of_task = ("task__good_law_on", "task__html", "task__facts_html", "task__reference_html")
    row = Comparison.objects.filter(pk=comparison)
    return row.values_list(*of_task, "first__html", "second__html")


@prepared
def _documents(task: int) -> QuerySet[Document, Any]:
    documents = Document.objects.filter(task=task).order_by("name")
    return documents.values_list("id", "name", "is_readable")


def _practice(seat: Seat) -> Context:
    context: Context = {"is_practice": True}
    if vote := seat.votes.order_by("pk").first():
        practice = Practice.objects.get(comparison=seat.comparison_id)
        context["lesson"] = {
            "own": side_of(vote.choice, swapped=False),
            "expected": side_of(practice.choice, swapped=False),
            "explanation": render_unblinded(practice.explanation),
        }
    return context


def _rest(round: Round, rater: Rater) -> Context:
    rated = rated_count(rater)
    waiting = round.seats.filter(state__in=WAITING, kind__in=COUNTED_SEATS)
    eligible = eligibility_of(round, rater)
    put_off = eligible.seats(True).filter(state__in=WAITING, comparison__in=eligible.put_off)
    count = put_off.order_by().values("comparison").distinct().count()
    if round.state != Round.State.OPEN:
        why = round.state
    elif rater.is_excluded or not has_room(round, rater) or not waiting.exists():
        why = "finished"
    elif count:
        why = Skip.Why.LATER
    elif not rated and eligible.unsuited and not eligible.may_see(waiting).exists():
        why = "unsuited"
    else:
        why = "for_now"
    seconds = rater.votes.filter(is_replaced=False).aggregate(total=Sum("seconds"))["total"]
    return {"why": why, "rated": rated, "put_off": count, "minutes": int((seconds or 0) // 60)}


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
