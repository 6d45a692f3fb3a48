"""A page of results is declared once. Its address, its tab and its seal all come from that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from comparisons.models import Round
from comparisons.results.figures import Results, always
from comparisons.results.frame import results_for
from comparisons.studies.access import chosen_round, even_if_archived, refusals_shown, results_view


@dataclass(frozen=True, kw_only=True)
class Tab:
    name: str  # of its route
    title: Any
    address: str  # under a study's "results/"
    view: Callable[[HttpRequest, Results], HttpResponse]
    place: str  # one of `frame.PLACES`
    position: int  # among all the tabs
    applies: Callable[[Results], bool] = always  # or it has no tab, though it still opens
    is_sealed: bool = True  # say otherwise only if it joins no vote or score to a system
    has_basis: bool = False  # the reader may count verdicts or single votes
    is_by_lawyers: bool = False  # so it is headed by any doubts about their blindness
    acts_at_any_time: bool = False  # its forms work in the archive and in an earlier round

    def route(self) -> URLPattern:
        @wraps(self.view)
        def page(request: HttpRequest, round: Round) -> HttpResponse:
            return self.view(request, results_for(request, round, not self.is_sealed))

        @wraps(self.view)
        def lasting_page(request: HttpRequest, latest: Round) -> HttpResponse:
            with refusals_shown(request):
                return page(request, chosen_round(request, latest))
            return redirect(self.name, latest.study.slug)

        view = even_if_archived(lasting_page) if self.acts_at_any_time else results_view(page)
        return path(f"results/{self.address}", view, name=self.name)
