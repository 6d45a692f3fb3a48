"""The memo on the page, its download, and the organiser's part of it."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.writing.blocks import Bars
from comparisons.memo.contents import memo_blocks
from comparisons.memo.editing import could_results_be_seen, memo_of, save_memo
from comparisons.memo.file import MEMO_FILE, memo_file
from comparisons.memo.forms import MemoForm
from comparisons.memo.weighing import effect_of_weights
from comparisons.models import Round
from comparisons.results.comments import comments_in
from comparisons.results.figures import Results
from comparisons.results.frame import results_page
from comparisons.results.outcomes import Outcomes
from comparisons.results.plots import counts_plot
from comparisons.studies import log
from comparisons.studies.access import author, log_look, organiser_view, results_view
from comparisons.web.attachments import as_attachment


def _language(request: HttpRequest) -> str:
    asked = request.GET.get("language", "")
    return asked if asked in dict(settings.LANGUAGES) else translation.get_language() or "en"


def memo(request: HttpRequest, results: Results) -> HttpResponse:
    """Under the seal it says so, and still leads to the weights, which are best set early."""
    language = _language(request)
    context: dict[str, object] = {"memo_language": language}
    try:
        with translation.override(language):
            context["blocks"] = [
                (block, counts_plot(block) if isinstance(block, Bars) else "")
                for block in memo_blocks(results.round)
            ]
    except Refusal as refusal:
        context["why_none"] = str(refusal)
    return results_page(request, results, "memo", "memo/memo.html", context)


@results_view
def download(request: HttpRequest, round: Round) -> HttpResponse:
    with log.download(round.study, author(request), MEMO_FILE):
        return as_attachment(memo_file(round, _language(request)), MEMO_FILE)


@organiser_view
def edit(request: HttpRequest, round: Round) -> HttpResponse:
    results = Results(round, names_no_winner=True)
    comments = [] if round.is_under_seal else comments_in(results)
    form = MemoForm(request.POST if request.method == "POST" else None, memo_of(round), comments)
    if form.is_valid():
        save_memo(round, author(request), **form.parts())
        messages.success(request, _("Saved."))
        if form.parts()["weights"] and could_results_be_seen(round):
            messages.info(request, effect_of_weights(Outcomes(results), memo_of(round)))
        return redirect("memo", round.study.slug)
    if comments:
        log_look(request, round, "pairs/")
    context = {"form": form, "could_be_seen": could_results_be_seen(round)}
    return results_page(request, results, "memo", "memo/edit.html", context)
