"""What collecting adds to a round's course: its next steps, and what to know before opening."""

from django.utils.translation import gettext as _

from comparisons.collecting.collectors import collectors_of
from comparisons.collecting.importing import sent_in, waiting_in
from comparisons.collecting.work import has_work_left, tasks_to_put
from comparisons.models import Round
from comparisons.studies.features import Blocker, Step
from comparisons.studies.votes import participants


def answers_to_collect(round: Round) -> Step | None:
    if round.state != Round.State.DRAFT:
        return None
    if _is_under_way(round):
        return Step("collectors", _("Follow the collecting"))
    # A study that began with an upload is not told about collectors.
    is_by_hand = round.budget or collectors_of(round).exists()
    with_collectors = collectors_of(round).filter(is_active=True).values("system")
    idle = participants(round).filter(originals=None).exclude(pk__in=with_collectors)
    if is_by_hand and idle.exists() and tasks_to_put(round).exists():
        return Step("collectors", _("Invite collectors"))
    return None


def _is_under_way(round: Round) -> bool:
    return any(map(has_work_left, collectors_of(round))) or waiting_in(round).exists()


def blockers(round: Round) -> list[Blocker]:
    if waiting_in(round).exists():
        return [Blocker("collectors", _("Answers that collectors sent are still being imported."))]
    return []


def opening_warnings(round: Round) -> list[str]:
    warnings = []
    if count := sum(map(has_work_left, collectors_of(round))):
        warnings.append(_("Collectors who have not finished: %d.") % count)
    if count := sent_in(round).exclude(problem="").count():
        warnings.append(_("Collected answers that could not be imported: %d.") % count)
    return warnings
