"""The blinding review of a whole study: flags, rules, the audit and the log."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from comparisons import listing
from comparisons.models import Round, Study
from comparisons.organiser.access import author, log_look, organiser_view, refusals_shown
from comparisons.organiser.blinding_forms import NamesForm, RuleForm
from comparisons.organiser.blinding_words import REASONS, habit_sentence
from comparisons.organiser.stages import study_page
from comparisons.records import SYSTEM_DETAILS
from comparisons.studies import review
from comparisons.studies.audit import state_of
from comparisons.studies.blinding import stale_originals, votes_at_stake
from comparisons.studies.flags import flag_groups
from comparisons.studies.guesses import scored_guesses
from comparisons.studies.jobs import latest_job, start_blinding, start_job
from comparisons.vault.models import Flag, Job, Original, Rule, System

GUESSES_SHOWN = 20


@organiser_view
def blinding(request: HttpRequest, study: Study) -> HttpResponse:
    form = RuleForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown(request):
            review.add_rule(study, **form.cleaned_data, by=author(request))
            start_blinding(study)
        return redirect("blinding", study.slug)
    in_round = Q(originals__round=study.current_round)
    systems = System.objects.filter(study=study).annotate(
        answers=Count("originals", filter=in_round),
        edited=Count("originals", filter=in_round & Q(originals__edit_count__gt=0)),
    )
    groups = flag_groups(study)
    found = listing.matching(request, groups, lambda group: f"{group.text} {group.context}")
    stale = 0 if study.current_round.state == Round.State.CLOSED else stale_originals(study).count()
    context = {
        "job": latest_job(study, Job.Kind.BLIND, Job.Kind.RATE_AGAIN),
        "stale": stale,
        "votes_at_stake": votes_at_stake(study) if stale else 0,
        "systems": systems.order_by("name"),
        "page": listing.page_of(request, [(group, REASONS[group.reason]) for group in found]),
        "has_proposals": any(group.removed is None and group.proposal for group in groups),
        "rules": Rule.objects.filter(study=study).order_by("pk"),
        "form": form,
        "guesses": scored_guesses(study)[::-1][:GUESSES_SHOWN],
        **_audit(study),
    }
    if groups or context["guesses"] or context.get("habits"):
        log_look(request, study, "blinding/")
    return study_page(request, study, "blinding", "blinding", context)


def _audit(study: Study) -> dict[str, object]:
    job = latest_job(study, Job.Kind.AUDIT)
    if job is None or job.state != Job.State.DONE:
        return {"audit_job": job}
    audit = job.result
    named = (audit["after"] or {}).get("by_system", {})
    habits = [
        (system, named.get(system), [(habit_sentence(habit), habit) for habit in found])
        for system, found in sorted(audit["habits"].items())
    ]
    return {"audit": audit, "habits": habits, "audit_is_old": audit["of"] != state_of(study)}


@organiser_view
@require_POST
def act(request: HttpRequest, study: Study) -> HttpResponse:
    """The page's buttons."""
    action, by = request.POST.get("action"), author(request)
    with refusals_shown(request):
        if action == "accept":
            review.accept_proposals(study, by)
        elif action in ("remove", "keep"):
            review.decide(study, request.POST.get("key", ""), action == "remove", by)
        elif action == "rate_again":
            review.rate_again(study, by)
            return redirect("blinding", study.slug)
        start_blinding(study)
        if action == "audit":
            start_job(study, Job.Kind.AUDIT)
    return redirect("blinding", study.slug)


@organiser_view
@require_POST
def delete_rule(request: HttpRequest, study: Study, rule_id: int) -> HttpResponse:
    rule = get_object_or_404(Rule, study=study, pk=rule_id)
    with refusals_shown(request):
        review.delete_rule(study, rule, author(request))
        start_blinding(study)
    return redirect("blinding", study.slug)


@organiser_view
def system(request: HttpRequest, study: Study, system_id: int) -> HttpResponse:
    system = get_object_or_404(System, study=study, pk=system_id)
    if "remove" in request.POST:
        with refusals_shown(request):
            review.remove_system(study, system, author(request))
            start_blinding(study)
        return redirect("blinding", study.slug)
    initial = {"aliases": ", ".join(system.aliases), "domains": ", ".join(system.domains)}
    initial |= {name: getattr(system, name) for name in SYSTEM_DETAILS}
    form = NamesForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_shown(request):
            review.set_names(study, system, **form.cleaned_data, by=author(request))
            start_blinding(study)
            messages.success(request, _("The names are saved."))
        return redirect("blinding", study.slug)
    originals = Original.objects.filter(round=study.current_round, system=system)
    rows = originals.order_by("-edit_count", "task", "run").values(
        "pk", "task__key", "task__question", "edit_count"
    )
    page = listing.searched(request, rows, "task__key", "task__question")
    context = {"system": system, "form": form, "page": page}
    is_rated = study.current_round.is_from_elsewhere or originals.filter(is_paired=True).exists()
    context["is_removable"] = not is_rated
    return study_page(request, study, "blinding", "system", context)


@organiser_view
def flag_places(request: HttpRequest, study: Study) -> HttpResponse:
    key = request.GET.get("key", "").replace("\x00", "")
    flags = Flag.objects.filter(original__round=study.current_round, key=key).order_by("pk")
    rows = flags.values(
        "text", "context", "original", "original__system__name", "original__task__key"
    )
    page = listing.searched(
        request, rows, "context", "original__system__name", "original__task__key"
    )
    log_look(request, study, key.partition(":")[2])
    return study_page(request, study, "blinding", "flag_places", {"page": page})
