"""The pages that belong to no one part of the site."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotators.desks import last_desk


def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated and (desk_key := last_desk(request)):
        return redirect("desk", desk_key)
    return redirect("studies" if request.user.is_authenticated else "sign-in")


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "errors/expired.html", status=403)
