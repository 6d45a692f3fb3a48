"""The one check that every page of a study goes through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from annotators.views import signed_in_account
from comparisons.errors import Refusal

View = Callable[..., HttpResponseBase]


def organiser_view(view: View) -> View:
    """Hands the view its study. To anyone else, the study does not exist."""

    @login_required
    @wraps(view)
    def checked(request: HttpRequest, slug: str, **rest: Any) -> HttpResponseBase:
        study = get_object_or_404(signed_in_account(request).studies, slug=slug)
        return view(request, study, **rest)

    return checked


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        for reason in refusal.reasons:
            messages.error(request, reason)
