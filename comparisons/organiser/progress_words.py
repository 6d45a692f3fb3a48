"""Why pairs are stuck, and what the organiser can do about it."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from comparisons.intake.tasks import task_name
from comparisons.models import Study
from comparisons.studies.stuck import find_stuck

TASKS_NAMED = 5

CAUSES = {
    "too_few": _("The study has too few lawyers. Invite more."),
    "no_arbiter": _("Only arbiters may settle disputes, and there is none. Invite one."),
    "seen": _("Everyone who could help has already given their view. Invite another lawyer."),
    "unsuited": _("Too few lawyers have details that fit. Invite more, or change the matching."),
    "recused": _("The other lawyers have stepped back from the task. Invite another."),
    "author": _("The lawyers who are left wrote one of the answers. Invite another."),
    "quota": _("The lawyers who are left have reached their limit. Raise it, or invite more."),
}


class StuckLine(NamedTuple):
    pairs: int
    what: str
    cause: str
    tasks: str


def stuck_lines(study: Study) -> list[StuckLine]:
    lines = []
    for stuck in find_stuck(study.current_round):
        if stuck.is_dispute:
            what = ngettext("%d dispute is stuck.", "%d disputes are stuck.", stuck.count)
        elif stuck.is_grading:
            what = ngettext("%d grading is stuck.", "%d gradings are stuck.", stuck.count)
        else:
            what = ngettext("%d pair is stuck.", "%d pairs are stuck.", stuck.count)
        named = study.tasks.filter(pk__in=list(stuck.tasks)[:TASKS_NAMED]).order_by("pk")
        names = [task_name(*task) for task in named.values_list("key", "question")]
        tasks = ", ".join(names) + "…" * (len(stuck.tasks) > TASKS_NAMED)
        lines.append(
            StuckLine(
                stuck.count * (not stuck.is_grading),
                what % stuck.count,
                str(CAUSES[stuck.cause]),
                tasks,
            )
        )
    return lines
