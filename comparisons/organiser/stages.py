"""Where a study stands, and its one next step. Every page of a study shows both."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.models import Round, Study
from comparisons.studies import rounds
from comparisons.studies.progress import WAITING, stuck_seats

STAGES = {
    "answers": gettext_lazy("Answers"),
    "blinding": gettext_lazy("Blinding"),
    "people": gettext_lazy("People"),
    "rating": gettext_lazy("Rating"),
    "results": gettext_lazy("Results"),
}


@dataclass(frozen=True)
class Step:
    stage: str
    label: str


def next_step(study: Study) -> Step:
    round = study.current_round
    if round.state == Round.State.CLOSED:
        return Step("results", _("Read the results"))
    if round.state == Round.State.DRAFT and (blockers := rounds.blockers(study)):
        stage = blockers[0].stage
        return Step(stage, _("Upload answers") if stage == "answers" else _("Review the blinding"))
    is_open = round.state == Round.State.OPEN
    if is_open and not round.seats.filter(state__in=WAITING).exists():
        return Step("rating", _("Close the study"))
    if is_open and stuck_seats(round):
        return Step("people", _("Invite a third lawyer"))
    if (
        study.raters.filter(is_active=True).count() < round.independent_seats
        and not study.is_sample
    ):
        return Step("people", _("Invite lawyers"))
    return Step("rating", _("Follow the rating") if is_open else _("Open the study"))


def study_page(
    request: HttpRequest, study: Study, stage: str, template: str, context: dict[str, Any]
) -> HttpResponse:
    step = next_step(study)
    reached = list(STAGES).index(step.stage)
    frame = {
        "study": study,
        "round": study.current_round,
        "stage": stage,
        "next_step": step,
        "stages": [
            (name, label, index < reached) for index, (name, label) in enumerate(STAGES.items())
        ],
    }
    return render(request, f"organiser/{template}.html", frame | context)
