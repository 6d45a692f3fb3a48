"""One answer beside its original, and correcting it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from comparisons.engine.errors import Refusal
from comparisons.models import Round
from comparisons.rating.shown_answers import for_an_organiser
from comparisons.review import corrections
from comparisons.review.blind_answers import stale_originals
from comparisons.review.forms import SpanForm, TextForm
from comparisons.review.highlighting import pieces, shown_edits
from comparisons.review.jobs import start_blinding
from comparisons.studies.access import author, log_look, organiser_view, refusals_shown
from comparisons.studies.changes import with_change_noted
from comparisons.studies.creating import refuse_if_earlier
from comparisons.studies.frame import study_page
from comparisons.studies.jobs import latest_job
from comparisons.vault.models import Job, Original


@organiser_view
def answer(request: HttpRequest, round: Round, answer_id: UUID) -> HttpResponse:
    original = get_object_or_404(Original.with_last_round, round__study=round.study, pk=answer_id)
    round = original.round
    if request.method == "POST":
        refuse_if_earlier(round)
    by = author(request)
    span = SpanForm(request.POST)
    initial = {
        "text": corrections.text_by_hand(original),
        "version": corrections.version_of(original),
    }
    is_rewrite = request.method == "POST" and not span.is_valid()
    form = TextForm(request.POST if is_rewrite else None, initial=initial)
    if span.is_valid():
        with refusals_shown(request):
            place = [span.cleaned_data["start"], span.cleaned_data["end"]]
            corrections.set_undone(
                round, original, place, span.cleaned_data["action"] == "undo", by
            )
            start_blinding(round)
        return with_change_noted(request, round, redirect("answer", round.study.slug, original.pk))
    if form.is_valid():
        typed = form.cleaned_data["text"]
        text = original.text if "discard" in request.POST else typed
        try:
            corrections.edit_by_hand(
                round, original, text, by, form.cleaned_data["version"] or None
            )
        except Refusal as refusal:  # what was typed stays in the box, to be saved over the other
            form = TextForm({"text": typed, "version": corrections.version_of(original)})
            form.add_error("text", refusal.reasons[0])
        else:
            start_blinding(round)
            return with_change_noted(
                request, round, redirect("answer", round.study.slug, original.pk)
            )

    log_look(request, round, f"{original.system.name} × {original.task.key}", original.pk)
    edits = shown_edits(original.edits)
    siblings = Original.objects.filter(round=original.round_id, system=original.system_id)
    context = {
        "original": original,
        "shown": for_an_organiser(original.answer),
        "edits": edits,
        "pieces": pieces(original.text, edits),
        "undone": [(start, end, original.text[start:end]) for start, end in original.kept],
        "form": form,
        "job": latest_job(round.study, Job.Kind.BLIND),
        "is_stale": stale_originals(round).filter(pk=original.pk).exists(),
        "is_pending": original.pending_text is not None and not original.on_pending,
        "following": siblings.filter(task__gt=original.task_id).order_by("task", "run").first(),
    }
    return study_page(request, round, "blinding", "review/answer.html", context)
