"""Figures in plain words."""

from dataclasses import dataclass

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from comparisons.stats.agreement import SHARES, Figure
from comparisons.stats.ranking import Standing


def finding(standings: list[Standing]) -> str:
    """What the data supports about the leader. It is "ahead" only where intervals don't overlap."""
    leader, *others = [standing for standing in standings if standing.rank]
    if any(other.group != leader.group for other in others):
        return _(
            "Some systems have not been compared with the rest, so there is no single ranking."
        )
    if leader.rating_low is None:
        if not leader.losses and not leader.ties:
            return (
                _("%s has won every comparison so far, so the size of its lead cannot be measured.")
                % leader.system
            )
        return _("The votes do not show which system is best.")
    behind = [o.system for o in others if o.rating_high and o.rating_high < leader.rating_low]
    close = [o.system for o in others if o.rating_high and o.system not in behind]
    sentences = []
    if behind:
        sentences.append(
            _("%(leader)s is ahead of %(others)s.")
            % {"leader": leader.system, "others": _joined(behind)}
        )
    if close:
        sentences.append(
            _(
                "%(leader)s has the highest rating, but its interval overlaps with that of "
                "%(others)s."
            )
            % {"leader": leader.system, "others": _joined(close)}
        )
    return " ".join(sentences) or _("The votes do not show which system is best.")


def _joined(names: list[str]) -> str:
    return str(get_text_list(list(names), _("and")))


@dataclass(frozen=True)
class AgreementLine:
    label: str
    meaning: str
    figure: Figure

    @property
    def is_share(self) -> bool:
        return self.figure.statistic in SHARES


def agreement_lines(figures: dict[str, Figure]) -> list[AgreementLine]:
    return [
        AgreementLine(
            _("Raw agreement"),
            _("How often two lawyers gave the same verdict on a pair."),
            figures["raw_agreement"],
        ),
        AgreementLine(
            _("Krippendorff's α"),
            _("Agreement beyond chance: 0 is what guessing would give, and 1 is perfect."),
            figures["krippendorff_alpha_nominal"],
        ),
        AgreementLine(
            _("Escalation rate"),
            _("The share of pairs that needed a third lawyer."),
            figures["escalation_rate"],
        ),
    ]
