"""What collecting adds to a round's course: its next steps, and what to know before opening."""

from django.utils.translation import gettext as _

from comparisons.collecting.collectors import collectors_of
from comparisons.collecting.importing import held_up, waiting_in
from comparisons.collecting.work import has_work_left, outdated_in, tasks_to_put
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
    found = []
    if count := held_up(round).count():
        found.append(_("Collected answers that could not be imported: %d.") % count)
    elif waiting_in(round).exists():
        found.append(_("Answers that collectors sent are still being imported."))
    if count := outdated_in(round).count():
        found.append(_("Answers that were collected before their task changed: %d.") % count)
    return [Blocker("collectors", message) for message in found]


def opening_warnings(round: Round) -> list[str]:
    warnings = []
    if count := sum(map(has_work_left, collectors_of(round))):
        warnings.append(_("Collectors who have not finished: %d.") % count)
    raters = round.raters.filter(is_active=True).exclude(email="").values("email")
    if both := collectors_of(round).filter(email__in=raters).values_list("email", flat=True):
        said = _(
            "These collectors also rate, though never their own answers: %s. A vendor should not "
            "rate its rivals."
        )
        warnings.append(said % ", ".join(sorted(set(both))))
    return warnings
