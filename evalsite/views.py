"""The pages that belong to no one part of the site."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotators.desks import raters_here


def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated and (raters := raters_here(request)):
        return redirect("desk", raters[0].study.desk_key)
    return redirect("studies" if request.user.is_authenticated else "sign-in")


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "errors/expired.html", status=403)
