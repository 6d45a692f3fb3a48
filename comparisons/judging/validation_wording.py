"""Whether a judge is validated, and why not, in a lawyer's words. Reports use them too."""

from django.utils.translation import gettext_lazy as _

KINDS = {"pairs": _("Pairs"), "criteria": _("Criteria"), "scales": _("Scales")}


STATUSES = {
    "validated": _("It agrees with the lawyers about as often as they agree with each other."),
    "worse": _("It agrees with the lawyers less often than they agree with each other."),
    "unclear": _("These tasks do not yet show that it agrees as often as a lawyer does."),
    "biased": _("It treats length, or its maker's products, otherwise than the lawyers do."),
    "chance": _("It is not shown to agree with the lawyers more often than chance would."),
    "too_few": _("It needs at least ten tasks on which two lawyers rated what it judged."),
    "one_lawyer": _("It needs work that two lawyers have rated independently."),
    "unchecked": _("This version has not been checked against lawyers."),
    "failing": _("More than one in ten of its verdicts could not be had."),
    "mixed": _("The service answered under more than one model's name."),
    "outdated": _("Its model, or the study's guidelines, changed after it was checked."),
}
