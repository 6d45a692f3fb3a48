"""The one check that every page of a desk goes through."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotators.desks import rater_at_desk
from annotators.languages import use_language

View = Callable[..., HttpResponse]


def rater_view(view: View) -> View:
    """Hands the view its rater."""

    @wraps(view)
    def checked(request: HttpRequest, desk_key: str, **rest: Any) -> HttpResponse:
        rater = rater_at_desk(request, desk_key)
        if rater is None:
            return render(request, "rating/shut.html", status=403)
        use_language(request, rater.language)
        return view(request, rater, **rest)

    return checked
