from django.utils.translation import gettext as _

from comparisons.models import Round
from comparisons.starting.urls import urlpatterns
from comparisons.studies.features import Feature, Step


def _tasks_to_write(round: Round) -> Step | None:
    if round.budget and not round.tasks.exists():
        return Step("tasks", _("Write the tasks"))
    return None


FEATURE = Feature(
    urls=urlpatterns,
    next_steps={23: _tasks_to_write},
)
