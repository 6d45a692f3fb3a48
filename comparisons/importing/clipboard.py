"""The server's part in pasting rich text. `static/js/pasting.js` has the browser's."""

from django.http import HttpRequest, HttpResponse

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.documents.reading import document_text


def clipboard_as_text(request: HttpRequest) -> HttpResponse:
    """What is on the clipboard as HTML, as the Markdown to put in its place."""
    try:
        text = document_text(request.POST.get("html", "").encode(), "clipboard.html").markdown
    except Refusal:
        return HttpResponse(status=400)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")
