"""A sealed round's results are shown to nobody until it closes."""

from django.utils.translation import gettext as _

from comparisons.errors import Refusal
from comparisons.models import Study


class Sealed(Refusal):
    pass


def refuse_if_sealed(study: Study) -> None:
    """Whatever joins votes, grades or verdicts to systems calls this first."""
    if study.current_round.is_under_seal:
        raise Sealed(_("The results are sealed until the study closes."))
