"""A choice made in this browser comes first, then the person's own, and then the browser's."""

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation


def chosen_here(request: HttpRequest) -> str:
    language = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return language if language in dict(settings.LANGUAGES) else ""


def use_language(request: HttpRequest, own: str) -> None:
    if own and not chosen_here(request):
        translation.activate(own)
